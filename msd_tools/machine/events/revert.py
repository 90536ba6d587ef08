"""Events of taking a task's change out of the tree, and of putting it back."""

from __future__ import annotations

from copy import deepcopy

from msgspec import field

from msd_tools.machine import chains, transitions
from msd_tools.machine.enums import RevertKind, RunState, Step
from msd_tools.machine.events.base import TaskEvent
from msd_tools.machine.events.build import ChangeVanished
from msd_tools.machine.state import Run
from msd_tools.machine.task_run import Link, Revert, TaskChecks, TaskRun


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
    conflicts: list[str] = []
    reason: str = ""
    base: str = ""
    """Set where a change that was set aside no longer fits, and is built again from here."""
    head: str = ""
    """What a restart leaves of the change."""
    files: dict[str, str] = {}
    links_removed: list[int] = []
    """Other tasks' links that were built on it, and went with it."""
    unstaged: list[str] = []
    """Landed tasks that have lost a fix or lie on one that has, and so were unstaged."""

    def apply_to(self, run: Run, task: TaskRun) -> None:
        order, task.revert = task.revert, None
        change = task.change
        run.checks.forget_results()
        if self.conflicts:
            transitions.halt(run, RunState.BLOCKED, self.reason)
            task.step = order.otherwise if order else task.step
            task.overridden &= task.step is Step.DONE
        elif self.base:
            ChangeVanished(task.id, self.base).apply_to(run, task)
        elif self.kind is RevertKind.RESTART:
            change.head, change.files = self.head, self.files
            change.committed, change.rejected_head, change.links = "", "", []
        elif self.kind is RevertKind.BRING_BACK:
            beneath = [other.id for other in chains.chain_of(run, task) if other.is_unlanded]
            for link in change.links:  # They now lie on top of everything else.
                run.link_count += 1
                link.number, link.on = run.link_count, beneath
        elif self.kind is RevertKind.SET_ASIDE:
            change.committed = ""
            self._take_along(run, task)
            transitions.uncover(run, task)
        elif self.kind is RevertKind.UNDO:
            self._take_along(run, task)
            transitions.start_over(run, task)
            if task.internal:  # The run adds it again if it is still called for.
                del run.tasks[task.id]
            if self.links_removed or task.internal:  # A redo would not bring those back.
                del run.undone[task.id]

    def _take_along(self, run: Run, task: TaskRun) -> None:
        """Send back each task that has lost links, and those that were begun on top of them."""
        for name in self.unstaged:  # They land again together, once the lost fix is made good.
            run.tasks[name].step = Step.PASSED
            first = run.tasks[name].change.links[0]
            first.on = [*first.on, *self.unstaged]
        gone = []
        for other in list(run.tasks.values()):
            links = other.change.links
            removed = [link for link in links if link.number in self.links_removed]
            if removed and len(removed) < len(links):
                _reopen_findings(run, other, removed[0])
            elif removed and other.internal and not other.added:
                transitions.remove(run, other)
            elif removed:
                gone.append(other.id)
        for name in gone:
            _wait_again(run, run.tasks[name])
        for name in run.held_back_by([task.id, *gone]) if task.change.links else []:
            if run.tasks[name].step not in (Step.WAITING, Step.DONE):
                _wait_again(run, run.tasks[name])

    def snapshots(self) -> list[str | None]:
        return [self.saved, self.base, self.head]


def _reopen_findings(run: Run, task: TaskRun, fix: Link) -> None:
    """Put a task back to where it stood before a fix that has been taken out."""
    transitions.withdraw(run, task)
    transitions.uncover(run, task)
    change, review = task.change, task.review
    del change.links[change.links.index(fix) :]
    if fix.earlier:
        change.base, change.head, change.files = fix.earlier
    change.rejected_head, change.conflicts = change.head, []
    review.to_fix, review.last_verdicts = fix.fixes, {}
    for finding in fix.fixes:
        review.unconfirmed[finding.gate] = [f for f in fix.fixes if f.gate == finding.gate]
    task.rejections, task.overridden = fix.attempt - 1, False
    task.build.to_claim, task.checks = [], TaskChecks()
    if task.step is not Step.ASIDE:
        task.step = Step.BUILD
    transitions.reopen(run)


def _wait_again(run: Run, task: TaskRun) -> None:
    """Have a task start afresh once it can, with its earlier build to go by."""
    fresh = transitions.start_over(run, task)
    if task.change.files:
        fresh.build.earlier_build = (task.change.base, task.change.head)
