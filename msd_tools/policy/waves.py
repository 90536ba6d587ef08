"""Which tasks may run at the same time. What cannot be proved independent runs alone."""

from __future__ import annotations

import heapq
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from graphlib import TopologicalSorter
from typing import Any

from msd_tools.messages import say
from msd_tools.plans.graph import Ancestors, in_order, natural_key
from msd_tools.plans.model import Task
from msd_tools.policy.footprint import Footprint, footprint
from msd_tools.store.config import Config

# A wave is filled from this many ready tasks beyond its size, so planning stays linear.
LOOK_AHEAD = 32


@dataclass(frozen=True)
class Wave:
    tasks: list[str]
    reasons: dict[str, str]
    """Why a task marked parallel was left out, or runs alone."""


def clash(a: Task, b: Task, config: Config) -> str | None:
    """Why these two may not overlap, whatever their phases and flags."""
    dependency = _dependency(a, b) or _dependency(b, a)
    return dependency or footprint(a, config).clash(footprint(b, config))


def next_wave(ready: Sequence[Task], config: Config, waiting: Sequence[Task] = ()) -> Wave:
    """Choose the tasks that start now, out of those whose dependencies are done.

    The tasks that are still `waiting` only serve to explain the wave.
    """
    first = heapq.nsmallest(config.max_parallel + LOOK_AHEAD, ready, key=_priority)
    prints = {task.id: footprint(task, config) for task in first}
    return _wave(first, prints, config.max_parallel, _dependants(waiting))


def plan_waves(tasks: Sequence[Task], config: Config) -> tuple[list[list[str]], dict[str, str]]:
    """The waves that are left to run, and the reasons; a task that cannot start is in no wave."""
    ordered = in_order(tasks)
    reasons = _held_back(ordered)
    by_id = {task.id: task for task in ordered}
    dependants = _dependants(ordered)
    sorter = TopologicalSorter({task.id: by_id.keys() & task.waits_for for task in ordered})
    sorter.prepare()
    prints = {task.id: footprint(task, config) for task in ordered if task.status != "done"}
    stuck = set(reasons)
    ready: list[tuple[Any, str]] = []
    waves: list[list[str]] = []
    while True:
        while freed := sorter.get_ready():
            for task_id in freed:
                if by_id[task_id].status == "done":
                    sorter.done(task_id)
                elif task_id not in stuck:
                    heapq.heappush(ready, (_priority(by_id[task_id]), task_id))
        if not ready:
            return waves, reasons
        size = min(len(ready), config.max_parallel + LOOK_AHEAD)
        first = [heapq.heappop(ready) for _ in range(size)]
        candidates = [by_id[task_id] for _, task_id in first]
        wave = _wave(candidates, prints, config.max_parallel, dependants)
        waves.append(wave.tasks)
        sorter.done(*wave.tasks)
        for task_id, reason in wave.reasons.items():
            reasons.setdefault(task_id, reason)
        for priority, task_id in first:
            if task_id not in wave.tasks:
                heapq.heappush(ready, (priority, task_id))


def derive_parallel(tasks: Sequence[Task], config: Config) -> dict[str, bool]:
    """Whether each task has, in its phase, another that it can provably run beside."""
    # Sets of tasks are bit masks here, which keeps 2,000 tasks from costing 4 million checks.
    lineage = Ancestors(tasks)
    ordered, bit, above = lineage.ordered, lineage.bit, lineage.above
    below, dependants = dict.fromkeys(bit, 0), _dependants(ordered)
    for task in reversed(ordered):
        for other in dependants[task.id]:
            below[task.id] |= below[other.id] | bit[other.id]
    prints = {task.id: footprint(task, config) for task in ordered}
    provable = [task for task in ordered if not prints[task.id].doubt]
    phases: dict[int | None, int] = defaultdict(int)
    claimed: dict[str, int] = defaultdict(int)
    needed: dict[str, int] = defaultdict(int)
    for task in provable:
        phases[task.phase] |= bit[task.id]
        for key in prints[task.id].claims:
            claimed[key] |= bit[task.id]
        for key in prints[task.id].needs:
            needed[key] |= bit[task.id]
    flags = {task.id: False for task in tasks}
    for task in provable:
        apart = bit[task.id] | above[task.id] | below[task.id]
        for key in prints[task.id].claims:
            apart |= needed[key]
        for key in prints[task.id].needs:
            apart |= claimed[key]
        flags[task.id] = bool(phases[task.phase] & ~apart)
    return flags


def _dependency(task: Task, other: Task) -> str | None:
    return _why_after(task, other) if other.id in task.waits_for else None


def _why_after(task: Task, other: Task) -> str:
    name = _symbol(task, other)
    return say(
        f"order.{'consumes' if name else 'depends'}", task=task.id, other=other.id, name=name
    )


def _symbol(task: Task, other: Task) -> str | None:
    return next((name for name in task.symbols_consumed if name in other.symbols_created), None)


def _waiting_for_symbols(task: Task, dependants: dict[str, list[Task]]) -> dict[str, str]:
    """Why each peer that uses one of the task's symbols is kept out of its wave."""
    consumers = [each for each in _waiting_peers(task, dependants) if _symbol(each, task)]
    return {each.id: _why_after(each, task) for each in consumers}


def _waiting_peers(task: Task, dependants: dict[str, list[Task]]) -> list[Task]:
    return [each for each in dependants[task.id] if each.parallel and each.phase == task.phase]


def _priority(task: Task) -> tuple[bool, int, Any]:
    return task.phase is None, task.phase or 0, natural_key(task.id)


def _wave(
    tasks: Sequence[Task],
    prints: dict[str, Footprint],
    limit: int,
    dependants: dict[str, list[Task]],
) -> Wave:
    """Start the first of `tasks`, and with it the later ones of its phase that do not clash."""
    if not tasks:
        return Wave([], {})
    peers = [task for task in tasks if task.phase == tasks[0].phase]
    creators = {key: task.id for task in peers for key in prints[task.id].created}

    def uses_symbol_of_peer(task: Task) -> bool:
        return any(creators.get(key, task.id) != task.id for key in prints[task.id].used)

    # A symbol's creator goes before its consumer, even one with an earlier id.
    first, *others = sorted(peers, key=uses_symbol_of_peer)
    own = prints[first.id]
    if not first.parallel:
        return Wave([first.id], {})
    if own.doubt:
        return Wave([first.id], {first.id: own.doubt})
    batch, reasons = [own], {}
    for task in others:
        if not task.parallel:
            continue
        if reason := next(filter(None, map(prints[task.id].clash, batch)), None):
            reasons[task.id] = reason
        elif len(batch) >= limit:
            reasons[task.id] = say("order.full", limit=limit)
        else:
            batch.append(prints[task.id])
    chosen = sorted((each.task_id for each in batch), key=natural_key)
    for task in peers:
        if task.id in chosen:
            reasons |= _waiting_for_symbols(task, dependants)
    if len(batch) == 1:
        behind = (_why_after(each, first) for each in _waiting_peers(first, dependants))
        reasons[first.id] = next(iter(reasons.values()), None) or next(behind, say("order.no_peer"))
    return Wave(chosen, reasons)


def _dependants(tasks: Sequence[Task]) -> dict[str, list[Task]]:
    dependants: dict[str, list[Task]] = defaultdict(list)
    for task in tasks:
        for need in task.waits_for:
            dependants[need].append(task)
    return dependants


def _held_back(ordered: Sequence[Task]) -> dict[str, str]:
    """The unfinished tasks that cannot start, each with the blocked or halted task behind that."""
    cause: dict[str, str] = {}
    reasons = {}
    for task in ordered:
        inherited = next((cause[need] for need in task.waits_for if need in cause), "")
        if task.status == "blocked" and not task.blocked_by_dependency:
            cause[task.id] = reasons[task.id] = say("order.blocked", task=task.id)
        elif inherited:
            cause[task.id] = inherited
            if task.status != "done":
                reasons[task.id] = say("order.waits", task=task.id, cause=inherited)
        elif task.halted:
            cause[task.id] = say("order.halted", task=task.id)
    return reasons
