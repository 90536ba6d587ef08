"""The entry point of every hook: `msd-tools hook NAME`, with the event on stdin."""

from __future__ import annotations

import json
import sys
from importlib import import_module

from msd_tools.errors import Json, MsdError
from msd_tools.hooks.event import Event

# The types that the handlers rely on. Any field may also be absent or null.
_FIELDS = {
    str: ("hook_event_name", "cwd", "prompt", "last_assistant_message", "command", "file_path"),
    dict: ("tool_input",),
    list: ("background_tasks",),
}
_ALWAYS = {
    "typed": "slash_command.command_typed",
    "approve": "approval.approve",
    "copies": "gate_folders.permit_file",
}
# The hook `open` goes by the event and its tool, or else by the event alone.
_WHILE_OPEN = {
    "PreToolUse": "guards.guard",
    "PreToolUse Agent": "dispatch.expand_ticket",
    "PreToolUse SendMessage": "dispatch.expand_ticket",
    "PreToolUse SubagentHandback": "results.hand_back",
    "PermissionRequest Bash": "permissions.load_into_session",
    "PostToolUse Agent": "results.call_returned",
    "PostToolUse SendMessage": "results.message_sent",
    "PostToolUse AskUserQuestion": "loop.user_answered",
    "PostToolUseFailure": "results.call_failed",
    "SubagentStop": "results.agent_stopped",
    "StopFailure": "results.api_failed",
    "UserPromptSubmit": "results.prompt_arrived",
    "Stop": "loop.orchestrator_stopped",
    "SessionStart": "loop.session_started",
}


def respond(hook: str, payload: Json) -> Json | None:
    """Pass an event to its handler, importing only that one: hooks run on every tool call."""
    _validate(payload)
    event, handler = Event(payload), _ALWAYS.get(hook)
    if hook == "open" and event.plan:
        handler = _WHILE_OPEN.get(f"{event.name} {event.tool}") or _WHILE_OPEN.get(event.name)
    if not handler:
        return None
    module, function = handler.split(".")
    answer: Json | None = getattr(import_module(f"msd_tools.hooks.{module}"), function)(event)
    return answer


def _validate(fields: Json) -> None:
    for kind, names in _FIELDS.items():
        for name in names:
            if not isinstance(fields.get(name), (kind, type(None))):
                raise MsdError("bad_event", f"a hook skipped an event: {name} has the wrong type")
    if "\0" in (fields.get("file_path") or ""):
        raise MsdError("bad_event", "a hook skipped an event: file_path is not a path")
    if tool_input := fields.get("tool_input"):
        _validate(tool_input)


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
        from msd_tools.store.crash import log_crash

        # Exit with 0 all the same: a run can go on without its hooks.
        answer = {"systemMessage": str(log_crash(error))}
    if answer:
        print(json.dumps(answer))


if __name__ == "__main__":
    main()
