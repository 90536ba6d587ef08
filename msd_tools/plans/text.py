"""A plan's text, folded for comparing or escaped for writing into Markdown."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable

_ACCENT = re.compile("[\u0300-\u036f\ufe0f\u200b]")


def fold(text: str) -> str:
    """Text for comparing: lower case, no accents, single spaces."""
    if not text.isascii():
        text = _ACCENT.sub("", unicodedata.normalize("NFKD", text))
    return " ".join(text.casefold().split())


def folded_words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", fold(text))


def plain(text: str) -> str:
    """Text without its emphasis and backticks."""
    return text.replace("*", "").replace("`", "").strip().strip("_")


def escape_comments(text: str) -> str:
    """Escape `<!--`, since an open comment would hide the rest of the page."""
    return text.replace("<!--", "<\\!--")


def unescape_comments(text: str) -> str:
    return text.replace("<\\!--", "<!--")


def table_row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(map(escape_cell, cells))} |"


def escape_cell(text: str) -> str:
    """Text that stays one table cell and reads back as given."""
    return escape_comments(re.sub(r"(?<!\\)(\\*)\|", r"\1\1\\|", " ".join(text.split())))


def unescape_cell(text: str) -> str:
    if "\\" not in text:
        return text
    return unescape_comments(re.sub(r"\\+\|?", lambda run: _halved(run[0]), text))


def _halved(run: str) -> str:
    return "\\" * ((len(run) - 1) // 2) + "|" if run.endswith("|") else run
