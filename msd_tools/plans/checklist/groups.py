"""Steps gathered as the plan gathers them, in an order that keeps every declared dependency."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple, TypeVar

from msd_tools.plans.checklist.boxes import Box
from msd_tools.plans.checklist.dependencies import Dependencies
from msd_tools.plans.checklist.steps import Steps, id_key
from msd_tools.plans.graph import find_cycle
from msd_tools.plans.model import Task

# More would be too much for one executor to build, or for one review to take in.
MAX_STEPS = 8
Node = TypeVar("Node", bound=Hashable)


class Family(NamedTuple):
    """A heading, a parent box or a wave."""

    key: Hashable
    id: str
    title: str


@dataclass(frozen=True)
class Group:
    id: str
    title: str
    boxes: list[Box]
    parts: list[Group] = field(default_factory=list)
    """The groups that were merged into it."""


def group_steps(steps: Steps, needs: Dependencies) -> list[Group]:
    """The groups in running order, the same whichever boxes are ticked."""
    ordered = _in_order(needs.of)
    if ordered is None:
        _report_cycle(steps, needs)
        ordered = steps.leaves
    families = {box: _family(box, steps) for box in steps.leaves}
    together = _together(ordered, families, needs)
    if together is None and needs.wave_of:
        # Kiro's waves cut across its parents, so the waves are the groups.
        for box in steps.leaves:
            wave = needs.wave_of.get(box)
            families[box] = Family(box if wave is None else wave, f"wave{wave}", "")
        together = _together(ordered, families, needs)
    runs = [(key, list(run)) for key, run in groupby(together or ordered, families.__getitem__)]
    names = Counter([*(family.id for family, _ in runs), *(box.id for box in ordered)])
    return [group for family, run in runs for group in _cut(family, run, names[family.id] == 1)]


def _family(box: Box, steps: Steps) -> Family:
    heading = box.heading
    root = [box, *box.parents][-1]
    if box.is_section:
        return Family(box, box.id, box.text)
    is_numbered = steps.by_id.get(id_key(box.id)) is box
    by_parent = steps.kind == "kiro" or (
        steps.kind == "checklist" and bool(box.parents or box.details)
    )
    if by_parent and (is_numbered or box.details or steps.page.first_rules):
        number = root.id.partition(".")[0]
        return Family(number, number, heading.title if "." in root.id else root.text)
    if box.indent < 0:
        return Family(box, box.id, box.text)
    numbered = re.match(r"(\d{1,6})[.)]?\s+", heading.title)
    if numbered and steps.kind in ("openspec", "checklist"):
        return Family(heading, numbered[1], heading.title[numbered.end() :])
    return Family(heading, "", heading.title)


def _together(
    ordered: list[Box], families: Mapping[Box, Family], needs: Dependencies
) -> list[Box] | None:
    """The steps with each family unbroken, or None if families wait for each other."""
    edges: dict[Family, dict[Family, None]] = {family: {} for family in families.values()}
    for box, family in families.items():
        edges[family].update(dict.fromkeys(families[need] for need in needs.of[box]))
        edges[family].pop(family, None)
    order = _in_order(edges)
    if order is None:
        return None
    rank = {family: at for at, family in enumerate(order)}
    return sorted(ordered, key=lambda box: rank[families[box]])


def _cut(family: Family, boxes: list[Box], id_is_free: bool) -> Iterable[Group]:
    count = math.ceil(len(boxes) / MAX_STEPS)
    numbered = all(box.id.startswith(f"{family.id}.") for box in boxes)
    has_id = id_is_free and count == 1 and (numbered or isinstance(family.key, int))
    for at in range(count):
        part = boxes[len(boxes) * at // count : len(boxes) * (at + 1) // count]
        if len(part) == 1:
            yield Group(part[0].id, part[0].text, part)
        else:
            title = family.title or "; ".join(box.text for box in part)
            yield Group(family.id if has_id else f"{part[0].id}-{part[-1].id}", title, part)


def _in_order(edges: Mapping[Node, Iterable[Node]]) -> list[Node] | None:
    """The given order, but with what a node waits for moved ahead of it. None if it is circular."""
    finished: dict[Node, None] = {}
    trail: dict[Node, None] = {}
    pending = [iter(edges)]
    while pending:
        node = next((each for each in pending[-1] if each not in finished), None)
        if node is None:
            pending.pop()
            finished.update([trail.popitem()] if trail else [])
        elif node in trail:
            return None
        else:
            trail[node] = None
            pending.append(iter(edges[node]))
    return list(finished)


def _report_cycle(steps: Steps, needs: Dependencies) -> None:
    tasks = [Task(box.id, deps=[each.id for each in needs.of[box]]) for box in steps.leaves]
    cycle = find_cycle(tasks) or []
    line = next((box.line for box in steps.leaves if box.id in cycle), 1)
    message = f"these tasks wait for each other: {' -> '.join(cycle)}"
    steps.refuse("cycle", message, "Remove one of these dependencies.", line)
    for waits in needs.of.values():
        waits.clear()
