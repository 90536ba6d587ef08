"""Which boxes are steps, which only sum up others, and what each one's mark means."""

from __future__ import annotations

import re
from itertools import zip_longest

from msd_tools.plans.checklist.boxes import Box, Page
from msd_tools.plans.model import Format, Problem, Status, limit_tasks

_PARALLEL = re.compile(r"^\W*parallel|paralel", re.I)
# A BMAD story's other boxes are reviewers' notes.
_STORY_TASKS = re.compile(r"^\W*tasks ?(?:/|&|and) ?sub-?tasks", re.I)
_SAYS_DONE = re.compile(
    r"\A.*✅|^[-* ]*status[*: ]+(?:✅|(?:done|completed?|conclu[ií]d[oa])\b)", re.I | re.M
)


class Steps:
    def __init__(self, page: Page, kind: Format, file: str) -> None:
        self.page, self.kind, self.file = page, kind, file
        self.problems: list[Problem] = []
        if page.unclosed:
            message = "this fence or comment never ends, so no task after it is read"
            self.warn("unclosed_fence", message, "Close it.", page.unclosed)
        boxes = self._without_copies(page.boxes)
        if kind != "spec-kit":
            _link_by_number(boxes)
        unread = page.unread
        if kind != "openspec":
            boxes, strays = _tasks_with_details(boxes)
            unread = sorted([*unread, *(box.line for box in strays)])
        self.leaves = [box for box in boxes if not box.descendants]
        limit_tasks(len(self.leaves), file)
        for line in unread[:20]:
            message = "this line is not read as a task, and will be neither run nor ticked"
            self.warn("unread_box", message, "If it is one, write it like the others.", line)
        self.by_id: dict[str, Box] = {}
        self._name(boxes)
        self._check_marks(boxes)

    def warn(self, code: str, message: str, remedy: str, line: int) -> None:
        self.problems.append(Problem("warning", code, message, remedy, self.file, line))

    def refuse(self, code: str, message: str, remedy: str, line: int) -> None:
        self.problems.append(Problem("error", code, message, remedy, self.file, line))

    def find(self, step_id: str) -> list[Box]:
        """The step with this id, or all the steps under the parent that has it."""
        box = self.by_id.get(id_key(step_id))
        return box.leaves if box else []

    def status(self, box: Box) -> Status:
        if box.ticked:
            return "done"
        return "in_progress" if box.mark == "-" and self.kind == "kiro" else "pending"

    def _without_copies(self, boxes: list[Box]) -> list[Box]:
        """Fold a line that is written twice into its first copy. Kiro leaves such lines.

        Spec Kit's parallel example also lists boxes a second time. Those are dropped.
        """
        homes = {box.id: box.heading for box in reversed(boxes)}
        firsts: dict[tuple[str, str], Box] = {}
        kept = []
        for box in boxes:
            if box.id and box.heading is not homes[box.id] and _is_under(box, _PARALLEL):
                continue
            first = firsts.setdefault((box.id, box.text), box) if box.id else box
            body, own_body = (self.page.words(each.lines[1:]).strip() for each in (first, box))
            if first is box or body not in ("", own_body):
                kept.append(box)
                continue
            first.repeats.append(box)
            first.lines += box.lines
            message = f"this repeats line {first.line}, whose mark is the one that counts"
            self.warn("repeated_line", message, "Remove one of the two.", box.line)
        return kept

    def _name(self, boxes: list[Box]) -> None:
        for box in boxes:
            if box.id and (first := self.by_id.setdefault(id_key(box.id), box)) is not box:
                message = f"{box.id} is also the id of line {first.line}"
                self.refuse("duplicate_id", message, "Give each task its own id.", box.line)
        for position, box in enumerate(self.leaves, 1):
            if not box.id:
                box.id = f"box{position}" if str(position) in self.by_id else str(position)

    def _check_marks(self, boxes: list[Box]) -> None:
        known = ("", "x", "X", "-", "~") if self.kind == "kiro" else ("", "x", "X")
        for box in boxes:
            if box.mark is None and not box.details:
                box.mark = "X" if _SAYS_DONE.search(self.page.words(box.lines)) else ""
                box.lacks_brackets = True
            elif box.mark and box.mark not in known:
                message = f"{box.id} has the mark [{box.mark}], which is neither open nor done"
                self.refuse("unknown_status", message, "Write [ ] or [x].", box.line)
            elif box.ticked and not all(detail.ticked for detail in box.details):
                message = f"{box.id} is ticked, so its open boxes will not be run"
                self.warn("open_under_done", message, f"Untick {box.id} to run it.", box.line)


def id_key(step_id: str) -> str:
    """The id for comparing: T012A, t12a and T-012a are one task; 1.1 and 1.10 are two."""
    return re.sub(r"^t-?0*(?=\d)", "t", step_id.lower().rstrip("."))


def _is_under(box: Box, title: re.Pattern[str]) -> bool:
    """Whether one of the two headings above it has such a title."""
    return any(title.search(heading.title[:80]) for heading in box.heading.trail[:2])


def _link_by_number(boxes: list[Box]) -> None:
    """Link parents and children by number, since Kiro does not always indent."""
    awaited = ""
    for box, following in zip_longest(boxes, boxes[1:]):
        number = box.bare_number
        if number and (number == awaited or (following and following.id.startswith(f"{number}."))):
            box.id, box.text = number, box.text.partition(" ")[2]
        awaited = str(int(box.id) + 1) if box.id.isdecimal() else awaited
    seen: dict[str, Box] = {}
    for box in filter(lambda box: box.id, boxes):
        if parent := seen.get(box.id.rpartition(".")[0]):
            box.parents, box.optional = [parent, *parent.parents], box.optional or parent.optional
            for each in box.parents:
                each.descendants.append(box)
        seen[box.id] = box


def _tasks_with_details(boxes: list[Box]) -> tuple[list[Box], list[Box]]:
    """The tasks, and the boxes outside them. One with no id under a task becomes its detail."""
    with_tasks = {box.heading for box in boxes if box.id or _is_under(box, _STORY_TASKS)}
    tasks: list[Box] = []
    strays = []
    for box in boxes:
        above = tasks[-1] if tasks else None
        is_nested = above and box.indent > above.indent and above.lines[-1] + 1 == box.line
        if above and is_nested and not box.id and not above.is_section:
            above.details.append(box)
            above.lines += box.lines
        elif box.heading in with_tasks or not with_tasks:
            tasks.append(box)
        else:
            strays.append(box)
    return tasks, strays
