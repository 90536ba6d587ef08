"""Events as a journal stores them, and the upgrade of lines that an earlier release wrote."""

from __future__ import annotations

import re

import msgspec

from msd_tools.errors import Json
from msd_tools.machine.check_state import portable_path
from msd_tools.machine.events import build, checks, plan, revert, review, run, session, tickets
from msd_tools.machine.events.base import Event, TaskEvent
from msd_tools.plans.mode import AGENT_SPEC_MODE, PHASE_MODE, SDD_MODE

FORMAT = 2
"""The first line in each format carries `journal_format`."""

EVENTS: dict[object, type[Event]] = {
    each.__struct_config__.tag: each
    for module in (build, checks, plan, revert, review, run, session, tickets)
    for each in vars(module).values()
    if isinstance(each, type) and issubclass(each, Event) and each not in (Event, TaskEvent)
}


def encode(event: Event) -> Json:
    stored: Json = msgspec.to_builtins(event)
    return stored


def decode(stored: Json) -> Event:
    """The event that a line holds. A missing field, or one of the wrong type, raises."""
    return msgspec.convert(stored, EVENTS[stored["event"]])


def upgrade(old: Json) -> Json | None:
    """A line of format 1 in today's format, which groups fields that were side by side.

    None for the lines about files that changed under a gate, whose verdict now stands.
    """
    if old.get("kind") == "drift" or old.get("errand") == "restore":
        return None
    for key in ("proofs", "findings", "blocking"):
        for finding in old.get(key) or []:
            finding["problem"] = _without_output(finding["problem"])
    match old["event"]:
        case "opened":
            executor = {"name": old["executor"], "source": old["executor_from"]}
            found = {"checks": old["checks"], "source": old["checks_from"]}
            return old | {
                "mode": _mode_of(old),
                "grouping": "first_rules",
                "executor": executor | {"choices": old.get("executors", [])},
                "checks": found | {"choices": old.get("check_choices", [])},
            }
        case "asked":
            return old | {"topic": {"kind": old["kind"], **old["facts"]}}
        case "check_ran":
            return old | {"result": {**old["result"], "command": old["command"]}}
        case "judged":
            return old | {"verdict": {**old, "report": old}}
    return old


def _without_output(problem: str) -> str:
    """Format 1 quoted a check's output in the finding, which is written to the plan's files."""
    quoted = re.search(r"The whole log is (.*); it ends:\n", problem)
    if not quoted:
        return problem
    return f"{problem[: quoted.start()]}Its log is {portable_path(quoted[1])}."


def _mode_of(opened: Json) -> Json:
    modes = {"planning": PHASE_MODE, "sdd": SDD_MODE}
    modes |= {"minispec": AGENT_SPEC_MODE, "taskcard": AGENT_SPEC_MODE}
    mode: Json = msgspec.to_builtins(modes.get(opened["format"], {}))
    if opened["format"] == "planning":
        mode["gates"] = "all" if opened["gated"] else "none"
        mode["verifies"], mode["defers_checkpoints"] = opened["verifies"], opened["yolo"]
        mode["model_profile"] = opened["settings"]
    return mode
