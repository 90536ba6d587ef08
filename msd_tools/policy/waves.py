"""Which tasks may run at the same time. What cannot be proved independent runs alone."""

from __future__ import annotations

import heapq
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from msd_tools.plans.graph import Ancestors, in_order, natural_key
from msd_tools.plans.model import Task
from msd_tools.policy.footprint import Footprint, footprint
from msd_tools.store.config import Config

# A wave is filled from this many ready tasks beyond its size, so planning stays linear.
LOOK_AHEAD = 32
NO_PEER = "no other parallel task of its phase is ready"

Entry = tuple[Task, Footprint]


@dataclass(frozen=True)
class Wave:
    tasks: list[str]
    reasons: dict[str, str]
    """Why a task marked parallel was left out, or runs alone."""


def clash(a: Task, b: Task, config: Config) -> str | None:
    """Why these two may not overlap, whatever their phases and flags."""
    return _dependency(a, b) or footprint(a, config).clash(footprint(b, config))


def next_wave(ready: Sequence[Task], config: Config) -> Wave:
    """What starts now, out of the tasks that wait for nothing."""
    first = heapq.nsmallest(config.max_parallel + LOOK_AHEAD, ready, key=_priority)
    return _wave([(task, footprint(task, config)) for task in first], config.max_parallel)


def plan_waves(tasks: Sequence[Task], config: Config) -> tuple[list[list[str]], dict[str, str]]:
    """The waves that are left to run, and the reasons; a task that cannot start is in no wave."""
    ordered = in_order(tasks)
    reasons = _held_back(ordered)
    by_id = {task.id: task for task in ordered}
    missing = {task.id: sum(need in by_id for need in task.waits_for) for task in ordered}
    dependants = _dependants(ordered)
    freed = [task for task in ordered if not missing[task.id]]
    ready: list[tuple[Any, Entry]] = []
    stuck = set(reasons)
    waves: list[list[str]] = []

    def finish(task_id: str) -> None:
        for dependant in dependants[task_id]:
            missing[dependant] -= 1
            if not missing[dependant]:
                freed.append(by_id[dependant])

    while True:
        while freed:
            task = freed.pop()
            if task.status == "done":
                finish(task.id)
            elif task.id not in stuck:
                heapq.heappush(ready, (_priority(task), (task, footprint(task, config))))
        if not ready:
            return waves, reasons
        size = min(len(ready), config.max_parallel + LOOK_AHEAD)
        first = [heapq.heappop(ready) for _ in range(size)]
        wave = _wave([entry for _, entry in first], config.max_parallel)
        waves.append(wave.tasks)
        for task_id, reason in wave.reasons.items():
            if reason == NO_PEER:
                reason = _waiting_peer(by_id[task_id], map(by_id.__getitem__, dependants[task_id]))
            reasons.setdefault(task_id, reason)
        for priority, entry in first:
            if entry[0].id in wave.tasks:
                finish(entry[0].id)
            else:
                heapq.heappush(ready, (priority, entry))


def derive_parallel(tasks: Sequence[Task], config: Config) -> dict[str, bool]:
    """Whether each task has, in its phase, another that it can provably run beside."""
    # Sets of tasks are bit masks here, which keeps 2,000 tasks from costing 4 million checks.
    lineage = Ancestors(tasks)
    ordered, bit, above = lineage.ordered, lineage.bit, lineage.above
    below, dependants = dict.fromkeys(bit, 0), _dependants(ordered)
    for task in reversed(ordered):
        for other in dependants[task.id]:
            below[task.id] |= below[other] | bit[other]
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


def _dependency(a: Task, b: Task) -> str | None:
    pairs = ((a, b), (b, a))
    return next((f"{x.id} depends on {y.id}" for x, y in pairs if y.id in x.waits_for), None)


def _waiting_peer(task: Task, dependants: Iterable[Task]) -> str:
    peers = (each for each in dependants if each.parallel and each.phase == task.phase)
    return next((_dependency(peer, task) for peer in peers), None) or NO_PEER


def _priority(task: Task) -> tuple[bool, int, Any]:
    return task.phase is None, task.phase or 0, natural_key(task.id)


def _wave(entries: Sequence[Entry], limit: int) -> Wave:
    """`entries` come in order of priority."""
    if not entries:
        return Wave([], {})
    peers = [entry for entry in entries if entry[0].phase == entries[0][0].phase]
    # A symbol's consumer yields to its creator, even one with a later id.
    creators = {key: own for _, own in peers for key in own.created}
    peers.sort(key=lambda peer: any(creators.get(k, peer[1]) is not peer[1] for k in peer[1].used))
    (leader, own), *others = peers
    if not leader.parallel:
        return Wave([leader.id], {})
    if own.doubt:
        return Wave([leader.id], {leader.id: own.doubt})
    batch, reasons = [own], {}
    for task, other in others:
        if not task.parallel:
            continue
        if reason := next(filter(None, map(other.clash, batch)), None):
            reasons[task.id] = reason
        elif len(batch) >= limit:
            reasons[task.id] = f"the wave is full (max_parallel is {limit})"
        else:
            batch.append(other)
    if len(batch) == 1:
        reasons[leader.id] = next(iter(reasons.values()), NO_PEER)
    return Wave(sorted((each.task_id for each in batch), key=natural_key), reasons)


def _dependants(tasks: Sequence[Task]) -> dict[str, list[str]]:
    dependants: dict[str, list[str]] = defaultdict(list)
    for task in tasks:
        for need in task.waits_for:
            dependants[need].append(task.id)
    return dependants


def _held_back(ordered: Sequence[Task]) -> dict[str, str]:
    """The unfinished tasks that cannot start, each with the blocked or halted task behind that."""
    cause: dict[str, str] = {}
    reasons = {}
    for task in ordered:
        inherited = next((cause[need] for need in task.waits_for if need in cause), "")
        if task.status == "blocked" and not task.blocked_by_dependency:
            cause[task.id] = reasons[task.id] = f"{task.id} is blocked"
        elif inherited:
            cause[task.id] = inherited
            if task.status != "done":
                reasons[task.id] = f"{task.id} waits, since {inherited}"
        elif task.halted:
            cause[task.id] = f"{task.id} halted"
    return reasons
