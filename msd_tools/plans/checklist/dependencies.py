"""The dependencies that a checklist declares: in Spec Kit's sentences, or Kiro's graph of waves."""

from __future__ import annotations

import json
import re

from msd_tools.errors import MsdError
from msd_tools.plans.checklist.boxes import TASK_ID, Box
from msd_tools.plans.checklist.steps import Steps

MAX_LINKS = 1_000_000
_IDS = re.compile(
    rf"\b(?P<first>{TASK_ID})\b(?: ?(?:[-–—]|\.\.\.?|to|through|a|até) ?(?P<last>{TASK_ID})\b)?"
)
_WAITS = (
    r"depends? on|(?:depends|deps?|dependenc(?:y|ies)|prerequisites?|depend[êe]ncias?)(?=:)"
    r"|depende(?:m)? d[eao]s?|blocked by|requires|needs|after"
)
# Only the list that follows the words counts: "(depends on T003; see T009)" has one dependency.
_NOTE = re.compile(
    rf"(?<!not )(?<!no )\b(?:{_WAITS})[:\s]{{1,9}}"
    rf"((?:{TASK_ID}\b(?: ?\([^()]{{0,80}}\))?"
    r"(?:[-–—,&+/\s]|\.\.\.?|\b(?:and|e|to|through|a|até)\b){0,20})+)",
    re.I,
)
_RELATION = re.compile(rf"\b(?:(blocks?|precedes?|before|bloqueia|antes)|{_WAITS})\b|(→|->)", re.I)
_DENIAL = re.compile(r"\b(?:not|no|never|independent\w*|não)\b|n't", re.I)
_EXPLANATION = re.compile(r" [—–-] (?!T-?\d)|\b(?:because|since|so|but|porque|pois)\b")
_PARENTHESES = re.compile(r"\([^()]*\)")
_JOINT = re.compile(r",|\b(?:and|e)\b")
_GRAPH = re.compile(r'"waves"\s*:\s*')
_NUMBER = re.compile(r"\d+(?:\.\d+)*[a-z]?")


class Dependencies:
    def __init__(self, steps: Steps) -> None:
        self.steps = steps
        self.of: dict[Box, dict[Box, None]] = {box: {} for box in steps.leaves}
        self.wave_of: dict[Box, int] = {}
        self._position = {box: at for at, box in enumerate(steps.leaves)}
        self._links = 0
        if steps.kind == "spec-kit":
            self._read_notes()
            self._read_prose()
        elif steps.kind == "kiro":
            self._read_graph()

    def _count(self, links: int) -> None:
        self._links += links
        if self._links > MAX_LINKS:
            message = "is over the limit of 1,000,000 dependencies a plan"
            raise MsdError("too_large", message, "Split it.", self.steps.file)

    def _link(self, later: list[Box], earlier: list[Box]) -> None:
        self._count(len(later) * len(earlier))
        for box in later:
            self.of[box].update(dict.fromkeys(earlier))
            self.of[box].pop(box, None)

    def _find(self, step_id: str, line: int, *, in_prose: bool = False) -> list[Box]:
        found = self.steps.find(step_id)
        if not found:
            report = self.steps.warn if in_prose else self.steps.refuse
            message = f"a dependency names {step_id}, which is not a task of this plan"
            report("unknown_dependency", message, "Correct the id, or remove it.", line)
        return found

    def _named(self, text: str, line: int, *, in_prose: bool = False) -> list[Box]:
        named: dict[Box, None] = {}
        for ids in dict.fromkeys(_IDS.findall(text)):
            ends = []
            for step_id in filter(None, ids):
                ends += self._find(step_id, line, in_prose=in_prose)
            if places := [self._position[box] for box in ends]:
                self._count(max(places) - min(places))
                named.update(dict.fromkeys(self.steps.leaves[min(places) : max(places) + 1]))
        return list(named)

    def _read_notes(self) -> None:
        for box in self.steps.leaves:
            notes = _NOTE.findall(_bare(self.steps.page.words(box.lines)))
            listed = _PARENTHESES.sub(" ", ", ".join(notes))
            self._link([box], self._named(listed, box.line))

    def _read_prose(self) -> None:
        """Read the sentences under every heading, since a section's name may be translated."""
        page = self.steps.page
        for line in (line for heading in page.headings for line in heading.prose):
            for clause in map(_claim, re.split(r";|\.\s|\|", _bare(page.visible[line - 1]))):
                if _IDS.search(clause) and not _DENIAL.search(clause):
                    self._read_clause(clause, line)

    def _read_clause(self, clause: str, line: int) -> None:
        parts = _RELATION.split(clause)
        for at in range(0, len(parts) - 3, 3):
            left, blocks, arrow, right = parts[at : at + 4]
            if not arrow and at + 4 < len(parts) and (joints := list(_JOINT.finditer(right))):
                # "A needs B, C needs D" is two claims, and "A needs B and blocks C" two about A.
                right, rest = right[: joints[-1].start()], right[joints[-1].end() :]
                parts[at + 3] = rest if _IDS.search(rest) else left
            if _IDS.search(left) and _IDS.search(right):
                first, second = (self._named(side, line, in_prose=True) for side in (left, right))
                # People draw arrows both ways, so one against the file's order proves nothing.
                if arrow and first and second and first[0].line > second[0].line:
                    continue
                self._link(*((second, first) if blocks or arrow else (first, second)))

    def _read_graph(self) -> None:
        text = "\n".join(self.steps.page.raw)
        if not (start := _GRAPH.search(text)):
            return
        line = text.count("\n", 0, start.start()) + 1
        try:
            # As numbers, 1.10 and 1.1 would be one id.
            graph, _ = json.JSONDecoder(parse_float=str).raw_decode(text, start.end())
            waves = [[_id_of(each) for each in wave["tasks"]] for wave in graph]
        except (ValueError, TypeError, KeyError, RecursionError):
            message = "the dependency graph cannot be read, so tasks run from top to bottom"
            remedy = 'Write it as {"waves": [{"id": 0, "tasks": ["1.1"]}]}.'
            self.steps.warn("unread_graph", message, remedy, line)
            return
        previous: list[Box] = []
        for number, ids in enumerate(waves):
            named = (box for each in dict.fromkeys(ids) for box in self._find(each, line))
            wave = [box for box in dict.fromkeys(named) if box not in self.wave_of]
            self.wave_of.update(dict.fromkeys(wave, number))
            self._link(wave, previous)
            previous = wave or previous


def _claim(clause: str) -> str:
    """The clause without its asides and its reason, whose ids are no dependencies."""

    def kept(aside: re.Match[str]) -> str:
        is_wordy = re.search(r"\w{4}", _IDS.sub("", aside[0]))
        return "" if is_wordy and not _RELATION.search(aside[0]) else aside[0]

    clause = _PARENTHESES.sub(kept, clause)
    relation = _RELATION.search(clause)
    reason = relation and _EXPLANATION.search(clause, relation.end())
    return clause[: reason.start()] if reason else clause


def _id_of(entry: object) -> str:
    text = str(entry["id"] if isinstance(entry, dict) else entry)
    number = _NUMBER.search(text)
    return number[0] if number else text


def _bare(text: str) -> str:
    return re.sub(r"[*_`]", "", text)
