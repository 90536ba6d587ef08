"""A command with one of MSD's names was typed. The launcher has built the environment by now."""

from __future__ import annotations

import os

from msd_tools.engine import journal, sessions
from msd_tools.errors import Json
from msd_tools.hooks import consent
from msd_tools.hooks.event import Event
from msd_tools.messages import say
from msd_tools.store.paths import PLUGIN_ROOT, msd_dir

_SOURCES = {"projectSettings": "project's .claude/skills", "userSettings": "~/.claude/skills"}


def command_typed(event: Event) -> Json | None:
    if source := _SOURCES.get(event.get("command_source", "")):
        return _tell_of_clash(event, source)
    name = event.get("command_name", "").rpartition(":")[2]
    if event.in_git and name != "msd-status":
        with journal.locked(event.top):
            sessions.register(event.top, event.session, os.getppid())
        arguments = event.get("command_args", "")
        # A quick change asks its one question before its run starts.
        implied = " --yes" if name in ("msd-quick", "msd-autonomous") else ""
        may_ask = name != "msd-autonomous" and {"--yes", "--preview"}.isdisjoint(arguments.split())
        consent.note(event, arguments=arguments + implied, heard=False, may_ask=may_ask)
    return None


def _tell_of_clash(event: Event, source: str) -> Json | None:
    name = event.get("command_name", "")
    if name not in os.listdir(PLUGIN_ROOT / "skills"):
        return None
    if event.in_git:
        told = msd_dir(event.top) / f"told-{name}"
        if told.exists() and told.read_text() == event.session:
            return None
        told.parent.mkdir(exist_ok=True)
        told.write_text(event.session)
    return {"systemMessage": say("note.shadowed", name=name, source=source)}
