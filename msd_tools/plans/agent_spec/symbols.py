"""Order that tasks need but do not declare: one uses a symbol that another creates."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from msd_tools.errors import MsdError
from msd_tools.plans.agent_spec.declaration import CONSUMED, Declaration
from msd_tools.plans.agent_spec.ids import KnownIds
from msd_tools.plans.graph import Ancestors, find_cycle, reached_from
from msd_tools.plans.model import Task


def order_by_symbols(
    tasks: Sequence[Task], declarations: Sequence[Declaration], known: KnownIds
) -> list[Task]:
    """Fill `after`, leaving out any edge that would close a cycle."""
    try:
        ancestors = Ancestors(tasks)
    except MsdError:  # `check_plan` reports the cycle.
        return list(tasks)
    creators: dict[str, int] = defaultdict(int)
    for task in tasks:
        for symbol in task.symbols_created:
            creators[symbol] |= ancestors.bit[task.id]
    wanted = {}
    for task, declared in zip(tasks, declarations, strict=True):
        origins = known.origins(declared.file.value(CONSUMED))
        wanted[task.id] = _undeclared(task, origins, creators, ancestors)
    # Searching for a way back is slow, and needless unless all the edges together make a cycle.
    may_loop = find_cycle([replace(task, after=list(wanted[task.id])) for task in tasks])
    edges = {task.id: list(task.deps) for task in tasks}
    for task, declared in zip(tasks, declarations, strict=True):
        for source, what in wanted[task.id].items():
            message = f"{task.id} uses {what} of {source}, which is not among its ancestors"
            if source not in known:
                remedy = f"The plan has no {source}, so nothing waits for it. Mend the id."
            elif may_loop and task.id in reached_from(source, edges):
                remedy = f"{source} waits for {task.id}, so it comes too late. Move the symbol."
            else:
                remedy = f"The run waits for {source}. Add it to the dependencies of {task.id}."
                edges[task.id].append(source)
            declared.problems.warn("symbol_order", message, remedy, declared.place(CONSUMED))
    return [replace(task, after=edges[task.id][len(task.deps) :]) for task in tasks]


def _undeclared(
    task: Task, origins: list[str], creators: Mapping[str, int], ancestors: Ancestors
) -> dict[str, str]:
    """The tasks that it takes a symbol from without descending from them, and what it takes."""
    earlier = ancestors.with_self(task.id)
    sources = {each: "a symbol" for each in origins if not ancestors.bit.get(each, 0) & earlier}
    named = sum(ancestors.bit.get(each, 0) for each in origins)
    for symbol in task.symbols_consumed:
        makers = creators.get(symbol, 0)
        if makers and not makers & earlier:
            sources[ancestors.last_of(makers & named or makers)] = f"`{symbol}`"
    return sources
