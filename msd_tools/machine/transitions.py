"""The changes to a run that several events and answers share."""

from __future__ import annotations

from msd_tools.machine.enums import RunState, Step, TicketEnd
from msd_tools.machine.state import Run
from msd_tools.machine.task_run import PHASE, EditSpan, TaskRun
from msd_tools.machine.ticket import Ticket
from msd_tools.policy.verdict import Verdict
from msd_tools.store.roles import EXECUTOR, QA


def close(run: Run, ticket_id: str, outcome: TicketEnd, at: float | None = None) -> Ticket:
    ticket = run.open.pop(ticket_id)
    ticket.outcome, ticket.closed_at = outcome, at
    return ticket


def end_span(task: TaskRun, ticket: Ticket, after: str, watched: bool) -> None:
    """Note what the tree was before and after a closed executor's ticket."""
    ticket.after = after
    span = EditSpan(ticket.before, after, ticket.concurrent, watched, ticket.closed_at or 0)
    span.began = ticket.claimed_at or 0
    span.may_have_used_shell = ticket.used_shell or not ticket.tool_use
    task.change.spans.append(span)


def halt(run: Run, state: RunState, reason: str) -> None:
    """Stop the run. Agents already at work may still report, but nothing new starts."""
    run.state, run.reason = state, reason
    for ticket in list(run.open.values()):
        if not ticket.claimed:
            close(run, ticket.id, TicketEnd.UNUSED)


def drop_sign_off(run: Run) -> None:
    """Forget the verdict on the whole plan, since work is left again."""
    run.sign_off.status = None
    for question in list(run.questions.values()):
        if question.topic.is_sign_off:
            del run.questions[question.id]
    if PHASE in run.tasks:
        withdraw(run, run.tasks.pop(PHASE))


def withdraw(run: Run, task: TaskRun) -> None:
    """Close the task's tickets and questions and drop its verdicts, since it has changed."""
    for ticket in run.open_of(task.id):
        close(run, ticket.id, TicketEnd.WITHDRAWN)
    for question in list(run.questions.values()):
        if question.task == task.id:
            del run.questions[question.id]
    task.review.verdicts.clear()


def start_over(run: Run, task: TaskRun) -> TaskRun:
    """Replace the task with one that has not begun, and return that."""
    withdraw(run, task)
    fresh = run.tasks[task.id] = TaskRun(task.spec, written_status=task.written_status)
    fresh.internal = fresh.added = task.added
    # What the user saw of the old build says nothing of the new one.
    fresh.build.guidance = [g for g in task.build.guidance if g.checkpoint != "human-verify"]
    # Files that nobody has accounted for are still in the tree.
    fresh.change.unclaimed, fresh.change.disowned = task.change.unclaimed, task.change.disowned
    uncover(run, task)
    reopen(run)
    return fresh


def reopen(run: Run) -> None:
    """Note that work is left again in a run that may have ended."""
    drop_sign_off(run)
    if run.state is RunState.COMPLETED:
        halt(run, RunState.PAUSED, "")


def remove(run: Run, task: TaskRun) -> None:
    uncover(run, task)
    withdraw(run, task)
    run.tasks.pop(task.id, None)


def uncover(run: Run, task: TaskRun) -> None:
    """Take a task out of the review of the whole change, which has not seen its next build."""
    for review in list(run.tasks.values()):
        if task.id not in review.review.covers:
            continue
        review.review.covers.remove(task.id)
        is_editing = any(t.role == EXECUTOR and t.claimed for t in run.open_of(review.id))
        has_edited = is_editing or review.change.links or review.change.spans
        if review.step is not Step.DONE and not has_edited:  # It starts again, without that task.
            remove(run, review)


def take_verdict(run: Run, task: TaskRun, verdict: Verdict) -> None:
    review = task.review
    review.verdicts[verdict.role] = review.last_verdicts[verdict.role] = verdict
    review.unconfirmed[verdict.role] = verdict.blocking
    known = [*review.debt]
    for name in review.covers:
        known += run.tasks[name].review.debt
    review.debt += [new for new in verdict.debt if not any(map(new.repeats, known))]
    if verdict.role == QA:
        review.owed = [each.id for each in verdict.report.criteria if each.needs_person]
        causes = {failure.cause for failure in verdict.report.failures}
        task.checks.blames_sibling = "sibling" in causes
        task.checks.owns_red = "task" in causes
