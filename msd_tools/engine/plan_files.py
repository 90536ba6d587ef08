"""Bringing the users' own files in line with the journal."""

from __future__ import annotations

from contextlib import suppress
from typing import cast

from msd_tools.engine import log_lines, rule_candidates
from msd_tools.engine.context import RunContext
from msd_tools.errors import MsdError
from msd_tools.machine.state import Run
from msd_tools.machine.task_run import IN_FLIGHT, WAITS, TaskRun
from msd_tools.plans.model import Status
from msd_tools.plans.writer import Memory, Outcome, Progress, StatusUpdate
from msd_tools.store.files import write_atomic
from msd_tools.store.paths import open_marker, open_plan


def status_of(work: TaskRun) -> Status:
    if work.step in IN_FLIGHT:
        return "in_progress"
    return cast(Status, {"waiting": "pending", "aside": "blocked"}.get(work.step, work.step))


def _marks(context: RunContext) -> dict[str, StatusUpdate]:
    run = context.run
    held = run.held_back_by([work.id for work in run.planned if status_of(work) == "blocked"])
    marks = {}
    for work in run.planned:
        waits = work.step == "waiting" and work.id in held
        mark = StatusUpdate("blocked", held[work.id]) if waits else StatusUpdate(status_of(work))
        marks[work.id] = (
            mark if mark.status in context.books.recordable else StatusUpdate("pending")
        )
    return marks


def _as_read(mark: StatusUpdate) -> str:
    return WAITS if mark.blocked_by else mark.status


def statuses(context: RunContext) -> dict[str, str]:
    """What the books should say of each task."""
    return {task: _as_read(mark) for task, mark in _marks(context).items()}


def sync(context: RunContext) -> None:
    """Every write can be repeated, and `booked` is recorded last."""
    run = context.run
    if run.unbooked and context.can_book:
        books, marks = context.books, _marks(context)
        due = {t: _as_read(m) for t, m in marks.items() if _as_read(m) != run.tasks[t].booked}
        lines = log_lines.lines(run, run.unbooked) + _book_signals(context)
        books.append_log(lines, run.log_size)
        _write_memory(context)
        if due:
            books.write_statuses({task: marks[task] for task in due})
        books.write_progress(progress(run))
        if run.is_phase:
            from msd_tools.engine.effects.phase import commit_books

            commit_books(context)
        context.record({"event": "booked", "statuses": due, "log_size": books.log_size()})
        context.log += lines
    _mark_open(context)


def _book_signals(context: RunContext) -> list[str]:
    with suppress(MsdError, OSError):  # Rule mining is never worth a run.
        return rule_candidates.book(context)
    return []


def _write_memory(context: RunContext) -> None:
    """Only a finished task's memory goes: its age says nothing, and it holds the count."""
    run = context.run
    opened = any(event["event"] == "opened" for event in run.unbooked)
    touched = {event.get("task") for event in run.unbooked}
    for work in run.planned:
        if work.id in touched or (opened and work.step == "done"):
            remembered = work.rejections and work.step != "done"
            context.books.remember(work.id, _memory(work) if remembered else None)


def _memory(work: TaskRun) -> Memory:
    bases = [base for base in (work.base, work.started_on) if base]
    summary = work.report.get("summary", "")
    return Memory(work.rejections, bases, work.last_severity, summary, work.to_fix)


def progress(run: Run) -> Progress:
    outcomes = [
        Outcome(
            id=work.id,
            title=work.task.title,
            status=status_of(work),
            model=work.model or "",
            created=sum(change == "A" for change in work.files.values()),
            modified=sum(change != "A" for change in work.files.values()),
            rejections=work.rejections,
            verdicts={role: verdict["word"] for role, verdict in work.last_verdicts.items()},
            debt=work.debt,
            findings=work.to_fix,
        )
        for work in run.planned
        if work.base or work.model
    ]
    return Progress(run.state, run.done_count, len(run.planned), outcomes)


def _mark_open(context: RunContext) -> None:
    """Where hooks are on, the Stop hook closes the run, once it has counted the last tokens."""
    run, current = context.run, open_plan(context.top)
    if run.state == "running" and current != run.plan:
        write_atomic(open_marker(context.top), run.plan)
    elif run.state != "running" and current == run.plan and not run.open and not run.client:
        open_marker(context.top).unlink()
