"""Reading a git patch into files and hunks."""

from __future__ import annotations

import codecs
import re
from dataclasses import dataclass, field
from typing import NamedTuple

# Bounds the work of every pattern; longer lines are generated or minified.
MAX_LINE = 400

_HUNK = re.compile(r"@@ -\d{1,9}(?:,(\d{1,9}))? \+(\d{1,9})(?:,(\d{1,9}))? @@(.*)")


class Line(NamedTuple):
    number: int
    """In the new file. A removed line has that of the line which follows it."""
    text: str
    changed: bool


@dataclass
class Hunk:
    heading: str
    old: list[Line] = field(default_factory=list)
    new: list[Line] = field(default_factory=list)


@dataclass
class FilePatch:
    old_path: str = ""
    """Empty for a new file."""
    new_path: str = ""
    """Empty for a deleted file."""
    hunks: list[Hunk] = field(default_factory=list)

    @property
    def path(self) -> str:
        return self.new_path or self.old_path

    @property
    def new_lines(self) -> list[Line]:
        return [line for hunk in self.hunks for line in hunk.new]


def read_patch(text: str, max_line: int = MAX_LINE) -> list[FilePatch]:
    """Parse a patch, skipping what is malformed. Lines lose their indentation and line ends."""
    files = [FilePatch()]
    old_left = new_left = number = 0
    for line in text.split("\n"):
        file, mark = files[-1], line[:1].strip("\r") or " "
        if (old_left > 0 or new_left > 0) and mark in " +-":
            entry = Line(number, line[1:].lstrip("\ufeff").strip()[:max_line], mark != " ")
            if mark != "+":
                file.hunks[-1].old.append(entry)
                old_left -= 1
            if mark != "-":
                file.hunks[-1].new.append(entry)
                new_left, number = new_left - 1, number + 1
        elif start := _HUNK.match(line):
            old_left, new_left = int(start[1] or 1), int(start[3] or 1)
            number = max(int(start[2]), 1)
            file.hunks.append(Hunk(start[4].strip()))
        elif line.startswith("diff --git "):
            files.append(FilePatch())
            old_left = new_left = 0
        elif line.startswith("--- "):
            files += [FilePatch()] if file.hunks else []
            files[-1].old_path = _path(line[4:], "a/")
        elif line.startswith("+++ "):
            file.new_path = _path(line[4:], "b/")
        elif line.startswith("rename from "):
            file.old_path = _path(line.removeprefix("rename from "), "")
        elif line.startswith("rename to "):
            file.new_path = _path(line.removeprefix("rename to "), "")
    return [file for file in files if file.path]


def _path(name: str, prefix: str) -> str:
    name = name.partition("\t")[0].removesuffix("\r")
    if name.startswith('"'):
        escaped = name[1:-1].encode(errors="replace")
        raw = codecs.decode(escaped, "unicode_escape", "replace").encode("latin-1", "replace")
        name = raw.decode(errors="replace")
    return "" if name == "/dev/null" else name.removeprefix(prefix)
