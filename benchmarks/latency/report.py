"""The latency tables."""

from __future__ import annotations

import json
import os
import platform
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import projects
from benchmarks.latency import beside_gsd, large_inputs, late_run, scenarios, with_client
from benchmarks.latency.timing import MSD_TOOLS, Cost, Timings
from benchmarks.table import Table, times, verdict

REPEATS = 7
TASKS, FILES = 20, 50_000
# Each is measured at its size, and at ten times that.
SCENARIOS: list[tuple[str, Callable[[Path, int], Timings], int, str]] = [
    ("Late in a run", late_run.measure, TASKS, "tasks"),
    ("Early in an eager run", scenarios.eager_checklist, 200, "steps"),
    ("In a phase", scenarios.phase, 200, "plans"),
    ("In a repository", scenarios.repository, FILES // 10, "files"),
    ("With a history", scenarios.history, 1000, "records"),
]


def tables(project: Path | None) -> Iterator[Table]:
    gsd, loads = beside_gsd.install_gsd(), [os.getloadavg()[0]]
    with TemporaryDirectory(prefix="msd-latency-") as scratch:
        folder, compared = Path(scratch).resolve(), {}
        for name, (top, phase) in _planning_projects(folder, project).items():
            repeats = 3 if name == "2,000 plans" else REPEATS
            compared[name] = beside_gsd.compare(top, phase, gsd, repeats)
        yield _beside_gsd(compared)
        grown = [
            (compared["200 plans"][f"MSD {call}"], compared["2,000 plans"][f"MSD {call}"])
            for call in beside_gsd.CALLS
        ]
        measured = {}
        for title, measure, size, unit in SCENARIOS:
            small, large = (measure(folder / f"{unit}-{n}", n) for n in (size, size * 10))
            yield _two_sizes(f"{title} of {size:,} {unit}", f"{size * 10:,} {unit}", small, large)
            grown += [(small[label], large[label]) for label in small.samples]
            measured[unit] = small, large
        yield _with_client(with_client.measure(folder / "client"))
        run_next, snapshot = measured["tasks"][0]["`run next`"], measured["files"][1]["Snapshot"]
        yield _limits(_idle_hook(folder / f"files-{FILES}"), run_next, snapshot, grown)
        yield large_inputs.table(folder)
    yield _machine([*loads, os.getloadavg()[0]])


def _planning_projects(folder: Path, own: Path | None) -> dict[str, tuple[Path, str]]:
    shapes = {"12 phases of 6 plans": (12, 6), "200 plans": (1, 200), "2,000 plans": (1, 2000)}
    made = {}
    for name, (phases, plans) in shapes.items():
        top = folder / f"plans{plans}"
        made[name] = top, projects.planning_project(top, phases, plans)
    return made | (
        {own.name: (folder / "own", beside_gsd.copy_project(own, folder / "own"))} if own else {}
    )


def _beside_gsd(compared: dict[str, Timings]) -> Table:
    rows = []
    for name, timings in compared.items():
        for call in beside_gsd.CALLS:
            ours, theirs = timings[f"MSD {call}"], timings[f"GSD {call}"]
            speed, cpu = theirs.ms / ours.ms, theirs.cpu_ms / ours.cpu_ms
            goal = "" if name == "2,000 plans" else verdict("2x", speed >= 2)
            rows.append([name, f"`{call}`", ours.ms, theirs.ms, times(speed), times(cpu), goal])
    header = ["Project", "Call", "MSD ms", "GSD ms", "Speed", "By CPU", "Target"]
    return Table(f"Beside GSD {beside_gsd.GSD_VERSION}", header, rows)


def _two_sizes(title: str, larger: str, small: Timings, large: Timings) -> Table:
    labels = sorted(small.samples, key=lambda label: -small[label].ms)
    rows = [[label, *small[label], large[label].ms, large[label].megabytes] for label in labels]
    return Table(title, ["Step", "ms", "CPU ms", "MB", f"ms, {larger}", f"MB, {larger}"], rows)


def _with_client(timings: Timings) -> Table:
    rows = [[label, timings[label].ms, timings[label].cpu_ms] for label in timings.samples]
    return Table("With Claude Code's own time", ["Command", "ms", "CPU ms"], rows)


def _idle_hook(top: Path) -> Cost:
    """The slower of the two that every Bash call meets."""
    timings, entries = Timings(top), ("open", "approve")
    call = {"tool_name": "Bash", "tool_input": {"command": "pytest -q"}, "cwd": str(top)}
    event = json.dumps({"hook_event_name": "PreToolUse", **call})
    for entry in entries * REPEATS:
        timings.run(entry, MSD_TOOLS, "hook", entry, stdin=event)
    return max(timings[entry] for entry in entries)


def _limits(idle: Cost, run_next: Cost, snapshot: Cost, grown: list[tuple[Cost, Cost]]) -> Table:
    growth = max(large.ms / small.ms for small, large in grown)
    cpu_growth = max(large.cpu_ms / small.cpu_ms for small, large in grown)
    memory = max(cost.megabytes for pair in grown for cost in pair)
    figures = [
        ("Idle hook", idle.ms, idle.cpu_ms, 10, "ms"),
        (f"`run next`, {TASKS} tasks", run_next.ms, run_next.cpu_ms, 400, "ms"),
        (f"Snapshot, {FILES:,} files", snapshot.ms, snapshot.cpu_ms, 500, "ms"),
        ("Highest memory, at any size", memory, None, 100, "MB"),
        ("Steepest growth at ten times the size", growth, cpu_growth, 10, "times"),
    ]

    def shown(value: float | None, unit: str) -> str:
        return "" if value is None else f"{value:.{int(value < 20)}f} {unit}"

    rows = [
        [name, shown(value, unit), shown(cpu, unit), verdict(f"under {limit}", value < limit)]
        for name, value, cpu, limit, unit in figures
    ]
    return Table("Limits", ["Figure", "Measured", "By CPU", "Target"], rows)


def _machine(loads: list[float]) -> Table:
    node = subprocess.check_output(["node", "--version"], encoding="utf-8").strip()
    system = f"{platform.system()} {platform.machine()}"
    load = " and ".join(f"{each:.1f}" for each in loads)
    row = [system, os.cpu_count(), platform.python_version(), node, load]
    return Table("Machine", ["System", "Cores", "Python", "Node", "Load before and after"], [row])
