"""The context tables."""

from __future__ import annotations

import shutil
from collections.abc import Iterator
from statistics import mean

from benchmarks.context.conversation import brief, shared_prefix, shares, size, skill_text, whole
from benchmarks.context.runs import LARGE, SMALL, first_request, run_plan
from benchmarks.projects import SDD_PLAN
from benchmarks.table import Table, verdict
from msd_tools.demo.api import Request
from tests.scripted.rig import Mode

TASKS = 20
RUN_SKILLS = (
    "agent-spec-sdd-run-tasks", "agent-spec-minispec-run-tasks", "agent-spec-taskcard-run",
    "msd-execute-phase", "msd-run",
)  # fmt: skip
ROLES = ("executor", "qa", "tech_review")


def tables() -> Iterator[Table]:
    yield _loaded()
    cases = [(Mode.BACKGROUND, SMALL), (Mode.BACKGROUND, LARGE), (Mode.FOREGROUND, LARGE)]
    cases += [(Mode.AUTO, LARGE)] if shutil.which("tmux") else []
    runs = {(mode, bulk): run_plan(TASKS, bulk, mode) for mode, bulk in cases}
    yield Table(
        f"The orchestrator's context over {TASKS} tasks, in bytes for each agent dispatched",
        ["Agents", "Material", "Dispatches", "Turns", "MSD", "Host", "Orchestrator", "Target"],
        [[mode.value, bulk.name, *per_dispatch(run)] for (mode, bulk), run in runs.items()],
    )
    yield briefs(runs[Mode.BACKGROUND, LARGE])


def _loaded() -> Table:
    idle = whole(first_request("Hello")) - whole(first_request("Hello", with_plugin=False))
    rows = [["The plugin, enabled and unused", idle, verdict("3,000", idle <= 3000)]]
    for name in RUN_SKILLS:
        loaded = size(skill_text(first_request(f"/msd:{name} {SDD_PLAN}")))
        rows.append([f"`/msd:{name}`", loaded, verdict("8,000", loaded <= 8000)])
    return Table("Instructions loaded", ["By", "Bytes", "Target"], rows)


def _openings(run: list[Request]) -> list[Request]:
    """Each dispatched agent's first request."""
    return [request for request in run if request.role in ROLES and not request.turn]


def per_dispatch(run: list[Request]) -> list[object]:
    turns = [request for request in run if request.role == "orchestrator"]
    count, found = len(_openings(run)), shares(turns[-1])
    each = [part / count for part in (found.msd, found.host, found.orchestrator)]
    return [count, len(turns), *each, verdict("1,500", each[0] <= 1500)]


def briefs(run: list[Request]) -> Table:
    rows = []
    for role in ROLES:
        own = [request for request in _openings(run) if request.role == role]
        first: dict[str, int] = {}
        added = []
        for request in own:
            length = size(brief(request))
            if request.task in first:
                added.append(length - first[request.task])
            first.setdefault(request.task, length)
        prefix = shared_prefix([brief(request) for request in own])
        reaches_task = "yes" if "## Task " in prefix else "NO"
        rows.append([role, mean(first.values()), size(prefix), reaches_task, max(added, default=0)])
    header = ["Role", "First brief", "Shared prefix", "Up to the task", "Most a retry adds"]
    return Table("Briefs with large material, in bytes", header, rows)
