"""Rule candidates: signs in a run that the project lacks a written rule."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from msd_tools.engine.context import RunContext
from msd_tools.errors import Json
from msd_tools.messages import say

_ORCHESTRATOR = "agent-spec-sdd-run-tasks"
_SOURCES = {"qa": "agent-spec-qa-validator", "tech_review": "staff-review"}
_GATE_SIGNALS = {
    "qa": ("repeated_fixture", "repeated_assertion_shape"),
    "tech_review": ("convention_drift", "scope_deviation", "speculative_complexity"),
}


def book(context: RunContext) -> list[str]:
    """Record the new signals. When the run ends, return the log's line on all of them."""
    run = context.run
    ended = any(event["event"] == "ended" for event in run.unbooked)
    found = list(_signals(context, run.events if ended else run.unbooked))
    path = context.books.add_rule_candidates(found) if found else None
    if not (ended and path):
        return []
    distinct = {(each["signal"], each["evidence"]): each["source"] for each in found}
    count = Counter(distinct.values())
    by = {role: count[source] for role, source in _SOURCES.items()}
    return [say("log.signals", count=len(distinct), path=path, own=count[_ORCHESTRATOR], **by)]


def _signals(context: RunContext, events: list[Json]) -> Iterator[Json]:
    if any(event["event"] == "opened" for event in events):
        yield from context.books.opening_rule_candidates()
    for event in events:
        own = {"source": _ORCHESTRATOR, "context": event.get("task", "")}
        if event["event"] == "built":
            report = event["report"]
            if report["status"] == "needs_input":
                yield {**own, "signal": "executor_askquestion", "evidence": report["question"]}
            for path in report.get("exemplars_read", []):
                yield {**own, "signal": "exemplar_file_read", "evidence": path}
        elif event["event"] == "judged":
            for candidate in event["rule_candidates"]:
                if candidate["signal"] in _GATE_SIGNALS.get(event["role"], ()):
                    yield {**candidate, **own, "source": _SOURCES[event["role"]]}
