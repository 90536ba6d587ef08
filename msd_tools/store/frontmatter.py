"""Frontmatter read one key at a time, as text.

Real plans often hold invalid YAML, where a parser would lose every key to one bad escape. Each
value also keeps its offset, so that it can be replaced without touching other bytes.
"""

from __future__ import annotations

import re
from typing import NamedTuple

_OPENING = re.compile(r"\s*---[ \t]*\n")
_CLOSING = re.compile(r"\n(?:---|\.\.\.)[ \t]*(?:\n|\Z)")
_INDENT = re.compile(r"\n( *)[^\s#]")
_QUOTED = re.compile(r""""((?:[^"\\]|\\.)*)"|'((?:[^']|'')*)'""", re.S)
_ESCAPE = r'\\(["\\]|u[0-9a-fA-F]{4})'
_COMMENT = re.compile(r"(?:^|\s)#.*")
_FLOW_ITEM = re.compile(
    rf"""(?:{_QUOTED.pattern})|#[^\n]*|\]|[^\s,](?:\([^()\n]*\)|\[[^\[\]\n]*\]|(?!\s#)[^,\]])*"""
)
_BARE = r"(?!(?i:true|false|yes|no|on|off|null)$)[^\W_][\w .,/()—-]*(?<! )"


class Entry(NamedTuple):
    """What follows one key's colon, with its indented lines."""

    raw: str = ""
    start: int = 0
    """Where `raw` begins in the file."""

    @property
    def end(self) -> int:
        return self.start + len(self.raw)

    @property
    def text(self) -> str:
        return _scalar(self.raw)

    @property
    def items(self) -> list[str]:
        """A flow list, a block list or a lone value."""
        lines = [line for line in self.raw.split("\n") if line.strip()[:1] not in ("", "#")]
        first = lines[0].lstrip() if lines else ""
        if first.startswith("["):
            return _flow_items("\n".join(lines).lstrip()[1:])
        if not first.startswith("-"):
            return [text] if (text := self.text) else []
        depth = len(lines[0]) - len(first)
        blocks: list[list[str]] = []
        for line in lines:
            content = line.lstrip()
            if content.startswith("-") and len(line) - len(content) <= depth + 1:
                blocks.append([content[1:]])
            else:
                blocks[-1].append(content)
        return [text for block in blocks if (text := _scalar("\n".join(block)))]

    @property
    def children(self) -> dict[str, Entry]:
        return _entries(self.raw, self.start)


def _unescaped(escape: re.Match[str]) -> str:
    return chr(int(escape[1][1:], 16)) if escape[1].startswith("u") else escape[1]


def _scalar(raw: str) -> str:
    raw = raw.strip()
    quoted = _QUOTED.match(raw)
    if quoted and raw[quoted.end() :].lstrip()[:1] in ("", "#"):
        if quoted[1] is None:
            text = quoted[2].replace("''", "'")
        else:
            text = re.sub(_ESCAPE, _unescaped, quoted[1])
    elif raw.partition("\n")[0].rstrip("+- ") in ("|", ">"):
        text = raw.partition("\n")[2]
    else:
        text = _COMMENT.sub("", raw)
    return " ".join(line.strip() for line in text.split("\n")).strip()


def _flow_items(inside: str) -> list[str]:
    found = []
    for match in _FLOW_ITEM.finditer(inside):
        if match[0] == "]":
            break
        if text := _scalar(match[0]):
            found.append(text)
    return found


def _entries(block: str, offset: int) -> dict[str, Entry]:
    indent = _INDENT.search(block)
    depth = len(indent[1]) if indent else 0
    keys = list(re.finditer(rf"""\n {{{depth}}}["']?(\w[\w-]*)["']?[ \t]*:""", block))
    ends = [*(key.start() for key in keys[1:]), len(block)]
    found = {}
    for key, end in zip(keys, ends, strict=False):
        # Blank lines and comments before the next key are not part of this value.
        while (cut := block.rfind("\n", key.end(), end)) >= 0:
            if block[cut:end].strip()[:1] not in ("", "#"):
                break
            end = cut
        found[key[1].lower().replace("-", "_")] = Entry(block[key.end() : end], offset + key.end())
    return found


def split(text: str) -> tuple[dict[str, Entry], int]:
    """The top-level keys, in lower case with `_` for `-`, and where the body starts."""
    opening = _OPENING.match(text)
    closing = _CLOSING.search(text, opening.end() - 1) if opening else None
    if not opening or not closing:
        return {}, 0
    start = opening.end() - 1
    return _entries(text[start : closing.start()], start), closing.end()


def value_of(text: str, key: str) -> str:
    return split(text)[0].get(key, Entry()).text


def put(text: str, key: str, raw: str | None) -> str:
    """`text` with this YAML after a top-level key, added if need be. None removes the key."""
    keys, body = split(text)
    if entry := keys.get(key):
        if raw is None:
            return text[: text.rfind("\n", 0, entry.start)] + text[entry.end :]
        return f"{text[: entry.start]} {raw}{text[entry.end :]}"
    if raw is None:
        return text
    if not body:
        return f"---\n{key}: {raw}\n---\n\n{text}"
    closing = text.rfind("\n", 0, body - 1)
    return f"{text[:closing]}\n{key}: {raw}{text[closing:]}"


def replace(text: str, entry: Entry, value: str) -> str:
    """`text` with that entry's value changed, keeping its quotes and its comment."""
    if entry.text == value:
        return text
    old = entry.raw.strip()
    if old.startswith('"') or not re.fullmatch(_BARE, value):
        value = '"' + value.replace("\\", "\\\\").replace('"', '\\"') + '"'
    quoted = _QUOTED.match(old)
    comment = _COMMENT.search(old, quoted.end() if quoted else 0)
    remark = " " + comment[0].lstrip() if comment else ""
    return f"{text[: entry.start]} {value}{remark}{text[entry.end :]}"
