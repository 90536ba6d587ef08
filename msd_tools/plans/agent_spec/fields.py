"""The `key: value` lines that open a task or a plan: section 1, and any YAML header."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from msd_tools.plans.markdown import Outline
from msd_tools.plans.text import fold, plain

_FIELD = re.compile(
    r"(\s*)(?:[-*+]\s+)?([*_`]{0,3}[^\W\d_][^:|]{0,80}):(?:(?:\*\*|__)(?=\s|$))?\s*"
)
_ROW = re.compile(r" *\|([^|]{1,80})\| {0,40}((?:\\.|[^|\\])*)\|\s*$")
_CODE_OR_REMARK = re.compile(r"`[^`]*`|(?:^|(?<=\s))#(?![0-9])")


class Field(NamedTuple):
    key: str
    """Folded."""
    line: int
    span: tuple[int, int]
    """Where the value is in its first line, without quotes or a comment."""
    parts: list[str]
    """The value, then its wrapped lines and sub-bullets."""

    @property
    def value(self) -> str:
        return " ".join(self.parts).strip(" ;")


def read_fields(text: str, outline: Outline) -> list[Field]:
    fields: list[Field] = []
    indent, last, opens_list = 0, -1, False
    for line, content in _opening_lines(text, outline):
        bare = content.strip()
        if row := _ROW.match(content):
            fields.append(Field(fold(plain(row[1])), line, _cell_span(row), [row[2].strip()]))
        if not bare or bare[0] in ">#|" or bare == "---":
            continue
        depth = len(content) - len(content.lstrip())
        item = re.match(r"[-*+]\s+", bare)
        # YAML need not indent a key's list.
        is_listed = bool(opens_list and item and line == last + 1 and ":" not in bare)
        is_nested = is_listed or (bool(fields) and depth > indent + 1)
        if not is_nested and (found := _FIELD.match(content)):
            key = fold(plain(found[2]))
            start, end = _value_span(content, found.end(), is_title=key.startswith("nome"))
            fields.append(Field(key, line, (start, end), [content[start:end]]))
            indent, last, opens_list = depth, line, not item and start == end
        elif is_nested or (line == last + 1 and not item):
            start, end = _value_span(bare, item.end() if item else 0)
            fields[-1].parts.append(("; " if item else "") + bare[start:end])
            last = line
    return fields


def _cell_span(row: re.Match[str]) -> tuple[int, int]:
    return row.start(2), row.start(2) + len(row[2].rstrip())


def _value_span(line: str, start: int, is_title: bool = False) -> tuple[int, int]:
    matches = () if is_title else _CODE_OR_REMARK.finditer(line, start)
    end = next((match.start() for match in matches if match[0] == "#"), len(line))
    value = line[start:end].rstrip()
    quoted = int(bool(re.fullmatch(r"\"[^\"]*\"|'[^']*'", value)))
    return start + quoted, start + len(value) - quoted


def _opening_lines(text: str, outline: Outline) -> Iterator[tuple[int, str]]:
    """All that precedes the first section, then the identification section."""
    first = next((each.line for each in outline.walk() if each.level > 1), outline.end + 1)
    section = outline.find("identifica(cao|tion)")
    numbers = [*range(1, first), *(range(section.line + 1, section.end + 1) if section else ())]
    written = text.split("\n")
    in_yaml = False
    for line in dict.fromkeys(numbers):
        if written[line - 1].startswith("```"):
            in_yaml = written[line - 1].rstrip() in ("```yaml", "```yml")
        else:
            yield line, (written if in_yaml else outline.visible)[line - 1]
