"""Events of reading and writing the plan's own files."""

from __future__ import annotations

from msgspec import Struct, field

from msd_tools.machine import transitions
from msd_tools.machine.enums import Step, Verification
from msd_tools.machine.events.base import Event, TaskEvent
from msd_tools.machine.state import Run
from msd_tools.machine.task_run import Change, EditSpan, TaskRun, status_in_plan
from msd_tools.plans.findings import Finding
from msd_tools.plans.model import Task
from msd_tools.policy.report_types import ExecutorReport
from msd_tools.store.config import Severity
from msd_tools.store.roles import CHECK


class EarlierWork(Struct, frozen=True):
    """What the plan's files hold of a task that another clone or tool began."""

    rejections: int
    last_severity: Severity | None
    summary: str
    findings: list[Finding]
    base: str
    after: str


class PlanRead(Event, tag="planned"):
    """The plan was read for the first time, or has changed."""

    tasks: list[Task]
    """Only those that are new or altered."""
    order: list[str]
    plan_files: list[str] = field(default=[], name="books")
    removed: list[str] = []
    earlier_work: dict[str, EarlierWork] = field(default={}, name="memory")
    first: bool = False
    verified: bool = False

    def apply(self, run: Run) -> None:
        run.plan_files.paths = set(self.plan_files)
        for spec in self.tasks:
            if spec.id in run.tasks:
                _redefine(run, run.tasks[spec.id], spec)
            else:
                run.tasks[spec.id] = _adopt(run, spec, self.earlier_work.get(spec.id))
        for task_id in self.removed:
            transitions.remove(run, run.tasks[task_id])
        if run.left:
            transitions.drop_sign_off(run)
        elif self.verified:
            run.sign_off.status = Verification.PASSED
        internal = [task.id for task in run.tasks.values() if task.internal]
        run.tasks = {task_id: run.tasks[task_id] for task_id in [*self.order, *internal]}

    def snapshots(self) -> list[str | None]:
        return [sha for each in self.earlier_work.values() for sha in (each.base, each.after)]


def _adopt(run: Run, spec: Task, earlier: EarlierWork | None) -> TaskRun:
    """Take a task up in the state that the plan's files give it."""
    task = TaskRun(spec, written_status=status_in_plan(spec))
    if spec.status == "done":
        task.step = Step.DONE
        return task
    if earlier:
        was_reset = earlier.rejections >= run.config.max_attempts and spec.status == "pending"
        if not was_reset:
            task.rejections, task.review.last_severity = earlier.rejections, earlier.last_severity
        task.review.to_fix = earlier.findings
        for finding in earlier.findings:
            task.review.unconfirmed.setdefault(finding.gate, []).append(finding)
        task.build.report = ExecutorReport(summary=earlier.summary)
        task.change.base = task.change.head = earlier.base
        task.change.spans.append(EditSpan(earlier.base, earlier.after, watched=False))
        task.step = Step.INTERRUPTED
    if task.written_status == "blocked" or task.rejections >= run.config.max_attempts:
        task.step = Step.BLOCKED
    return task


def _redefine(run: Run, task: TaskRun, spec: Task) -> None:
    """Follow an edit of the task. Gates vouch for it as they read it, so they look again."""
    if spec.text != task.spec.text and task.step is not Step.DONE:
        task.review.last_verdicts.clear()
        if task.step in (Step.CHECK, Step.GATES, Step.PASSED):
            transitions.withdraw(run, task)
            task.step = Step.INSPECT
    task.spec = spec


class StatusEdited(TaskEvent, tag="status_edited"):
    """The user set a task's status by hand."""

    status: str

    def apply_to(self, run: Run, task: TaskRun) -> None:
        task.written_status = self.status
        transitions.withdraw(run, task)
        if self.status == "done" and task.step is Step.DONE:  # They have done what was owed.
            task.review.owed = []
            deferred = run.sign_off.deferred
            deferred[:] = [each for each in deferred if not each.startswith(f"{task.id}: ")]
        elif self.status == "done":
            task.step, task.overridden = Step.DONE, True
        elif self.status == "blocked":
            task.step = Step.ASIDE if task.step is Step.ASIDE else Step.BLOCKED
            task.block_settled = True
            transitions.drop_sign_off(run)
        elif task.step is Step.DONE:
            transitions.start_over(run, task).build.may_be_empty = True
        elif task.step is Step.ASIDE:
            transitions.start_over(run, task)
        else:  # What it wrote so far must still pass the gates.
            old = task.change
            transitions.start_over(run, task).change = Change(
                old.base,
                old.head,
                old.files,
                committed=old.committed,
                written=old.written,
                spans=old.spans,
                links=old.links,
                unclaimed=old.unclaimed,
                disowned=old.disowned,
            )


class StatusOverruled(TaskEvent, tag="status_overruled"):
    """A status was set that may be an agent's doing, and it is to be written back."""

    status: str

    def apply_to(self, run: Run, task: TaskRun) -> None:
        task.written_status = self.status


class PlanWritten(Event, tag="booked"):
    """The plan's files have caught up with the journal."""

    statuses: dict[str, str]
    log_size: int
    shows_in_plan = False

    def apply(self, run: Run) -> None:
        for task_id, status in self.statuses.items():
            run.tasks[task_id].written_status = status
        files = run.plan_files
        files.log_size, files.unwritten = self.log_size, []
        files.agent_was_out = any(t.claimed and t.role != CHECK for t in run.open.values())
