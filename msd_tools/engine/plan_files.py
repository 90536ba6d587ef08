"""Bringing the plan's own files (statuses, log, memory) in line with the journal."""

from __future__ import annotations

from contextlib import suppress

from msd_tools.engine import log_lines, rule_candidates
from msd_tools.engine.context import RunContext
from msd_tools.engine.effects.phase import commit_plan_files
from msd_tools.errors import MsdError
from msd_tools.machine import whole_review
from msd_tools.machine.enums import Step
from msd_tools.machine.events.base import TaskEvent
from msd_tools.machine.events.plan import PlanWritten
from msd_tools.machine.events.revert import Reverted
from msd_tools.machine.events.review import Landed
from msd_tools.machine.events.run import Opened
from msd_tools.machine.state import Run
from msd_tools.machine.task_run import WAITS, TaskRun
from msd_tools.plans.model import Status
from msd_tools.plans.writer import Memory, Outcome, Progress, StatusUpdate
from msd_tools.store.files import write_atomic
from msd_tools.store.paths import open_marker, open_plan

_STATUSES: dict[Step, Status] = {
    Step.WAITING: "pending",
    Step.DONE: "done",
    Step.BLOCKED: "blocked",
    Step.ASIDE: "blocked",
}


def status_of(task: TaskRun) -> Status:
    return _STATUSES.get(task.step, "in_progress")


def statuses(context: RunContext) -> dict[str, str]:
    """What the plan's files should say of each task."""
    return {task: _as_read(context, task, update) for task, update in _updates(context).items()}


def _updates(context: RunContext) -> dict[str, StatusUpdate]:
    run = context.run
    held = run.held_back_by([task.id for task in run.planned if status_of(task) == "blocked"])
    last = next((task for task in reversed(run.planned) if task.change.base), None)
    updates = {}
    for task in run.planned:
        update = StatusUpdate(status_of(task))
        if task.step is Step.DONE:
            update = _when_done(context, task, task is last and whole_review.is_owed(run))
        if task.step is Step.WAITING and task.id in held:
            update = StatusUpdate("blocked", held[task.id])
        if update.status not in context.writer.recordable:
            update = StatusUpdate("pending")
        updates[task.id] = update
    return updates


def _when_done(context: RunContext, task: TaskRun, awaits_review: bool) -> StatusUpdate:
    """Leave open what a person owes. The last box also stays open until the whole change has
    passed its review, so that no clone takes the plan for finished."""
    owed = [*task.review.owed, *(list(task.spec.criteria)[-1:] if awaits_review else [])]
    update = StatusUpdate("done", owed=tuple(owed))
    if awaits_review and context.writer.reads_back(task.id, update) == "done":
        return StatusUpdate("in_progress")
    return update


def _as_read(context: RunContext, task: str, update: StatusUpdate) -> str:
    return WAITS if update.blocked_by else context.writer.reads_back(task, update)


def sync(context: RunContext) -> None:
    """Write what is due. Every write can be repeated, and `PlanWritten` is recorded last."""
    if context.run.plan_files.unwritten and context.can_write_plan:
        _write(context)
    _mark_open(context)


def _write(context: RunContext) -> None:
    run, writer = context.run, context.writer
    events = run.plan_files.unwritten
    has_opened = any(isinstance(event, Opened) for event in events)
    has_landed = any(isinstance(event, Landed) for event in events)
    reset = {each.task for each in events if isinstance(each, Reverted)}
    due = {}
    for task, update in _updates(context).items():
        # A task with an open box reads back as it did before, though other boxes are ticked.
        is_partly_done = has_landed and bool(update.owed)
        was_reset = run.tasks[task].step is Step.WAITING and task in reset
        differs = _as_read(context, task, update) != run.tasks[task].written_status
        if differs or is_partly_done or was_reset:
            due[task] = update
    lines = log_lines.lines(run, events)
    with suppress(MsdError, OSError):  # Rule mining is never worth a run.
        lines += rule_candidates.write(context)
    writer.append_log(lines, run.plan_files.log_size)
    _write_memory(context, has_opened)
    if has_opened:
        writer.note_users_marks()
    if due:
        writer.write_statuses(due)
    writer.write_progress(progress(run))
    if run.mode.commits:
        commit_plan_files(context)
    written = {task: _as_read(context, task, update) for task, update in due.items()}
    context.record(PlanWritten(written, writer.log_size()))
    context.log += lines


def _write_memory(context: RunContext, has_opened: bool) -> None:
    """Write each rejected task's memory, and remove it once the task is done.

    It is never removed for its age, since it holds the count of attempts.
    """
    events = context.run.plan_files.unwritten
    touched = {event.task for event in events if isinstance(event, TaskEvent)}
    for task in context.run.planned:
        is_done, review = task.step is Step.DONE, task.review
        if task.id in touched and task.rejections and not is_done:
            bases = [base for base in (task.change.base, task.change.started_on) if base]
            summary = task.build.summary
            memory = Memory(task.rejections, bases, review.last_severity, summary, review.to_fix)
            context.writer.remember(task.id, memory)
        elif task.id in touched or (has_opened and is_done):
            context.writer.remember(task.id, None)


def progress(run: Run) -> Progress:
    outcomes = [
        _outcome(task)
        for task in run.tasks.values()
        if (task.change.base or task.build.model)
        and (task.review.covers or task.added or not task.internal)
    ]
    return Progress(run.state.value, run.done_count, len(run.planned), outcomes)


def _outcome(task: TaskRun) -> Outcome:
    created = sum(letter == "A" for letter in task.change.files.values())
    return Outcome(
        id=task.id,
        title=task.spec.title,
        status=status_of(task),
        model=task.build.model or "",
        created=created,
        modified=len(task.change.files) - created,
        rejections=task.rejections,
        verdicts={role: verdict.word for role, verdict in task.review.last_verdicts.items()},
        debt=task.review.debt,
        findings=task.review.to_fix,
    )


def _mark_open(context: RunContext) -> None:
    """Keep the marker that wakes the hooks. Where they are on, the Stop hook removes it."""
    run, current = context.run, open_plan(context.top)
    if run.running and current != run.plan:
        write_atomic(open_marker(context.top), run.plan)
    elif not run.running and current == run.plan and not run.open and not run.session.client:
        open_marker(context.top).unlink()
