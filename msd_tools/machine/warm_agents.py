"""Which earlier agent to continue, so that it need not read the project again."""

from __future__ import annotations

from itertools import count

from msd_tools.machine.enums import TicketEnd
from msd_tools.machine.state import Run
from msd_tools.machine.task_run import TaskRun
from msd_tools.machine.ticket import Ticket
from msd_tools.machine.whole_review import reviews_of
from msd_tools.policy.models import Choice
from msd_tools.store.roles import EXECUTOR

MOST_CONTEXT_TOKENS = 100_000
"""Half of the usual window. Past it, a fresh agent works better."""


def earlier_look(run: Run, task: TaskRun, role: str) -> Ticket | None:
    """The ticket of the agent that last had this role in this task or review, if it can go on."""
    names = {task.id, *(review.id for review in reviews_of(run, task))}
    own = [ticket for ticket in _idle(run, role) if ticket.task in names]
    return own[-1] if own else None


def builder(run: Run, task: TaskRun, choice: Choice) -> Ticket | None:
    """The last ticket of an idle builder on this model, preferring one that knows the task."""
    tickets = [ticket for ticket in run.tickets.values() if ticket.role == EXECUTOR]
    built_it = {ticket.agent_id for ticket in tickets if ticket.task == task.id}
    built_needs = {ticket.agent_id for ticket in tickets if ticket.task in task.spec.waits_for}
    fitting = [
        ticket
        for ticket in reversed(_idle(run, EXECUTOR))
        if (ticket.model, ticket.effort, ticket.agent) == (choice.model, choice.effort, run.builder)
    ]
    return max(
        fitting, key=lambda t: (t.agent_id in built_it, t.agent_id in built_needs), default=None
    )


def slot_for(run: Run, ticket: Ticket) -> int:
    """A gate's copies. One that rejected finds its own again, so that it can rerun its script."""
    if (own := own_slot(run, ticket)) is not None:
        return own
    taken = set()
    for slot, look in _last_in_slots(run).items():
        task = run.tasks.get(look.task)
        will_return = task and task.step.in_flight and task.review.unconfirmed.get(look.role)
        if not look.outcome or (will_return and not run.in_waves and look.task != ticket.task):
            taken.add(slot)
    return next(slot for slot in count() if slot not in taken)


def own_slot(run: Run, ticket: Ticket) -> int | None:
    """The slot of a resumed gate's last look, if no other has used it since."""
    looks = _last_in_slots(run).values() if ticket.was_resumed else []
    return next((t.slot for t in looks if t.outcome and t.agent_id == ticket.agent_id), None)


def _last_in_slots(run: Run) -> dict[int, Ticket]:
    in_order = sorted(run.tickets.values(), key=lambda t: (not t.outcome, t.claimed_at or 0))
    return {ticket.slot: ticket for ticket in in_order if ticket.slot is not None}


def _idle(run: Run, role: str) -> list[Ticket]:
    """The last ticket of each agent that filed it, in this client, with room for more work."""
    last: dict[str, Ticket] = {}
    for ticket in run.tickets.values():
        # A ticket that never started says nothing of the agent that it was meant for.
        never_ran = ticket.outcome in (TicketEnd.UNUSED, TicketEnd.WITHDRAWN) and not ticket.claimed
        for agent in filter(None, (ticket.resume, ticket.agent_id)):
            if ticket.role == role and not never_ran:
                last.pop(agent, None)
                last[agent] = ticket
    idle = []
    for agent, ticket in last.items():
        spent = run.usage.get(ticket.id)
        has_room = not spent or spent.context < MOST_CONTEXT_TOKENS
        is_here = ticket.agent_id == agent and ticket.client == run.session.client
        if ticket.outcome is TicketEnd.FILED and is_here and has_room:
            idle.append(ticket)
    return idle
