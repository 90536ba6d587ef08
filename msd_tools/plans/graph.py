"""Order among tasks. Nothing here recurses, and edges to unknown ids are left to `plan check`."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from graphlib import CycleError, TopologicalSorter

from msd_tools.errors import MsdError
from msd_tools.plans.model import Task

Edges = Mapping[str, Sequence[str]]


def natural_key(task_id: str) -> tuple[tuple[int, str], ...]:
    """Sorts T2 before T10, and 1.2 before 1.10."""
    key = []
    for index, part in enumerate(re.split(r"([0-9]+)", task_id.casefold())):
        digits = part.lstrip("0")
        key.append((len(digits), digits) if index % 2 else (0, part))
    return (*key, (-1, task_id))


def levels(tasks: Sequence[Task]) -> list[list[str]]:
    """Ids by their depth in the declared dependencies."""
    layers = _layers(tasks, {task.id: task.deps for task in tasks})
    return [sorted(layer, key=natural_key) for layer in layers]


def in_order(tasks: Sequence[Task]) -> list[Task]:
    """The tasks, each after all that it waits for."""
    by_id = {task.id: task for task in tasks}
    return [by_id[task_id] for layer in _layers(tasks, _waits(tasks)) for task_id in layer]


class Ancestors:
    """All that each task waits for, directly or not.

    Sets of tasks are bit masks, so that 2,000 tasks do not cost 4 million set entries. A cycle
    raises MsdError.
    """

    def __init__(self, tasks: Sequence[Task]) -> None:
        self.ordered = in_order(tasks)
        self.bit = {task.id: 1 << index for index, task in enumerate(self.ordered)}
        self.above = dict.fromkeys(self.bit, 0)
        for task in self.ordered:
            for need in task.waits_for:
                if need in self.bit:
                    self.above[task.id] |= self.with_self(need)

    def with_self(self, task_id: str) -> int:
        """The mask of this task and its ancestors."""
        return self.above[task_id] | self.bit[task_id]

    def last_of(self, mask: int) -> str:
        """The id of the task in `mask` that runs last."""
        return self.ordered[mask.bit_length() - 1].id


def ancestors(tasks: Sequence[Task]) -> dict[str, set[str]]:
    """`Ancestors` as sets of ids, for plans that are small enough to draw and may have a cycle."""
    edges = _waits(tasks)
    return {task_id: reached_from(task_id, edges) for task_id in edges}


def reached_from(start: str, edges: Edges) -> set[str]:
    """The ids that a chain of edges leads to. `start` is among them only if it is on a cycle."""
    reached: set[str] = set()
    queue = [start]
    for task_id in queue:
        for need in edges[task_id]:
            if need in edges and need not in reached:
                reached.add(need)
                queue.append(need)
    return reached


def find_cycle(tasks: Sequence[Task]) -> list[str] | None:
    """Ids that wait for each other, each for the next, with the first repeated at the end."""
    try:
        _sorter(_waits(tasks))
    except CycleError as error:
        return list(reversed(error.args[1]))
    return None


def _waits(tasks: Sequence[Task]) -> Edges:
    return {task.id: task.waits_for for task in tasks}


def _sorter(edges: Edges) -> TopologicalSorter[str]:
    # Nodes go in before edges, so that the first layer keeps the plan's order.
    sorter: TopologicalSorter[str] = TopologicalSorter(dict.fromkeys(edges, ()))
    for task_id, needs in edges.items():
        sorter.add(task_id, *(need for need in needs if need in edges))
    sorter.prepare()
    return sorter


def _layers(tasks: Sequence[Task], edges: Edges) -> list[list[str]]:
    """Every id by depth. Raises MsdError if there is a cycle."""
    try:
        sorter = _sorter(edges)
    except CycleError as error:
        cycle = error.args[1][::-1]
        first = next(task for task in tasks if task.id == cycle[0])
        message = f"these tasks wait for each other: {' -> '.join(cycle)}"
        hint = "Remove one of these dependencies."
        raise MsdError("cycle", message, hint, first.file, first.line) from None
    layers = []
    while layer := sorter.get_ready():
        layers.append(list(layer))
        sorter.done(*layer)
    return layers
