"""The log's lines for each event, in agent-spec's wording, which other tools search for."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

from msd_tools.errors import Json
from msd_tools.machine.answers import DEFAULT_EXECUTOR, executor_named
from msd_tools.machine.state import Run
from msd_tools.messages import listing, messages, one_line, place

Lines = Iterator[str]
_GATE_NAMES = {"qa": "Gate 1", "tech_review": "Gate 2"}


def lines(run: Run, events: Iterable[Json]) -> list[str]:
    """They depend on the events alone, so a write that was cut short repeats the same."""
    return [line for e in events for line in _TELLERS.get(e["event"], _plain)(run, e)]


def _line(name: str, facts: Json, /, **more: object) -> str:
    """Whatever a plan or an agent wrote stays on its line and opens no HTML tag."""
    template: str = messages()["log"][name]
    used = {key: value for key, value in (facts | more).items() if f"{{{key}}}" in template}
    return template.format(**{k: one_line(v, 600).replace("<", "\\<") for k, v in used.items()})


def _plain(run: Run, event: Json) -> Lines:
    if event["event"] in messages()["log"]:
        yield _line(event["event"], event)


def _gates(gates: list[str]) -> str:
    return f"[{', '.join(gates)}]" if gates else "none"


def _executor(name: str, origin: str) -> str:
    return _line("executor", {}, name=name, origin=messages()["origin"][origin])


def opened(run: Run, event: Json) -> Lines:
    yield _line("resumed_run" if event["resumed"] else "started", event)
    if event["executor"]:
        yield _executor(event["executor"], event["executor_from"])
    yield _line("discipline", {})
    if event["checks"] is not None:
        yield from checks_found(run, event)
    yield from (_line("note", note) for note in event["notes"])


def checks_found(run: Run, event: Json) -> Lines:
    commands = " ; ".join(check["command"] for check in event["checks"])
    yield _line("checks" if commands else "no_checks", {}, commands=commands)


def planned(run: Run, event: Json) -> Lines:
    if not event["first"] and (ids := [t["id"] for t in event["tasks"]] + event["removed"]):
        yield _line("replanned", {}, tasks=listing(ids))


def answered(run: Run, event: Json) -> Lines:
    if event["kind"] == "executor":
        name = executor_named(event["option"], event["text"])
        yield _executor(name, "default" if name == DEFAULT_EXECUTOR else "asked")
    yield _line("answer", event, task=event["task"] or "run").rstrip()


def began(run: Run, event: Json) -> Lines:
    tasks, reasons = event["tasks"], event["reasons"]
    facts = {**event, "phase": event["phase"] or 1, "commit": event["commit"] or "-"}
    if len(tasks) > 1:
        yield _line("batch", facts, tasks=", ".join(tasks))
        yield _line("batch_base", facts)
    for task, reason in reasons.items():
        if task not in tasks:
            yield _line("left_out", facts, task=task, reason=reason)
    if len(tasks) == 1 and reasons:
        order = " → ".join(dict.fromkeys([*tasks, *reasons]))
        yield _line("alone", facts, tasks=order, reason=next(iter(reasons.values())))
    yield from (_line("base", facts, task=task) for task in tasks)


def issued(run: Run, event: Json) -> Lines:
    if event["role"] != "executor":
        return
    model = (event["model"] or "inherit") + (f"[{event['effort']}]" if event["effort"] else "")
    facts = {**event, "model": model, "gates": _gates(event["gates"]["gates"])}
    if event["reason"].startswith("auto-escalated"):
        yield _line("escalation", facts)
    if event["attempt"] == 1:
        yield _line("gates", facts, why=event["gates"]["reason"])
    yield _line("dispatch", facts)


def inspected(run: Run, event: Json) -> Lines:
    if "reason" in event:
        yield _line("regated", event, gates=_gates(event["gates"]))
    if retry := event.get("retry"):
        yield _line("retry", event)
        for name, value in {
            "attempt": event["attempt"],
            "problemas_por_categoria": listing(f"{c}: {n}" for c, n in retry["categories"].items()),
            "overrides_ativos": "nenhum" if event["qa_stands"] else retry["why"],
            "requires_qa_revalidation": str(not event["qa_stands"]).lower(),
            "decisao": "Tech Review" if event["qa_stands"] else "QA → Tech Review",
            "justificativa": retry["why"],
        }.items():
            yield _line("bullet", {}, name=name, value=value)


def check_ran(run: Run, event: Json) -> Lines:
    result = event["result"]
    name = "flaky" if result["flaky"] else "green" if result["green"] else "red"
    yield _line(name, {**event, **result})


def judged(run: Run, event: Json) -> Lines:
    gate = _GATE_NAMES.get(event["role"], event["role"])
    yield _line("verdict", event, gate=gate, model=event["model"] or "inherit")
    if event["drift"]:
        yield _line("drift", event, files=listing(event["drift"]))
    for found in event["debt"]:
        yield _line("debt", found, task=event["task"], place=place(found))


def rejected(run: Run, event: Json) -> Lines:
    yield _line("blocked" if event["blocks"] else "rejection", event, by=", ".join(event["by"]))
    for found in event["findings"]:
        yield _line("finding", found, place=place(found))


def landed(run: Run, event: Json) -> Lines:
    if event["overridden"]:
        yield _line("override", event)
    elif not event["gates"] and run.gated:
        yield _line("ungated", event)
    if not event["conflicts"]:
        name = "committed_files" if run.is_phase else "staged"
        yield _line(name, event, files=listing(event["files"], 20) or "-")


def ended(run: Run, event: Json) -> Lines:
    yield _line("end", {"reason": "", **event}).rstrip(": ")


def voided(run: Run, event: Json) -> Lines:
    yield _line("void", event).rstrip()


def errand_done(run: Run, event: Json) -> Lines:
    yield _line("errand_failed" if event.get("conflicts") else "errand", event)


_TELLERS: dict[str, Callable[[Run, Json], Lines]] = {
    teller.__name__: teller
    for teller in (
        opened, checks_found, planned, answered, began, issued, inspected, check_ran, judged,
        rejected, landed, ended, voided, errand_done,
    )
}  # fmt: skip
