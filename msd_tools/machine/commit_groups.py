"""Which of a run's tasks share a commit, and in what order the commits go."""

from __future__ import annotations

from msd_tools.machine.events.build import Absorbed
from msd_tools.machine.events.run import WaveBegan
from msd_tools.machine.state import Run
from msd_tools.machine.task_run import TaskRun


def commit_groups(run: Run) -> list[list[TaskRun]]:
    """The tasks with a change, alone unless one was built on another that was then edited again.

    Groups are in the order in which they began, and a group's tasks in that of their last edit.
    """
    began: dict[str, int] = {}
    ended: dict[str, int] = {}
    for number, event in enumerate(run.events):
        if isinstance(event, WaveBegan):
            began |= dict.fromkeys(event.tasks, number)
        elif isinstance(event, Absorbed):
            began.setdefault(event.task, number)
            ended[event.task] = number
    tasks = [task for task in run.tasks.values() if task.change.files and task.id in ended]
    groups: list[list[TaskRun]] = []
    for task in sorted(tasks, key=lambda each: began[each.id]):
        related = [group for group in groups if any(_related(task, each) for each in group)]
        while related and ended[related[0][-1].id] < began[task.id]:
            del related[0]
        if not related:
            groups.append([task])
            continue
        groups = [group for group in groups if group not in related[1:]]
        related[0].extend([task, *(each for group in related[1:] for each in group)])
        related[0].sort(key=lambda each: ended[each.id])
    return groups


def _related(one: TaskRun, other: TaskRun) -> bool:
    return (
        not one.change.files.keys().isdisjoint(other.change.files)
        or any(other.id in link.on for link in one.change.links)
        or any(one.id in link.on for link in other.change.links)
    )
