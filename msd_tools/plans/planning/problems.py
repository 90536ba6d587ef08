"""What code can prove about a phase's plans, before any model reads them."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from msd_tools.plans.model import Problem
from msd_tools.plans.planning.automated import discards_work
from msd_tools.plans.planning.plan_file import PlanFile
from msd_tools.plans.planning.roadmap import requirement_ids

_ERRORS = {"sub_repo", "unknown_dependency", "self_dependency", "open_frontmatter", "empty_plan"}
_WORDING = {
    "unknown_dependency": ("depends on {!r}, which matches no plan", "Correct the id or drop it."),
    "self_dependency": ("depends on {!r}, which is itself", "Correct the id or drop it."),
    "prose_dependency": (
        "depends on {!r}, which is not a plan id and orders nothing",
        "If it means a plan of this phase, write that plan's id.",
    ),
    "dependency_read_as_phase": (
        "depends on {!r}, which is no other plan here, so it was read as an earlier phase",
        "Write the whole id of the plan or of the phase's folder.",
    ),
    "unfinished_dependency": (
        "depends on {!r} of another phase, where no such plan is finished",
        "Execute that phase first, or correct the id.",
    ),
    "superseded_dependency": ("depends on {}, which is superseded", "Name its successor."),
    "open_frontmatter": ("has frontmatter with no closing {}", "Add that line after the keys."),
    "empty_plan": ("is empty", "Write the plan or delete the file."),
    "no_tasks": ("has no <task>", "Give it tasks, each with <action>, <verify> and <done>."),
    "incomplete_task": (
        "has a task without {}",
        "Say what to do, how to check it, and the result.",
    ),
    "no_command": (
        "has an <automated> check that is no command and will not run: {!r}",
        "Write a shell command that fails until the task is done.",
    ),
    "command_discards_work": (
        "has an <automated> check that could discard uncommitted work and will not run: {!r}",
        "Check without git stash, reset, checkout, restore or clean.",
    ),
    "command_leaves_project": (
        "has an <automated> check that runs in {}, outside this project",
        "Remove the cd: checks start in the project's folder.",
    ),
    "wave_mismatch": (
        "declares wave {}, but its dependencies put it in wave {}",
        "Dependencies decide. Add the missing one to depends_on, or correct the wave.",
    ),
    "sub_repo": (
        "{} {}, which sub_repos lists as a repository of its own, where MSD cannot commit",
        "Declare only this repository's files, or execute the phase with GSD.",
    ),
    "shared_file": (
        "shares {} with {} in the same wave, so they will run one after the other",
        "Make one depend on the other, or give the file to one plan.",
    ),
}
_ABSOLUTE_CD = r"""(?:set -e\n)?cd ["']?([/~][^"'&;\n]*)"""


def problem(code: str, plan: PlanFile, offset: int, *facts: object) -> Problem:
    message, remedy = _WORDING[code]
    message = f"{plan.id} {message.format(*facts)}"
    line = plan.line_at(offset)
    return Problem(
        "error" if code in _ERRORS else "warning", code, message, remedy, plan.file, line
    )


def in_plan(plan: PlanFile) -> Iterator[Problem]:
    """What is wrong with one plan's frontmatter, tasks and checks."""
    if not plan.body_start and plan.source.lstrip().startswith("---\n"):
        yield problem("open_frontmatter", plan, 0, "---")
    if not plan.elements["task"]:
        yield problem("no_tasks" if plan.source.strip() else "empty_plan", plan, 0)
    for task in plan.elements["task"]:
        if "checkpoint" in task.attributes or "manual" in task.attributes:
            continue
        absent = [
            f"<{tag}>" for tag in ("action", "verify", "done") if not plan.has_child(task, tag)
        ]
        if "<done>" in absent and plan.has_child(task, "acceptance_criteria"):
            absent.remove("<done>")
        if absent:
            yield problem("incomplete_task", plan, task.start, " or ".join(absent))
    yield from _in_checks(plan)


def _in_checks(plan: PlanFile) -> Iterator[Problem]:
    for element, command in plan.automated:
        if command is None:
            yield problem("no_command", plan, element.start, plan.inside(element).strip()[:80])
        elif discards_work(command):
            yield problem("command_discards_work", plan, element.start, command[:80])
        elif "cd " in command and (cd := re.match(_ABSOLUTE_CD, command)):
            folder = cd[1].strip()
            if not Path(folder).is_relative_to(plan.top):
                yield problem("command_leaves_project", plan, element.start, folder)


def in_waves(
    plans: Sequence[PlanFile], level_of: Mapping[str, int], done: Collection[str]
) -> Iterator[Problem]:
    """Wrong wave numbers, and files shared in a wave, among plans that have `depends_on`."""
    from_zero = any(plan.wave == 0 for plan in plans)
    owners: dict[tuple[int, str], str] = {}
    for plan in plans:
        if "depends_on" not in plan.keys or plan.id not in level_of:
            continue
        level = level_of[plan.id]
        if plan.wave not in (None, level, level - from_zero):
            at = plan.entry("wave").start
            yield problem("wave_mismatch", plan, at, plan.wave, level - from_zero)
        shared = defaultdict(list)
        for path in [] if plan.id in done else plan.paths:
            shared[owners.setdefault((level, path.casefold()), plan.id)].append(path)
        for other, paths in shared.items():
            if other != plan.id:
                at = plan.entry("files_modified").start
                yield problem("shared_file", plan, at, ", ".join(paths[:5]), other)


def in_sub_repos(
    plans: Iterable[PlanFile], root: Path, folders: Sequence[str]
) -> Iterator[Problem]:
    """Plans whose work could end up in a child repository, and so in no commit."""
    for plan in plans:
        for folder in (root / each for each in folders if (root / each / ".git").exists()):
            if not plan.paths:
                yield problem("sub_repo", plan, 0, "names no files and so may change", folder.name)
            elif any((root / path).is_relative_to(folder) for path in plan.paths):
                yield problem("sub_repo", plan, 0, "changes", folder.name)


def in_roadmap(unbuilt: Iterable[str], file: str) -> Iterator[Problem]:
    for number in unbuilt:
        message = f"this phase depends on phase {number}, which is not built"
        yield Problem("warning", "unbuilt_phase", message, "Execute that phase first.", file)


def in_coverage(plans: Sequence[PlanFile], required: Iterable[str], file: str) -> Iterator[Problem]:
    """Requirements that no plan covers. A plan with no `requirements` covers those it mentions."""
    declared = (plan.entry("requirements").raw for plan in plans)
    covered = set(requirement_ids("\n".join(declared)))
    silent = [plan.source for plan in plans if "requirements" not in plan.keys]
    for each in required:
        mention = re.escape(each) + r"\b"
        if each not in covered and not any(re.search(mention, text) for text in silent):
            message = f"no plan covers the requirement {each}"
            remedy = "Add it to the `requirements` of the plan that delivers it, or plan it."
            yield Problem("warning", "uncovered_requirement", message, remedy, file)
