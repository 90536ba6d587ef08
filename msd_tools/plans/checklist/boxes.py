"""The checkboxes of a Markdown text, each with its id, its heading and the lines under it."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from itertools import islice

from msd_tools.errors import MsdError
from msd_tools.plans.markdown import Outline, Section

MAX_BOXES = 20_000
_PLAIN_ID = r"T-?\d{1,6}[A-Za-z]?(?:\.\d{1,4})*"
TASK_ID = rf"{_PLAIN_ID}(?-i:-(?!T-?\d)[A-Z][A-Z\d]{{0,15}}){{0,3}}"
_SUFFIX = r"(?:[-_](?!T-?\d)[A-Za-z\d]{1,16}){0,3}"
_NUMBER = r"\d{1,6}(?:\.\d{1,6})*[a-z]?"
_BOX = re.compile(
    r"(?P<prefix>[\s>]*(?:(?:[-*+–•]|\d{1,9}[.)]|#{1,6})\s*)?)"
    r"\[(?P<mark> {0,2}[^\s\[\]]?\ufe0f? {0,2})\](?![(\[:])(?P<optional>\\?\*(?=\s))?\s*"
)
_ID = re.compile(
    rf"[*_~`\[]{{0,5}}(?:Task )?"
    rf"(?:(?P<task>{_PLAIN_ID}(?P<suffix>{_SUFFIX}))|(?P<number>{_NUMBER}))"
    r"[*_~`\]]{0,5}(?P<stop>[.):])?[*_~`]{0,5}(?:\s+|$)",
    re.I,
)
_TASK_TITLE = re.compile(
    r"(?:\[.?\] )?\W{0,6}(?:task|tarea|tarefa|tâche|aufgabe|задача|任务|任務|タスク) ?"
    rf"(?P<id>[A-Z]?-?{_NUMBER})(?![\w-]|\.\d)[*:：.)\s–—-]*",
    re.I,
)
_TAGS_BEFORE_ID = re.compile(rf"(?:\[[\w-]{{1,12}}\] +){{1,5}}(?=\W{{0,5}}{TASK_ID}\b)")
_ANY_BOX = re.compile(r"`[^`]*`|(?<![\w\]])(\[[ xX]\])(?![(\[])")
_STATE = r"not started|pending|to ?do|queued|in progress|completed?|done|optional|blocked"
LEGEND = re.compile(rf"[-=:–—* ]{{0,6}}(?:{_STATE})(?: tasks?)?\W{{0,3}}", re.I)


@dataclass(eq=False)
class Heading:
    title: str
    level: int
    line: int = 0
    above: list[Heading] = field(default_factory=list)
    prose: list[int] = field(default_factory=list)
    """Its lines that belong to no box."""

    @property
    def trail(self) -> list[Heading]:
        """Itself and the headings above it, nearest first."""
        return [self, *self.above]


@dataclass(eq=False)
class Box:
    line: int
    indent: int
    """Negative for a heading, which holds all below it."""
    heading: Heading
    text: str
    """Its first line, after the id."""
    id: str = ""
    mark: str | None = None
    """What is between the brackets, less spaces. None for a heading that names a task, boxless."""
    span: tuple[int, int] = (0, 0)
    """The columns between the brackets."""
    lacks_brackets: bool = False
    """A heading with no box: `span` is where one would go."""
    is_section: bool = False
    """A heading such as "Task 2: Title". All that is under it is part of it."""
    optional: bool = False
    bare_number: str = ""
    """A leading number with no dot, which may be an id or only the first word."""
    lines: list[int] = field(default_factory=list)
    parents: list[Box] = field(default_factory=list)
    """Boxes whose numbers its own extends, nearest first."""
    descendants: list[Box] = field(default_factory=list)
    """Boxes whose numbers extend its own."""
    details: list[Box] = field(default_factory=list)
    """Boxes with no id under it, in a format whose tasks all have one."""
    repeats: list[Box] = field(default_factory=list)
    """Later copies of its line."""

    @property
    def ticked(self) -> bool:
        if self.mark is None:
            return bool(self.details) and all(detail.ticked for detail in self.details)
        return self.mark in ("x", "X")

    @property
    def settled(self) -> bool:
        """Done, or optional and passed over: its parent was ticked without it."""
        return self.ticked or (self.optional and any(parent.ticked for parent in self.parents))

    @property
    def leaves(self) -> list[Box]:
        """The steps that it sums up, or else itself."""
        return [box for box in (self, *self.descendants) if not box.descendants]


class Page:
    """A checklist's boxes and headings. `text` has `\\n` line ends.

    With `first_rules`, neither a "Task 2" heading nor a suffix makes an id: see `Plan.first_rules`.
    """

    def __init__(self, text: str, file: str, first_rules: bool = False) -> None:
        self.first_rules = first_rules
        self.outline = outline = Outline(text)
        self.raw, self.visible, self.unclosed = text.split("\n"), outline.visible, outline.unclosed
        self.boxes: list[Box] = []
        self.unread: list[int] = []
        """Lines that look like a task where none can be, such as a box in a table."""
        self.headings = [Heading("", 0)]
        self._sections = {section.line: section for section in outline.walk()}
        found = filter(None, (self._checkbox(line, shown) for line, shown in outline.lines()))
        self._on_line = {box.line: box for box in islice(found, MAX_BOXES + 1)}
        if len(self._on_line) > MAX_BOXES:
            raise MsdError("too_large", "is over the limit of 20,000 boxes", "Split it.", file)
        items = (box for line, box in self._on_line.items() if line not in self._sections)
        self._ids = {box.id for box in items if box.id}
        self._read_lines()

    def words(self, lines: list[int]) -> str:
        """These lines, outside fences and comments."""
        return "\n".join(self.visible[line - 1] for line in lines)

    def quote(self, lines: list[int]) -> str:
        """These lines as written, but the same whichever boxes are ticked."""
        return "\n".join(_without_box(self.raw[line - 1]) for line in lines).strip("\n")

    def _checkbox(self, line: int, shown: str) -> Box | None:
        """The box that this line starts with, whether or not it is a task."""
        found = _BOX.match(shown) if "[" in shown else None
        if not found:
            return None
        indent = len(shown.expandtabs(4)) - len(shown.expandtabs(4).lstrip())
        box = Box(line, indent, self.headings[0], shown[found.end() :].strip())
        box.mark, box.span = found["mark"].strip(), found.span("mark")
        box.optional = bool(found["optional"])
        _take_id(box, self.first_rules)
        return box

    def _read_lines(self) -> None:
        """Give each line to the box above it, or else to its heading."""
        owner: Box | None = None
        for line, shown in enumerate(self.visible, 1):
            box, section = self._on_line.get(line), self._sections.get(line)
            is_inside = owner and owner.is_section and line <= self._sections[owner.line].end
            if box and not _is_work(box, is_detail=bool(is_inside)):
                box = None
            if owner and is_inside:
                if box:
                    owner.details.append(box)
            elif section:
                owner = box = self._open(section)
            elif box:
                box.heading = self.headings[-1]
                self.boxes.append(owner := box)
            elif owner and owner.indent >= 0 and self._starts_paragraph(line):
                owner = None
            if not box and "[" in shown and any(_ANY_BOX.findall(shown)):
                self.unread.append(line)
            if owner or not section:
                (owner.lines if owner else self.headings[-1].prose).append(line)

    def _starts_paragraph(self, line: int) -> bool:
        return bool(self.visible[line - 1][:1].strip()) and not self.visible[line - 2].strip()

    def _open(self, section: Section) -> Box | None:
        """Record a heading as a task, which is returned, or else as a mere heading."""
        above = [each for each in self.headings[-1].trail if each.level < section.level]
        start = self.visible[section.line - 1].index(section.title)
        boxless = Box(section.line, -1, above[0], section.title, span=(start, start))
        box = self._on_line.get(section.line, boxless)
        if named := self._task_title(section):
            box.id, box.text, box.is_section = named["id"], section.title[named.end() :], True
        elif not self._is_task_heading(box):
            self.headings.append(Heading(section.title, section.level, section.line, above))
            return None
        box.indent, box.heading = -1, above[0]
        self.boxes.append(box)
        return box

    def _task_title(self, section: Section) -> re.Match[str] | None:
        """The "Task 2" that heads it, unless it is a mere title of, or note on, other tasks."""
        named = _TASK_TITLE.match(section.title)
        if self.first_rules or not named:
            return None
        if any(_TASK_TITLE.match(each.title) for each in section.walk()):
            return None
        ids = [self._on_line[line].id for line, _ in section.lines() if line in self._on_line]
        if any(each and not each.isdecimal() for each in ids):
            return None
        return named if ids or named["id"] not in self._ids else None

    def _is_task_heading(self, box: Box) -> bool:
        """A heading is a task by its box, or by an id such as T004 where no box has an id."""
        if box.mark is not None:
            return _is_work(box, is_detail=False)
        named = _take_id(box, self.first_rules)
        if named and named["task"]:
            if self._ids and box.id not in self._ids:
                self.unread.append(box.line)
            return not self._ids
        if not named and not self._ids and re.match(rf"\W*{TASK_ID}\b", box.text):
            self.unread.append(box.line)
        return False


def _is_work(box: Box, is_detail: bool) -> bool:
    """False for brackets that hold a tag, such as [P], and for a legend of the marks."""
    is_tag = (box.mark or "").isalnum() and not box.ticked
    if is_detail:
        return not is_tag
    return bool(box.id) or not (is_tag or LEGEND.fullmatch(box.text))


def _take_id(box: Box, first_rules: bool) -> re.Match[str] | None:
    """Move a leading id from the box's text to its `id`, or note a bare number."""
    text = box.text
    tags = None if _ID.match(text) else _TAGS_BEFORE_ID.match(text)
    named = _ID.match(text, tags.end() if tags else 0)
    if not named or (first_rules and named["suffix"]):
        return None
    if named["task"] or named["stop"] or "." in named["number"]:
        box.id = named["task"] or named["number"]
        box.text = text[: named.start()] + text[named.end() :]
    else:
        box.bare_number = named["number"]
    return named


def _without_box(line: str) -> str:
    found = _BOX.match(line) if "[" in line else None
    if not found:
        return line.rstrip()
    suffix = " (optional)" if found["optional"] else ""
    return found["prefix"] + line[found.end() :].rstrip() + suffix
