"""The log's lines for each event."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from msgspec.structs import asdict

from msd_tools.machine.enums import RunState, Step
from msd_tools.machine.events.base import Event
from msd_tools.machine.events.checks import CheckRan, ChecksFound
from msd_tools.machine.events.plan import PlanRead, StatusEdited
from msd_tools.machine.events.revert import Reverted
from msd_tools.machine.events.review import Inspected, Judged, Landed, Rejected
from msd_tools.machine.events.run import Concluded, Ended, Opened, Warned, WaveBegan
from msd_tools.machine.events.session import Answered
from msd_tools.machine.events.tickets import Issued, ReportMalformed, Voided
from msd_tools.machine.state import DEFAULT_EXECUTOR, Run
from msd_tools.machine.topics import executor_named
from msd_tools.messages import listing, one_line, say, word
from msd_tools.plans.findings import Finding
from msd_tools.store.config import Check
from msd_tools.store.roles import JUDGES

Lines = Iterator[str]


def lines(run: Run, events: Iterable[Event]) -> list[str]:
    """The events' lines. They do not depend on the time, so a write can be repeated."""
    found: list[str] = []
    for event in events:
        found += _of_event(run, event)
    return found


def _of_event(run: Run, event: Event) -> Lines:
    match event:
        case Opened():
            yield from _opened(event)
        case ChecksFound():
            yield _checks(event.checks)
        case PlanRead(first=False) if event.tasks or event.removed:
            altered = [spec.id for spec in event.tasks]
            yield _line("replanned", tasks=listing(altered + event.removed))
        case Answered():
            yield from _answered(event)
        case WaveBegan():
            yield from _wave_began(event)
        case Warned():
            yield _line("warned", text=event.text)
        case Concluded():
            yield _line("concluded", status=event.status)
        case Ended():
            yield from _ended(run, event)
        case Issued():
            yield from _issued(event)
        case Inspected():
            yield from _inspected(event)
        case CheckRan(result=result):
            name = "flaky" if result.flaky else "green" if result.green else "red"
            yield _line(name, task=event.task, command=result.command, code=result.code)
        case Judged():
            yield from _judged(event)
        case Rejected():
            name = "blocked" if event.blocks else "rejection"
            yield _line(name, task=event.task, attempt=event.attempt, by=", ".join(event.by))
            yield from (_finding("finding", event.task, each) for each in event.findings)
        case Landed():
            yield from _landed(run, event)
        case Voided():
            yield _line("void", **asdict(event)).rstrip()
        case ReportMalformed():
            yield _line("malformed", task=event.task, why=event.why)
        case StatusEdited():
            yield _line("status_edited", task=event.task, status=event.status)
        case Reverted():
            yield _line("revert_failed" if event.conflicts else "revert", **asdict(event))


def _line(name: str, /, **facts: object) -> str:
    """One line of the log. What a plan or an agent wrote stays on it, and opens no HTML tag."""
    inert = {key: one_line(value, 600).replace("<", "\\<") for key, value in facts.items()}
    return say(f"log.{name}", **inert)


def _finding(name: str, task: str, finding: Finding) -> str:
    return _line(name, task=task, place=finding.place, **asdict(finding))


def _gates(gates: list[str]) -> str:
    return f"[{', '.join(gates)}]" if gates else "none"


def _executor(name: str, origin: str) -> str:
    return _line("executor", name=name, origin=say(f"origin.{origin}"))


def _checks(checks: list[Check]) -> str:
    commands = " ; ".join(check.command for check in checks)
    return _line("checks" if commands else "no_checks", commands=commands)


def _opened(event: Opened) -> Lines:
    yield _line("resumed_run" if event.resumed else "started", plan=event.plan)
    if event.format == "sdd":
        yield _line("sdd_opened")
    if event.executor.name:
        yield _executor(event.executor.name, event.executor.source)
    yield _line("discipline")
    if event.checks.checks is not None:
        yield _checks(event.checks.checks)
    for note in event.notes:
        yield _line("note", scope=note.scope, text=note.text)


def _ended(run: Run, event: Ended) -> Lines:
    yield _line("end", state=word(event.state), reason=event.reason).rstrip(": ")
    if run.format == "sdd" and event.state is not RunState.PAUSED:
        blocked = sum(task.step in (Step.BLOCKED, Step.ASIDE) for task in run.planned)
        yield _line(f"sdd_{event.state}", done=run.done_count, blocked=blocked)


def _answered(event: Answered) -> Lines:
    if event.kind == "executor":
        name = executor_named(event.option, event.text)
        yield _executor(name, "default" if name == DEFAULT_EXECUTOR else "asked")
    yield _line("answer", **asdict(event) | {"task": event.task or "run"}).rstrip()


def _wave_began(event: WaveBegan) -> Lines:
    tasks, reasons, phase = event.tasks, event.reasons, event.phase or 1
    if len(tasks) > 1:
        yield _line("batch", phase=phase, tasks=", ".join(tasks))
        yield _line("batch_base", phase=phase, base=event.base)
    for task, reason in reasons.items():
        if task not in tasks:
            yield _line("left_out", phase=phase, task=task, reason=reason)
    if len(tasks) == 1 and reasons:
        order = " → ".join(dict.fromkeys([*tasks, *reasons]))
        yield _line("alone", phase=phase, tasks=order, reason=next(iter(reasons.values())))
    for task in tasks:
        yield _line("base", task=task, base=event.base, commit=event.commit or "-")


def _issued(event: Issued) -> Lines:
    if event.gates is None:
        return
    task, gates = event.task, _gates(event.gates.gates)
    model = (event.model or "inherit") + (f"[{event.effort}]" if event.effort else "")
    if event.reason.startswith("auto-escalated"):
        yield _line("escalation", task=task)
    if event.attempt == 1:
        yield _line("gates", task=task, gates=gates, why=event.gates.reason, model=model)
    yield _line("dispatch", task=task, model=model, reason=event.reason, gates=gates)


def _inspected(event: Inspected) -> Lines:
    if event.reason is not None:
        yield _line("regated", task=event.task, gates=_gates(event.gates), reason=event.reason)
    if retry := event.retry:
        categories = listing(f"{name}: {count}" for name, count in retry.categories.items())
        name = "retry_without_qa" if event.qa_stands else "retry_with_qa"
        yield _line("retry", task=event.task)
        text = _line(name, attempt=event.attempt, categories=categories, why=retry.why)
        yield from text.splitlines()


def _judged(event: Judged) -> Lines:
    verdict, model = event.verdict, event.model or "inherit"
    gate = JUDGES[verdict.role].log_name
    words = {"word": verdict.word, "result": word("rejected" if verdict.blocking else "passed")}
    yield _line("verdict", task=event.task, gate=gate, model=model, **words)
    for criterion in verdict.report.criteria:
        if criterion.needs_person:
            yield _line("owed", task=event.task, id=criterion.id, evidence=criterion.evidence)
    for finding in verdict.debt:
        yield _finding("debt", event.task, finding)


def _landed(run: Run, event: Landed) -> Lines:
    if event.overridden:
        yield _line("override", task=event.task)
    elif not event.gates and run.mode.gates != "none":
        yield _line("ungated", task=event.task)
    if not event.conflicts:
        name = "committed_files" if run.mode.commits else "staged"
        yield _line(name, task=event.task, files=listing(event.files, 20) or "-")
