"""Reading ROADMAP.md and REQUIREMENTS.md. Every fact keeps its place, so that it can be edited."""

from __future__ import annotations

import re
from bisect import bisect
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from msd_tools.plans.planning.names import NUMBER, canonical, plan_name
from msd_tools.plans.planning.phase_folder import PhaseFolder
from msd_tools.store.fences import prose_lines

# Most patterns are compiled on first use, since reading a built phase needs none of them.
_PHASE = rf"(?i:phase|fase)\s+(?:[A-Z]+-)?({NUMBER})(?![\w-]|\.\d)(.*)"
_HEADING = r"(#{1,6})\s[^\w\n]{0,8}(.*)"
_BOX = r"\s*(?:[-*+]|\d+[.)])\s+\[([\sxX])\]\s+(.*)"
_ITEM = re.compile(r"\s*(?:[-*+]|\d+[.)])\s+(?:\[[ xX]\]\s+)?(.*)")
_FIRST_WORD = r"[*`\[]*(?:Plan )?([\w.-]*\w)"
_LABEL = r"(?:[-*] )?\*\*([^*:]{1,40})(?::\*\*|\*\*(?: ?\([^()]*\))?:?)\s*(.*)"
_ROW_PHASE = rf"[*\[]*(?:(?i:phase|fase)\s+)?({NUMBER})(?!\w|-\d|\.\d|–)"
_CELL = r"\|((?:\\\||[^|])*)(?=\|)"
_REQUIREMENT_ID = r"[A-Z][A-Z0-9]{0,19}(?:-[A-Z][A-Z0-9]{0,19}){0,3}-\d{1,6}(?:\.\d+)?[a-z]?"
_RANGE_END = r"\s?(?:\.\.\.?|–|through|to)\s?(?:[A-Z0-9-]{1,40}-)?(\d{1,3})\b"
_REQUIREMENTS = rf"\b({_REQUIREMENT_ID})\b(?:{_RANGE_END})?"


class Span(NamedTuple):
    """Some text and where it starts in its file."""

    text: str
    start: int


class RoadmapPhase:
    def __init__(self, number: str, roadmap: str = "") -> None:
        self.number, self._roadmap = number, roadmap
        self.name = self.section = ""
        self.labels: dict[str, Span] = {}
        """`**Goal**: ...` and the like, by lower-case label."""
        self.box: Span | None = None
        self.plan_boxes: list[tuple[str, Span]] = []
        self.folded = False
        """Inside `<details>`, as the phases of shipped milestones are."""

    @property
    def row(self) -> dict[str, Span]:
        """Its cells in the progress table, by lower-case column."""
        return _progress_rows(self._roadmap).get(self.number, {})

    def cell(self, column: str) -> str:
        return self.row[column].text if column in self.row else ""

    def label(self, *names: str) -> str:
        return next((self.labels[name].text for name in names if name in self.labels), "")

    @property
    def goal(self) -> str:
        return self.label("goal", "objetivo")

    @property
    def requirements(self) -> list[str]:
        return requirement_ids(self.label("requirements", "requisitos"))

    @property
    def success_criteria(self) -> list[str]:
        found = re.search(r"(?i)success criteria.*((?:\n(?!\*\*|#|Plans:).*)*)", self.section)
        return list_items(found[1]) if found else []

    @property
    def is_complete(self) -> bool:
        return bool(self.box and self.box.text.strip()) or says_complete(self.cell("status"))

    @property
    def milestone(self) -> str:
        """The version in its row of the progress table."""
        return self.cell("milestone").strip(" *").partition(" ")[0]

    @property
    def is_deferred(self) -> bool:
        status = self.cell("status")
        return bool(re.match(r"(?i)\W*(deferred|cancel|skipped|dropped|superseded)", status))

    @property
    def depends_on(self) -> list[str]:
        """The numbers of the phases that it names under `Depends on`."""
        words = re.sub(r"\([^()]*\)", " ", self.label("depends on", "depende de")).split()
        return [canonical(word.strip(",.;")) for word in words if word[0].isdecimal()]

    def boxes_of(self, folder: PhaseFolder) -> dict[str, Span]:
        """Each plan's checkbox; the roadmap may leave out a plan's slug."""
        boxes, by_number = {}, {}
        for word, mark in self.plan_boxes:
            boxes[word.lower()] = mark
            name = plan_name(word, folder.path.name)
            if name.number and not name.slug and name.phase in ("", folder.number):
                by_number[name.number] = mark
        found = {each: boxes[each.lower()] for each in folder.names if each.lower() in boxes}
        taken = set(found.values())
        for plan_id, name in folder.names.items():
            box = by_number.pop(name.number, None)
            if box and box not in taken:
                found.setdefault(plan_id, box)
        return found


def list_items(text: str) -> list[str]:
    """The items of a Markdown list, each with its indented lines."""
    items: list[list[str]] = []
    for line in text.split("\n"):
        if item := _ITEM.match(line):
            items.append([item[1].strip()])
        elif items and line.startswith((" ", "\t")) and line.strip():
            items[-1].append(line.strip())
    return [" ".join(item) for item in items]


def says_complete(status: str) -> bool:
    words = re.sub(r"^\W+", "", status).lower()
    is_tick = not words and status.strip().startswith(("✓", "✅"))
    return is_tick or words.startswith(("complete", "done", "shipped", "conclui", "concluí"))


def requirement_ids(text: str) -> list[str]:
    """The ids in `text`, with ranges such as `AUTH-01..04` spelled out."""
    ids = []
    for first, last in re.findall(_REQUIREMENTS, text) if "-" in text else []:
        prefix, _, digits = first.rpartition("-")
        ids.append(first)
        if last and digits.isdecimal():
            ids += [f"{prefix}-{n:0{len(digits)}}" for n in range(int(digits), int(last) + 1)]
    return list(dict.fromkeys(ids))


def boxes(text: str) -> Iterator[tuple[str, Span, str]]:
    """Each checkbox line's first word, the character in its box, and its text."""
    for at, line in prose_lines(text):
        if (box := re.match(_BOX, line)) and (word := re.match(_FIRST_WORD, box[2])):
            yield word[1], Span(box[1], at + box.start(1)), box[2]


def table_rows(text: str) -> Iterator[dict[str, Span]]:
    """Each table row's cells, with their padding, by lower-case column."""
    columns: list[str] = []
    for at, line in prose_lines(text):
        is_row = line.lstrip().startswith("|")
        cells = [Span(m[1], at + m.start(1)) for m in re.finditer(_CELL, line)] if is_row else []
        if not cells or not columns:
            columns = [cell.text.strip(" *").lower() for cell in cells]
        else:
            yield dict(zip(columns, cells, strict=False))


def _name(rest: str) -> str:
    name = re.split(r"\*\*|\]\(| \(\d+/\d+ plans?\)", rest.lstrip("*:.—–- \xa0"), maxsplit=1)[0]
    return name.replace("(INSERTED)", "").strip()


class _Parser:
    """Collects the phases. Where numbers restart, one outside `<details>` beats a shipped one."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.phases: dict[str, RoadmapPhase] = {}
        self._current: RoadmapPhase | None = None
        self._depth = self._start = 0
        self._was_folded: dict[tuple[str, str], bool] = {}
        self._fold_edges: list[int] = []
        for tag in re.finditer("</?details>", text):
            if (tag[0] == "<details>") == (len(self._fold_edges) % 2 == 0):
                self._fold_edges.append(tag.start())

    def read_line(self, at: int, line: str) -> None:
        if line.startswith("#") and (heading := re.match(_HEADING, line)):
            self._read_heading(at, len(heading[1]), re.match(_PHASE, heading[2]))
        elif "]" in line and (box := re.match(_BOX, line)):
            self._read_box(at, Span(box[1], at + box.start(1)), box[2])
        elif self._current and "**" in line and (label := re.match(_LABEL, line)):
            self._current.labels.setdefault(label[1].lower(), Span(label[2], at + label.start(2)))

    def _read_heading(self, at: int, depth: int, named: re.Match[str] | None) -> None:
        if not named and depth > self._depth:
            return
        number, rest = named.groups() if named else ("", "")
        if self._current:
            if number and canonical(number) == self._current.number:
                return
            self._current.section = self.text[self._start : at].strip()
        self._depth, self._start = depth, at
        self._current = phase = self._claim(number, "section", at) if number else None
        if phase:
            phase.name, phase.labels, phase.plan_boxes = _name(rest), {}, []

    def _read_box(self, at: int, mark: Span, text: str) -> None:
        if named := re.match(_PHASE, text.lstrip("*[")):
            if phase := self._claim(named[1], "box", at):
                phase.box, phase.name = mark, phase.name or _name(named[2])
        elif self._current and (word := re.match(_FIRST_WORD, text)):
            self._current.plan_boxes.append((re.sub(r"(?i)-PLAN(\.md)?$", "", word[1]), mark))

    def _claim(self, number: str, part: str, at: int) -> RoadmapPhase | None:
        """The phase that this section or box belongs to; None if it already has a better one."""
        number, folded = canonical(number), bisect(self._fold_edges, at) % 2 == 1
        if (number, part) in self._was_folded and (folded or not self._was_folded[number, part]):
            return None
        self._was_folded[number, part] = folded
        phase = self.phases.setdefault(number, RoadmapPhase(number, self.text))
        phase.folded = self._was_folded.get((number, "box"), folded)
        return phase


@lru_cache(maxsize=32)
def parse_roadmap(text: str) -> dict[str, RoadmapPhase]:
    """The phases of ROADMAP.md, by number."""
    parser = _Parser(text)
    for at, line in prose_lines(text):
        parser.read_line(at, line)
    parser.read_line(len(text), "# ")  # Ends the last section.
    return parser.phases


@lru_cache(maxsize=32)
def _progress_rows(text: str) -> dict[str, dict[str, Span]]:
    rows = {}
    for row in table_rows(text):
        cell = row.get("phase") or row.get("fase") or row.get("#")
        is_progress = "status" in row and "req" not in next(iter(row))
        if cell and is_progress and (number := re.match(_ROW_PHASE, cell.text.strip())):
            rows[canonical(number[1])] = row
    return rows


def traced_phases(text: str) -> Iterator[tuple[str, list[str], dict[str, Span]]]:
    """Each row of REQUIREMENTS.md's traceability table: the id, its phases, and its cells."""
    for row in table_rows(text):
        ids = requirement_ids(next(iter(row.values())).text)
        cell = next((row[column] for column in row if column.startswith(("phase", "fase"))), None)
        if len(ids) == 1 and cell:
            numbers = re.findall(rf"(?<![\w.]){NUMBER}", cell.text.partition("(")[0])
            yield ids[0], [canonical(number) for number in numbers], row
