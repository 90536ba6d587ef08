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
    if not (run.checks.tree_confirmed and run.checks.work_confirmed):
        return ConfirmTree()
    if question := _ask_about_tree(run):
        return question
    if command := run.checks.first_unrun(run.checks.commands):
        return checking.start(run, "final", command)
    return checking.settle_red_checks(run) or _sign_off(run)


def _ask_about_tree(run: Run) -> Ask | None:
    """Ask about passed work that the tree lacks, and about edits that nobody has accounted for."""
    if gone := [task for task in run.gone if f"gone {task}" not in run.settled]:
        files = [path for task in gone for path in run.gone[task]]
        return Ask(topics.ChangeGone(listing(gone), listing(files)))
    unanswered: set[str] = set()
    for task in run.tasks.values():
        unanswered |= task.change.unclaimed.keys() - task.change.disowned
    if paths := [path for path in run.users_edits if path in unanswered]:
        return Ask(topics.UnclaimedFiles(listing(paths, 30), paths))
    return None


def _sign_off(run: Run) -> Move:
    status = run.sign_off.status
    if not run.mode.signs_off or status is Verification.PASSED:
        return Ended(RunState.COMPLETED)
    if status is Verification.GAPS_FOUND:
        return blocked("gaps", phase=shell_word(run.plan.rpartition("/")[2]))
    if status is Verification.HUMAN_NEEDED and not run.sign_off.failed_check:
        return Ask(topics.HumanChecks("; ".join(run.sign_off.human_checks)))
    if status is None and run.mode.verifies:
        return VerificationBegan()
    return Conclude()
