"""Other people's text, made harmless for a terminal, and figures made readable."""

from __future__ import annotations

import unicodedata
from collections.abc import Sequence

from msd_tools.messages import entry, one_line, say, word

_JOINERS = "\u200c\u200d"


def clean(text: object, most: int = 300) -> str:
    return printable(one_line(text, most))


def printable(line: str) -> str:
    """With no escape code and no change of writing direction."""
    return line if line.isprintable() else "".join(map(_visible, line))


def _visible(char: str) -> str:
    hidden = unicodedata.category(char) in ("Cc", "Cf", "Cs") and char not in _JOINERS
    return "\ufffd" if hidden else char


def duration(seconds: float | None) -> str:
    if seconds is None:
        return word("unknown")
    minutes, rest = divmod(round(seconds), 60)
    if minutes >= 60:
        return f"{minutes // 60}h{minutes % 60:02}m"
    return f"{minutes}m{rest:02}s" if minutes else f"{rest}s"


def amount(tokens: int | None, partial: bool = False) -> str:
    return word("unknown") if tokens is None else number(tokens) + "+" * partial


def number(value: int) -> str:
    return f"{value:,}".replace(",", word("thousands"))


def count(value: int, noun: str) -> str:
    one, many = entry(f"noun.{noun}")
    return f"{number(value)} {one if value == 1 else many}"


def more(left_out: int) -> list[str]:
    """The line that follows a list which was cut short."""
    return [say("status.more", count=number(left_out))] if left_out else []


def filled(rows: Sequence[Sequence[str]]) -> list[list[str]]:
    """A heading and its rows, without the columns that have nothing under the heading."""
    columns = [column for column in zip(*rows, strict=True) if any(column[1:])]
    return [list(row) for row in zip(*columns, strict=True)]


def table(rows: Sequence[Sequence[str]]) -> list[str]:
    cells = [[clean(cell) for cell in row] for row in filled(rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in cells]
