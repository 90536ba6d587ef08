"""An Agent or SendMessage call that names a ticket claims it, and gets its brief."""

from __future__ import annotations

import re

from msd_tools.engine.effects import tickets
from msd_tools.engine.turns import turn
from msd_tools.errors import Json, MsdError
from msd_tools.hooks.event import Event, without_nulls
from msd_tools.machine.events.tickets import AgentIdentified
from msd_tools.messages import say
from msd_tools.store.roles import AGENT_ROLES

_TICKET = re.compile(rf"[A-Za-z0-9][A-Za-z0-9.-]*-(?:{'|'.join(AGENT_ROLES)})-\d+-\w{{4}}\b")
_SEARCHED = 2000


def expand_ticket(event: Event) -> Json | None:
    run, resumes = event.read_run(), event.tool == "SendMessage"
    keys = ("message", "summary") if resumes else ("prompt", "description")
    named = _TICKET.findall(" ".join(str(event.input.get(key, ""))[:_SEARCHED] for key in keys))
    ticket = next((run.tickets[name] for name in named if name in run.tickets), None)
    if ticket is None or (resumes and event.agent):
        return None
    if event.agent:
        return event.deny(say("guard.not_orchestrator"))
    if run.session.id not in (None, event.session):
        return event.deny(say("reason.superseded"))
    try:
        brief = _claim(event, ticket.id, resumes)
    except MsdError as error:
        return event.deny(f"{error}. {say('hint.next')}")
    if resumes:
        message = {"to": ticket.resume, "summary": ticket.id, "message": brief}
        return event.allow(updatedInput=message)
    call = event.input | {"prompt": brief, "subagent_type": ticket.agent or "general-purpose"}
    # A worktree of the agent's own would lack the uncommitted work of earlier tasks.
    call |= {"model": ticket.model, "effort": ticket.effort, "isolation": None}
    return event.allow(updatedInput=without_nulls(call))


def _claim(event: Event, ticket_id: str, resumes: bool) -> str:
    """Returns the brief. A resumed agent is bound first, since its brief may leave out more."""
    with turn(event.plan, event.top) as context:
        ticket = context.run.tickets[ticket_id]
        tickets.require_free(ticket)
        if resumes and not ticket.resume:
            raise MsdError("needs_fresh_agent", say("guard.needs_fresh", ticket=ticket_id))
        agent = ticket.resume if resumes else None
        if ticket.agent_id != agent:
            context.record(AgentIdentified(ticket_id, agent))
        return tickets.hand_over(context, ticket_id, event.get("tool_use_id", "unknown"))
