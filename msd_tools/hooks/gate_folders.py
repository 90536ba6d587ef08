"""Lets a gate work in its copies of the project without asking the user.

It may always read and write there. Its commands are approved only if the user has allowed that.
"""

from __future__ import annotations

from pathlib import Path

from msd_tools.errors import Json
from msd_tools.hooks.event import Event
from msd_tools.repo.gate_copies import GateFolders, root_for
from msd_tools.store.roles import GATE_AGENTS

# What is written there would set what git or the client runs.
_SETTINGS_FOLDERS = {".git", ".claude"}


def permit_file(event: Event) -> Json | None:
    root = root_for(event.top)
    # Resolved, since linked dependencies lead back into the project.
    path = (event.cwd / event.input.get("file_path", "")).resolve()
    if not path.is_relative_to(root):
        return None
    folders = [slot / name for slot in _slots(event) for name in GateFolders._fields]
    if not any(map(path.is_relative_to, folders)):
        return None
    parts = {part.casefold() for part in path.relative_to(root).parts}
    if event.tool != "Read" and parts & _SETTINGS_FOLDERS:
        return None
    if event.name == "PreToolUse":
        return event.allow()
    opened = {"type": "addDirectories", "directories": [str(root)], "destination": "session"}
    return event.answer(decision={"behavior": "allow", "updatedPermissions": [opened]})


def permit_command(event: Event) -> Json | None:
    """The client still applies the user's deny and ask rules, and the sandbox."""
    from msd_tools.hooks.permissions import allows_gate_commands

    # In auto mode, an approval would skip the client's own check.
    is_ruled = event.mode in ("default", "acceptEdits", "dontAsk")
    if not is_ruled or event.get("agent_type") not in GATE_AGENTS.values():
        return None
    if str(root_for(event.top)) not in event.command or not allows_gate_commands(event):
        return None
    from msd_tools.hooks.confinement import stays_in

    slots = _slots(event)
    return event.allow() if slots and stays_in(event, slots) else None


def _slots(event: Event) -> list[Path]:
    """The caller's slot while it holds a gate's ticket, and a review's until it has its result."""
    if not event.agent:
        return []
    slots = [ticket["slot"] for ticket in event.review_tickets().values()]
    ticket = event.ticket_in(event.read_run()) if event.plan else None
    if ticket and not ticket.outcome and ticket.slot is not None:
        slots.append(ticket.slot)
    return [root_for(event.top) / str(slot) for slot in slots]
