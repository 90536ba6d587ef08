"""The bundled client, cut off from the user's account, settings and network."""

from __future__ import annotations

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from enum import Enum
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from msd_tools.demo.api import ApiError, Model, Request, ScriptedApi
from msd_tools.demo.network import private_network
from msd_tools.demo.terminal import Terminal
from msd_tools.errors import MsdError
from msd_tools.launcher.environment import ensure, site_packages
from msd_tools.store.paths import PLUGIN_ROOT

WAITING = "Waiting for the agents."
"""A model that ends its turn with these words expects to be woken again."""
_DUMMY_KEY = "not-a-key-replies-are-scripted"
_PROGRAMS = ("git", "tmux", "bwrap", "socat")
_QUIET_SECONDS = 2


class Mode(Enum):
    """How an agent's result reaches the orchestrator."""

    FOREGROUND = "foreground"
    BACKGROUND = "background"
    AUTO = "auto"
    """Interactive, in auto permission mode, under tmux."""


def bundled_client() -> Path:
    """The client inside claude-agent-sdk, which is installed on first use."""
    sdk = find_spec("claude_agent_sdk")
    packages = Path(sdk.origin).parents[1] if sdk and sdk.origin else None
    client = (packages or site_packages(ensure("client"))) / "claude_agent_sdk/_bundled/claude"
    if not client.exists():
        hint = "Run `msd-tools demo --live`, which uses your own Claude Code."
        raise MsdError("no_client", "claude-agent-sdk has no client for this platform", hint)
    return client


@dataclass
class Rig:
    """Runs the client in `top` with `model` as its API. `allow` adds permission rules."""

    top: Path
    model: Model
    mode: Mode = Mode.BACKGROUND
    hooks: bool = True
    sandbox: bool = False
    allow: Sequence[str] = ()
    plugin: Path | None = PLUGIN_ROOT
    env: Mapping[str, str] = field(default_factory=dict)

    def __enter__(self) -> Rig:
        with ExitStack() as stack:
            # Socket paths are short, so this is not beside the project.
            scratch = TemporaryDirectory(prefix="msd-", ignore_cleanup_errors=True)
            self._scratch = Path(stack.enter_context(scratch)).resolve()
            self.home = self._scratch / "home"
            self.network = stack.enter_context(private_network())
            self._api = ScriptedApi(lambda request: self.model(request), self.network.listener)
            stack.callback(self._api.close)
            self._write_home_and_bin()
            self._terminal: Terminal | None = None
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    @property
    def requests(self) -> list[Request]:
        return self._api.requests

    def requests_of(self, role: str, task: str = "") -> list[Request]:
        return [each for each in self.requests if each.role == role and task in ("", each.task)]

    @property
    def environment(self) -> dict[str, str]:
        # Outside a virtual environment the libraries may be under the HOME that this replaces.
        python = Path(sys.executable) if sys.prefix != sys.base_prefix else ensure("runtime")
        folders = (self._scratch / "bin", python.parent, os.defpath)
        foreground = {"CLAUDE_CODE_DISABLE_BACKGROUND_TASKS": "1"}
        return {
            "HOME": str(self.home),
            "PATH": os.pathsep.join(map(str, folders)),
            "TMPDIR": str(self._scratch / "tmp"),
            "CLAUDE_CODE_TMPDIR": str(self._scratch / "tmp"),
            "SHELL": shutil.which("bash") or "/bin/sh",
            "TERM": "xterm-256color",
            "LANG": "C.UTF-8",
            "GIT_CONFIG_NOSYSTEM": "1",
            "MSD_PYTHON": str(python),
            "ANTHROPIC_BASE_URL": self._api.url,
            "ANTHROPIC_API_KEY": _DUMMY_KEY,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "CLAUDE_CODE_PRINT_BG_WAIT_CEILING_MS": "0",
            **(foreground if self.mode is Mode.FOREGROUND else {}),
            **self.env,
        }

    def spawn(self, *command: str | Path, stderr: int | None = None) -> subprocess.Popen[str]:
        """Start a program where the client runs, as a process group that ends with the rig."""
        process = subprocess.Popen(
            [*self.network.enter, *command],
            cwd=self.top,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=stderr,
            encoding="utf-8",
            start_new_session=True,
        )
        self._stack.enter_context(process)
        self._stack.callback(_kill_group, process)
        return process

    def run(self, *command: str | Path, timeout: float = 600) -> subprocess.CompletedProcess[str]:
        process = self.spawn(*command, stderr=subprocess.PIPE)
        output, errors = process.communicate(timeout=timeout)
        return subprocess.CompletedProcess(command, process.returncode, output, errors)

    def start(self, line: str, *flags: str) -> subprocess.Popen[str]:
        """Start a headless client, to kill or to read as it goes."""
        return self.spawn(*self._client(), "-p", line, *flags)

    def send(self, line: str, *flags: str, timeout: float = 600) -> str:
        """Type one line, and return what the user saw. In `Mode.AUTO` the session stays open."""
        if self.mode is not Mode.AUTO:
            done = self.run(*self._client(), "-p", line, *flags, timeout=timeout)
            return done.stdout + done.stderr
        terminal, earlier = self.terminal(*flags), len(self.requests)
        terminal.submit(line)
        return terminal.wait_until(lambda: self._is_over(earlier), timeout)

    def terminal(self, *flags: str) -> Terminal:
        if self._terminal is None:
            command = [*self.network.enter, *self._client(), *flags]
            self._terminal = Terminal(command, self.top, self.environment, self._scratch / "tmux")
            self._stack.callback(self._terminal.close)
        return self._terminal

    def _is_over(self, earlier: int) -> bool:
        """Whether the orchestrator has ended its turn, and no hook has made it go on."""
        requests = self.requests[earlier:]
        last = next((each for each in reversed(requests) if each.role == "orchestrator"), None)
        if last is None or not last.reply:
            return False
        blocks = [] if isinstance(last.reply, ApiError) else last.reply
        if any(block.get("text", WAITING) == WAITING for block in blocks):
            return bool(self._api.faults)
        time.sleep(_QUIET_SECONDS)
        return len(self.requests) == earlier + len(requests)

    def _client(self) -> list[str]:
        permissions = "auto" if self.mode is Mode.AUTO else "acceptEdits"
        plugin = ["--plugin-dir", str(self.plugin)] if self.plugin else []
        return [str(self._scratch / "bin" / "claude"), *plugin, "--permission-mode", permissions]

    def _write_home_and_bin(self) -> None:
        for folder in ("home/.claude", "tmp", "bin"):
            (self._scratch / folder).mkdir(parents=True)
        programs = {name: shutil.which(name) for name in _PROGRAMS} | {"claude": bundled_client()}
        for name, program in programs.items():
            if program:
                (self._scratch / "bin" / name).symlink_to(program)
        # With hooks on, msd-tools must work without a rule.
        rules = ["Bash(msd-check *)", *([] if self.hooks else ["Bash(msd-tools *)"]), *self.allow]
        settings = {
            "permissions": {"allow": rules},
            "disableAllHooks": not self.hooks,
            "sandbox": {"enabled": self.sandbox, "failIfUnavailable": self.sandbox},
        }
        first_run_answers = {
            "hasCompletedOnboarding": True,
            "customApiKeyResponses": {"approved": [_DUMMY_KEY[-20:]], "rejected": []},
            "projects": {str(self.top.resolve()): {"hasTrustDialogAccepted": True}},
        }
        (self.home / ".claude" / "settings.json").write_text(json.dumps(settings))
        (self.home / ".claude.json").write_text(json.dumps(first_run_answers))
        (self.home / ".gitconfig").write_text("[user]\nname = MSD\nemail = msd@example.invalid\n")


def _kill_group(process: subprocess.Popen[str]) -> None:
    if process.poll() is None:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
