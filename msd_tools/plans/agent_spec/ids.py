"""Task ids, and the lists of them that people write."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable

from msd_tools.plans.agent_spec.values import (
    CODE,
    STRUCK,
    is_nothing,
    origins_outside_code,
    without_notes,
)
from msd_tools.plans.text import plain

_ID = r"[A-Za-z]{1,8}-?[0-9]{1,9}(?:\.[0-9]{1,4}){0,3}[a-z]?"
_RANGE = r"(?: ?(?:\.\.\.?|…|–|-) ?|—| (?:a|at[eé]|to) )"
_MENTION = re.compile(rf"(?<![^\W_])({_ID})(?:{_RANGE}({_ID}))?(?![^\W_])", re.IGNORECASE)
_NOTE = re.compile(r" [—–] | - |[.:] ")
_NONE_WITH_NOTE = re.compile(r"[—–-] [^\W\d]{2,} ")
_SHORT_RANGE = re.compile(r"\bT([0-9]{1,9})[-–]([0-9]{1,9})\b")
_ORIGIN = re.compile(r"(?:←|<-)([^`←<·;]*)")


def id_in(cell: str) -> str | None:
    """The id that a cell holds, through emphasis, a link, an emoji or a note."""
    found = re.fullmatch(rf"[^\w~/.\\]*({_ID})[^\w~/]*", plain(without_notes(cell)))
    return found[1] if found else None


def id_key(task_id: str) -> str:
    """The id in a form for comparing: the same for `T1`, `t1` and `T01`."""
    return re.sub(r"(?<![0-9])0+(?=[0-9])|-", "", task_id.upper())


def _parts(task_id: str) -> tuple[str, int]:
    prefix, number, *_ = re.split(r"([0-9]+)", id_key(task_id))
    return prefix, int(number)


class KnownIds:
    """Reads mentions of a plan's tasks. An id of the same kind that it lacks stays as written."""

    def __init__(self, ids: Iterable[str]) -> None:
        self._spelling = {id_key(task_id): task_id for task_id in ids}
        self._parts = {task_id: _parts(task_id) for task_id in self._spelling.values()}
        self._sorted = sorted(self._parts, key=self._parts.__getitem__)
        self._prefixes = {"T", *(prefix for prefix, _ in self._parts.values())}

    def __contains__(self, task_id: str) -> bool:
        return task_id in self._parts

    def dependencies(self, text: str) -> list[str]:
        """The ids in a list, without those in parentheses or in the note after a dash."""
        text = " ".join(plain(without_notes(STRUCK.sub("", text).replace("(", " ("))).split())
        if is_nothing(text) or _NONE_WITH_NOTE.match(text):
            return []
        text = _SHORT_RANGE.sub(r"T\1-T\2", text)
        found: list[str] = []
        in_note, counts, end = False, True, 0
        for mention in _MENTION.finditer(text):
            gap, end = text[end : mention.start()], mention.end()
            in_note = in_note or bool(found and _NOTE.search(gap))
            # A bare comma goes on with the list before it, which may be a note's.
            if gap.strip() != ",":
                counts = not in_note or gap.rstrip().endswith((",", ";", "·"))
            # A sentence that is only an id names one more.
            if counts or (gap.strip() == "." and not re.match(r" ?\w", text[end:])):
                found += self._expand(mention[1], mention[2])
        return list(dict.fromkeys(found))

    def mentions(self, text: str) -> set[str]:
        """Every id anywhere in the text, ranges included."""
        found = {(mention[1], mention[2]) for mention in _MENTION.finditer(text.replace("*", ""))}
        return {each for first, last in found for each in self._expand(first, last)}

    def origins(self, consumed: str) -> list[str]:
        """The tasks named after `←`."""
        if is_nothing(consumed):
            return []
        consumed = origins_outside_code(consumed)
        bare = CODE.sub(lambda code: code[1] if id_in(code[1]) else "`", consumed)
        named = (each for text in _ORIGIN.findall(bare) for each in self.dependencies(text))
        return list(dict.fromkeys(named))

    def _expand(self, first: str, last: str | None) -> list[str]:
        ends = [end for end in (first, last) if end and _parts(end)[0] in self._prefixes]
        named = [self._spelling.get(id_key(end), end) for end in ends]
        if len(ends) < 2:
            return named
        low, high = sorted(map(_parts, ends))
        start = bisect_left(self._sorted, low, key=self._parts.__getitem__)
        end = bisect_right(self._sorted, high, key=self._parts.__getitem__)
        return [*named, *self._sorted[start:end]]
