"""Tokens spent, from Claude Code's own transcripts."""

from __future__ import annotations

import json
import math
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from msd_tools.engine.context import RunContext
from msd_tools.errors import Json
from msd_tools.hooks.event import Event
from msd_tools.machine.events.session import TokensSpent
from msd_tools.machine.ticket import Ticket

_KINDS = {
    "input": "input_tokens",
    "output": "output_tokens",
    "cache_read": "cache_read_input_tokens",
    "cache_write": "cache_creation_input_tokens",
}


def count_session(context: RunContext, event: Event, since: float) -> None:
    """Record what the orchestrator has spent so far."""
    messages = _messages([Path(event.get("transcript_path", ""))], since, math.inf)
    source = f"{event.session}@{since:.0f}"
    _record(context, TokensSpent(source, None, _sum(messages), len(messages), since))


def count_ticket(context: RunContext, event: Event, ticket: Ticket) -> None:
    """Record what the ticket's agent, and those that it started, have spent on this ticket."""
    if not ticket.agent_id:
        return
    since = (ticket.claimed_at or 0) if ticket.was_resumed else 0
    held = context.run.tickets_of(ticket.agent_id)
    until = min(
        (t.claimed_at or math.inf for t in held[held.index(ticket) + 1 :]), default=math.inf
    )
    # After /clear, an agent goes on in a second file, under the new session.
    transcript = event.transcript_of(ticket.agent_id)
    sessions = Path(event.get("transcript_path", "")).parent
    files = {transcript, *sessions.glob(f"*/subagents/{transcript.name}")}
    if not (own := _messages(files, since, until)):
        return
    messages = own + _messages(_started_by(ticket.agent_id, files), since, until)
    size, model = sum(_sum(own[-1:]).values()), own[-1]["model"]
    spent = TokensSpent(ticket.id, ticket.id, _sum(messages), len(messages), since, size, model)
    _record(context, spent)


def tokens_since(transcripts: Iterable[Path], since: float) -> int:
    return sum(_sum(_messages(transcripts, since, math.inf)).values())


def _record(context: RunContext, spent: TokensSpent) -> None:
    earlier = context.run.usage.get(spent.source)
    if spent.requests and not (earlier and earlier.tokens == spent.tokens):
        context.record(spent)


def _sum(messages: list[Json]) -> dict[str, int]:
    counts = [message["usage"] for message in messages]
    return {kind: sum(each.get(key) or 0 for each in counts) for kind, key in _KINDS.items()}


def _started_by(agent: str, transcripts: set[Path]) -> list[Path]:
    """The transcripts of the agents that this one started, at any depth."""
    folders = {path.parent for path in transcripts}
    children: dict[str, set[str]] = {}
    for record in (path for folder in folders for path in folder.glob("agent-*.meta.json")):
        with suppress(OSError, ValueError, KeyError, TypeError):
            parent = json.loads(record.read_bytes())["parentAgentId"]
            child = record.name.removeprefix("agent-").removesuffix(".meta.json")
            children.setdefault(parent, set()).add(child)
    family = [agent]
    for member in family:
        family.extend(children.pop(member, ()))
    return [folder / f"agent-{child}.jsonl" for folder in folders for child in family[1:]]


def _messages(transcripts: Iterable[Path], since: float, until: float) -> list[Json]:
    """The model's replies, oldest first. Each takes a line a block; the last has its count."""
    found: dict[str, tuple[float, Json]] = {}
    for transcript in transcripts:
        with suppress(FileNotFoundError), transcript.open("rb") as lines:
            for line in lines:
                # The format is the client's own business, and its last line may be half written.
                with suppress(ValueError, KeyError, TypeError):
                    entry = json.loads(line) if b'"usage"' in line else {}
                    stamp = entry["timestamp"].replace("Z", "+00:00")
                    at, message = datetime.fromisoformat(stamp).timestamp(), entry["message"]
                    is_real = message["usage"] and message["model"] != "<synthetic>"
                    if is_real and since <= at < until:
                        found[message["id"]] = at, message
    return [message for _, message in sorted(found.values(), key=lambda pair: pair[0])]
