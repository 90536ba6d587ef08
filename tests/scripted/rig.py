"""The demo's rig, in each of the ways that a user may have set the client up."""

from __future__ import annotations

import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

from msd_tools.demo import rig
from msd_tools.demo.api import ApiError, Request
from msd_tools.demo.orchestrator import WAITING
from msd_tools.errors import Json
from msd_tools.store.paths import PLUGIN_ROOT

_QUIET_SECONDS = 2


class Mode(Enum):
    """How an agent's result reaches the orchestrator."""

    FOREGROUND = "foreground"
    BACKGROUND = "background"
    AUTO = "auto"
    """Interactive, in auto permission mode, under tmux."""


@dataclass
class Rig(rig.Rig):
    """`allow` adds permission rules."""

    mode: Mode = Mode.BACKGROUND
    hooks: bool = True
    sandbox: bool = False
    allow: Sequence[str] = ()
    plugin: Path | None = PLUGIN_ROOT

    @property
    def requests(self) -> list[Request]:
        return self.api.requests

    def requests_of(self, role: str, task: str = "") -> list[Request]:
        return [each for each in self.requests if each.role == role and task in ("", each.task)]

    @property
    def environment(self) -> dict[str, str]:
        foreground = {"CLAUDE_CODE_DISABLE_BACKGROUND_TASKS": "1"}
        return (foreground if self.mode is Mode.FOREGROUND else {}) | super().environment

    def flags(self) -> list[str]:
        permissions = "auto" if self.mode is Mode.AUTO else "acceptEdits"
        plugin = ["--plugin-dir", str(self.plugin)] if self.plugin else []
        return [*plugin, "--permission-mode", permissions]

    def settings(self) -> Json:
        # With hooks on, msd-tools must work without a rule.
        rules = ["Bash(msd-check *)", *([] if self.hooks else ["Bash(msd-tools *)"]), *self.allow]
        return {
            "permissions": {"allow": rules},
            "disableAllHooks": not self.hooks,
            "sandbox": {"enabled": self.sandbox, "failIfUnavailable": self.sandbox},
        }

    def run(self, *command: str | Path, timeout: float = 600) -> subprocess.CompletedProcess[str]:
        process = self.spawn(*command, stderr=subprocess.PIPE)
        output, errors = process.communicate(timeout=timeout)
        return subprocess.CompletedProcess(command, process.returncode, output, errors)

    def send(self, line: str, *flags: str, timeout: float = 600) -> str:
        """Type one line, and return what the user saw. In `Mode.AUTO` the session stays open."""
        if self.mode is not Mode.AUTO:
            done = self.run(*self.client(), "-p", line, *flags, timeout=timeout)
            return done.stdout + done.stderr
        terminal, earlier = self.terminal(*flags), len(self.requests)
        terminal.submit(line)
        return terminal.wait_until(lambda: self._is_over(earlier), timeout)

    def _is_over(self, earlier: int) -> bool:
        """Whether the orchestrator has ended its turn, and no hook has made it go on."""
        requests = self.requests[earlier:]
        last = next((each for each in reversed(requests) if each.role == "orchestrator"), None)
        if last is None or not last.reply:
            return False
        blocks = [] if isinstance(last.reply, ApiError) else last.reply
        if any(block.get("text", WAITING) == WAITING for block in blocks):
            return bool(self.api.faults)
        time.sleep(_QUIET_SECONDS)
        return len(self.requests) == earlier + len(requests)
