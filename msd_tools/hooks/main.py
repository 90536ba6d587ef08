"""The entry point of every hook: `msd-tools hook typed|approve|open`, with the event on stdin."""

from __future__ import annotations

import importlib
import json
import sys

from msd_tools.errors import Json, MsdError
from msd_tools.hooks.event import Event

_WHILE_A_RUN_IS_OPEN = {
    "PreToolUse Agent": "dispatch:expand_ticket",
    "PreToolUse SubagentHandback": "results:hand_back",
    "PreToolUse": "guards:guard",
    "SubagentStop": "results:agent_stopped",
    "PostToolUse Agent": "results:call_returned",
    "PostToolUseFailure Agent": "results:call_failed",
    "StopFailure": "results:api_failed",
    "UserPromptSubmit": "results:prompt_arrived",
    "PostToolUse AskUserQuestion": "loop:user_answered",
    "Stop": "loop:orchestrator_stopped",
    "SessionStart": "loop:session_started",
}
_ALWAYS = {"typed": "slash_command:command_typed", "approve": "approval:approve"}


def respond(name: str, payload: Json) -> Json | None:
    event = Event(payload)
    handler = _ALWAYS.get(name)
    if name == "open" and event.plan:
        with_tool = f"{event.name} {event.get('tool_name')}"
        handler = _WHILE_A_RUN_IS_OPEN.get(with_tool) or _WHILE_A_RUN_IS_OPEN.get(event.name)
    if handler is None:
        return None
    module, function = handler.split(":")
    handle = getattr(importlib.import_module(f"msd_tools.hooks.{module}"), function)
    answer: Json | None = handle(event)
    return answer


def main() -> None:
    try:
        payload = json.loads(sys.stdin.buffer.read())
    except (ValueError, RecursionError):
        payload = None
    if not isinstance(payload, dict):
        sys.exit("msd-tools hook: expected Claude Code's event, as a JSON object on stdin")
    try:
        answer = respond(sys.argv[-1], payload)
    except (MsdError, OSError) as error:
        # The next msd-tools call meets the same cause, and tells the orchestrator.
        answer = {"systemMessage": f"MSD: {error}"}
    except Exception as error:
        # Events are the client's to reshape, and a run can go on without its hooks.
        answer = {"systemMessage": f"MSD: a hook skipped an event: {error!r:.200}"}
    if answer:
        print(json.dumps(answer))


if __name__ == "__main__":
    main()
