"""What code can prove about a phase's plans, before any model reads them."""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path

from msd_tools.errors import Json
from msd_tools.plans.model import Problem
from msd_tools.plans.planning.automated import discards_work
from msd_tools.plans.planning.plan_file import PlanFile
from msd_tools.plans.planning.project import Phase
from msd_tools.plans.planning.roadmap import requirement_ids
from msd_tools.store.config import RULES

_ABSOLUTE_CD = r"""(?:set -e\n)?cd ["']?([/~][^"'&;\n]*)"""


@cache
def _rules() -> Json:
    return dict(json.loads((RULES / "phase_problems.json").read_bytes()))


def _worded(code: str, file: str, line: int | None, *facts: object, plan: str = "") -> Problem:
    rule = _rules()[code]
    message = rule["message"].format(*facts, plan=plan)
    return Problem(rule["severity"], code, message, rule["remedy"], file, line)


def problem(code: str, plan: PlanFile, offset: int, *facts: object) -> Problem:
    return _worded(code, plan.file, plan.line_at(offset), *facts, plan=plan.id)


def in_phase(
    phase: Phase, plans: Sequence[PlanFile], level_of: Mapping[str, int], roadmap: str
) -> Iterator[Problem]:
    """Every problem but those of `depends_on`. `roadmap` is that file's path."""
    for plan in plans:
        yield from _in_plan(plan)
        yield from _in_checks(plan)
    done = {plan.id for plan in plans if phase.folder.is_done(plan.id)}
    yield from _in_waves(plans, level_of, done)
    left = [plan for plan in plans if plan.id not in done]
    if not left:
        return  # The rest is now the verifier's to judge.
    for each in _uncovered(phase.requirement_ids, plans):
        yield _worded("uncovered_requirement", roadmap, None, each)
    for plan in left:
        yield from _in_sub_repos(plan, phase)
    for number in phase.unbuilt_dependencies():
        yield _worded("unbuilt_phase", roadmap, None, number)


def _in_plan(plan: PlanFile) -> Iterator[Problem]:
    """What is wrong with one plan's frontmatter and tasks."""
    if not plan.body_start and plan.source.lstrip().startswith("---\n"):
        yield problem("open_frontmatter", plan, 0)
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


def _in_waves(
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


def _in_sub_repos(plan: PlanFile, phase: Phase) -> Iterator[Problem]:
    """Where the plan's work could end up in a child repository, and so in no commit."""
    root, names = phase.project.planning.parent, phase.project.settings.sub_repos
    for folder in (root / each for each in names if (root / each / ".git").exists()):
        if not plan.paths:
            yield problem("sub_repo", plan, 0, "names no files and so may change", folder.name)
        elif any((root / path).is_relative_to(folder) for path in plan.paths):
            yield problem("sub_repo", plan, 0, "changes", folder.name)


def _uncovered(required: Sequence[str], plans: Sequence[PlanFile]) -> Iterator[str]:
    """Requirements that no plan covers. A plan with no `requirements` covers those it mentions."""
    covered = set(requirement_ids("\n".join(plan.entry("requirements").raw for plan in plans)))
    silent = "\n".join(plan.source for plan in plans if "requirements" not in plan.keys)
    for each in required:
        if each not in covered and not re.search(re.escape(each) + r"\b", silent):
            yield each
