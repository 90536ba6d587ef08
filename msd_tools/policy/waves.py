"""Which tasks may run at the same time. What cannot be proved independent runs alone."""

from __future__ import annotations

from bisect import insort
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from graphlib import TopologicalSorter
from itertools import chain
from typing import Any

from msd_tools.messages import say
from msd_tools.plans.graph import Ancestors, in_order, natural_key
from msd_tools.plans.model import Task
from msd_tools.policy.footprint import Footprint
from msd_tools.store.config import Config

# A wave is filled from this many ready tasks beyond its size, so planning stays linear.
LOOK_AHEAD = 32

Followers = dict[tuple[str, int | None], list[Task]]
"""By a task's id and phase, the parallel tasks of that phase that wait for it."""


@dataclass(frozen=True)
class Wave:
    tasks: list[str]
    reasons: dict[str, str]
    """Why a task marked parallel was left out, or runs alone."""


def clash(a: Task, b: Task, config: Config) -> str | None:
    """Why these two may not overlap, whatever their phases and flags."""
    for task, other in ((a, b), (b, a)):
        if other.id in task.waits_for:
            return _why_after(task, other)
    return Footprint(a, config).clash(Footprint(b, config))


def next_wave(ready: Sequence[Task], config: Config, waiting: Sequence[Task] = ()) -> Wave:
    """Choose the tasks that start now, out of those whose dependencies are done.

    The tasks that are still `waiting` only serve to explain the wave.
    """
    first = sorted(ready, key=_priority)[: config.max_parallel + LOOK_AHEAD]
    prints = [Footprint(task, config) for task in first]
    return _wave(prints, config.max_parallel, _followers(waiting))


def plan_waves(tasks: Sequence[Task], config: Config) -> tuple[list[list[str]], dict[str, str]]:
    """The waves that are left to run, and the reasons; a task that cannot start is in no wave."""
    ordered = in_order(tasks)
    reasons = _held_back(ordered)
    stuck, followers = set(reasons), _followers(ordered)
    by_id = {task.id: task for task in ordered}
    rank = {task.id: at for at, task in enumerate(sorted(ordered, key=_priority))}
    sorter = TopologicalSorter({task.id: by_id.keys() & task.waits_for for task in ordered})
    sorter.prepare()
    ready: list[Footprint] = []
    waves: list[list[str]] = []
    while True:
        while freed := sorter.get_ready():
            for task_id in freed:
                if by_id[task_id].status == "done":
                    sorter.done(task_id)
                elif task_id not in stuck:
                    fresh = Footprint(by_id[task_id], config)
                    insort(ready, fresh, key=lambda each: rank[each.task.id])
        if not ready:
            return waves, reasons
        first = ready[: config.max_parallel + LOOK_AHEAD]
        wave = _wave(first, config.max_parallel, followers)
        ready[: len(first)] = [each for each in first if each.task.id not in wave.tasks]
        waves.append(wave.tasks)
        sorter.done(*wave.tasks)
        for task_id, reason in wave.reasons.items():
            reasons.setdefault(task_id, reason)


def derive_parallel(tasks: Sequence[Task], config: Config) -> dict[str, bool]:
    """Whether each task has, in its phase, another that it can provably run beside."""
    # Sets of tasks are bit masks here, which keeps 2,000 tasks from costing 4 million checks.
    lineage = Ancestors(tasks)
    bit, below = lineage.bit, dict.fromkeys(lineage.bit, 0)
    for task in reversed(lineage.ordered):
        for need in below.keys() & task.waits_for:
            below[need] |= below[task.id] | bit[task.id]
    prints = (Footprint(task, config) for task in tasks)
    provable = [each for each in prints if not each.doubt]
    phases: dict[int | None, int] = defaultdict(int)
    claimed: dict[str, int] = defaultdict(int)
    needed: dict[str, int] = defaultdict(int)
    for each in provable:
        phases[each.task.phase] |= bit[each.task.id]
        for key in each.claims:
            claimed[key] |= bit[each.task.id]
        for key in each.needs:
            needed[key] |= bit[each.task.id]
    flags = {task.id: False for task in tasks}
    for each in provable:
        apart = lineage.with_self(each.task.id) | below[each.task.id]
        for key in each.claims:
            apart |= needed[key]
        for key in each.needs:
            apart |= claimed[key]
        flags[each.task.id] = bool(phases[each.task.phase] & ~apart)
    return flags


def _why_after(task: Task, other: Task) -> str:
    if name := _symbol(task, other):
        return say("order.consumes", task=task.id, other=other.id, name=name)
    return say("order.depends", task=task.id, other=other.id)


def _symbol(task: Task, other: Task) -> str | None:
    return next((name for name in task.symbols_consumed if name in other.symbols_created), None)


def _priority(task: Task) -> tuple[bool, int, Any]:
    return task.phase is None, task.phase or 0, natural_key(task.id)


def _wave(ready: Sequence[Footprint], limit: int, followers: Followers) -> Wave:
    """Start the first task, and with it the later ones of its phase that do not clash."""
    phase = ready[0].task.phase
    peers = [each for each in ready if each.task.phase == phase]
    creators = {name: each for each in peers for name in each.task.symbols_created}

    def uses_symbol_of_peer(user: Footprint) -> bool:
        return any(creators.get(name, user) is not user for name in user.task.symbols_consumed)

    # A symbol's creator goes before its consumer, even one with an earlier id.
    first, *others = sorted(peers, key=uses_symbol_of_peer)
    leader = first.task
    if not leader.parallel:
        return Wave([leader.id], {})
    if first.doubt:
        return Wave([leader.id], {leader.id: first.doubt})
    batch, reasons = [first], {}
    for each in others:
        if not each.task.parallel:
            continue
        if reason := next(filter(None, map(each.clash, batch)), None):
            reasons[each.task.id] = reason
        elif len(batch) >= limit:
            reasons[each.task.id] = say("order.full", limit=limit)
        else:
            batch.append(each)
    chosen = [each.task for each in peers if each in batch]
    for task in chosen:
        consumers = (each for each in followers[task.id, phase] if _symbol(each, task))
        reasons |= {each.id: _why_after(each, task) for each in consumers}
    if len(batch) == 1:
        behind = (_why_after(each, leader) for each in followers[leader.id, phase])
        reasons[leader.id] = next(chain(reasons.values(), behind), say("order.no_peer"))
    return Wave([task.id for task in chosen], reasons)


def _followers(tasks: Sequence[Task]) -> Followers:
    followers: Followers = defaultdict(list)
    for task in tasks:
        for need in task.waits_for if task.parallel else ():
            followers[need, task.phase].append(task)
    return followers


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
