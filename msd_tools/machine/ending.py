"""What stands between a run with no task left to start and its end."""

from __future__ import annotations

from msd_tools.machine import checking, topics
from msd_tools.machine.effects import Ask, Conclude, ConfirmTree, Move
from msd_tools.machine.enums import RunState, Step, Verification
from msd_tools.machine.events.run import Ended, VerificationBegan, blocked
from msd_tools.machine.state import Run
from msd_tools.messages import listing, shell_word


def next_move(run: Run) -> Move | None:
    if halted := [task.id for task in run.planned if task.spec.halted and task.step is Step.DONE]:
        return blocked("halted", tasks=listing(halted))
    if left := [task.id for task in run.tasks.values() if task.step is not Step.DONE]:
        return blocked("unfinished", tasks=listing(left))
    if not run.checks.tree_confirmed:
        return ConfirmTree()
    if command := run.checks.first_unrun(run.checks.commands):
        return checking.start(run, "final", command)
    return checking.settle_red_checks(run) or _sign_off(run)


def _sign_off(run: Run) -> Move:
    status = run.sign_off.status
    if not run.mode.signs_off or status is Verification.PASSED:
        return Ended(RunState.COMPLETED)
    if status is Verification.GAPS_FOUND:
        return blocked("gaps", phase=shell_word(run.plan.rpartition("/")[2]))
    if status is Verification.HUMAN_NEEDED:
        return Ask(topics.HumanChecks("; ".join(run.sign_off.human_checks)))
    if status is None and run.mode.verifies:
        return VerificationBegan()
    return Conclude()
