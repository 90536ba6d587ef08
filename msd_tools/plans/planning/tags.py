"""The XML-like tags in a plan's body, which is not well-formed XML."""

from __future__ import annotations

import re
from collections import defaultdict
from typing import NamedTuple

_TAG = re.compile(
    r"<(/?)(task|action|verify|done|acceptance_criteria|automated|objective|success_criteria"
    r"|execution_context)((?: [^<>\n]{0,200})?)>"
)
_FENCE = re.compile(r"```+([^`\n]?)")
_ATTRIBUTE = re.compile(r"""([\w-]+) ?= ?["']([^"']*)""")


class Element(NamedTuple):
    attributes: str
    start: int
    end: int
    """`start` and `end` enclose what is between the tags."""

    def attribute(self, name: str) -> str:
        return str(dict(_ATTRIBUTE.findall(self.attributes)).get(name, ""))


def _is_mid_line(text: str, at: int) -> bool:
    before = text[max(at - 40, 0) : at].rstrip(" \t")
    return bool(before) and not before.endswith(("\n", ">"))


def _fenced_spans(text: str) -> list[tuple[int, int]]:
    """Where the code examples start and end.

    These are not Markdown's fences (`store.fences`): one may share its line with a tag, one that
    names a language always opens, since plans nest examples, and one left open hides nothing.
    """
    spans = []
    opened: list[int] = []
    for fence in _FENCE.finditer(text):
        if _is_mid_line(text, fence.start()):
            continue
        if fence[1].isalpha() or not opened:
            opened.append(fence.start())
        else:
            start = opened.pop()
            if not opened:
                spans.append((start, fence.start()))
    return spans


def elements(text: str, start: int = 0) -> dict[str, list[Element]]:
    """Elements by tag, leaving out those quoted as code. A task may lack its closing tag."""
    found: dict[str, list[Element]] = defaultdict(list)
    opened: dict[str, tuple[str, int]] = {}
    fences = _fenced_spans(text)[::-1]
    for tag in _TAG.finditer(text, start):
        at, after = tag.span()
        while fences and fences[-1][1] < at:
            fences.pop()
        if (fences and fences[-1][0] < at) or text[at - 1 : at] == "`" == text[after : after + 1]:
            continue
        closing, name, attributes = tag.groups()
        if name == "task" and not closing and "action" in opened and _is_mid_line(text, at):
            continue  # An action that speaks of tasks.
        if name in opened and (closing or name == "task"):
            found[name].append(Element(*opened.pop(name), at))
        if not closing and text[at - 1 : at] != "`":
            opened[name] = (attributes, after)
    if "task" in opened:
        found["task"].append(Element(*opened["task"], len(text)))
    return found
