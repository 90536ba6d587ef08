"""The headings, tables and bullets of a Markdown text, with their line numbers.

Plans are reread at every step of a run and edited in place, so this is a line scanner: it is far
quicker than a full parser and knows the column of each cell.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from msd_tools.plans.text import fold, plain, unescape_cell
from msd_tools.store.fences import visible_lines

_HEADING = re.compile(r" {0,3}(#{1,6})[ \t]+(.*)")
_BULLET = re.compile(r"(\s*)(?:[-*+]|\d{1,9}[.)])\s+(?:\[([ xX])\](?:\s+|$))?(.*)")
_RULE = re.compile(r"\s*([-*_])(?:\s*\1){2,}\s*")
_DELIMITER = re.compile(r"[\s|:-]+")
_PIPE = re.compile(r"\\.|\|")
_PIPE_OUTSIDE_CODE = re.compile(r"\\.|`[^`]*`|\|")


class Row(NamedTuple):
    line: int
    cells: list[str]
    spans: list[tuple[int, int]]
    """Where each cell's text starts and ends in its line."""

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


class Table(NamedTuple):
    line: int
    titles: list[str]
    """Folded."""
    rows: list[Row]

    @property
    def last_line(self) -> int:
        return self.rows[-1].line if self.rows else self.line + 1

    def column(self, pattern: str) -> int | None:
        """The first column whose whole title matches."""
        matching = (n for n, title in enumerate(self.titles) if re.fullmatch(pattern, title))
        return next(matching, None)


class Bullet(NamedTuple):
    line: int
    indent: int
    text: str
    """Without its marker and box; wrapped lines are joined."""
    checked: bool | None
    """None if it has no box."""


class Section:
    """A heading and all that is under it, up to the next heading of its level."""

    def __init__(self, title: str, level: int, line: int, visible: list[str]) -> None:
        self.title, self.level, self.line = title, level, line
        self.end = len(visible)
        """Its last line."""
        self._below: list[Section] = []
        self.visible = visible
        """Every line of the document, with fences and comments blanked."""

    @cached_property
    def name(self) -> str:
        """The folded title without its numbering."""
        return re.sub(r"^[^a-z]+", "", fold(plain(self.title)))

    def walk(self) -> Iterator[Section]:
        """The sections under this one, in the document's order."""
        return iter(self._below)

    def find(self, pattern: str) -> Section | None:
        """The shallowest, then first, section under this one whose name starts with `pattern`."""
        return min(self.find_all(pattern), key=lambda section: section.level, default=None)

    def find_all(self, pattern: str) -> list[Section]:
        matches = re.compile(pattern).match
        return [section for section in self.walk() if matches(section.name)]

    def lines(self) -> Iterator[tuple[int, str]]:
        return enumerate(self.visible[self.line : self.end], self.line + 1)

    def prose(self) -> list[str]:
        """Its lines, without blank ones and horizontal rules."""
        return [t.strip() for _, t in self.lines() if t.strip() and not _RULE.fullmatch(t)]

    def tables(self) -> list[Table]:
        """Its tables. A row cut off by a blank line or a note belongs to the table above."""
        tables: list[Table] = []
        is_open, last = False, 0
        for line, text in self.lines():
            if "|" not in text or _HEADING.match(text):
                is_open = is_open and not _HEADING.match(text)
            elif _is_delimiter(text):
                last = line
            elif line < self.end and _is_delimiter(self.visible[line]):
                titles = [fold(plain(title)) for title in _row(line, text).cells]
                tables.append(Table(line, titles, []))
                is_open = True
            elif is_open and (line == last + 1 or text.lstrip().startswith("|")):
                row = _row(line, text)
                if len(row.cells) > len(tables[-1].titles):
                    row = _row(line, text, _PIPE_OUTSIDE_CODE)
                if any(row.cells):
                    tables[-1].rows.append(row)
                last = line
        return tables

    def bullets(self) -> list[Bullet]:
        items: list[tuple[int, re.Match[str], list[str]]] = []
        last = -1
        for line, text in self.lines():
            bare = text.strip()
            if not bare or bare[0] in "#>|" or _RULE.fullmatch(bare):
                continue
            if item := _BULLET.fullmatch(text):
                items.append((line, item, [item[3].strip()]))
                last = line
            elif line == last + 1 and text[0].isspace():
                items[-1][2].append(bare)
                last = line
        return [
            Bullet(line, len(item[1].expandtabs(4)), " ".join(parts), _ticked(item[2]))
            for line, item, parts in items
        ]


class Outline(Section):
    """A whole document. `text` has `\\n` line ends."""

    def __init__(self, text: str) -> None:
        visible, self.unclosed = visible_lines(text.replace("\xa0", " "))
        """The line of a fence or comment that never ends, and so hides the rest."""
        super().__init__("", 0, 0, visible)
        above: list[Section] = [self]
        for line, each in enumerate(visible, 1):
            if "#" in each and (heading := _HEADING.match(each)):
                section = Section(heading[2].strip(), len(heading[1]), line, visible)
                while above[-1].level >= section.level:
                    above.pop().end = line - 1
                for holder in above:
                    holder._below.append(section)
                above.append(section)


def _ticked(box: str | None) -> bool | None:
    return None if box is None else box != " "


def _is_delimiter(text: str) -> bool:
    """Whether this is the line under a header: `|-|-|` is, `| - | - |` is a row of dashes."""
    return "|" in text and bool(_DELIMITER.fullmatch(text) and re.search(r"--|:-|-:|\|-", text))


def _row(line: int, text: str, pipes: re.Pattern[str] = _PIPE) -> Row:
    cuts = [-1, *(pipe.start() for pipe in pipes.finditer(text) if pipe[0] == "|"), len(text)]
    spans = []
    for before, end in zip(cuts, cuts[1:], strict=False):
        cell = text[before + 1 : end]
        if cell.strip():
            spans.append((end - len(cell.lstrip()), before + 1 + len(cell.rstrip())))
        elif before >= 0 and end < len(text):
            spans.append((min(before + 2, end),) * 2)
    return Row(line, [unescape_cell(text[start:end]) for start, end in spans], spans)
