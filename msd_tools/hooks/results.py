"""How an agent's result comes back: in the foreground, the background, or auto mode."""

from __future__ import annotations

import json
import re
from contextlib import suppress
from itertools import takewhile

from msd_tools.engine import progress
from msd_tools.engine.context import RunContext, open_run
from msd_tools.engine.effects import tickets
from msd_tools.engine.submit_report import file_report
from msd_tools.engine.turns import turn
from msd_tools.errors import Json, MsdError
from msd_tools.hooks import loop, usage
from msd_tools.hooks.event import Event, block, ticket_of_call
from msd_tools.machine.enums import RunState, TicketEnd
from msd_tools.machine.events.run import Ended, paused
from msd_tools.machine.events.tickets import AgentIdentified
from msd_tools.machine.state import Run
from msd_tools.machine.ticket import Ticket
from msd_tools.messages import one_line, say
from msd_tools.store.roles import CHECK

# Asking an agent to shorten its last message costs a request, which a short one is not worth.
_SHORT_REPORT = 400
# StopFailure names the error, but the client does not wait for it: the result may come first.
_USAGE_LIMIT = re.compile(r"(?:^|\(error type )(?:rate_limit|billing_error)\b")
_NO_MODEL = re.compile(r"(?:^|\(error type )model_not_found\b")
_NO_AGENT = re.compile(r"Agent type '.*' not found")
_CALL = re.compile(r"</task-id>\s*<tool-use-id>(.+?)<")
_RESULT = re.compile(r'\s*<(?:task-notification>\s*<task-id>(.+?)<|agent-message from="(.+?)")')
_STATUS = re.compile(r"<status>(\w+)</status>\s*(?:<summary>([^<]*))?")


def _bind(
    context: RunContext, event: Event, held: Ticket, agent: str | None, delivered: bool = False
) -> Ticket:
    """Record which agent holds the ticket and what it spent. Returns the ticket as it now is."""
    ticket = context.run.tickets[held.id]
    if agent and (ticket.agent_id != agent or delivered):
        context.record(AgentIdentified(ticket.id, agent, delivered=delivered))
    usage.count_ticket(context, event, ticket)
    return ticket


def _file(event: Event, held: Ticket, text: str) -> tuple[Ticket, str | None]:
    """File a report. Returns the ticket, and what the agent must mend if it may try again."""
    with turn(event.plan, event.top) as context:
        ticket = _bind(context, event, held, event.agent)
        try:
            file_report(context, ticket, text)
        except MsdError as error:
            if error.code == "bad_report" and not ticket.outcome:
                return ticket, say("prompt.malformed", error=error, hint=error.hint)
    return ticket, None


def _receipt(ticket: Ticket) -> str:
    """What the orchestrator gets in place of the report."""
    name = "filed" if ticket.outcome is TicketEnd.FILED else "not_filed"
    return say(f"prompt.{name}", ticket=ticket.id, why=ticket.outcome)


def hand_back(event: Event) -> Json | None:
    if not (held := event.ticket_in(event.read_run())):
        return None
    ticket, complaint = _file(event, held, event.input.get("message", ""))
    if complaint:
        return event.deny(complaint)
    return event.allow(updatedInput=event.input | {"message": _receipt(ticket)})


def agent_stopped(event: Event) -> Json | None:
    is_compaction = event.get("agent_type") == ""
    if is_compaction or not (held := event.ticket_in(event.read_run())):
        return None
    text = event.get("last_assistant_message", "")
    ticket, complaint = _file(event, held, text)
    if complaint:
        return block(complaint)
    # No hook can shorten a notification, so the agent itself is asked to.
    delivered_whole = event.agent in event.running and event.mode != "auto"
    if ticket.was_resumed and not ticket.background:
        delivered_whole = False  # It is listed as running in the foreground too.
    just_filed = not held.outcome and ticket.outcome is TicketEnd.FILED
    if delivered_whole and just_filed and len(text) > _SHORT_REPORT:
        return block(say("prompt.shorten", ticket=ticket.id))
    return None


def call_returned(event: Event) -> Json | None:
    if not (held := ticket_of_call(event.read_run(), event.get("tool_use_id"))):
        return None
    response = event.get("tool_response") or {}
    if response.get("status") == "async_launched":
        _launched(event, held, response.get("agentId"))
        return None
    run, ticket = _take_result(event, held, response)
    return _onward(event, run, ticket, updatedToolOutput=_with_receipt(response, ticket))


def message_sent(event: Event) -> Json | None:
    """The call that resumes an agent has returned: with its report, a launch, or a refusal."""
    if not (held := ticket_of_call(event.read_run(), event.get("tool_use_id"))):
        return None
    response = event.get("tool_response") or {}
    if not response.get("success"):
        return _call_ended(event, held, response.get("message", ""))
    if not (result := response.get("inlineHandback")):
        _launched(event, held, held.agent_id)
        return None
    run, ticket = _take_result(event, held, result)
    shortened = response | {"inlineHandback": _with_receipt(result, ticket)}
    return _onward(event, run, ticket, updatedToolOutput=shortened)


def _launched(event: Event, held: Ticket, agent: str | None) -> None:
    if agent:
        with open_run(event.plan, event.top) as context:
            context.record(AgentIdentified(held.id, agent, background=True))


def _take_result(event: Event, held: Ticket, result: Json) -> tuple[Run, Ticket]:
    """Close the ticket of a foreground agent that has ended."""
    with turn(event.plan, event.top) as context:
        ticket = _bind(context, event, held, result.get("agentId"))
        # In the foreground the orchestrator does not stop until the end.
        if context.run.session.max_tokens and event.is_orchestrator_of(context.run):
            loop.count_own_tokens(context, event)
        if "turnLimit" not in result:
            text = "\n".join(part.get("text", "") for part in result.get("content", []))
            with suppress(MsdError):
                file_report(context, ticket, result.get("handbackReport", {}).get("text", text))
        tickets.void(context, ticket, TicketEnd.LOST)
    return context.run, ticket


def _with_receipt(result: Json, ticket: Ticket) -> Json:
    return result | {"content": [{"type": "text", "text": _receipt(ticket)}]}


def call_failed(event: Event) -> Json | None:
    if not (held := ticket_of_call(event.read_run(), event.get("tool_use_id"))):
        return None
    return _call_ended(event, held, event.get("error", ""))


def _call_ended(event: Event, held: Ticket, error: str) -> Json:
    with turn(event.plan, event.top) as context:
        ticket = context.run.tickets[held.id]
        if event.get("is_interrupt"):
            tickets.void(context, ticket, TicketEnd.INTERRUPTED)
        else:
            _fail(context, ticket, error)
    return _onward(event, context.run, ticket)


def api_failed(event: Event) -> None:
    run, error = event.read_run(), event.get("error", "")
    if held := event.ticket_in(run):
        with turn(event.plan, event.top) as context:
            ticket = _bind(context, event, held, event.agent)
            _fail(context, ticket, error)
    elif _USAGE_LIMIT.search(error) and event.is_orchestrator_of(run):
        with turn(event.plan, event.top) as context:
            context.pause("usage_limit")


def _fail(context: RunContext, ticket: Ticket, error: str) -> None:
    """Void the ticket, and pause if another agent would fail in the same way."""
    if ticket.outcome:
        return
    if _USAGE_LIMIT.search(error):
        tickets.void(context, ticket, TicketEnd.LIMIT, one_line(error))
        context.pause("usage_limit")
        return
    tickets.void(context, ticket, TicketEnd.FAILED, one_line(error))
    if context.run.running and _NO_MODEL.search(error):
        context.record(paused("no_model", model=ticket.model or "default"))
    elif context.run.running and _NO_AGENT.match(error):
        context.record(paused("no_agent", error=one_line(error)))


def prompt_arrived(event: Event) -> Json | None:
    prompt, run = event.get("prompt", ""), event.read_run()
    if not (result := _RESULT.match(prompt)):
        return loop.user_spoke(event, run)
    held = _ticket_of_result(event, run, result[1] or result[2])
    if not held:  # It may be a check's result.
        return event.answer(**_due(run)) if event.is_orchestrator_of(run) else None
    with turn(event.plan, event.top) as context:
        ticket = _bind(context, event, held, result[1] or result[2], delivered=True)
        if result[1] and not ticket.outcome and (ending := _STATUS.search(prompt)):
            _ended_without_report(context, ticket, *ending.groups(""))
    return _onward(event, context.run, ticket)


def _ticket_of_result(event: Event, run: Run, agent: str) -> Ticket | None:
    """The ticket that a result is about. It may come after its agent was given another."""
    prompt = event.get("prompt", "")
    call = _CALL.search(prompt.partition("<status>")[0])
    if call and (ticket := ticket_of_call(run, call[1])):
        return ticket
    held, ending = event.ticket_in(run, agent), _STATUS.search(prompt)
    has_failed = ending and ending[1] != "completed"
    if held and held.was_resumed and not held.outcome and not has_failed:
        # If it did end without a report, the orchestrator's next stop finds it gone.
        return run.tickets_of(agent)[-2]
    return held


def _ended_without_report(context: RunContext, ticket: Ticket, status: str, summary: str) -> None:
    if status == "failed":
        _fail(context, ticket, summary)
    elif status == "killed":
        tickets.void(context, ticket, TicketEnd.INTERRUPTED)
        context.pause("by_user")
    else:
        tickets.void(context, ticket, TicketEnd.LOST)


def _onward(event: Event, run: Run, ticket: Ticket, **more: object) -> Json:
    """A progress line for the user, and for the orchestrator what is due."""
    others = [t for t in run.open.values() if t.claimed and t.role != CHECK]
    # Foreground calls of one message return together, so the last to finish speaks for all.
    waiting = event.name != "UserPromptSubmit" and any(not t.background for t in others)
    if event.is_orchestrator_of(run) and not waiting:
        more |= _nothing_due(run) if _end_was_told(run) else _due(run)
    lines = progress.of_ticket(run, ticket)
    # After a usage limit the orchestrator cannot speak, so the way back is given here.
    if run.state in (RunState.PAUSED, RunState.BLOCKED):
        lines.append(loop.stopped_line(run))
    shown = {"systemMessage": "\n".join(lines)} if lines else {}
    return shown | event.answer(**more)


def _end_was_told(run: Run) -> bool:
    """Whether an earlier result came with the summary, as when two gates finish together."""
    if run.state is not RunState.COMPLETED:
        return False
    since = takewhile(lambda each: not isinstance(each, Ended), reversed(run.events))
    return sum(isinstance(each, AgentIdentified) and each.delivered for each in since) > 1


def _nothing_due(run: Run) -> Json:
    due = json.dumps({"state": run.state, "actions": [], "under_way": []}, separators=(",", ":"))
    return {"additionalContext": say("prompt.late", due=due)}


def _due(run: Run) -> Json:
    return {"additionalContext": say("prompt.next", due=loop.due_text(run))}
