"""Keeping the orchestrator in the loop. The user can always take it out."""

from __future__ import annotations

import json
import os
import time

from msd_tools.engine import actions, progress, sessions
from msd_tools.engine.context import RunContext, open_run
from msd_tools.engine.effects import tickets
from msd_tools.engine.turns import advance, turn
from msd_tools.errors import Json
from msd_tools.hooks import consent, usage
from msd_tools.hooks.event import Event, block
from msd_tools.machine.enums import RunState, TicketEnd
from msd_tools.machine.events.run import paused
from msd_tools.machine.events.session import SentBack, UserSpoke
from msd_tools.machine.state import Run
from msd_tools.messages import say, use_language, word
from msd_tools.store.paths import open_marker
from msd_tools.store.roles import CHECK

MOST_SENDINGS_BACK = 3
_ABANDONED_SECONDS = 24 * 3600


def due_text(run: Run) -> str:
    use_language(run.config.language)
    return json.dumps(actions.due(run), ensure_ascii=False, separators=(",", ":"))


def stopped_line(run: Run) -> str:
    use_language(run.config.language)
    return say("note.stopped", state=word(run.state), reason=run.reason, resume=run.resume_command)


def user_answered(event: Event) -> None:
    _hear(event, event.read_run(), takes_floor=False)
    consent.note_heard(event)


def user_spoke(event: Event, run: Run) -> Json | None:
    _hear(event, run, takes_floor=True)
    # When the orchestrator itself meets a usage limit, no hook gets to tell the user.
    is_command = event.get("prompt", "").startswith("/")
    if not is_command:
        consent.note_heard(event)
        _close_if_abandoned(event, run)
    if run.state is RunState.PAUSED and event.is_orchestrator_of(run) and not is_command:
        return {"systemMessage": stopped_line(run)}
    return None


def _close_if_abandoned(event: Event, run: Run) -> None:
    """Let the hooks go idle if the run's client has gone. A resume opens the run again."""
    if event.is_orchestrator_of(run):
        return
    # A run may have no known client, and after a reboot its id may be another process's.
    is_old = not run.events or run.events[-1].at < time.time() - _ABANDONED_SECONDS
    if is_old or (run.session.client and not sessions.is_alive(run.session.client)):
        open_marker(event.top).unlink(missing_ok=True)


def _hear(event: Event, run: Run, takes_floor: bool) -> None:
    if event.is_orchestrator_of(run):
        with open_run(event.plan, event.top) as context:
            context.record(UserSpoke(takes_floor))


def session_started(event: Event) -> Json | None:
    run = event.read_run()
    if not run.running:
        return None
    if event.get("source") == "clear":
        use_language(run.config.language)
        return {"systemMessage": say("note.cleared", resume=run.resume_command)}
    if event.get("source") != "compact" or not event.is_orchestrator_of(run):
        return None
    reminder = say("prompt.compacted", plan=run.plan, due=due_text(run))
    return event.answer(additionalContext=reminder)


def orchestrator_stopped(event: Event) -> Json | None:
    run = event.read_run()
    if not event.is_orchestrator_of(run):
        _close_if_abandoned(event, run)
        return None
    with turn(event.plan, event.top) as context:
        count_own_tokens(context, event)
        _void_the_lost(context, event)
        advance(context)
        if _will_be_woken(context.run, event):
            return None
        answer = _send_back(context)
    if not context.run.running and not context.run.open:
        open_marker(event.top).unlink(missing_ok=True)
    return answer


def count_own_tokens(context: RunContext, event: Event) -> None:
    opened = progress.opened_at(context.run)
    since = min(sessions.known(context.top).get(event.session, {}).get("since", opened), opened)
    usage.count_session(context, event, since)


def _void_the_lost(context: RunContext, event: Event) -> None:
    run = context.run
    running = event.running
    # In a new process, or after the user broke in, the tree may hold the user's work too.
    unwatched = run.session.user_has_floor or run.session.client not in (None, os.getppid())
    for ticket in list(run.open.values()):
        known = ticket.agent_id or ticket.role == CHECK
        if ticket.claimed and (ticket.agent_id not in running if known else not running):
            tickets.void(context, ticket, TicketEnd.INTERRUPTED if unwatched else TicketEnd.LOST)


def _will_be_woken(run: Run, event: Event) -> bool:
    """Whether a result is on its way, or a check has started and has yet to claim its ticket."""
    commands = " ".join(task.get("command", "") for task in event.running.values())
    is_starting = any(ticket.id in commands for ticket in run.open_for(CHECK))
    return is_starting or bool(actions.results_on_their_way(run))


def _send_back(context: RunContext) -> Json | None:
    run = context.run
    due = actions.due(run)["actions"]
    # A question may have been put in prose, and then the user must get to reply.
    only_asks = all(action["do"] == "ask" for action in due)
    if not due or run.session.user_has_floor or (only_asks and run.session.sent_back):
        return None
    if run.session.sent_back >= MOST_SENDINGS_BACK:
        context.record(paused("stalled"))
        return {"systemMessage": stopped_line(run)}
    context.record(SentBack())
    return block(say("prompt.sent_back", due=due_text(run)))
