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
_HEADING = re.compile(r" {0,3}(#{1,6})[ \t]+")
_ANY_BOX = re.compile(r"`[^`]*`|(?<![\w\]])(\[[ xX]\])(?![(\[])")
_STATE = r"not started|pending|to ?do|queued|in progress|completed?|done|optional|blocked"
LEGEND = re.compile(rf"[-=:–—* ]{{0,6}}(?:{_STATE})(?: tasks?)?\W{{0,3}}", re.I)


@dataclass(eq=False)
class Heading:
    title: str
    level: int
    parent: Heading | None = None
    line: int = 0
    prose: list[int] = field(default_factory=list)
    """Its lines that belong to no box."""


@dataclass(eq=False)
class Box:
    line: int
    indent: int
    heading: Heading
    text: str
    """Its first line, after the id."""
    id: str = ""
    mark: str | None = None
    """What is between the brackets, less spaces. None for a heading that names a task, boxless."""
    span: tuple[int, int] = (0, 0)
    """The columns between the brackets."""
    is_heading: bool = False
    lacks_brackets: bool = False
    """A heading with no box: `span` is where one would go."""
    is_section: bool = False
    """A heading such as "Task 2: Title". All that is under it is part of it."""
    optional: bool = False
    bare_number: str = ""
    """A leading number with no dot, which may be an id or only the first word."""
    lines: list[int] = field(default_factory=list)
    parent: Box | None = None
    children: list[Box] = field(default_factory=list)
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
        found = filter(None, (self._box(0, shown, 0) for shown in self.visible))
        boxed = list(islice(found, MAX_BOXES + 1))
        if len(boxed) > MAX_BOXES:
            raise MsdError("too_large", "is over the limit of 20,000 boxes", "Split it.", file)
        self._ids = {box.id for box in boxed if box.id and not box.is_heading}
        self._read_lines()

    def _is_task_section(self, section: Section) -> bool:
        """Whether it is headed "Task 2", and is no mere title of, or note on, other tasks."""
        named = _TASK_TITLE.match(section.title)
        if self.first_rules or not named:
            return False
        if any(_TASK_TITLE.match(each.title) for each in section.walk()):
            return False
        ids = [box.id for line, shown in section.lines() if (box := _checkbox(line, shown, self))]
        if any(each and not each.isdecimal() for each in ids):
            return False
        return bool(ids) or named["id"] not in self._ids

    def _read_section(self, section: Section) -> None:
        named = _TASK_TITLE.match(section.title)
        assert named
        shown = self.visible[section.line - 1]
        box = _checkbox(section.line, shown, self)
        if box is None:
            box = Box(section.line, -1, self.headings[0], "")
            box.span = (shown.index(section.title),) * 2
        box.id, box.text = named["id"], section.title[named.end() :]
        box.indent, box.heading = -1, self._above(section.level)
        box.is_heading = box.is_section = True
        box.lines = list(range(section.line, section.end + 1))
        for line, shown in section.lines():
            detail = _checkbox(line, shown, self)
            if detail and not _is_tag(detail):
                box.details.append(detail)
            elif any(_ANY_BOX.findall(shown)):
                self.unread.append(line)
        self.boxes.append(box)

    def _read_lines(self) -> None:
        """Give each line to the box above it, or else to its heading."""
        sections = {each.line: each for each in self.outline.walk() if self._is_task_section(each)}
        owner: Box | None = None
        read_up_to = 0
        for line, shown in enumerate(self.visible, 1):
            if line in sections:
                self._read_section(sections[line])
                read_up_to = sections[line].end
            if line <= read_up_to:
                continue
            opens = _HEADING.match(shown)
            if box := self._box(line, shown, len(opens[1]) if opens else 0):
                self.boxes.append(owner := box)
            elif opens:
                title = shown[opens.end() :].strip()
                level = len(opens[1])
                self.headings.append(Heading(title, level, self._above(level), line))
                owner = None
            elif owner and owner.indent >= 0 and self._starts_paragraph(line):
                owner = None
            if not box and "[" in shown and any(_ANY_BOX.findall(shown)):
                self.unread.append(line)
            if box or not opens:
                (owner.lines if owner else self.headings[-1].prose).append(line)

    def words(self, lines: list[int]) -> str:
        """These lines, outside fences and comments."""
        return "\n".join(self.visible[line - 1] for line in lines)

    def quote(self, lines: list[int]) -> str:
        """These lines as written, but the same whichever boxes are ticked."""
        return "\n".join(_without_box(self.raw[line - 1]) for line in lines).strip("\n")

    def _above(self, level: int) -> Heading:
        heading = self.headings[-1]
        while heading.parent and heading.level >= level:
            heading = heading.parent
        return heading

    def _starts_paragraph(self, line: int) -> bool:
        return bool(self.visible[line - 1][:1].strip()) and not self.visible[line - 2].strip()

    def _is_task_heading(self, box: Box, named: re.Match[str] | None) -> bool:
        """Whether a heading with no box is a task. Where boxes have the ids, it is only a title."""
        if named and named["task"]:
            if self._ids and box.id not in self._ids:
                self.unread.append(box.line)
            return not self._ids
        if not named and not self._ids and re.match(rf"\W*{TASK_ID}\b", box.text):
            self.unread.append(box.line)
        return False

    def _box(self, line: int, shown: str, level: int) -> Box | None:
        """The box on this line, if any. A heading has a negative indent and holds all below."""
        if box := _checkbox(line, shown, self):
            if level:
                box.indent, box.heading = -1, self._above(level)
            return box if box.id or not (_is_tag(box) or LEGEND.fullmatch(box.text)) else None
        if not level:
            return None
        text = shown.lstrip("# \t").strip()
        box = Box(line, -1, self._above(level), text, is_heading=True)
        box.span = (shown.index(text),) * 2
        return box if self._is_task_heading(box, _take_id(box, self.first_rules)) else None


def _checkbox(line: int, shown: str, page: Page) -> Box | None:
    """The box that this line starts with, whether or not it is a task."""
    found = _BOX.match(shown) if "[" in shown else None
    if not found:
        return None
    indent = len(shown.expandtabs(4)) - len(shown.expandtabs(4).lstrip())
    box = Box(line, indent, page.headings[-1], shown[found.end() :].strip())
    box.is_heading = shown.lstrip().startswith("#")
    box.mark, box.span = found["mark"].strip(), found.span("mark")
    box.optional = bool(found["optional"])
    _take_id(box, page.first_rules)
    return box


def _is_tag(box: Box) -> bool:
    """Whether its brackets hold a tag, such as [P]."""
    return (box.mark or "").isalnum() and not box.ticked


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
