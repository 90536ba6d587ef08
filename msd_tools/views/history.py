"""What happened in a run, gathered from its events."""

from __future__ import annotations

from dataclasses import dataclass

from msd_tools.errors import Json
from msd_tools.machine.events.base import TaskEvent
from msd_tools.machine.events.build import Built
from msd_tools.machine.events.checks import CheckRan
from msd_tools.machine.events.plan import StatusEdited
from msd_tools.machine.events.review import Judged, Landed, Passed, Rejected
from msd_tools.machine.events.session import Answered, Asked
from msd_tools.machine.state import Run
from msd_tools.plans.findings import Finding
from msd_tools.store.roles import VERIFIER


@dataclass
class Catch:
    """One rejection, and what came of it."""

    task: str
    attempt: int
    by: list[str]
    findings: list[Finding]
    fix: str = ""
    """The next executor's own account."""
    outcome: str = "open"
    """Or passed, rejected or overridden."""


@dataclass
class Check:
    command: str
    runs: int = 0
    red: int = 0
    flaky: int = 0
    seconds: float = 0
    last: str = "never ran"


def catches(run: Run) -> list[Catch]:
    found: list[Catch] = []
    pending: dict[str, Catch] = {}
    for event in run.events:
        if not isinstance(event, TaskEvent):
            continue
        if event.task in pending and isinstance(event, Built):
            pending[event.task].fix = event.report.summary
        if event.task in pending and (outcome := _outcome(event)):
            pending.pop(event.task).outcome = outcome
        if catch := _catch(event):
            pending[event.task] = catch
            found.append(catch)
    return found


def _catch(event: TaskEvent) -> Catch | None:
    if isinstance(event, Rejected):
        return Catch(event.task, event.attempt, event.by, event.findings)
    if isinstance(event, Judged) and _outcome(event) == "rejected":
        return Catch(event.task, event.attempt, [VERIFIER], event.verdict.blocking)
    return None


def _outcome(event: TaskEvent) -> str:
    match event:
        case Judged(verdict=verdict) if verdict.role == VERIFIER:
            return "rejected" if verdict.blocking else "passed"
        case Landed(overridden=True) | StatusEdited(status="done"):
            return "overridden"
        case Passed():
            return "passed"
        case Rejected():
            return "rejected"
    return ""


def checks(run: Run) -> list[Check]:
    """Every check that was due, whether or not it ran."""
    own = (command for task in run.tasks.values() for command in task.spec.commands)
    found = {command: Check(command) for command in (*run.checks.commands, *own)}
    for result in (event.result for event in run.events if isinstance(event, CheckRan)):
        check = found.setdefault(result.command, Check(result.command))
        check.runs += 1
        check.red += not result.green
        check.flaky += result.flaky
        check.seconds += result.seconds
        check.last = "passed" if result.green else "timed out" if result.timed_out else "failed"
    return list(found.values())


def decisions(run: Run) -> list[Json]:
    """Each question that was answered, with the answer in words and who gave it."""
    asked = {event.id: event for event in run.events if isinstance(event, Asked)}
    found = []
    for event in run.events:
        if isinstance(event, Answered):
            question = asked[event.id]
            label = next((each.label for each in question.options if each.id == event.option), "")
            answer = f"{label} {event.text}".strip()
            found.append({"question": question.text, "answer": answer, "by": event.by})
    return found
