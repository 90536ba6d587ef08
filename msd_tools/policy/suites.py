"""The tests, assertions and skips that one side of a hunk shows."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache

from msd_tools.errors import Json, MsdError
from msd_tools.policy.patches import Line

LOOKAHEAD = 5
_ANNOTATIONS = ("@", "#[", "[")
MAX_STATEMENT_LINES = 40
MAX_STATEMENT = 1000

_STRING = re.compile(r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`[^`]*`""")
_WORD = re.compile(r"\w+")
_NUMBER = re.compile(r"\b\d\w*")
_LAYOUT = re.compile(r"""[\s,;()\\"'`]+""")


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    try:
        return re.compile(pattern or "(?!)", re.M)
    except re.error as error:
        message = f"rules.weakened has a bad pattern, {pattern!r}: {error}"
        raise MsdError("bad_config", message, "Mend it in .msd/config.yaml.") from None


@dataclass(eq=False)
class Item:
    line: int
    text: str
    key: str
    """The same for two items that differ only in layout."""
    test: str | None = None
    """The name of the test that it belongs to, if the hunk shows it."""
    conditional: bool = False


@dataclass
class Suite:
    tests: list[Item] = field(default_factory=list)
    assertions: list[Item] = field(default_factory=list)
    skips: list[Item] = field(default_factory=list)
    changed: list[Item] = field(default_factory=list)
    """The changed lines of code outside assertions and tests' declarations."""


def words(text: str) -> set[str]:
    return set(_WORD.findall(text))


def values(text: str) -> set[str]:
    """The words of its strings, and its numbers."""
    return words(" ".join(_STRING.findall(text) + _NUMBER.findall(text)))


def without_strings(text: str) -> str:
    return _STRING.sub('""', text)


def unmatched(items: list[Item], others: Counter[str]) -> list[Item]:
    """The items left when each of `others` has cancelled one with its key. Uses `others` up."""
    left = []
    for item in items:
        if others[item.key] > 0:
            others[item.key] -= 1
        else:
            left.append(item)
    return left


def read_suite(lines: list[Line], language: Json, in_tests: bool) -> Suite:
    """Classify the lines. Outside test files, assertions count only after an `inline` mark."""
    test, assertion, skip, skip_if, inline = (
        compiled(language.get(name, ""))
        for name in ("test", "assertion", "skip", "skip_if", "inline")
    )
    code = list(_code(lines, language.get("comment", "//")))
    texts = [line.text for line in code]
    suite, name, statement_end = Suite(), None, 0
    for at, (number, text, changed) in enumerate(code):
        window = "\n".join(texts[at : at + LOOKAHEAD])
        in_tests = in_tests or bool(inline.match(window))
        if declared := test.match(window):
            name = _name(declared)
            suite.tests.append(Item(number, name or text, name, name))
            statement_end = at
        if (always := skip.match(window)) or skip_if.match(window):
            owner = _annotated_test(texts, at, test, name)
            suite.skips.append(Item(number, text, f"{not always} {owner}", owner, not always))
        if at < statement_end:
            continue
        if in_tests and assertion.match(window):
            statement_end = _statement_end(texts, at)
            whole = " ".join(texts[at:statement_end])
            suite.assertions.append(Item(number, whole, _LAYOUT.sub("", whole), name))
        elif changed:
            key = "" if declared else _LAYOUT.sub("", text)
            suite.changed.append(Item(number, text, key, name))
    return suite


def _annotated_test(
    texts: list[str], at: int, test: re.Pattern[str], above: str | None
) -> str | None:
    """The test that a skip belongs to: for an annotation the one it marks, else the one above."""
    if not texts[at].startswith(_ANNOTATIONS):
        return above
    start = at - 1 if at and texts[at - 1].startswith(_ANNOTATIONS) else at
    windows = ("\n".join(texts[n : n + LOOKAHEAD]) for n in range(start, at + 2 * LOOKAHEAD))
    return next((_name(found) for found in map(test.match, windows) if found), None)


def _name(declared: re.Match[str]) -> str:
    return "".join(filter(None, declared.groups()))


def _code(lines: list[Line], comment: str) -> Iterator[Line]:
    """The lines without blanks and comments, so that commented-out code counts as removed."""
    in_block = False
    for line in lines:
        text = line.text
        if in_block or (comment == "//" and text.startswith("/*")):
            _, closed, text = text.partition("*/")
            in_block = not closed
        if comment in text and not text.startswith("//go:build"):
            masked = _STRING.sub(lambda found: "_" * len(found[0]), text)
            text = text[: len(masked.partition(comment)[0])]
        if text := text.strip():
            yield Line(line.number, text, line.changed)


def _statement_end(texts: list[str], start: int) -> int:
    depth = 0
    limit = min(start + MAX_STATEMENT_LINES, len(texts))
    for at in range(start, limit):
        bare = without_strings(texts[at])
        depth += sum(map(bare.count, "([")) - sum(map(bare.count, ")]"))
        depth += 0 if texts[start].endswith(" {") else bare.count("{") - bare.count("}")
        following = texts[at + 1] if at + 1 < limit else ""
        chained = following.startswith(".") and not following.startswith((".expect(", ".andExpect"))
        if depth <= 0 and not chained and not bare.endswith("\\"):
            return at + 1
    return limit
