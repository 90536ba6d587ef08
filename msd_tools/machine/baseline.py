"""Comparing a check's result with what it gave before the tasks."""

from __future__ import annotations

import re

from msgspec.structs import replace

from msd_tools.machine.check_state import CheckResult
from msd_tools.machine.enums import Step
from msd_tools.machine.state import Run
from msd_tools.machine.task_run import TaskRun
from msd_tools.policy.paths import matches_file
from msd_tools.policy.report_types import Cause


def compared(run: Run, command: str) -> CheckResult:
    """The command's present result, with `new_failures` and `as_before` filled in."""
    result, before = run.checks.results[command], run.checks.baseline.get(command)
    if result.no_tests:
        is_new_project = command in run.checks.commands and not _has_had_tests(run, command)
        return replace(result, as_before=is_new_project)
    if not before or not result.failing or not before.failing:
        return result
    was, now = set(before.failing), set(result.failing)
    if before.stopped_early and not was <= now:
        return result  # Mending one failure may have uncovered others that are just as old.
    is_whole = not result.stopped_early and result.code == before.code
    as_before = is_whole and now <= was and run.checks.known_red.get(command) == "baseline"
    return replace(result, new_failures=sorted(now - was), as_before=as_before)


def _has_had_tests(run: Run, command: str) -> bool:
    earlier = [result for _, result in _left_by_done_tasks(run, command)]
    if before := run.checks.baseline.get(command):
        earlier.append(before)
    return any(result.green or result.failing for result in earlier)


def _left_by_done_tasks(run: Run, command: str) -> list[tuple[TaskRun, CheckResult]]:
    done = (task for task in run.planned if task.step is Step.DONE)
    return [(t, each) for t in done for each in t.checks.results if each.command == command]


def earlier_causes(run: Run, result: CheckResult) -> list[Cause]:
    """What, from before the present tasks, may account for all of a red result."""
    known = run.checks.known_red.get(result.command)
    before = run.checks.baseline.get(result.command)
    if not known or result.no_tests:
        return []
    causes: list[Cause] = []
    for task, left in _left_by_done_tasks(run, result.command):
        if not left.green and not left.as_before and (task.spec.test_first or task.overridden):
            causes.append("test_first" if task.spec.test_first else "baseline")
    is_new = result.new_failures or (known == "baseline" and before and before.no_tests)
    return causes if is_new else [known, *causes]


def may_be_installed(run: Run, command: str) -> bool:
    """Whether a task that is left may provide the program that the command lacks."""
    table = run.config.table("check_output")
    for task in run.left:
        paths = task.spec.paths
        if not paths and re.search(table["installing_title"], task.spec.title):
            return True
        if any(matches_file(path, table["installing_files"]) for path in paths):
            return True
        if any(path.rpartition("/")[2] in re.split(r"[\s/;&|]+", command) for path in paths):
            return True
    return False
