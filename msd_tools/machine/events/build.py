"""Events of building a task, and of recovering from an interrupted build."""

from __future__ import annotations

from msgspec import field

from msd_tools.machine import transitions
from msd_tools.machine.enums import Fault, RevertKind, Step, TicketEnd
from msd_tools.machine.events.base import TaskEvent
from msd_tools.machine.state import Run
from msd_tools.machine.task_run import Link, Revert, TaskRun
from msd_tools.plans.findings import Finding
from msd_tools.policy.report_types import ExecutorReport


class Wrote(TaskEvent, tag="wrote"):
    """A hook saw the executor write these files."""

    paths: list[str]
    shows_in_plan = False

    def apply_to(self, run: Run, task: TaskRun) -> None:
        task.change.written.update(self.paths)


class Committed(TaskEvent, tag="committed"):
    paths: list[str]
    committed: str = field(name="mark")

    def apply_to(self, run: Run, task: TaskRun) -> None:
        task.change.written.update(self.paths)
        task.change.committed = self.committed

    def snapshots(self) -> list[str | None]:
        return [self.committed]


class Built(TaskEvent, tag="built"):
    """The executor has reported."""

    ticket: str
    after: str
    report: ExecutorReport
    paths: list[str] = []
    """The report's files, from the repository's top, as are the next two."""
    not_mine: list[str] = []
    by_mistake: list[str] = []

    def apply_to(self, run: Run, task: TaskRun) -> None:
        ticket = transitions.close(run, self.ticket, TicketEnd.FILED, self.at)
        transitions.end_span(task, ticket, self.after, watched=True)
        task.change.written.update(self.paths)
        task.change.reported.update(self.paths)
        if task.build.to_claim:  # The earlier report stands, and this one only sorts the files.
            task.change.disowned.update(self.not_mine)
            task.build.to_claim, task.build.accidents = [], self.by_mistake
            task.build.midway, task.step = False, Step.INSPECT
            return
        task.build.report = self.report
        task.build.midway = self.report.status == "needs_input"
        if task.build.midway:
            task.fault_counts = {Fault.QUESTION: task.fault_counts.get(Fault.QUESTION, 0) + 1}
        else:
            task.fault_counts, task.step = {}, Step.INSPECT

    def snapshots(self) -> list[str | None]:
        return [self.after]


class Absorbed(TaskEvent, tag="absorbed"):
    """The task's own edits have been sorted from everybody else's."""

    base: str
    head: str
    files: dict[str, str]
    committed: str = field(default="", name="mark")
    shared: list[str] = []
    suspicions: list[str] = field(default=[], name="doubts")
    tree_moved: bool = True
    links: list[Link] = []
    unclaimed: dict[str, str] = {}
    disowned: list[str] = []
    to_claim: list[str] = []

    def apply_to(self, run: Run, task: TaskRun) -> None:
        change = task.change
        change.spans.clear()
        for link in self.links:
            run.link_count += 1
            link.number, link.attempt, link.fixes = run.link_count, task.attempt, task.review.to_fix
            link.earlier = (change.base, change.head, change.files)
            change.links.append(link)
        unclaimed = self.unclaimed | change.unclaimed
        for path in change.disowned.intersection(self.to_claim):  # It has changed again.
            change.disowned.remove(path)
            unclaimed[path] = self.unclaimed[path]
        settled = {*self.files, *task.build.accidents}
        change.unclaimed = {path: old for path, old in unclaimed.items() if path not in settled}
        change.disowned.update(self.disowned)
        task.build.accidents = []
        if self.to_claim:
            task.step, task.build.to_claim = Step.BUILD, self.to_claim
            task.build.midway = task.build.was_asked_to_claim = True
        change.base, change.head, change.files = self.base, self.head, self.files
        change.committed = self.committed
        change.shared.update(self.shared)
        task.checks.results = []
        task.review.lasting_suspicions.extend(self.suspicions)
        if self.tree_moved:
            run.checks.forget_results()

    def snapshots(self) -> list[str | None]:
        ends = [end for link in self.links for end in (link.before, link.after)]
        return [self.base, self.head, self.committed, *ends]


class BuildResumed(TaskEvent, tag="resumed"):
    """There is nothing to judge, so an executor takes the task up again at no cost."""

    findings: list[Finding] = []

    def apply_to(self, run: Run, task: TaskRun) -> None:
        transitions.withdraw(run, task)
        task.step = Step.BUILD
        task.build.recovered, task.build.recovery = False, None
        task.review.to_fix = [*task.review.to_fix, *self.findings]


class ChangeVanished(TaskEvent, tag="vanished"):
    """The task's change is no longer in the tree, so it is built again."""

    base: str

    def apply_to(self, run: Run, task: TaskRun) -> None:
        change = task.change
        change.base = change.head = self.base
        change.files, change.committed, change.rejected_head = {}, "", ""
        change.links = []
        task.overridden = False
        run.checks.forget_results()
        BuildResumed(task.id).apply_to(run, task)

    def snapshots(self) -> list[str | None]:
        return [self.base]


class Surveyed(TaskEvent, tag="surveyed"):
    """An interrupted executor's span is extended to the tree as it now is."""

    after: str

    def apply_to(self, run: Run, task: TaskRun) -> None:
        task.change.spans[-1].after = self.after

    def snapshots(self) -> list[str | None]:
        return [self.after]


class Recovering(TaskEvent, tag="recovering"):
    """What an interrupted executor left goes to the gates."""

    def apply_to(self, run: Run, task: TaskRun) -> None:
        task.step = Step.INSPECT
        task.build.recovered, task.build.recovery, task.build.to_claim = True, None, []
        task.build.report = ExecutorReport(summary=task.build.summary)


class Restarting(TaskEvent, tag="restarting"):
    """What an interrupted executor left is to be taken out."""

    def apply_to(self, run: Run, task: TaskRun) -> None:
        recovery = task.build.recovery
        deletes = bool(recovery and recovery.deletes_new_files)
        task.revert = Revert(RevertKind.RESTART, otherwise=Step.BUILD, deletes_new_files=deletes)
        task.step = Step.BUILD
        task.build.midway, task.build.recovery, task.build.to_claim = False, None, []
