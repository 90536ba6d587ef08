"""Lets a gate read and write in its copies of the project without asking the user.

No command is approved here. The copies become a working directory of the session, so the
user's own rules decide what may run there, as they do in the project.
"""

from __future__ import annotations

from msd_tools.errors import Json
from msd_tools.hooks.event import Event
from msd_tools.repo.gate_copies import GateFolders, root_for

# What is written there would set what git or the client runs.
_SETTINGS_FOLDERS = {".git", ".claude"}


def permit(event: Event) -> Json | None:
    ticket = event.ticket_in(event.read_run())
    if not ticket or ticket.outcome or ticket.slot is None:
        return None
    return _open_slots(event, [str(ticket.slot)])


def permit_in_review(event: Event) -> Json | None:
    """The same for a review of existing work, which has no run, until it has its result."""
    tickets = event.review_tickets() if event.agent else {}
    return _open_slots(event, [str(each["slot"]) for each in tickets.values()]) if tickets else None


def permit_unasked(event: Event) -> Json | None:
    """The same before the call, for `dontAsk` mode, which refuses without a permission request."""
    return (permit(event) if event.plan else None) or permit_in_review(event)


def _open_slots(event: Event, slots: list[str]) -> Json | None:
    root = root_for(event.top)
    # Resolved, since linked dependencies lead back into the project.
    path = (event.cwd / event.input.get("file_path", "")).resolve()
    folders = [root / slot / name for slot in slots for name in GateFolders._fields]
    if not any(map(path.is_relative_to, folders)):
        return None
    parts = {part.casefold() for part in path.relative_to(root).parts}
    if event.get("tool_name") != "Read" and parts & _SETTINGS_FOLDERS:
        return None
    if event.name == "PreToolUse":
        return event.allow()
    opened = {"type": "addDirectories", "directories": [str(root)], "destination": "session"}
    return event.answer(decision={"behavior": "allow", "updatedPermissions": [opened]})
