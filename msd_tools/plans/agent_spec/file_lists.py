"""The paths that a task lists under one heading."""

from __future__ import annotations

import re

from msd_tools.plans.agent_spec.values import CODE, STRUCK, is_nothing, without_notes
from msd_tools.plans.markdown import Section

MAX_EXPANSION = 64
_LINK = re.compile(r"\[([^\[\]]+)\]\([^()]*\)(?!/)")
_CODE_OR_DASH = re.compile(r"`[^`]*`|\s[—–-]\s|—|:\s")
_SEPARATORS = re.compile(r"(?:[\s·,;+/&*→]|<br ?/?>|->|\b(?:e|ou|and)\b)*")
_BARE_SEPARATOR = re.compile(r"·|[,;] |<br ?/?>| e | \+ ")
_BRACES = re.compile(r"\{([^{},]*,[^{}]*)\}")
_LEADING_LABEL = re.compile(r"^(?:`?\[\w{1,9}\]`?|[^\w\x00-\xff—–…]{1,4}) +")
_LINES = re.compile(r"(?::\d+(?:-\d+)?|#L\d+(?:-L?\d+)?)$")
_FILE_END = re.compile(r"(\.[A-Za-z]\w*|/|/\*+)$")


def listed_paths(section: Section) -> list[str]:
    """From the file column of each table; with no table, from the bullets."""
    tables = section.tables()
    entries = []
    for table in tables:
        column = table.column("arquivos?|caminhos?|paths?") or 0
        entries += [row.cell(column) for row in table.rows]
    if not tables and not is_nothing("".join(section.prose()[:1])):
        bullets = section.bullets()
        outer = [bullet.text for bullet in bullets if bullet.indent <= bullets[0].indent]
        entries = [text for text in outer if re.match(r"\S*[`/]|\S+\.\w", text)]
    return [path for entry in entries for path in paths_in(entry)]


def paths_in(entry: str) -> list[str]:
    text = _before_note(without_notes(_LINK.sub(r"\1", STRUCK.sub("", entry))).strip())
    text = _LEADING_LABEL.sub("", text)
    is_withdrawn = "~~" in entry and not re.search(r"[`/]|\.\w", text)
    if is_withdrawn or is_nothing(text):
        return []
    paths: list[str] = []
    folder = ""
    for written in _quoted(text) if "`" in text else _bare(text):
        path = _LINES.sub("", written.strip()).replace("\\", "/")
        path = path if "/" in path else folder + path
        folder = path[: path.rfind("/") + 1]
        paths += _expand_braces(path.removeprefix("./"))
    return [path for path in paths if path]


def _before_note(text: str) -> str:
    start = max(text.find("`"), 0) if re.match(r"[^`/.—–]*`", text) else 0
    matches = (match for match in _CODE_OR_DASH.finditer(text, start) if match[0][0] != "`")
    return text[: next((match.start() for match in matches), len(text))]


def _quoted(text: str) -> list[str]:
    """The names in backticks. One that prose leads up to must be the first or have a folder."""
    pieces = CODE.split(text)
    names: list[str] = []
    for gap, name in zip(pieces[::2], pieces[1::2], strict=False):
        if not names or "/" in name or _SEPARATORS.fullmatch(gap):
            names.append(name)
    return names


def _bare(text: str) -> list[str]:
    found: list[str] = []
    for piece in map(str.strip, _BARE_SEPARATOR.split(text)):
        piece = re.sub(r"^\*\*([^/].*)\*\*$", r"\1", piece)
        if "/" in piece or piece.startswith("\\_"):
            piece = re.sub(r"\\([_*\[\]])", r"\1", piece)
        first, _, rest = piece.partition(" ")
        if re.search(r"[/\\]|\.\w", first):
            has_spaces = _FILE_END.search(piece) and not _FILE_END.search(first)
            found.append(piece if has_spaces else first)
        elif first and not rest and not found:
            found.append(first)
    return found


def _expand_braces(path: str) -> list[str]:
    expanded = [""]
    for n, piece in enumerate(_BRACES.split(path)):
        options = [option.strip() for option in piece.split(",")] if n % 2 else [piece]
        if len(expanded) * len(options) > MAX_EXPANSION:
            return [path]
        expanded = [start + option for start in expanded for option in options]
    return expanded
