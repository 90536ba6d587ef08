"""The fields of STATE.md: `**Name:** value`, `Name: value` or `| Name | value |`."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from msd_tools.errors import MsdError
from msd_tools.store import frontmatter
from msd_tools.store.fences import prose_lines
from msd_tools.store.files import edit_text
from msd_tools.store.lock import locked

_NAME = r"[^\W\d_][\w \xa0./-]{0,60}"
_MARGIN = r"[ \t]{0,8}(?:[-*+>][ \t]+)?"
# In order of precedence. Group 1 is the name and group 2 the value with its padding.
_STYLES = {
    "bold": rf"{_MARGIN}\*\*({_NAME})(?::\*\*|\*\*:)(.*)",
    "plain": rf"({_NAME}):(?!//)(.*)",
    "row": rf"\|[ \t*]{{0,40}}({_NAME})[:*]{{0,3}} ?\|((?:\\\||[^|])*)\|[ \t]*",
    "bullet": rf"{_MARGIN}({_NAME}):(?!//)(.*)",
}
_PIPE = r"(?<!\\)(\\*)\|"
_RULER = re.compile(r"\|[ :]*-[-| :]*")
_NOT_ONE_LINE = "[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]"
# Frontmatter keys that only mirror a field of the body.
_MIRRORS = {"current_phase": "Phase", "current_phase_name": "Phase", "current_plan": "Plan"}


class Field(NamedTuple):
    name: str
    value: str
    style: str
    section: str
    start: int
    end: int


def _key(name: str) -> str:
    return " ".join(name.replace("_", " ").casefold().split())


def _out_of_cell(text: str) -> str:
    return re.sub(_PIPE, lambda pipe: "\\" * (len(pipe[1]) // 2) + "|", text)


def fields(text: str) -> list[Field]:
    """The body's fields, best match first: those under Current Position, then by style."""
    found, section = [], ""
    for offset, line in prose_lines(text, frontmatter.split(text)[1]):
        if line.startswith("#"):
            section = _key(line.strip("# "))
        for style, pattern in _STYLES.items():
            match = re.fullmatch(pattern, line)
            is_header = style == "row" and _RULER.match(text, offset + len(line) + 1)
            if match and not is_header:
                value = match[2].strip()
                start = offset + match.start(2) + (match[2].find(value) if value else 0)
                shown = _out_of_cell(value) if style == "row" else value
                end = start + len(value)
                found.append(Field(match[1].strip(), shown, style, section, start, end))
                break
    styles = list(_STYLES)
    return sorted(found, key=lambda f: ("current position" not in f.section, styles.index(f.style)))


def find_all(text: str, name: str) -> list[Field]:
    return [field for field in fields(text) if _key(field.name) == _key(name)]


def find(text: str, name: str) -> Field | None:
    return next(iter(find_all(text, name)), None)


def value_of(text: str, name: str) -> str:
    field = find(text, name)
    return field.value if field else ""


def put(text: str, field: Field, value: str) -> str:
    if value == field.value:
        return text
    if field.style == "row":
        value = re.sub(_PIPE, r"\1\1\\|", value)
        value += " " if value.endswith("\\") and text[field.end] == "|" else ""
    gap = "" if field.value else " "
    return f"{text[: field.start]}{gap}{value}{text[field.end :]}"


def look_up(text: str, name: str) -> str:
    """A field, else a frontmatter key, else the text under a heading."""
    if field := find(text, name):
        return field.value
    if entry := _frontmatter_entry(text, name):
        return entry.text
    headings = [(at, line) for at, line in prose_lines(text) if line.startswith("#")]
    for index, (at, line) in enumerate(headings):
        if _key(line.strip("# ")) == _key(name):
            deeper = line.split()[0] + "#"
            ends = (end for end, other in headings[index + 1 :] if not other.startswith(deeper))
            return text[at + len(line) : next(ends, len(text))].strip()
    raise _absent(text, name)


def patch(text: str, values: Mapping[str, str]) -> str:
    """`text` with every one of these fields set. Fields are never created."""
    for name, value in values.items():
        if re.search(_NOT_ONE_LINE, value):
            message = f"the value for {name} is not one line of text"
            raise MsdError("bad_value", message, "Remove its line breaks and control characters.")
        field, entry = find(text, name), _frontmatter_entry(text, name)
        mirrored = _MIRRORS.get(name.lower())
        if field:
            text = put(text, field, value.strip())
        elif mirrored and find(text, mirrored):
            hint = f"Update {mirrored} instead."
            raise MsdError("derived_field", f"{name} is derived from the field {mirrored}", hint)
        elif entry and not entry.children:
            text = frontmatter.replace(text, entry, value.strip())
        else:
            raise _absent(text, name)
    return text


def _frontmatter_entry(text: str, name: str) -> frontmatter.Entry | None:
    return frontmatter.split(text)[0].get(_key(name).replace(" ", "_"))


def named_values(text: str) -> dict[str, str]:
    """Every field that is not a list item, by name."""
    values: dict[str, str] = {}
    for field in fields(text):
        if field.style != "bullet" or "current position" in field.section:
            values.setdefault(field.name, field.value)
    return values


def _absent(text: str, name: str) -> MsdError:
    names = ", ".join(list(named_values(text))[:20]) or "none"
    hint = f"Nothing was written. Its fields are: {names}."
    return MsdError("no_field", f"STATE.md has no field {name!r}", hint)


def edit_state(path: Path, change: Callable[[str], str]) -> None:
    """Read, change and write STATE.md as its only writer."""
    with locked(path):
        edit_text(path, change)
