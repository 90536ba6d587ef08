"""Order among tasks. Nothing here recurses, and edges to unknown ids are left to `plan check`."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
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
    layers = _all_layers(tasks, {task.id: task.deps for task in tasks})
    return [sorted(layer, key=natural_key) for layer in layers]


def in_order(tasks: Sequence[Task]) -> list[Task]:
    """The tasks, each after all that it waits for."""
    by_id = {task.id: task for task in tasks}
    return [by_id[task_id] for layer in _all_layers(tasks, _waits(tasks)) for task_id in layer]


class Ancestors:
    """All that each task waits for, directly or not.

    Sets of tasks are bit masks, so that 2,000 tasks do not cost 4 million set entries. A cycle
    raises MsdError; with `allow_cycles`, each task on it is its own ancestor.
    """

    def __init__(self, tasks: Sequence[Task], allow_cycles: bool = False) -> None:
        self.ordered = list(tasks) if allow_cycles else in_order(tasks)
        self.bit = {task.id: 1 << index for index, task in enumerate(self.ordered)}
        self.above = dict.fromkeys(self.bit, 0)
        # In dependency order one pass is enough; in any other, each pass reaches one task further.
        for _ in range(len(tasks) if allow_cycles else 1):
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

    def ids_in(self, mask: int) -> set[str]:
        return {task_id for task_id, bit in self.bit.items() if bit & mask}


def ancestors(tasks: Sequence[Task]) -> dict[str, set[str]]:
    """`Ancestors` as sets of ids, for plans that are small enough to draw and may have a cycle."""
    found = Ancestors(tasks, allow_cycles=True)
    return {task_id: found.ids_in(mask) for task_id, mask in found.above.items()}


def find_cycle(tasks: Sequence[Task]) -> list[str] | None:
    """Ids that wait for each other, each for the next, with the first repeated at the end."""
    return _cycle(_waits(tasks))


def _waits(tasks: Sequence[Task]) -> Edges:
    return {task.id: task.waits_for for task in tasks}


def _layers(edges: Edges) -> list[list[str]]:
    """Ids by depth. Those on a cycle, or behind one, are left out."""
    # Nodes go in before edges, so that the first layer keeps the plan's order.
    sorter: TopologicalSorter[str] = TopologicalSorter(dict.fromkeys(edges, ()))
    for task_id, needs in edges.items():
        sorter.add(task_id, *(need for need in needs if need in edges))
    with suppress(CycleError):
        sorter.prepare()
    layers = []
    while layer := sorter.get_ready():
        layers.append(list(layer))
        sorter.done(*layer)
    return layers


def _all_layers(tasks: Sequence[Task], edges: Edges) -> list[list[str]]:
    """Every id by depth. Raises MsdError if there is a cycle."""
    layers = _layers(edges)
    if sum(map(len, layers)) == len(edges):
        return layers
    cycle = _cycle(edges) or []
    first = next(task for task in tasks if task.id == cycle[0])
    message = f"these tasks wait for each other: {' -> '.join(cycle)}"
    raise MsdError("cycle", message, "Remove one of these dependencies.", first.file, first.line)


def _cycle(edges: Edges) -> list[str] | None:
    stuck = set(edges).difference(*_layers(edges))
    if not stuck:
        return None
    walk: dict[str, int] = {}
    task_id = min(stuck, key=natural_key)
    while task_id not in walk:
        walk[task_id] = len(walk)
        task_id = next(need for need in edges[task_id] if need in stuck)
    return [*list(walk)[walk[task_id] :], task_id]
