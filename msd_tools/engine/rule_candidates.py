"""Rule candidates: signs in a run that the project lacks a written rule."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from msgspec import to_builtins

from msd_tools.engine.context import RunContext
from msd_tools.errors import Json
from msd_tools.machine.events.base import Event
from msd_tools.machine.events.build import Built
from msd_tools.machine.events.review import Judged
from msd_tools.machine.events.run import Ended, Opened
from msd_tools.messages import say
from msd_tools.store.roles import GATES, JUDGES

_ORCHESTRATOR = "agent-spec-sdd-run-tasks"


def write(context: RunContext) -> list[str]:
    """Record the new signals. When the run ends, return the log's line on all of them."""
    run = context.run
    ended = any(isinstance(event, Ended) for event in run.plan_files.unwritten)
    found = list(_signals(context, run.events if ended else run.plan_files.unwritten))
    path = context.writer.add_rule_candidates(found) if found else None
    if not (ended and path):
        return []
    distinct = {(each["signal"], each["evidence"]): each["source"] for each in found}
    count = Counter(distinct.values())
    by_gate = {role: count[gate.signal_source] for role, gate in GATES.items()}
    return [say("log.signals", count=len(distinct), path=path, own=count[_ORCHESTRATOR], **by_gate)]


def _signals(context: RunContext, events: list[Event]) -> Iterator[Json]:
    if any(isinstance(event, Opened) for event in events):
        yield from context.writer.opening_rule_candidates()
    for event in events:
        if isinstance(event, Built):
            own = {"source": _ORCHESTRATOR, "context": event.task}
            if event.report.status == "needs_input":
                yield {**own, "signal": "executor_askquestion", "evidence": event.report.question}
            for path in event.report.exemplars_read:
                yield {**own, "signal": "exemplar_file_read", "evidence": path}
        elif isinstance(event, Judged):
            gate = JUDGES[event.verdict.role]
            for candidate in event.verdict.report.rule_candidates:
                if candidate.signal in gate.signals:
                    origin = {"source": gate.signal_source, "context": event.task}
                    yield to_builtins(candidate) | origin
