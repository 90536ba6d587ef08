"""Records a run in a checklist by ticking its boxes, and its debt in a file beside it."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from msd_tools.plans.checklist.boxes import Box, Page
from msd_tools.plans.checklist.dependencies import Dependencies
from msd_tools.plans.checklist.groups import Group, group_steps
from msd_tools.plans.checklist.reader import debt_file
from msd_tools.plans.checklist.requirements import Requirements
from msd_tools.plans.checklist.steps import Steps, is_settled, leaves_of, parents_of
from msd_tools.plans.checklist.tasks import criteria_boxes, requirement_boxes, status_of
from msd_tools.plans.model import Plan, Status
from msd_tools.plans.writer import PlanWriter, Progress, StatusUpdate
from msd_tools.store.files import BOM, edit_text, read_exact, read_text, write_atomic
from msd_tools.store.paths import msd_dir


class ChecklistWriter(PlanWriter):
    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        if plan.format == "kiro":
            self.recordable = self.recordable | {"in_progress"}

    def write_statuses(self, marks: Mapping[str, StatusUpdate]) -> None:
        """Tick or untick boxes. The file is read afresh, since the user may have moved lines."""
        path = self.plan.top / self.plan.path
        exact = read_exact(path)
        body = exact.removeprefix(BOM)
        pieces = re.split(r"(\r\n|\r|\n)", body)
        steps = self._steps("\n".join(pieces[::2]))
        boxes = [each for box in steps.page.boxes for each in (box, *box.details)]
        usual = "X" if self.plan.format == "spec-kit" else "x"
        tick = next((box.mark for box in boxes if box.mark and box.ticked), usual)
        old = {box: box.mark for box in boxes}
        for task_id, group in self._groups(steps, marks).items():
            self._mark(group, steps, marks[task_id], tick)
        for box, mark in old.items():
            if mark is not None and box.mark != mark:
                for copy in (box, *box.repeats):
                    at, (start, end) = 2 * (copy.line - 1), copy.span
                    written = f"[{box.mark or ' '}] " if box.lacks_brackets else box.mark or " "
                    pieces[at] = pieces[at][:start] + written + pieces[at][end:]
        if (new := "".join(pieces)) != body:
            write_atomic(path, exact[: len(exact) - len(body)] + new)

    def note_users_marks(self) -> None:
        steps = self._steps(read_text(self.plan.top / self.plan.path))
        unfinished = [task.id for task in self.plan.tasks if task.status != "done"]
        before = self._read_notes()
        notes = dict(before)
        for group in self._groups(steps, unfinished).values():
            key, ticked = f"{self.plan.path} {group.id}", _ticked(group)
            if f"{key} owed" not in notes and ticked != notes.get(key, []):
                notes[key] = ticked
        if notes != before:
            write_atomic(self._notes, json.dumps(notes))

    def write_progress(self, progress: Progress) -> None:
        if debt := progress.debt:
            from msd_tools.plans.planning.verification import with_debt

            edit_text(self.plan.top / debt_file(self.plan.path), lambda text: with_debt(text, debt))

    def reads_back(self, task_id: str, update: StatusUpdate) -> Status:
        if update.status == "done" and update.owed:
            steps = self._steps(read_text(self.plan.top / self.plan.path))
            if group := self._groups(steps, [task_id]).get(task_id):
                _tick(group, "x", self._owed(group, steps, update))
                return status_of(group, steps)
        return update.status if update.status in self.recordable else "pending"

    def _steps(self, text: str) -> Steps:
        plan = self.plan
        return Steps(Page(text, plan.path, plan.first_rules), plan.format, plan.path)

    def _groups(self, steps: Steps, task_ids: Iterable[str]) -> dict[str, Group]:
        """The boxes of those of these tasks that the file still has."""
        unmerged = {group.id: group.boxes for group in group_steps(steps, Dependencies(steps))}
        parts = {task.id: task.merged_ids for task in self.plan.tasks}
        groups = {}
        for task_id in task_ids:
            names = parts.get(task_id) or [task_id]
            if boxes := [box for name in names for box in unmerged.get(name, [])]:
                groups[task_id] = Group(task_id, "", boxes)
        return groups

    def _owed(self, group: Group, steps: Steps, update: StatusUpdate) -> set[Box]:
        if not update.owed:
            return set()
        spec = Requirements((self.plan.top / self.plan.path).parent, self.plan.format)
        boxes = requirement_boxes(group, steps, spec) | criteria_boxes(group, steps)
        return {boxes[name] for name in update.owed if name in boxes}

    def _mark(self, group: Group, steps: Steps, update: StatusUpdate, tick: str) -> None:
        """Set one task's marks, noting which were ticked already so that an undo leaves them so."""
        before = self._read_notes()
        notes, key = dict(before), f"{self.plan.path} {group.id}"
        # Open boxes do not show that a task with owed steps was finished.
        was_owing = bool(notes.pop(f"{key} owed", None))
        finished = all(map(is_settled, group.boxes))
        if update.status == "done":
            ticked = _ticked(group)
            if not (finished or was_owing) and ticked != notes.get(key, []):
                notes[key] = ticked
            if update.owed:
                notes[f"{key} owed"] = list(update.owed)
            _tick(group, tick, self._owed(group, steps, update))
        else:
            # In an unfinished task the ticks are the user's.
            if finished or (was_owing and update.status == "pending"):
                _untick(group, notes.get(key, []))
            _show_progress(group, update.status if update.status in self.recordable else "pending")
        if notes != before:
            write_atomic(self._notes, json.dumps(notes))

    def _read_notes(self) -> dict[str, list[str]]:
        return dict(json.loads(self._notes.read_bytes())) if self._notes.exists() else {}

    @property
    def _notes(self) -> Path:
        return msd_dir(self.plan.top) / "earlier-ticks.json"


def _boxes(group: Group) -> list[Box]:
    return [each for box in group.boxes for each in (box, *box.details)]


def _name(box: Box) -> str:
    return box.id or box.text


def _ticked(group: Group) -> list[str]:
    return [_name(box) for box in _boxes(group) if box.ticked]


def _tick(group: Group, tick: str, owed: set[Box]) -> None:
    """Tick every box but the owed ones and those that hold one."""
    for box in [box for box in group.boxes if not is_settled(box)]:
        # A heading with no box of its own is as open as the boxes under it.
        left = box.details if box in owed and box.mark is None else owed
        for detail in box.details:
            if not (detail.ticked or detail in left):
                detail.mark = tick
        if box.mark is not None:
            is_met = box not in owed and all(detail.ticked for detail in box.details)
            box.mark = tick if is_met else ""
    for parent in _parents(group):
        if not parent.ticked and all(leaf.ticked for leaf in leaves_of(parent)):
            parent.mark = tick


def _untick(group: Group, earlier: list[str]) -> None:
    kept = {box for box in _boxes(group) if _name(box) in earlier}
    if kept.issuperset(group.boxes):  # The plan has lost the steps that MSD ticked.
        kept.clear()
    for box in (*_boxes(group), *_parents(group)):
        if box.mark and box.ticked and box not in kept:
            box.mark = ""


def _show_progress(group: Group, status: Status) -> None:
    for box in group.boxes:
        if status == "in_progress" and box.mark in ("", "~") and not is_settled(box):
            box.mark = "-"
        elif status == "pending" and box.mark == "-":
            box.mark = ""


def _parents(group: Group) -> list[Box]:
    return list(dict.fromkeys(parent for box in group.boxes for parent in parents_of(box)))
