"""The commands that start Claude Code, once each, with the bundled client and a scripted model."""

from __future__ import annotations

from pathlib import Path

from benchmarks import projects
from benchmarks.latency.timing import Timings
from tests.scripted.model import ScriptedModel
from tests.scripted.rig import Rig

IN_THE_RIG = {
    "install": [],
    "doctor": [],
    "exec": [projects.SDD_PLAN, "--permission-mode", "acceptEdits"],
}


def measure(folder: Path) -> Timings:
    """`exec` runs a plan of one task. `demo` sets up a rig of its own."""
    top = folder / "project"
    projects.sdd_project(top, 1, 1000)
    timings = Timings(top)
    timings.msd("demo", str(folder / "demo"))
    with Rig(top, ScriptedModel(top, {})) as timings.rig:
        for name, arguments in IN_THE_RIG.items():
            timings.msd(name, *arguments)
    return timings
