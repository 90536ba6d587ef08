"""Steps and their groups as Tasks."""

from __future__ import annotations

import re
from dataclasses import replace

from msd_tools.messages import one_line
from msd_tools.plans.checklist.boxes import Box, Heading
from msd_tools.plans.checklist.dependencies import Dependencies
from msd_tools.plans.checklist.groups import Group
from msd_tools.plans.checklist.mentions import Mentions
from msd_tools.plans.checklist.requirements import Requirements
from msd_tools.plans.checklist.steps import Steps
from msd_tools.plans.checklist.wording import (
    is_routine,
    leaves_tests_failing,
    only_runs_tests,
    untagged,
)
from msd_tools.plans.model import Status, Task

MAX_CONTEXT_LINES = 60
_PHASE = re.compile(r"\b(?:phase|fase) (\d{1,6})", re.I)


def step_tasks(steps: Steps, needs: Dependencies, mentions: Mentions) -> dict[Box, Task]:
    tasks = {}
    for box in steps.leaves:
        phases = (_PHASE.search(heading.title) for heading in box.heading.trail)
        tasks[box] = Task(
            id=box.id,
            title=_title(box.text),
            status=steps.status(box),
            file=steps.file,
            line=box.line,
            phase=next((int(found[1]) for found in phases if found), None),
            parallel="[P]" in box.text or box.text.startswith("(P)"),
            deps=[each.id for each in needs.of[box]],
            paths_modify=mentions.files_in(steps.page.words(box.lines)),
            checks_only=only_runs_tests(box, steps, mentions.words["running_tests"]),
            text=steps.page.quote(box.lines),
        )
    return tasks


def group_tasks(
    groups: list[Group], steps: Steps, needs: Dependencies, of_step: dict[Box, Task]
) -> list[Task]:
    """One task a group. Each waits for the last, since prose cannot prove two independent."""
    group_of = {box: group.id for group in groups for box in group.boxes}
    tasks: list[Task] = []
    for group in groups:
        kept = [of_step[box] for box in group.boxes if not _is_struck(box, steps)]
        criteria = criteria_boxes(group, steps)
        deps = dict.fromkeys(group_of[each] for box in group.boxes for each in needs.of[box])
        task = replace(
            of_step[group.boxes[0]],
            id=group.id,
            title=_title(group.title),
            status=status_of(group, steps),
            parallel=False,
            deps=[each for each in deps if each != group.id],
            after=[each.id for each in tasks[-1:]],
            paths_modify=list(dict.fromkeys(path for step in kept for path in step.paths)),
            criteria={name: _sentence(box, steps) for name, box in criteria.items()},
            checks_only=all(of_step[box].checks_only for box in group.boxes),
            merged_ids=[part.id for part in group.parts],
            test_first=group is not groups[-1] and leaves_tests_failing(group.boxes[-1], steps),
            text=_text(group, steps),
        )
        tasks.append(task)
    return tasks


def criteria_boxes(group: Group, steps: Steps) -> dict[str, Box]:
    """The boxes that QA accounts for, by criterion id. The second box inside T4 is T4/2."""
    boxes = {}
    for box in group.boxes:
        if _is_struck(box, steps):
            continue
        boxes[box.id] = box
        for number, detail in enumerate([] if steps.page.first_rules else box.details, 1):
            if not (is_routine(detail) or _is_struck(detail, steps)):
                boxes[f"{box.id}/{number}"] = detail
    return boxes


def requirement_boxes(group: Group, steps: Steps, spec: Requirements) -> dict[str, Box]:
    """For each requirement that the group names, the last step to name it."""
    boxes: dict[str, Box] = {}
    for box in group.boxes:
        for each in (box, *box.parents):
            boxes |= dict.fromkeys(spec.named_in(steps.page.words(each.lines)), box)
    return boxes


def add_requirements(
    tasks: list[Task], groups: list[Group], steps: Steps, spec: Requirements
) -> None:
    """Make each requirement a criterion of the last task to name it, which completes it."""
    owners: dict[str, Task] = {}
    read: set[Box] = set()
    for task, group in reversed(list(zip(tasks, groups, strict=True))):
        for box in with_parents(group):
            if box in read:
                continue
            read.add(box)
            for name in dict.fromkeys(spec.named_in(steps.page.words(box.lines))):
                if name not in spec.texts:
                    message = f"{box.id} names the requirement {name}, which the spec lacks"
                    steps.warn("unknown_requirement", message, "Correct its number.", box.line)
                elif not (task.test_first or task.checks_only):
                    owners.setdefault(name, task)
    for name, text in spec.texts.items():
        if name in owners:
            owners[name].criteria[name] = text


def status_of(group: Group, steps: Steps) -> Status:
    statuses = {steps.status(box) for box in group.boxes if not box.settled}
    return "in_progress" if "in_progress" in statuses else "pending" if statuses else "done"


def with_parents(group: Group) -> list[Box]:
    boxes = []
    for box in group.boxes:
        boxes += [*reversed(box.parents), box]
    return list(dict.fromkeys(boxes))


def _text(group: Group, steps: Steps) -> str:
    """The steps, under their headings and what those say of their purpose."""
    page = steps.page
    parts = [_opening(steps)] if steps.kind == "checklist" else []
    shown: set[Heading] = set()
    for part in group.parts or [group]:
        for heading in reversed(part.boxes[0].heading.trail):
            if heading.level > 1 and heading not in shown:
                shown.add(heading)
                parts += [f"**{heading.title}**", page.quote(heading.prose[:MAX_CONTEXT_LINES])]
        parts.append("\n".join(page.quote(box.lines) for box in with_parents(part)))
    return "\n\n".join(filter(None, parts))


def _opening(steps: Steps) -> str:
    """What a plain checklist says before its steps: it has no spec beside it to give the goal."""
    first = min(steps.leaves, key=lambda box: box.line)
    starts = [heading.line for heading in first.heading.trail if heading.level > 1]
    end = min([*starts, *(box.line for box in (first, *first.parents))])
    return steps.page.quote(list(range(1, end))[:MAX_CONTEXT_LINES])


def _title(text: str) -> str:
    return one_line(untagged(text).rstrip(","), 120)


def _sentence(box: Box, steps: Steps) -> str:
    """A step's own words on one line, without the bullets under it."""
    if box.is_section:
        return untagged(box.text) or f"Task {box.id}"
    wrapped = re.split(
        r"^[ \t]*(?:[-*+]\s|$)", steps.page.words(box.lines[1:]), maxsplit=1, flags=re.M
    )
    return untagged(f"{box.text} {wrapped[0]}")


def _is_struck(box: Box, steps: Steps) -> bool:
    start = steps.page.visible[box.line - 1][box.span[1] :].lstrip("]* ")
    return start.startswith("~~") or _title(box.text).startswith("~~")
