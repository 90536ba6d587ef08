"""What code can prove about a plan of any format, before a model reads it."""

from __future__ import annotations

import os
import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal

from msd_tools.errors import MsdError
from msd_tools.plans.graph import Ancestors
from msd_tools.plans.model import ABSOLUTE_PATH, AGENT_SPEC_FORMATS, Plan, Problem, Task


def check_plan(plan: Plan) -> list[Problem]:
    """Every problem of the plan, errors first."""
    found = [*plan.problems, *errors_in(plan), *_paths_outside(plan)]
    try:
        ancestors = Ancestors(plan.tasks)
    except MsdError as cycle:
        if all(problem.code != cycle.code for problem in found):
            message = str(cycle).partition(": ")[2] if cycle.file else str(cycle)
            found.append(Problem("error", cycle.code, message, cycle.hint, cycle.file, cycle.line))
    else:
        # A phase's reader reports shared files by wave.
        if plan.format != "planning":
            found += _shared_files(ancestors)
        # The other formats do not tell new files from changed ones.
        if plan.format in AGENT_SPEC_FORMATS:
            found += _absent_files(plan, ancestors)
    if plan.format in AGENT_SPEC_FORMATS:
        from msd_tools.plans.agent_spec.document_problems import document_problems

        found += document_problems(plan)
    return sorted(dict.fromkeys(found), key=lambda problem: problem.severity != "error")


def errors_in(plan: Plan) -> list[Problem]:
    """The errors that leave a plan's tasks or edges in doubt."""
    errors = [problem for problem in plan.problems if problem.severity == "error"]
    # A reader that reports a wrong id knows its place better.
    reported = {problem.code for problem in errors}
    return errors + [problem for problem in _id_problems(plan) if problem.code not in reported]


def refuse_errors(problems: Iterable[Problem]) -> None:
    for problem in problems:
        if problem.severity == "error":
            raise as_error(problem)


def as_error(problem: Problem) -> MsdError:
    return MsdError(problem.code, problem.message, problem.remedy, problem.file, problem.line)


def _problem(
    severity: Literal["error", "warning"], code: str, task: Task, message: str, remedy: str
) -> Problem:
    return Problem(severity, code, f"{task.id} {message}", remedy, task.file, task.line)


def _id_problems(plan: Plan) -> Iterator[Problem]:
    counts = Counter(task.id for task in plan.tasks)
    for task in plan.tasks:
        if counts[task.id] > 1:
            remedy = "Give each task its own id."
            yield _problem("error", "duplicate_id", task, "names more than one task", remedy)
        for unknown in (each for each in task.deps if each not in counts):
            message = f"depends on {unknown}, which is not in the plan"
            yield _problem("error", "unknown_dependency", task, message, "Mend or remove that id.")


def _paths_outside(plan: Plan) -> Iterator[Problem]:
    for task in (task for task in plan.tasks if task.status != "done"):
        for path in task.paths:
            real = Path(os.path.realpath(plan.top / plan.project / path.replace("\0", "")))
            is_inside = real.is_relative_to(plan.top) and not path.startswith("~/")
            if ABSOLUTE_PATH.match(path) and not (is_inside and path.startswith("/")):
                # Real plans name a host's files on purpose, beside the work in the repository.
                message = f"names {path}, which is not in the repository"
                remedy = "It is never reviewed, staged or restored. Write it from the top if it is."
                yield _problem("warning", "absolute_path", task, message, remedy)
            elif not is_inside or ".git" in real.relative_to(plan.top).parts:
                message = f"names {path}, which leaves the repository's working tree"
                remedy = "Write the path from the repository's top, or do that part by hand."
                yield _problem("error", "outside_repository", task, message, remedy)


def _git_path(path: str) -> str:
    """The path as git spells it, on every system."""
    return posixpath.normpath(path.replace("\\", "/"))


def _shared_files(ancestors: Ancestors) -> Iterator[Problem]:
    writers: dict[tuple[int | None, str], int] = defaultdict(int)
    for task in (task for task in ancestors.ordered if task.parallel and task.status != "done"):
        shared = defaultdict(list)
        for path in task.paths:
            key = task.phase, _git_path(path).casefold()
            if rivals := writers[key] & ~ancestors.with_self(task.id):
                shared[ancestors.last_of(rivals)].append(path)
            writers[key] |= ancestors.bit[task.id]
        for other, paths in shared.items():
            message = f"and {other} are marked parallel but share {', '.join(paths[:5])}"
            remedy = "They will run one after the other. Give the file to one of them."
            yield _problem("warning", "shared_file", task, message, remedy)


def _absent_files(plan: Plan, ancestors: Ancestors) -> Iterator[Problem]:
    creators: dict[str, int] = defaultdict(int)
    for task in ancestors.ordered:
        for path in task.paths_create:
            creators[_git_path(path)] |= ancestors.bit[task.id]
    for task in (task for task in plan.tasks if task.status == "pending"):
        earlier = ancestors.with_self(task.id)
        for path in task.paths_modify:
            makers = creators[_git_path(path)]
            is_vague = ABSOLUTE_PATH.match(path) or re.search(r"[*?<{…\0]|\.\.", path)
            if is_vague or makers & earlier or os.path.lexists(plan.top / plan.project / path):
                continue
            message = f"modifies {path}, which does not exist and which no ancestor creates"
            remedy = "Mend the path, or list it among the files to create."
            if makers:
                remedy = f"{ancestors.last_of(makers)} creates it: add that dependency."
            yield _problem("warning", "absent_file", task, message, remedy)
