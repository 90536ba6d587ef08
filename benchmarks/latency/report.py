"""The latency tables."""

from __future__ import annotations

import json
import os
import platform
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import projects
from benchmarks.latency import beside_gsd, large_inputs, late_run
from benchmarks.latency.timing import MSD_TOOLS, Cost, Timings
from benchmarks.table import Table, times, verdict
from msd_tools.store.paths import PLUGIN_ROOT

REPEATS = 9
TASKS, FILES = 20, 50_000
_SNAPSHOT = (
    f"import sys; sys.path.insert(0, {str(PLUGIN_ROOT)!r}); from msd_tools.repo import git, "
    "snapshots; snapshots.snapshot(git.Repo('.'))"
)


def tables(project: Path | None) -> Iterator[Table]:
    gsd, loads = beside_gsd.install_gsd(), [os.getloadavg()[0]]
    with TemporaryDirectory(prefix="msd-latency-") as scratch:
        folder, compared = Path(scratch).resolve(), {}
        for name, (top, phase) in _planning_projects(folder, project).items():
            compared[name] = beside_gsd.compare(top, phase, gsd, REPEATS)
        yield _beside_gsd(compared)
        small, large = (late_run.measure(folder / f"run{n}", n, 3) for n in (TASKS, TASKS * 10))
        yield _late_run(small, large)
        few, many = (_snapshot(folder / f"files{n}", n) for n in (FILES // 10, FILES))
        grown = [(small[label], large[label]) for label in small.samples]
        grown += [(few, many)] + [
            (compared["200 plans"][f"MSD {call}"], compared["2,000 plans"][f"MSD {call}"])
            for call in beside_gsd.CALLS
        ]
        yield _limits(_idle_hook(folder / f"files{FILES}"), small["`run next`"], many, grown)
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


def _late_run(small: Timings, large: Timings) -> Table:
    labels = sorted(small.samples, key=lambda label: -small[label].ms)
    rows = [[label, *small[label], large[label].ms, large[label].megabytes] for label in labels]
    header = ["Step", "ms", "CPU ms", "MB", f"ms, {TASKS * 10} tasks", f"MB, {TASKS * 10} tasks"]
    return Table(f"Late in a run of {TASKS} tasks", header, rows)


def _snapshot(top: Path, files: int) -> Cost:
    """With 20 files edited and 20 new. The time includes starting Python."""
    projects.many_files(top, files)
    timings = Timings(top)
    for repeat in range(REPEATS):
        for number in range(20):
            for path in (f"src/0/0/{number}.py", f"new/{number}.py"):
                projects.write(top, path, f"VALUE = {number, repeat}\n")
        timings.run("snapshot", sys.executable, "-I", "-c", _SNAPSHOT)
    return timings["snapshot"]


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
