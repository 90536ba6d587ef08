"""Tasks that are built on top of each other before they land.

Under `eager` a task starts once its dependencies have passed their checks, so the tree holds a
stack of links, one for each build or fix. A chain is the tasks that a dependency or a file joins.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator

from msd_tools.machine.enums import Step
from msd_tools.machine.state import Run
from msd_tools.machine.task_run import Link, TaskRun
from msd_tools.policy.waves import clash

MOST_AWAITING_FIRST_LOOK = 2
"""A repeat look is not counted: it is short, and mostly passes."""


def records_links(run: Run) -> bool:
    """Whether builds are recorded as links, which goes on after a switch back to `plan`."""
    return not run.in_waves or any(task.change.links for task in run.in_flight)


def can_be_built_on(task: TaskRun) -> bool:
    """Whether it has passed its checks, and nothing is known against it."""
    if task.step not in (Step.GATES, Step.PASSED) or task.checks.blames_sibling:
        return False
    if any(verdict.blocking for verdict in task.review.verdicts.values()):
        return False
    is_recorded = bool(task.change.links) or not task.change.files
    return is_recorded and set(task.checks.possible_causes) <= {"baseline"}


def chain_of(run: Run, task: TaskRun) -> list[TaskRun]:
    """The other unlanded tasks that a dependency or a file joins to this one."""
    return _joined_to(run, task, _unlanded(run))


def _unlanded(run: Run) -> list[TaskRun]:
    return [task for task in run.tasks.values() if task.step.in_flight or task.is_unlanded]


def _joined_to(run: Run, task: TaskRun, unlanded: list[TaskRun]) -> list[TaskRun]:
    needs = _needs(run, task)
    found = []
    for other in unlanded:
        if other.id == task.id:
            continue
        depends = other.id in needs or task.id in _needs(run, other)
        shares_file = not other.change.files.keys().isdisjoint(task.change.files)
        spans_plan = other.internal or task.internal
        if depends or shares_file or spans_plan or clash(task.spec, other.spec, run.config):
            found.append(other)
    return found


def _needs(run: Run, task: TaskRun) -> set[str]:
    """The unfinished tasks that it waits for, directly or not."""
    found: set[str] = set()
    pending = list(task.spec.waits_for)
    while pending:
        need = run.tasks.get(pending.pop())
        if need and need.id not in found and need.step is not Step.DONE:
            found.add(need.id)
            pending += need.spec.waits_for
    return found


def with_room(run: Run, ready: list[TaskRun]) -> Iterator[TaskRun]:
    """The tasks that may start: their chain is not being built, nor too far ahead of QA."""
    unlanded = _unlanded(run)
    for task in ready:
        chain = _joined_to(run, task, unlanded)
        awaiting = sum(other.step is Step.GATES and not other.rejections for other in chain)
        is_settled = all(can_be_built_on(other) for other in chain if other.step.in_flight)
        if is_settled and awaiting < MOST_AWAITING_FIRST_LOOK:
            yield task


def builder_must_wait(run: Run, task: TaskRun) -> bool:
    """Whether another task of its chain goes first. A chain is built by one agent at a time."""
    if not records_links(run):
        return False
    for other in chain_of(run, task):
        is_undecided = other.step is Step.BLOCKED and not other.block_settled
        if other.revert or is_undecided or other.step in (Step.INTERRUPTED, Step.INSPECT):
            return True
        if other.step is Step.BUILD and (run.open_of(other.id) or _urgency(other) > _urgency(task)):
            return True
    return False


def _urgency(task: TaskRun) -> tuple[bool, ...]:
    """Half-done work comes first, then a red check, then a fix, and new work last."""
    return task.build.midway, bool(task.checks.red), bool(task.review.to_fix)


def landing_group(
    run: Run, task: TaskRun, is_unstaged: Callable[[TaskRun], bool] = lambda each: each.is_unlanded
) -> list[TaskRun]:
    """The task, and every unstaged task that lies beneath one of the group's links."""
    group = [task]
    for member in group:
        beneath = [*member.spec.waits_for, *(n for link in member.change.links for n in link.on)]
        for other in map(run.tasks.get, beneath):
            if other and other.change.links and is_unstaged(other) and other not in group:
                group.append(other)
    return group


def links_of(tasks: list[TaskRun]) -> list[Link]:
    """These tasks' links, in the order in which they were built."""
    links = [link for task in tasks for link in task.change.links]
    return sorted(links, key=lambda link: link.number)


def links_on_top(run: Run, task: TaskRun) -> list[Link]:
    """Other tasks' links that need this task, or edit what it or such a link edited before."""
    tasks = [other for other in run.tasks.values() if other.is_in_tree]
    affected = set(run.held_back_by([task.id]))
    files: set[str] = set()
    found = []
    for link in links_of(tasks) if task.change.links else []:
        if link.task == task.id:
            files.update(link.files)
        elif link.task in affected or not files.isdisjoint(link.files):
            files.update(link.files)
            found.append(link)
            affected.add(link.task)
            if link is run.tasks[link.task].change.links[0]:
                affected.update(run.held_back_by([link.task]))
    return found
