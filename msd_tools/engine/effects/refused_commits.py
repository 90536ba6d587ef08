"""Keeping what the pre-commit hook refused out of a phase's history.

The hook sees a wave only after its commits are made. Once it accepts a fix, they are rewritten to
hold the accepted files alone. Until then, they are off the branch whenever the run stands still.
"""

from __future__ import annotations

from pathlib import Path

from msd_tools.engine.context import RunContext
from msd_tools.machine.check_state import PRE_COMMIT
from msd_tools.machine.enums import Step
from msd_tools.machine.events.checks import CheckRan
from msd_tools.machine.task_run import TaskRun
from msd_tools.messages import say
from msd_tools.repo import history
from msd_tools.repo.snapshots import head_snapshot


def follow_run_state(context: RunContext) -> None:
    """Withdraw refused commits if the run has stopped, and put them back if it goes on."""
    if context.off_branch:
        return
    for task in context.run.tasks.values():
        if task.step is Step.DONE or not (base := _refused_since(context, task)):
            continue
        if context.run.running:
            reinstate(context, task)
            continue
        context.keep(head_snapshot(context.repo))
        is_off = history.withdraw(context.repo, base, _record(context, task))
        note = "history.withdrawn" if is_off else "history.remains"
        context.warn(say(note, task=task.id, base=base[:12]))


def reinstate(context: RunContext, task: TaskRun) -> None:
    """Put back the commits that were withdrawn for this task, so that it can add to them."""
    if (record := _record(context, task)).exists():
        history.reinstate(context.repo, record, say("commit.reinstated", task=task.id))


def drop_refused_versions(context: RunContext, task: TaskRun) -> None:
    """Rewrite the wave's commits, if this task has got them past a hook that refused them."""
    base = _refused_since(context, task)
    if base and not history.keep_only_final_versions(context.repo, base):
        context.warn(say("history.remains", task=task.id, base=base[:12]))


def _refused_since(context: RunContext, task: TaskRun) -> str | None:
    """The commit that a wave started on, if this is its hook's task and the hook ever refused."""
    if not task.internal or PRE_COMMIT not in task.spec.commands:
        return None
    checks = (event for event in context.run.events if isinstance(event, CheckRan))
    red = {(each.task, each.result.command) for each in checks if not each.result.green}
    return task.change.started_on if (task.id, PRE_COMMIT) in red else None


def _record(context: RunContext, task: TaskRun) -> Path:
    return context.folder / f"withdrawn-{task.id}"
