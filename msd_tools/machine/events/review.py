"""Events of judging a built task, up to its landing."""

from __future__ import annotations

from msgspec import Struct, field

from msd_tools.machine import transitions
from msd_tools.machine.check_state import CheckResult
from msd_tools.machine.enums import Fault, Step, TicketEnd
from msd_tools.machine.events.base import Event, TaskEvent
from msd_tools.machine.state import Run
from msd_tools.machine.task_run import Attempt, TaskChecks, TaskRun
from msd_tools.plans.findings import Finding
from msd_tools.policy.report_types import Cause
from msd_tools.policy.verdict import Verdict
from msd_tools.store.config import Severity
from msd_tools.store.roles import MSD_ITSELF, QA


class Retry(Struct, frozen=True):
    """For the log: why a fix does or does not go through QA again."""

    why: str
    categories: dict[str, int]


class Inspected(TaskEvent, tag="inspected"):
    gates: list[str]
    later_gates: list[str] = []
    attempt: int = 1
    reason: str | None = None
    """Why the gates are not those that were expected."""
    proven: list[Finding] = field(default=[], name="proofs")
    unjustified: list[Finding] = []
    suspicions: list[str] = field(default=[], name="leads")
    deferred: list[str] = []
    qa_stands: bool = False
    """QA's last approval covers this fix too."""
    retry: Retry | None = None

    def apply_to(self, run: Run, task: TaskRun) -> None:
        review = task.review
        review.gates, review.suspicions = self.gates, self.suspicions
        review.later_gates, review.unjustified = self.later_gates, self.unjustified
        review.verdicts = {}
        if self.qa_stands and QA in review.last_verdicts:
            review.verdicts[QA] = review.last_verdicts[QA]
        task.checks = TaskChecks(owns_red=task.checks.owns_red)
        task.build.recovered = task.build.midway = task.build.was_asked_to_claim = False
        deferred = run.sign_off.deferred
        deferred.extend(item for item in self.deferred if item not in deferred)
        task.step = Step.CHECK
        _reject_on(task, self.proven)


class Checked(TaskEvent, tag="checked"):
    """All of the task's checks have run, or one has failed through its fault."""

    results: list[CheckResult]
    proven: list[Finding] = field(default=[], name="proofs")
    possible_causes: list[Cause] = field(default=[], name="excuses")
    suspects: list[str] = []

    def apply_to(self, run: Run, task: TaskRun) -> None:
        task.checks = TaskChecks(self.results, self.possible_causes, self.suspects)
        if self.possible_causes:  # Only QA can tell whose fault the red is.
            task.review.verdicts.pop(QA, None)
            task.review.gates = list(dict.fromkeys([QA, *task.review.gates]))
        task.step = Step.GATES
        _reject_on(task, self.proven)


def _reject_on(task: TaskRun, proven: list[Finding]) -> None:
    """Let faults that MSD proved stand as a verdict, so that no gate is asked."""
    if proven:
        task.step = Step.GATES
        task.review.verdicts[MSD_ITSELF] = Verdict(MSD_ITSELF, blocking=proven)


class Judged(TaskEvent, tag="judged"):
    """A gate or the verifier has reported."""

    ticket: str
    verdict: Verdict
    attempt: int = 1
    model: str | None = None

    def apply_to(self, run: Run, task: TaskRun) -> None:
        transitions.close(run, self.ticket, TicketEnd.FILED, self.at)
        task.fault_counts.pop(Fault.LOST, None)
        task.fault_counts.pop(Fault.MALFORMED, None)
        transitions.take_verdict(run, task, self.verdict)

    def snapshots(self) -> list[str | None]:
        return [self.verdict.head]


class Rejected(TaskEvent, tag="rejected"):
    attempt: int
    by: list[str]
    findings: list[Finding]
    severity: Severity
    blocks: bool
    """It was the last attempt."""

    def apply_to(self, run: Run, task: TaskRun) -> None:
        build = task.build
        task.review.attempts[self.attempt] = Attempt(
            build.model, build.summary, self.by, self.findings
        )
        task.rejections += 1
        task.change.rejected_head = task.change.head
        task.review.to_fix, task.review.last_severity = self.findings, self.severity
        task.review.verdicts = {}
        task.block_settled = False
        task.step = Step.BLOCKED if self.blocks else Step.BUILD


class Passed(TaskEvent, tag="passed"):
    def apply_to(self, run: Run, task: TaskRun) -> None:
        task.step = Step.PASSED


class StagedTogether(Event, tag="staged_together"):
    """Tasks whose links lie on each other's were staged as one, unless there are `conflicts`."""

    tasks: list[str]
    conflicts: list[str]

    def apply(self, run: Run) -> None:
        for task in self.tasks:
            run.tasks[task].change.is_staged = True
            run.tasks[task].change.conflicts = self.conflicts


class Landed(TaskEvent, tag="landed"):
    """The task is done, and staged or committed unless there are `conflicts`."""

    files: list[str] = []
    gates: list[str] = []
    overridden: bool = False
    conflicts: list[str] = []
    settles: str | None = None
    """A warning that no longer holds."""

    def apply_to(self, run: Run, task: TaskRun) -> None:
        task.step, task.change.conflicts = Step.DONE, self.conflicts
        task.change.is_staged = False
        if not task.review.owed and any(
            each.startswith(f"{task.id}: ") for each in run.sign_off.deferred
        ):
            task.review.owed = list(task.spec.criteria)[-1:]
        run.warnings = [text for text in run.warnings if text != self.settles]
        if task.spec.test_first or task.overridden:
            cause: Cause = "test_first" if task.spec.test_first else "baseline"
            for result in task.checks.red:
                run.checks.known_red.setdefault(result.command, cause)
        if not task.overridden:
            task.review.to_fix = []
