"""Small neighbouring groups joined, since each task costs agent calls however little it does."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from msd_tools.plans.checklist.boxes import Box
from msd_tools.plans.checklist.groups import Group
from msd_tools.plans.checklist.steps import Steps
from msd_tools.plans.checklist.wording import is_manual, leaves_tests_failing
from msd_tools.plans.model import Task

MAX_STEPS = 12
LARGE_TASK = 6
# So few tasks cost little, and one's gates can run while the next is built.
FEW_GROUPS = 3
_BULLET = re.compile(r"^\s*[-*+] ", re.M)


def merge_groups(
    groups: list[Group], steps: Steps, of_step: Mapping[Box, Task], begun: Sequence[Task]
) -> list[Group]:
    """The same steps in the same order, whichever boxes are ticked.

    The last group does not join a large task: it is built while that one's gates are at work,
    and its own gates, which the end of the run waits for, are quick. `begun` are the tasks of
    a run under way, which stay as they are while their groups can still be one task.
    """
    known = {name for task in begun for name in task.merged_ids}
    starts = {name for task in begun for name in task.merged_ids[:1]}
    ends = {name for task in begun for name in task.merged_ids[-1:]}
    sizes = [sum(_size(box, of_step[box]) for box in group.boxes) for group in groups]
    last = max((at for at, own_size in enumerate(sizes) if own_size), default=0)
    runs: list[list[Group]] = []
    size, last_kind = 0, ""
    for at, group in enumerate(groups):
        kind = _kind(group, steps)
        is_apart = len(groups) <= FEW_GROUPS or (at == last and size >= LARGE_TASK)
        if known & {group.id, groups[at - 1].id}:
            is_apart = group.id in starts or groups[at - 1].id in ends
        if is_apart or kind != last_kind or size + sizes[at] > MAX_STEPS:
            runs.append([])
            size = 0
        runs[-1].append(group)
        size, last_kind = size + sizes[at], kind
    return [_joined(run) for run in runs]


def _size(box: Box, step: Task) -> int:
    """A step with many bullets under it, or with a section to itself, counts as several."""
    if step.checks_only:
        return 0
    return max(3 if box.is_section else 1, len(_BULLET.findall(step.text)) // 3)


def _kind(group: Group, steps: Steps) -> str:
    """Only groups of one kind merge, so no task goes on past a manual or a red step."""
    if any(map(is_manual, group.boxes)):
        return f"manual {group.id}"
    return "red" if leaves_tests_failing(group.boxes[-1], steps) else "plain"


def _joined(run: list[Group]) -> Group:
    boxes = [box for group in run for box in group.boxes]
    first, last = run[0], run[-1]
    start = boxes[0].id if "-" in first.id else first.id
    end = boxes[-1].id if "-" in last.id else last.id
    title = "; ".join(dict.fromkeys(group.title for group in run))
    return Group(first.id if first is last else f"{start}-{end}", title, boxes, run)
