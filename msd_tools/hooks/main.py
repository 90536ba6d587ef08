"""The entry point of every hook: `msd-tools hook typed|approve|open`, with the event on stdin."""

from __future__ import annotations

import json
import sys

from msd_tools.errors import Json, MsdError
from msd_tools.hooks.event import Event

# The types that the handlers rely on. Any field may also be absent or null.
_FIELDS = {
    str: ("hook_event_name", "cwd", "prompt", "last_assistant_message", "command", "file_path"),
    dict: ("tool_input",),
    list: ("background_tasks",),
}
_MOVING_TOOLS = ("Agent", "SendMessage", "SubagentHandback")


def respond(hook: str, payload: Json) -> Json | None:
    """Pass an event to its handler, importing only that one: hooks run on every tool call."""
    _validate(payload)
    event = Event(payload)
    if hook == "typed":
        from msd_tools.hooks.slash_command import command_typed

        return command_typed(event)
    if hook == "approve":
        from msd_tools.hooks.approval import approve

        return approve(event)
    if hook == "review":
        from msd_tools.hooks.gate_folders import permit_file

        return permit_file(event)
    if hook != "open" or not event.plan:
        return None
    if event.name == "PreToolUse" and event.get("tool_name") not in _MOVING_TOOLS:
        from msd_tools.hooks.guards import guard

        return guard(event)
    if event.name == "PermissionRequest" and event.get("tool_name") == "Bash":
        from msd_tools.hooks.permissions import load_into_session

        return load_into_session(event)
    if event.name == "PermissionRequest":
        from msd_tools.hooks.gate_folders import permit_file

        return permit_file(event)
    return _move_run(event)


def _move_run(event: Event) -> Json | None:
    from msd_tools.hooks import dispatch, loop, results

    match event.name, event.get("tool_name"):
        case "PreToolUse", "Agent" | "SendMessage":
            return dispatch.expand_ticket(event)
        case "PreToolUse", "SubagentHandback":
            return results.hand_back(event)
        case "PostToolUse", "Agent":
            return results.call_returned(event)
        case "PostToolUse", "SendMessage":
            return results.message_sent(event)
        case "PostToolUse", "AskUserQuestion":
            loop.user_answered(event)
        case "PostToolUseFailure", "Agent" | "SendMessage":
            return results.call_failed(event)
        case "SubagentStop", _:
            return results.agent_stopped(event)
        case "StopFailure", _:
            results.api_failed(event)
        case "UserPromptSubmit", _:
            return results.prompt_arrived(event)
        case "Stop", _:
            return loop.orchestrator_stopped(event)
        case "SessionStart", _:
            return loop.session_started(event)
    return None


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
