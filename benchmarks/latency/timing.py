"""Timing whole processes."""

from __future__ import annotations

import os
import subprocess
import sys
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median
from tempfile import NamedTemporaryFile
from typing import NamedTuple

from msd_tools.store.paths import PLUGIN_ROOT
from tests.scripted.rig import Rig

MSD_TOOLS = str(PLUGIN_ROOT / "bin" / "msd-tools")
MSD_CHECK = str(PLUGIN_ROOT / "bin" / "msd-check")
SESSION = "benchmark"
_STOPWATCH = [sys.executable, "-I", "-S", str(Path(__file__).with_name("stopwatch.py"))]


class Cost(NamedTuple):
    ms: float
    cpu_ms: float
    megabytes: float


@dataclass
class Timings:
    """What the commands that were run in one folder cost, by label."""

    top: Path
    samples: dict[str, list[Cost]] = field(default_factory=lambda: defaultdict(list))
    rig: Rig | None = None
    """Where commands that start the client are run."""

    def msd(self, name: str, *arguments: str, note: str = "", **env: str) -> str:
        """Run a command of msd-tools, under its own name as the label."""
        return self.run(f"`{name}`{note}", MSD_TOOLS, *name.split(), *arguments, **env)

    def run(self, label: str, *command: str, stdin: str = "", **more_env: str) -> str:
        """The command's output. A failure raises, since a quick refusal is no result."""
        env = {
            name: os.environ[name]
            for name in ("PATH", "HOME", "XDG_CACHE_HOME")
            if name in os.environ
        }
        env |= {"CLAUDE_CODE_SESSION_ID": SESSION, "GIT_CONFIG_GLOBAL": os.devnull}
        env |= {"CLAUDE_CODE_SESSION_ATTENDED": "1", "CLAUDE_CODE_TMPDIR": str(self.top.parent)}
        with NamedTemporaryFile("r") as file:
            done = subprocess.run(
                [*(self.rig.network.enter if self.rig else ()), *_STOPWATCH, file.name, *command],
                cwd=self.top,
                env=self.rig.environment if self.rig else env | more_env,
                input=stdin,
                capture_output=True,
                encoding="utf-8",
            )
            if done.returncode or done.stdout.lstrip("{ \n").startswith('"error"'):
                raise RuntimeError(f"{label} failed: {done.stdout[:500]}{done.stderr[-2000:]}")
            wall, cpu, peak = map(float, file.read().split())
        self.samples[label].append(Cost(wall * 1000, cpu * 1000, peak / 1e6))
        return done.stdout

    def __getitem__(self, label: str) -> Cost:
        """The median times, and the highest memory."""
        ms, cpu_ms, megabytes = zip(*self.samples[label], strict=True)
        return Cost(median(ms), median(cpu_ms), max(megabytes))
