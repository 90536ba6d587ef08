"""Records a run in a checklist by ticking its boxes, and changes nothing else."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from pathlib import Path

from msd_tools.plans.checklist.boxes import Box, Page
from msd_tools.plans.checklist.dependencies import Dependencies
from msd_tools.plans.checklist.groups import Group, group_steps
from msd_tools.plans.checklist.steps import Steps, is_settled, leaves_of, parents_of
from msd_tools.plans.model import Plan, Status
from msd_tools.plans.writer import PlanWriter, StatusUpdate
from msd_tools.store.files import BOM, read_exact, write_atomic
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
        page = Page("\n".join(pieces[::2]), self.plan.path)
        steps = Steps(page, self.plan.format, self.plan.path)
        usual = "X" if self.plan.format == "spec-kit" else "x"
        tick = next((box.mark for box in page.boxes if box.mark and box.ticked), usual)
        old = {box: box.mark for box in page.boxes}
        for group in group_steps(steps, Dependencies(steps)):
            if update := marks.get(group.id):
                status = update.status if update.status in self.recordable else "pending"
                if status == "done":
                    self._note_ticks(group)
                    _tick(group, tick)
                else:
                    _open(group, status, self._noted().get(self._key(group), []))
        for box in page.boxes:
            if old[box] is not None and box.mark != old[box]:
                at, (start, end) = 2 * (box.line - 1), box.span
                written = f"[{box.mark or ' '}] " if box.lacks_brackets else box.mark or " "
                pieces[at] = pieces[at][:start] + written + pieces[at][end:]
        if (new := "".join(pieces)) != body:
            write_atomic(path, exact[: len(exact) - len(body)] + new)

    def _note_ticks(self, group: Group) -> None:
        """Save which boxes were ticked already, so that an undo leaves them so."""
        noted, ticked = self._noted(), [_name(box) for box in _boxes(group) if box.ticked]
        if ticked != noted.get(self._key(group), []) and not all(map(is_settled, group.boxes)):
            write_atomic(self._notes, json.dumps(noted | {self._key(group): ticked}))

    def _noted(self) -> dict[str, list[str]]:
        return json.loads(self._notes.read_bytes()) if self._notes.exists() else {}

    @property
    def _notes(self) -> Path:
        return msd_dir(self.plan.top) / "earlier-ticks.json"

    def _key(self, group: Group) -> str:
        return f"{self.plan.path} {group.id}"


def _boxes(group: Group) -> list[Box]:
    return [each for box in group.boxes for each in (box, *box.details)]


def _name(box: Box) -> str:
    return box.id or box.text


def _tick(group: Group, tick: str) -> None:
    for box in [box for box in group.boxes if not is_settled(box)]:
        for each in (box, *box.details):
            each.mark = each.mark if each.mark and each.ticked else tick
    for parent in _parents(group):
        if not parent.ticked and all(leaf.ticked for leaf in leaves_of(parent)):
            parent.mark = tick


def _open(group: Group, status: Status, earlier: list[str]) -> None:
    """Set an open status. Only a finished group loses ticks: in another they are the user's."""
    if all(map(is_settled, group.boxes)):
        kept = {box for box in _boxes(group) if _name(box) in earlier}
        if kept.issuperset(group.boxes):  # The plan has lost the steps that MSD ticked.
            kept.clear()
        for box in (*_boxes(group), *_parents(group)):
            box.mark = "" if box.ticked and box not in kept else box.mark
    for box in group.boxes:
        if status == "in_progress" and box.mark in ("", "~") and not is_settled(box):
            box.mark = "-"
        elif status == "pending" and box.mark == "-":
            box.mark = ""


def _parents(group: Group) -> list[Box]:
    return list(dict.fromkeys(parent for box in group.boxes for parent in parents_of(box)))
