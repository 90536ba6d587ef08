"""The first half of the state machine: what each event does to a run. No I/O, no policy.

Decisions are events too, so a journal replays the same whatever the rules have become.
"""

from __future__ import annotations

from collections.abc import Iterable

from msd_tools.errors import Json
from msd_tools.machine import run_events, task_events
from msd_tools.machine.state import Run
from msd_tools.machine.task_run import TaskRun

_NOT_FOR_THE_BOOKS = {
    "booked", "claimed", "bound", "wrote", "used_shell", "usage", "user_spoke", "seen", "sent_back",
}  # fmt: skip


def replay(events: Iterable[Json]) -> Run:
    run = Run()
    for event in events:
        apply(run, event)
    return run


def apply(run: Run, event: Json) -> None:
    kind = event["event"]
    if kind == "redoing":
        _redo(run, run.tasks[event["task"]], event["undone"])
    elif kind in task_events.HANDLERS:
        task_events.HANDLERS[kind](run, run.tasks[event["task"]], event)
    else:
        run_events.HANDLERS[kind](run, event)
    run.events.append(event)
    if kind not in _NOT_FOR_THE_BOOKS:
        run.unbooked.append(event)


def _redo(run: Run, work: TaskRun, undone: int) -> None:
    """Put back the task as it was when the event at index `undone` took it out."""
    earlier = replay(run.events[:undone]).tasks[work.id]
    earlier.booked, earlier.task = work.booked, work.task
    earlier.errand, earlier.errand_facts = "bring_back", {"otherwise": "aside"}
    run.tasks[work.id] = earlier
