"""Records a run in a checklist by ticking its boxes, and its debt in a file beside it."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager

from msd_tools.plans.checklist.boxes import Box, Page
from msd_tools.plans.checklist.dependencies import Dependencies
from msd_tools.plans.checklist.groups import Group, group_steps
from msd_tools.plans.checklist.reader import debt_file
from msd_tools.plans.checklist.requirements import Requirements
from msd_tools.plans.checklist.steps import Steps
from msd_tools.plans.checklist.tasks import (
    criteria_boxes,
    requirement_boxes,
    status_of,
    with_parents,
)
from msd_tools.plans.model import Plan, Status
from msd_tools.plans.writer import PlanWriter, Progress, StatusUpdate
from msd_tools.store.files import edit_text, read_text, write_atomic
from msd_tools.store.paths import msd_dir


class ChecklistWriter(PlanWriter):
    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        self.file = plan.top / plan.path
        if plan.format == "kiro":
            self.recordable = self.recordable | {"in_progress"}

    def write_statuses(self, marks: Mapping[str, StatusUpdate]) -> None:
        """Tick or untick boxes. The file is read afresh, since the user may have moved lines."""
        edit_text(self.file, lambda text: self._marked(text, marks))

    def _marked(self, text: str, marks: Mapping[str, StatusUpdate]) -> str:
        steps, groups = self._read(text, marks)
        boxes = _with_details(steps.page.boxes)
        usual = "X" if self.plan.format == "spec-kit" else "x"
        tick = next((box.mark for box in boxes if box.mark and box.ticked), usual)
        old = {box: box.mark for box in boxes}
        for task_id, group in groups.items():
            self._mark(group, steps, marks[task_id], tick)
        lines = steps.page.raw
        for box, mark in old.items():
            if mark is not None and box.mark != mark:
                for copy in (box, *box.repeats):
                    at, (start, end) = copy.line - 1, copy.span
                    written = f"[{box.mark or ' '}] " if box.lacks_brackets else box.mark or " "
                    lines[at] = lines[at][:start] + written + lines[at][end:]
        return "\n".join(lines)

    def note_users_marks(self) -> None:
        unfinished = [task.id for task in self.plan.tasks if task.status != "done"]
        _, groups = self._read(read_text(self.file), unfinished)
        with self._notes() as notes:
            for group in groups.values():
                key = f"{self.plan.path} {group.id}"
                if f"{key} owed" not in notes:
                    _note_ticks(notes, key, group)

    def write_progress(self, progress: Progress) -> None:
        if debt := progress.debt:
            from msd_tools.plans.planning.verification import with_debt

            edit_text(self.plan.top / debt_file(self.plan.path), lambda text: with_debt(text, debt))

    def reads_back(self, task_id: str, update: StatusUpdate) -> Status:
        if update.status == "done" and update.owed:
            steps, groups = self._read(read_text(self.file), [task_id])
            if group := groups.get(task_id):
                _tick(group, "x", self._owed(group, steps, update))
                return status_of(group, steps)
        return update.status if update.status in self.recordable else "pending"

    def _read(self, text: str, task_ids: Iterable[str]) -> tuple[Steps, dict[str, Group]]:
        """The file's steps, and the boxes of those of these tasks that it still has."""
        plan = self.plan
        steps = Steps(Page(text, plan.path, plan.first_rules), plan.format, plan.path)
        unmerged = {group.id: group.boxes for group in group_steps(steps, Dependencies(steps))}
        parts = {task.id: task.merged_ids for task in plan.tasks}
        groups = {}
        for task_id in task_ids:
            names = parts.get(task_id) or [task_id]
            if boxes := [box for name in names for box in unmerged.get(name, [])]:
                groups[task_id] = Group(task_id, "", boxes)
        return steps, groups

    def _owed(self, group: Group, steps: Steps, update: StatusUpdate) -> set[Box]:
        if not update.owed:
            return set()
        spec = Requirements(self.file.parent, self.plan.format)
        boxes = requirement_boxes(group, steps, spec) | criteria_boxes(group, steps)
        return {boxes[name] for name in update.owed if name in boxes}

    def _mark(self, group: Group, steps: Steps, update: StatusUpdate, tick: str) -> None:
        """Set one task's marks, noting which were ticked already so that an undo leaves them so."""
        key = f"{self.plan.path} {group.id}"
        finished = all(box.settled for box in group.boxes)
        with self._notes() as notes:
            # Open boxes do not show that a task with owed steps was finished.
            was_owing = bool(notes.pop(f"{key} owed", None))
            if update.status == "done":
                if not (finished or was_owing):
                    _note_ticks(notes, key, group)
                if update.owed:
                    notes[f"{key} owed"] = list(update.owed)
                _tick(group, tick, self._owed(group, steps, update))
                return
            # In an unfinished task the ticks are the user's.
            if finished or (was_owing and update.status == "pending"):
                _untick(group, notes.get(key, []))
            _show_progress(group, self.reads_back(group.id, update))

    @contextmanager
    def _notes(self) -> Iterator[dict[str, list[str]]]:
        """What the boxes cannot show, by plan and task. A change to it is saved."""
        file = msd_dir(self.plan.top) / "earlier-ticks.json"
        before = json.loads(file.read_bytes()) if file.exists() else {}
        notes = dict(before)
        yield notes
        if notes != before:
            write_atomic(file, json.dumps(notes))


def _with_details(boxes: list[Box]) -> list[Box]:
    return [each for box in boxes for each in (box, *box.details)]


def _name(box: Box) -> str:
    return box.id or box.text


def _note_ticks(notes: dict[str, list[str]], key: str, group: Group) -> None:
    ticked = [_name(box) for box in _with_details(group.boxes) if box.ticked]
    if ticked != notes.get(key, []):
        notes[key] = ticked


def _tick(group: Group, tick: str, owed: set[Box]) -> None:
    """Tick every box but the owed ones and those that hold one."""
    for box in [box for box in group.boxes if not box.settled]:
        # A heading with no box of its own is as open as the boxes under it.
        left = box.details if box in owed and box.mark is None else owed
        for detail in box.details:
            if not (detail.ticked or detail in left):
                detail.mark = tick
        if box.mark is not None:
            is_met = box not in owed and all(detail.ticked for detail in box.details)
            box.mark = tick if is_met else ""
    for parent in with_parents(group):
        if not parent.ticked and all(leaf.ticked for leaf in parent.leaves):
            parent.mark = tick


def _untick(group: Group, earlier: list[str]) -> None:
    kept = {box for box in _with_details(group.boxes) if _name(box) in earlier}
    if kept.issuperset(group.boxes):  # The plan has lost the steps that MSD ticked.
        kept.clear()
    for box in (*_with_details(group.boxes), *with_parents(group)):
        if box.mark and box.ticked and box not in kept:
            box.mark = ""


def _show_progress(group: Group, status: Status) -> None:
    for box in group.boxes:
        if status == "in_progress" and box.mark in ("", "~") and not box.settled:
            box.mark = "-"
        elif status == "pending" and box.mark == "-":
            box.mark = ""
