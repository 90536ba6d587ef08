"""Tokens spent, from Claude Code's own transcripts."""

from __future__ import annotations

import json
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from msd_tools.engine.context import RunContext
from msd_tools.errors import Json
from msd_tools.machine.events.session import TokensSpent

_KINDS = {
    "input": "input_tokens",
    "output": "output_tokens",
    "cache_read": "cache_read_input_tokens",
    "cache_write": "cache_creation_input_tokens",
}


def record(
    context: RunContext, source: str, transcript: Path, ticket: str | None, since: float = 0
) -> None:
    """Record what `source` has spent so far. The orchestrator has no `ticket`."""
    requests = _requests(transcript, since)
    tokens = {kind: sum(each.get(key) or 0 for each in requests) for kind, key in _KINDS.items()}
    earlier = context.run.usage.get(source)
    if requests and not (earlier and earlier.tokens == tokens):
        context.record(TokensSpent(source, ticket, tokens, len(requests), since))


def _requests(transcript: Path, since: float) -> list[Json]:
    """A message takes one line for each of its blocks, and its last has the final count."""
    usage: dict[str, Json] = {}
    with suppress(FileNotFoundError), transcript.open("rb") as lines:
        for line in lines:
            # The format is the client's own business, and its last line may be half written.
            with suppress(ValueError, KeyError, TypeError):
                entry = json.loads(line) if b'"usage"' in line else {}
                at = datetime.fromisoformat(entry["timestamp"].replace("Z", "+00:00"))
                message = entry["message"]
                if at.timestamp() >= since and message["model"] != "<synthetic>":
                    usage[message["id"]] = message["usage"]
    return list(usage.values())
