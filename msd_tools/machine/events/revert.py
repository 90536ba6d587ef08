"""Events of taking a task's change out of the tree, and of putting it back."""

from __future__ import annotations

from copy import deepcopy

from msgspec import field

from msd_tools.machine import transitions
from msd_tools.machine.enums import RevertKind, RunState, Step
from msd_tools.machine.events.base import TaskEvent
from msd_tools.machine.events.build import ChangeVanished
from msd_tools.machine.state import Run
from msd_tools.machine.task_run import Revert, TaskRun


class Undoing(TaskEvent, tag="undoing"):
    def apply_to(self, run: Run, task: TaskRun) -> None:
        run.undone[task.id] = deepcopy(task)
        task.revert = Revert(RevertKind.UNDO, otherwise=task.step)


class Redoing(TaskEvent, tag="redoing"):
    def apply_to(self, run: Run, task: TaskRun) -> None:
        earlier = run.tasks[task.id] = deepcopy(run.undone[task.id])
        earlier.written_status, earlier.spec = task.written_status, task.spec
        earlier.revert = Revert(RevertKind.BRING_BACK, otherwise=Step.ASIDE)


class Reverted(TaskEvent, tag="errand_done"):
    """The task's pending revert was carried out, unless there are `conflicts`."""

    kind: RevertKind = field(name="errand")
    saved: str
    """A snapshot from before anything was removed."""
    touched: list[str] = []
    conflicts: list[str] = []
    reason: str = ""
    base: str = ""
    """Set where a change that was set aside no longer fits, and is built again from here."""
    head: str = ""
    """What a restart leaves of the change."""
    files: dict[str, str] = {}

    def apply_to(self, run: Run, task: TaskRun) -> None:
        order, task.revert = task.revert, None
        change = task.change
        run.checks.forget_results()
        for ticket in run.open.values():
            ticket.disturbed.update(self.touched)
        if self.conflicts:
            transitions.halt(run, RunState.BLOCKED, self.reason)
            task.step = order.otherwise if order else task.step
            task.overridden &= task.step is Step.DONE
        elif self.base:
            ChangeVanished(task.id, self.base).apply_to(run, task)
        elif self.kind is RevertKind.RESTART:
            change.head, change.files = self.head, self.files
            change.committed = change.rejected_head = ""
        elif self.kind is RevertKind.SET_ASIDE:
            change.committed = ""
        elif self.kind is RevertKind.UNDO:
            transitions.start_over(run, task)

    def snapshots(self) -> list[str | None]:
        return [self.saved, self.base, self.head]
