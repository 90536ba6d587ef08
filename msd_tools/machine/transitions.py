"""The changes to a run that events and answers are made of."""

from __future__ import annotations

from msd_tools.errors import Json
from msd_tools.machine.state import Run, Ticket
from msd_tools.machine.task_run import PHASE, EditSpan, TaskRun, status_in_books
from msd_tools.plans.model import Task


def close(run: Run, ticket_id: str, outcome: str, at: float | None = None) -> Ticket:
    ticket = run.open.pop(ticket_id)
    ticket.outcome, ticket.closed_at = outcome, at
    return ticket


def end_spell(work: TaskRun, ticket: Ticket, event: Json, watched: bool) -> None:
    ticket.after = event["after"]
    work.spells.append(EditSpan(ticket.before, ticket.after, ticket.rivals, watched, event["at"]))


def halt(run: Run, state: str, reason: str) -> None:
    """Agents already at work may still report; nothing new starts."""
    run.state, run.reason = state, reason
    for ticket in list(run.open.values()):
        if not ticket.claimed:
            close(run, ticket.id, "unused")


def strike(work: TaskRun, kind: str) -> None:
    work.strikes[kind] = work.strikes.get(kind, 0) + 1


def tree_changed(run: Run) -> None:
    run.results.clear()
    run.tree_confirmed = False


def reopen(run: Run) -> None:
    """Work is left again, so the phase's verification no longer speaks for it."""
    run.verification = None
    run.questions = {key: q for key, q in run.questions.items() if q.kind != "human_checks"}
    if PHASE in run.tasks:
        withdraw(run, run.tasks.pop(PHASE))


def withdraw(run: Run, work: TaskRun) -> None:
    """Nobody need go on with this task as it was."""
    for ticket in run.open_of(work.id):
        close(run, ticket.id, "withdrawn")
    run.questions = {key: q for key, q in run.questions.items() if q.task != work.id}
    work.verdicts.clear()
    work.withheld.clear()


def adopt(run: Run, task: Task, memory: Json | None) -> TaskRun:
    """Take a task up from the books, which another clone or tool may have written."""
    work = TaskRun(task, booked=status_in_books(task))
    if memory and task.status != "done":
        exhausted = memory["rejections"] >= run.config.max_attempts
        if not (exhausted and task.status == "pending"):  # That one the user has reset.
            work.rejections, work.last_severity = memory["rejections"], memory["last_severity"]
        work.to_fix, work.report = memory["findings"], {"summary": memory["summary"]}
        for found in work.to_fix:
            work.unconfirmed.setdefault(found.get("gate", "qa"), []).append(found)
        if "base" in memory:
            work.base = work.head = memory["base"]
            work.spells.append(EditSpan(memory["base"], memory["after"], watched=False))
    if task.status == "done":
        work.step = "done"
    elif work.booked == "blocked" or work.rejections >= run.config.max_attempts:
        work.step = "blocked"
    elif work.spells:
        work.step = "interrupted"
    return work


def redefine(run: Run, work: TaskRun, task: Task) -> None:
    """Gates vouch for the task as they read it, so a new text needs them again."""
    if task.text != work.task.text and work.step != "done":
        work.last_verdicts.clear()
        if work.step in ("check", "gates", "passed"):
            withdraw(run, work)
            work.step = "inspect"
    work.task = task


def start_over(run: Run, work: TaskRun) -> TaskRun:
    withdraw(run, work)
    # What the user saw of the old build says nothing of the new one.
    guidance = [entry for entry in work.guidance if entry["checkpoint"] != "human-verify"]
    run.tasks[work.id] = TaskRun(work.task, booked=work.booked, guidance=guidance)
    reopen(run)
    if run.state == "completed":
        halt(run, "paused", "")
    return run.tasks[work.id]


def take_verdict(run: Run, work: TaskRun, verdict: Json) -> None:
    role = verdict["role"]
    work.verdicts[role] = work.last_verdicts[role] = verdict
    work.unconfirmed[role] = verdict["blocking"]
    known = {(found.get("file"), found["problem"]) for found in work.debt}
    work.debt += [f for f in verdict["debt"] if (f.get("file"), f["problem"]) not in known]
    if role == "qa":
        work.blames_sibling = "sibling" in verdict.get("causes", [])
        work.owns_red = "task" in verdict.get("causes", [])
