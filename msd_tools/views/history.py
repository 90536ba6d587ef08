"""What happened in a run, gathered from its events."""

from __future__ import annotations

from dataclasses import dataclass

from msd_tools.errors import Json
from msd_tools.machine.checking import all_commands
from msd_tools.machine.state import Run


@dataclass
class Catch:
    """One rejection, and what came of it."""

    task: str
    attempt: int
    by: list[str]
    findings: list[Json]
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
        kind, task = event["event"], event.get("task", "")
        if kind == "built" and task in pending:
            pending[task].fix = event["report"].get("summary", "")
        if task in pending and (outcome := _outcome(event)):
            pending.pop(task).outcome = outcome
        if kind == "rejected":
            pending[task] = Catch(task, event["attempt"], event["by"], event["findings"])
            found.append(pending[task])
        elif kind == "judged" and event["role"] == "verifier" and event["blocking"]:
            pending[task] = Catch(task, event["attempt"], ["verifier"], event["blocking"])
            found.append(pending[task])
    return found


def _outcome(event: Json) -> str:
    kind = event["event"]
    if kind == "judged" and event["role"] == "verifier":
        return "rejected" if event["blocking"] else "passed"
    if event.get("overridden") or (kind == "status_edited" and event["status"] == "done"):
        return "overridden"
    return kind if kind in ("passed", "rejected") else ""


def checks(run: Run) -> list[Check]:
    """Every check that was due, whether or not it ran."""
    own = (command for work in run.tasks.values() for command in work.task.commands)
    found = {command: Check(command) for command in (*all_commands(run), *own)}
    for event in events_of(run, "check_ran"):
        result = event["result"]
        check = found.setdefault(event["command"], Check(event["command"]))
        check.runs += 1
        check.red += not result["green"]
        check.flaky += bool(result.get("flaky"))
        check.seconds += result.get("seconds", 0)
        failure = "timed out" if result.get("timed_out") else "failed"
        check.last = "passed" if result["green"] else failure
    return list(found.values())


def decisions(run: Run) -> list[Json]:
    """Each question that was answered, with the answer in words and who gave it."""
    asked = {event["id"]: event for event in events_of(run, "asked")}
    return [
        {
            "question": question["text"],
            "answer": f"{labels.get(event['option'], '')} {event['text']}".strip(),
            "by": event["by"],
        }
        for event in events_of(run, "answered")
        for question in [asked[event["id"]]]
        for labels in [{option["id"]: option["label"] for option in question["options"]}]
    ]


def events_of(run: Run, kind: str) -> list[Json]:
    return [event for event in run.events if event["event"] == kind]
