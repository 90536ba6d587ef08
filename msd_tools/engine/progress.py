"""A run in plain words: a line for each result, and an account at its end."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import takewhile

from msd_tools.errors import Json
from msd_tools.machine.enums import RunState, Step
from msd_tools.machine.events.base import Event
from msd_tools.machine.events.build import Built
from msd_tools.machine.events.checks import CheckRan
from msd_tools.machine.events.review import Judged, Landed, Rejected
from msd_tools.machine.events.run import Opened
from msd_tools.machine.events.tickets import Voided
from msd_tools.machine.state import Run
from msd_tools.machine.task_run import PHASE
from msd_tools.machine.ticket import Ticket
from msd_tools.messages import listing, say, word
from msd_tools.plans.findings import Finding
from msd_tools.store.roles import CHECK, MSD_ITSELF, label_of
from msd_tools.text import clean, count, duration, number

_RESULTS = (Built, Judged, CheckRan, Voided)
_LISTS = ("blocked", "overridden", "unstaged", "removed_by_user", "accepted_red", "yours")
_MOST_CATCHES = 5


def name_of(run: Run, task_id: str) -> str:
    """The task's id or, for work that is not the plan's, what it was for."""
    task = run.tasks.get(task_id)
    if task_id == PHASE or (not task and task_id in ("baseline", "final")):
        return say(f"name.{task_id}")
    if not task or not task.internal:
        return task_id
    return say(f"name.{'added' if task.added else 'review' if task.review.covers else 'hook'}")


def lines(run: Run, events: Sequence[Event]) -> list[str]:
    found = []
    for event in events:
        if isinstance(event, (*_RESULTS, Rejected, Landed)):
            facts = {"done": run.done_count, "total": len(run.planned)}
            for what in _what_happened(run, event):
                subject = _titled(run, event.task)
                found.append(clean(say("progress.line", subject=subject, what=what, **facts), 400))
    return found


def of_ticket(run: Run, ticket: Ticket) -> list[str]:
    """The lines of a ticket's result, and of what followed from it before the next result."""
    for at, event in enumerate(run.events):
        if isinstance(event, _RESULTS) and event.ticket == ticket.id:
            after = takewhile(lambda each: not isinstance(each, _RESULTS), run.events[at + 1 :])
            return lines(run, [event, *after])
    return []


def _titled(run: Run, task_id: str) -> str:
    task = run.tasks.get(task_id)
    title = task.spec.title if task and (task.added or not task.internal) else ""
    return f"{name_of(run, task_id)} {clean(title, 50)}".strip()


def _what_happened(run: Run, event: Event) -> Iterator[str]:
    match event:
        case Built(report=report):
            attempt = run.tickets[event.ticket].attempt
            done = "fixed" if attempt > 1 else "built"
            name = report.status if report.status in ("needs_input", "failed") else done
            yield say(f"progress.{name}", attempt=attempt)
        case Judged():
            yield _verdict(event)
        case CheckRan(result=result):
            outcome = "flaky" if result.flaky else "passed" if result.green else "failed"
            command, time = clean(result.command, 80), duration(result.seconds)
            yield say("progress.check", command=command, result=word(outcome), time=time)
        case Rejected():
            if MSD_ITSELF in event.by:
                yield _rejected("MSD", event.attempt, event.findings)
            if event.blocks:
                yield say("progress.blocked", attempt=event.attempt)
        case Landed() if event.files or event.task in {task.id for task in run.planned}:
            name = "unstaged" if event.conflicts else "committed" if run.mode.commits else "staged"
            yield say(f"progress.{name}", files=count(len(event.files), "file"))
        case Voided() if (ticket := run.tickets[event.ticket]).claimed:
            yield say("progress.no_report", role=word(label_of(ticket.role)), why=word(event.why))


def _verdict(event: Judged) -> str:
    verdict, gate = event.verdict, word(label_of(event.verdict.role))
    if verdict.blocking:
        return _rejected(gate, event.attempt, verdict.blocking)
    name = "passed_with_debt" if verdict.debt else "passed"
    return say(f"progress.{name}", gate=gate, notes=count(len(verdict.debt), "minor finding"))


def _rejected(gate: str, attempt: int, findings: list[Finding]) -> str:
    return say("progress.rejected", gate=gate, attempt=attempt, finding=_first(findings))


def _first(findings: list[Finding]) -> str:
    return clean(f"{findings[0].place} {findings[0].problem}".removeprefix("- "), 200)


def summary(run: Run, ending: Json) -> list[str]:
    """What was built, caught and spent, what is owed, and what to type. `ending` has the facts."""
    state, tasks = word(run.state).capitalize(), count(len(run.planned), "task")
    found = [_end("state", state=state, done=run.done_count, tasks=tasks, reason=run.reason)]
    built = [task for task in run.tasks.values() if task.step is Step.DONE and task.change.files]
    if built:
        files = count(len({path for task in built for path in task.change.files}), "file")
        titles = listing((_titled(run, task.id) for task in built), 8)
        found.append(_end("built", tasks=titles, files=files))
    found += [*_caught(run), *_cost(run)]
    found += [_end(name, items=listing(ending[name])) for name in _LISTS if name in ending]
    found += [_end("owed", text=text) for text in ending.get("owed", [])]
    found += [_end("warning", text=text) for text in ending.get("warnings", [])]
    if "never_ran" in ending:
        found.append(ending["never_ran"])
    if "debt" in ending:
        found.append(_end("debt", notes=count(ending["debt"], "minor finding")))
    next_command = ending["ship" if run.state is RunState.COMPLETED else "resume"]
    return [*found, _end("report", command=ending["report"]), _end("next", command=next_command)]


def _caught(run: Run) -> Iterator[str]:
    rejections = [event for event in run.events if isinstance(event, Rejected)]
    name = "caught" if rejections else "nothing_caught"
    yield _end(name, rejections=count(len(rejections), "rejection"))
    for event in rejections[:_MOST_CATCHES]:
        yield _end("catch", task=name_of(run, event.task), finding=_first(event.findings))


def _cost(run: Run) -> Iterator[str]:
    calls = sum(ticket.claimed and ticket.role != CHECK for ticket in run.tickets.values())
    time = duration(run.events[-1].at - opened_at(run))
    yield _end("cost", calls=count(calls, "agent call"), time=time)
    if run.usage:
        yield _end("tokens", tokens=number(run.tokens))


def opened_at(run: Run) -> float:
    return max((event.at for event in run.events if isinstance(event, Opened)), default=0)


def _end(name: str, /, **facts: object) -> str:
    return clean(say(f"progress.end.{name}", **facts), 700)
