"""An Agent call that names a ticket gets that ticket's brief, agent and model."""

from __future__ import annotations

import re

from msd_tools.engine.effects import tickets
from msd_tools.engine.turns import turn
from msd_tools.errors import Json, MsdError
from msd_tools.hooks.event import Event
from msd_tools.messages import say
from msd_tools.store.roles import (
    AGENT_ROLES,
)

_TICKET = re.compile(rf"[A-Za-z0-9][A-Za-z0-9.-]*-(?:{'|'.join(AGENT_ROLES)})-\d+-\w{{4}}\b")
_SEARCHED = 2000
# A worktree of the agent's own would lack the uncommitted work of earlier tasks.
_DECIDED_BY_MSD = ("prompt", "subagent_type", "model", "effort", "isolation")


def expand_ticket(event: Event) -> Json | None:
    run = event.read_run()
    texts = (event.input.get(key, "")[:_SEARCHED] for key in ("prompt", "description"))
    named = _TICKET.findall(" ".join(texts))
    ticket_id = next((name for name in named if name in run.tickets), None)
    if ticket_id is None:
        return None
    if event.agent:
        return event.deny(say("guard.not_orchestrator"))
    if run.session.id not in (None, event.session):
        return event.deny(say("reason.superseded"))
    try:
        with turn(event.plan, event.top) as context:
            brief = tickets.hand_over(context, ticket_id, event.get("tool_use_id", "unknown"))
    except MsdError as error:
        return event.deny(f"{error}. {say('hint.next')}")
    ticket = context.run.tickets[ticket_id]
    decided = (brief, ticket.agent or "general-purpose", ticket.model, ticket.effort, None)
    call = event.input | dict(zip(_DECIDED_BY_MSD, decided, strict=True))
    return event.allow(updatedInput={key: val for key, val in call.items() if val is not None})
