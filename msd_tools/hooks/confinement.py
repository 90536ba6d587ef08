"""Whether a command, as far as its text shows, runs and writes only in some folders."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path

from msd_tools.hooks.event import Event
from msd_tools.hooks.shell import changed_by
from msd_tools.hooks.shell_calls import from_folder, program_of, read_calls, shell_table
from msd_tools.hooks.shell_syntax import Command

# A longer loop is read with its variable unknown.
MAX_LOOP_VALUES = 20


def stays_in(event: Event, folders: list[Path]) -> bool:
    def place(path: str) -> Path:
        return (event.cwd / os.path.expanduser(path)).resolve()

    def is_inside(path: str) -> bool:
        return path[:1] != "$" and any(map(place(path).is_relative_to, folders))

    def writes_inside(call: Command) -> bool:
        paths = (p if p[:1] == "$" else from_folder(call.folder, p) for p in changed_by(call))
        return all(path.startswith("/dev/") or is_inside(path) for path in paths)

    for calls in _readings(event.command):
        was_there = False
        for call in calls:
            program, is_there = program_of(call.words), is_inside(call.folder)
            # After a failed `cd`, the rest would run where the command began.
            if is_there and not was_there and not place(call.folder).is_dir():
                return False
            if program.startswith("msd-") or not writes_inside(call):
                return False
            is_active = program and program not in shell_table()["inert"]
            if is_active and (not is_there or _may_change(call, event.top)):
                return False
            was_there = is_there
    return True


def _may_change(call: Command, top: Path) -> bool:
    """Whether a program whose writes are unknown is given a path in the project."""
    is_known = program_of(call.words) in shell_table()["writers"]
    return not is_known and any(Path(word).is_relative_to(top) for word in call.words[1:])


def _readings(command: str) -> Iterator[Iterator[Command]]:
    """The command's calls, once for each value that the variables of its loops take."""
    loops: dict[str, list[str]] = {}
    for call in read_calls(command):
        if call.words[:1] == ["for"] and call.words[3:]:
            loops.setdefault(call.words[1], []).extend(call.words[3:])
    loops = {name: values for name, values in loops.items() if len(values) <= MAX_LOOP_VALUES}
    for turn in range(max(map(len, loops.values()), default=1)):
        yield read_calls(command, {name: each[turn % len(each)] for name, each in loops.items()})
