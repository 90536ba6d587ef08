"""The checkboxes of a Markdown text, each with its id, its heading and the lines under it."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from itertools import islice

from msd_tools.errors import MsdError
from msd_tools.plans.markdown import Outline

MAX_BOXES = 20_000
TASK_ID = r"T-?\d{1,6}[A-Za-z]?(?:\.\d{1,4})*"
_BOX = re.compile(
    r"(?P<prefix>[\s>]*(?:(?:[-*+–•]|\d{1,9}[.)]|#{1,6})\s*)?)"
    r"\[(?P<mark> {0,2}[^\s\[\]]?\ufe0f? {0,2})\](?![(\[:])(?P<optional>\\?\*(?=\s))?\s*"
)
_ID = re.compile(
    rf"[*_~`\[]{{0,5}}(?:Task )?(?:(?P<task>{TASK_ID})|(?P<number>\d{{1,6}}(?:\.\d{{1,6}})*[a-z]?))"
    r"[*_~`\]]{0,5}(?P<stop>[.):])?[*_~`]{0,5}(?:\s+|$)",
    re.I,
)
_TAGS_BEFORE_ID = re.compile(rf"(?:\[[\w-]{{1,12}}\] +){{1,5}}(?=\W{{0,5}}{TASK_ID}\b)")
_HEADING = re.compile(r" {0,3}(#{1,6})[ \t]+")
_ANY_BOX = re.compile(r"`[^`]*`|(?<![\w\]])(\[[ xX]\])(?![(\[])")
_STATE = r"not started|pending|to ?do|queued|in progress|completed?|done|optional|blocked"
_LEGEND = re.compile(rf"[-=:–—* ]{{0,6}}(?:{_STATE})(?: tasks?)?\W{{0,3}}", re.I)


@dataclass(eq=False)
class Heading:
    title: str
    level: int
    parent: Heading | None = None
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
    optional: bool = False
    bare_number: str = ""
    """A leading number with no dot, which may be an id or only the first word."""
    lines: list[int] = field(default_factory=list)
    parent: Box | None = None
    children: list[Box] = field(default_factory=list)
    """Boxes whose numbers extend its own."""
    details: list[Box] = field(default_factory=list)
    """Boxes with no id under it, in a format whose tasks all have one."""

    @property
    def ticked(self) -> bool:
        if self.mark is None:
            return bool(self.details) and all(detail.ticked for detail in self.details)
        return self.mark in ("x", "X")


class Page:
    """A checklist's boxes and headings. `text` has `\\n` line ends."""

    def __init__(self, text: str, file: str) -> None:
        outline = Outline(text)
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

    def _read_lines(self) -> None:
        """Give each line to the box above it, or else to its heading."""
        owner: Box | None = None
        for line, shown in enumerate(self.visible, 1):
            opens = _HEADING.match(shown)
            if box := self._box(line, shown, len(opens[1]) if opens else 0):
                self.boxes.append(owner := box)
            elif opens:
                title = shown[opens.end() :].strip()
                self.headings.append(Heading(title, len(opens[1]), self._above(len(opens[1]))))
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
        found = _BOX.match(shown) if "[" in shown else None
        if not (found or level):
            return None
        text = shown[found.end() :].strip() if found else shown.lstrip("# \t").strip()
        indent = -1 if level else len(shown.expandtabs(4)) - len(shown.expandtabs(4).lstrip())
        box = Box(line, indent, self._above(level) if level else self.headings[-1], text)
        box.is_heading = shown.lstrip().startswith("#")
        named = _take_id(box)
        if not found:
            box.span = (shown.index(text),) * 2
            return box if self._is_task_heading(box, named) else None
        box.mark, box.span = found["mark"].strip(), found.span("mark")
        box.optional = bool(found["optional"])
        is_tag = box.mark.isalnum() and not box.ticked
        return box if box.id or not (is_tag or _LEGEND.fullmatch(text)) else None


def _take_id(box: Box) -> re.Match[str] | None:
    """Move a leading id from the box's text to its `id`, or note a bare number."""
    text = box.text
    tags = None if _ID.match(text) else _TAGS_BEFORE_ID.match(text)
    if named := _ID.match(text, tags.end() if tags else 0):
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
