"""The four calls that MSD and GSD's CLI both answer, timed in turns on one project."""

from __future__ import annotations

import os
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks.latency.timing import MSD_TOOLS, Timings
from benchmarks.projects import commit_all

GSD_VERSION = "1.14.0"
CALLS = {
    "init execute-phase": ("init execute-phase {phase}", "init execute-phase {phase}"),
    "resolve-model": ("resolve-model msd-executor", "resolve-model gsd-executor"),
    "state patch": ("state patch --Status Timing-{n}a", "state patch --Status Timing-{n}b"),
    "plan waves": ("plan waves {phase}", "phase-plan-index {phase}"),
}


def install_gsd() -> Path:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    folder = cache / "msd-benchmarks" / f"gsd-{GSD_VERSION}"
    if not (shutil.which("node") and shutil.which("npm")):
        raise click.ClickException("GSD's CLI needs node and npm, which are not both on PATH.")
    if not (folder / "ready").exists():
        folder.mkdir(parents=True, exist_ok=True)
        options = ["--ignore-scripts", "--omit=optional", "--no-audit", "--no-fund"]
        command = ["npm", "install", "--prefix", str(folder), "--loglevel=error", *options]
        package = f"@opengsd/gsd-core@{GSD_VERSION}"
        subprocess.run([*command, package], check=True, stdout=subprocess.DEVNULL)
        (folder / "ready").touch()
    return folder / "node_modules/@opengsd/gsd-core/gsd-core/bin/gsd-tools.cjs"


def copy_project(source: Path, top: Path) -> str:
    """`state patch` writes, so it gets a copy. Returns the phase that has the most plans."""
    shutil.copytree(source / ".planning", top / ".planning", copy_function=shutil.copyfile)
    commit_all(top)
    phases = sorted(top.glob(".planning/phases/*/"))
    if not phases:
        raise click.ClickException(f"{source} has no phase under .planning/phases/.")
    return max(phases, key=lambda path: len(list(path.glob("*PLAN.md")))).name.partition("-")[0]


def compare(top: Path, phase: str, gsd: Path, repeats: int) -> Timings:
    """Labels are `MSD CALL` and `GSD CALL`. A first round warms the caches and is dropped."""
    timings = Timings(top)
    with TemporaryDirectory() as home:
        for number in range(repeats + 1):
            for call, lines in CALLS.items():
                ours, theirs = (line.format(phase=phase, n=number).split() for line in lines)
                timings.run(f"MSD {call}", MSD_TOOLS, *ours)
                timings.run(f"GSD {call}", "node", str(gsd), *theirs, HOME=home)
            if not number:
                timings.samples.clear()
    return timings
