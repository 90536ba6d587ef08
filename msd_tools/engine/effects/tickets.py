"""Starting a wave, and the life of a ticket: issued, claimed once, or voided."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock, Timeout

from msd_tools.engine import briefs, sessions
from msd_tools.engine.context import RunContext
from msd_tools.engine.declared_files import unseen
from msd_tools.engine.effects import questions
from msd_tools.engine.effects.landing import tree_moved
from msd_tools.engine.effects.static_checks import gates_for, is_checks_only
from msd_tools.engine.lost_work import name_lost_secrets, name_work_lost_beside_gate
from msd_tools.errors import MsdError
from msd_tools.machine.effects import Ask, Begin, Issue
from msd_tools.machine.enums import TicketEnd
from msd_tools.machine.events.checks import BaselineOutdated
from msd_tools.machine.events.run import WaveBegan
from msd_tools.machine.events.tickets import Claimed, Issued, Voided
from msd_tools.machine.state import Run
from msd_tools.machine.ticket import Ticket
from msd_tools.machine.topics import UnseenCode, UnseenFiles
from msd_tools.machine.warm_agents import slot_for
from msd_tools.messages import listing, say
from msd_tools.repo.changes import dirty_submodules
from msd_tools.repo.secret_files import save_copies
from msd_tools.repo.snapshots import head_snapshot
from msd_tools.store.paths import msd_dir
from msd_tools.store.roles import CHECK, EXECUTOR, GATES


def begin(context: RunContext, move: Begin) -> None:
    run, repo = context.run, context.repo
    # What the user broke since the last check must not be blamed on these tasks.
    if run.checks.chosen and not run.in_flight and tree_moved(context):
        context.record(BaselineOutdated())
        return
    if _ask_about_unseen_files(context):
        return
    context.record(
        WaveBegan(
            move.tasks,
            base=context.now(),
            gates={task: gates_for(context, run.tasks[task]) for task in move.tasks},
            reasons=move.reasons,
            phase=run.tasks[move.tasks[0]].spec.phase,
            commit=repo.head(),
            started_on=head_snapshot(repo) if run.mode.commits else None,
            submodules=dirty_submodules(repo),
            checks_only=[task for task in move.tasks if is_checks_only(run, run.tasks[task])],
        )
    )


def _ask_about_unseen_files(context: RunContext) -> bool:
    """Ask before any agent about declared files that would be neither reviewed nor staged."""
    run = context.run
    declared = [context.from_top(path) for task in run.left for path in task.spec.paths]
    new = [path for path in dict.fromkeys(declared) if f"unseen {path}" not in run.settled]
    if not (hidden := unseen(context, new)):
        return False
    # Where a plan only mentions files, an ignored one is more likely read or built than written.
    is_lost_code = run.mode.declares_every_file and set(hidden.values()) != {"secret"}
    topic = UnseenCode if is_lost_code else UnseenFiles
    questions.ask(context, Ask(topic(listing(hidden), list(hidden))))
    return True


def issue(context: RunContext, move: Issue) -> None:
    run = context.run
    context.record(
        Issued(
            _new_id(run, move),
            move.task,
            move.role,
            before=context.now(),
            attempt=move.attempt,
            agent=move.agent,
            model=move.choice.model,
            effort=move.choice.effort,
            reason=move.choice.reason,
            resume=move.resume,
            command=move.command,
            gates=gates_for(context, run.tasks[move.task]) if move.role == EXECUTOR else None,
        )
    )


def _new_id(run: Run, move: Issue) -> str:
    name = re.sub(r"[^A-Za-z0-9.]+", "-", move.task).strip("-.")[:40] or "task"
    while True:
        ticket = f"{name}-{move.role}-{move.attempt}-{os.urandom(2).hex()}"
        if ticket not in run.tickets:
            return ticket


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


def claim(
    context: RunContext, ticket: Ticket, tool_use: str | None = None, slot: int | None = None
) -> None:
    """Mark the ticket as under way, with a new snapshot: the user may have worked meanwhile."""
    secrets = {} if ticket.role == CHECK else save_copies(context.repo)
    context.record(Claimed(ticket.id, context.now(), tool_use, slot, secrets))


def hand_over(context: RunContext, ticket_id: str, tool_use: str | None = None) -> str:
    """Claim an agent's ticket and return its brief. Only a hook knows the `tool_use`."""
    ticket = find(context.run, ticket_id)
    require_free(ticket)
    if ticket.role == CHECK:
        raise MsdError("not_an_agent", f"{ticket.id} is a check's ticket", say("hint.next"))
    slot = slot_for(context.run, ticket) if ticket.role in GATES else None
    brief = briefs.render(context, ticket, slot, files_itself=tool_use is None)
    claim(context, ticket, tool_use, slot)
    return brief


def is_alive(context: RunContext, ticket: Ticket) -> bool:
    """Whether its agent is at work in this client's background, whose hooks will see it end."""
    client = sessions.client_of(context.top, sessions.current())
    return ticket.background and client is not None and client == context.run.session.client


def void(context: RunContext, ticket: Ticket, why: TicketEnd, detail: str = "") -> None:
    """Close a ticket that will bring no result, so that its work is issued again."""
    if ticket.outcome:
        return
    if ticket.role == CHECK:
        with check_slot(context) as free:
            if not free:  # It is still running.
                return
    if context.off_branch:
        why = TicketEnd.INTERRUPTED
    after = ""
    if ticket.role == EXECUTOR and ticket.claimed:
        after = context.now()
    elif ticket.role == EXECUTOR:  # No agent ever had it, so any edit since is the user's.
        after = ticket.before
        why = TicketEnd.UNUSED if why is TicketEnd.INTERRUPTED else why
    elif ticket.role != CHECK and why is not TicketEnd.INTERRUPTED:
        name_work_lost_beside_gate(context, ticket)
    name_lost_secrets(context, ticket)
    context.record(Voided(ticket.id, ticket.task, why, after, detail))


@contextmanager
def check_slot(context: RunContext) -> Iterator[bool]:
    """Whether this process is now the one check of the working tree. A kill frees the slot."""
    try:
        lock = FileLock(msd_dir(context.top) / "check.lock").acquire(blocking=False)
    except Timeout:
        yield False
        return
    with lock:
        yield True
