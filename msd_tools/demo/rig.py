"""The bundled client, cut off from the user's account, settings and network."""

from __future__ import annotations

import json
import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from msd_tools.demo.api import Model, ScriptedApi
from msd_tools.demo.network import private_network
from msd_tools.demo.terminal import Terminal
from msd_tools.errors import Json, MsdError
from msd_tools.launcher.environment import ensure, site_packages
from msd_tools.store.paths import PLUGIN_ROOT

_DUMMY_KEY = "not-a-key-replies-are-scripted"
_PROGRAMS = ("git", "tmux", "bwrap", "socat")
Opened = TypeVar("Opened", bound="Rig")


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
    """Runs the client in `top` with `model` as its API."""

    top: Path
    model: Model
    env: Mapping[str, str] = field(default_factory=dict, kw_only=True)

    def __enter__(self: Opened) -> Opened:
        with ExitStack() as stack:
            # Socket paths are short, so this is not beside the project.
            scratch = TemporaryDirectory(prefix="msd-", ignore_cleanup_errors=True)
            self._scratch = Path(stack.enter_context(scratch)).resolve()
            self.home = self._scratch / "home"
            self.network = stack.enter_context(private_network())
            self.api = ScriptedApi(lambda request: self.model(request), self.network.listener)
            stack.callback(self.api.close)
            self._write_home_and_bin()
            self._terminal: Terminal | None = None
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    @property
    def environment(self) -> dict[str, str]:
        # Outside a virtual environment the libraries may be under the HOME that this replaces.
        python = Path(sys.executable) if sys.prefix != sys.base_prefix else ensure("runtime")
        folders = (self._scratch / "bin", python.parent, os.defpath)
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
            "ANTHROPIC_BASE_URL": self.api.url,
            "ANTHROPIC_API_KEY": _DUMMY_KEY,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "CLAUDE_CODE_PRINT_BG_WAIT_CEILING_MS": "0",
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

    def start(self, line: str, *flags: str) -> subprocess.Popen[str]:
        """Start a headless client, to kill or to read as it goes."""
        return self.spawn(*self.client(), "-p", line, *flags)

    def terminal(self, *flags: str) -> Terminal:
        if self._terminal is None:
            command = [*self.network.enter, *self.client(), *flags]
            self._terminal = Terminal(command, self.top, self.environment, self._scratch / "tmux")
            self._stack.callback(self._terminal.close)
        return self._terminal

    def client(self) -> list[str]:
        return [str(self._scratch / "bin" / "claude"), *self.flags()]

    def flags(self) -> list[str]:
        return ["--plugin-dir", str(PLUGIN_ROOT), "--permission-mode", "acceptEdits"]

    def settings(self) -> Json:
        return {"permissions": {"allow": ["Bash(msd-check *)"]}}

    def _write_home_and_bin(self) -> None:
        for folder in ("home/.claude", "tmp", "bin"):
            (self._scratch / folder).mkdir(parents=True)
        programs = {name: shutil.which(name) for name in _PROGRAMS} | {"claude": bundled_client()}
        for name, program in programs.items():
            if program:
                (self._scratch / "bin" / name).symlink_to(program)
        first_run_answers = {
            "hasCompletedOnboarding": True,
            "customApiKeyResponses": {"approved": [_DUMMY_KEY[-20:]], "rejected": []},
            "projects": {str(self.top.resolve()): {"hasTrustDialogAccepted": True}},
        }
        (self.home / ".claude" / "settings.json").write_text(json.dumps(self.settings()))
        (self.home / ".claude.json").write_text(json.dumps(first_run_answers))
        (self.home / ".gitconfig").write_text("[user]\nname = MSD\nemail = msd@example.invalid\n")


def _kill_group(process: subprocess.Popen[str]) -> None:
    if process.poll() is None:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
