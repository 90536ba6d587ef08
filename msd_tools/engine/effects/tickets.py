"""Starting a wave, and the life of a ticket: issued, claimed once, or voided."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict

from msd_tools.engine.context import RunContext
from msd_tools.errors import Json, MsdError
from msd_tools.machine.state import Run, Ticket
from msd_tools.messages import say
from msd_tools.repo.changes import dirty_submodules
from msd_tools.repo.snapshots import head_snapshot


def _gates(context: RunContext, task: str) -> Json:
    from msd_tools.engine.effects.static_checks import gates_for

    return asdict(gates_for(context, context.run.tasks[task]))


def begin(context: RunContext, move: Json) -> None:
    from msd_tools.engine.effects.landing import tree_moved

    run = context.run
    # What the user broke since the last check must not be blamed on these tasks.
    if run.checks and not run.in_flight and tree_moved(context):
        context.record({"event": "baseline_outdated"})
        return
    context.record(
        {
            "event": "began",
            "tasks": move["tasks"],
            "reasons": move["reasons"],
            "phase": run.tasks[move["tasks"][0]].task.phase,
            "gates": {task: _gates(context, task) for task in move["tasks"]},
            "base": context.now(),
            "commit": context.repo.head(),
            "started_on": head_snapshot(context.repo) if run.is_phase else None,
            "submodules": dirty_submodules(context.repo),
        }
    )


def issue(context: RunContext, move: Json) -> None:
    event = {key: value for key, value in move.items() if key != "do"}
    name = re.sub(r"[^A-Za-z0-9.]+", "-", move["task"]).strip("-.")[:40] or "task"
    stem = f"{name}-{move['role']}-{move.get('attempt', 1)}"
    while (ticket := f"{stem}-{os.urandom(2).hex()}") in context.run.tickets:
        pass
    if move["role"] == "executor":
        event["gates"] = _gates(context, move["task"])
    context.record({"event": "issued", "ticket": ticket, **event, "before": context.now()})


def find(run: Run, ticket_id: str) -> Ticket:
    if ticket_id not in run.tickets:
        raise MsdError("unknown_ticket", f"{ticket_id} is no ticket of this run", say("hint.next"))
    return run.tickets[ticket_id]


def require_open(ticket: Ticket) -> None:
    if ticket.outcome:
        message = f"ticket {ticket.id} is closed ({ticket.outcome})"
        raise MsdError("closed_ticket", message, say("hint.turned_away"))


def require_free(ticket: Ticket) -> None:
    require_open(ticket)
    if ticket.claimed:
        message = f"ticket {ticket.id} is already under way"
        raise MsdError("claimed_ticket", message, say("hint.turned_away"))


def claim(context: RunContext, ticket: Ticket, tool_use: str | None = None) -> None:
    """The tree is recorded again, since the user may have worked since the ticket was issued."""
    context.record(
        {"event": "claimed", "ticket": ticket.id, "before": context.now(), "tool_use": tool_use}
    )


def hand_over(context: RunContext, ticket_id: str, tool_use: str | None = None) -> str:
    """Claim an agent's ticket and return its brief. Only a hook knows the `tool_use`."""
    from msd_tools.engine.briefs import render

    ticket = find(context.run, ticket_id)
    require_free(ticket)
    if ticket.role == "check":
        raise MsdError("not_an_agent", f"{ticket.id} is a check's ticket", say("hint.next"))
    brief = render(context, ticket, files_itself=tool_use is None)
    claim(context, ticket, tool_use)
    return brief


def void(context: RunContext, ticket: Ticket, why: str, detail: str = "") -> None:
    """`why` is lost, failed, malformed, limit or interrupted. None of them costs an attempt."""
    if ticket.outcome or (ticket.role == "check" and check_is_running(context)):
        return
    event = {"event": "voided", "ticket": ticket.id, "task": ticket.task, "detail": detail}
    why, after = "interrupted" if context.off_branch else why, ""
    if ticket.role == "executor" and ticket.claimed:
        after = context.now()
    elif ticket.role == "executor":  # No agent ever had it, so any edit since is the user's.
        why, after = "unused" if why == "interrupted" else why, ticket.before
    context.record({**event, "why": why, "after": after})


@contextmanager
def check_slot(context: RunContext) -> Iterator[bool]:
    """Whether this process is now the one check of the working tree. A kill frees the slot."""
    from filelock import FileLock, Timeout

    lock = FileLock(context.folder.parent.parent / "check.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        yield False
        return
    try:
        yield True
    finally:
        lock.release()


def check_is_running(context: RunContext) -> bool:
    with check_slot(context) as free:
        return not free
