"""The moves that more than one part of the state machine makes."""

from __future__ import annotations

from msd_tools.errors import Json
from msd_tools.messages import say


def ask(kind: str, task: str = "", options: list[Json] | None = None, **facts: object) -> Json:
    """`options` go ahead of those that the question always has."""
    return {"do": "ask", "kind": kind, "task": task, "options": options or [], "facts": facts}


def end(state: str, reason: str, **facts: object) -> Json:
    return {"event": "ended", "state": state, "reason": say(f"reason.{reason}", **facts)}
