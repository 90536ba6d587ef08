"""The `claude` command on the user's PATH."""

from __future__ import annotations

import os
import shutil
import subprocess

from msd_tools.errors import MsdError
from msd_tools.launcher.environment import ensure
from msd_tools.store.paths import PLUGIN_ROOT

PLUGIN_ID = "msd@msd"


def find_client() -> str:
    if client := shutil.which("claude"):
        return client
    hint = (
        "Install Claude Code, so that `claude --version` works in this shell. The VS Code "
        f"extension needs no such command: type /plugins there, add {PLUGIN_ROOT} as a "
        "marketplace, and install msd."
    )
    raise MsdError("no_client", "there is no `claude` on PATH", hint)


def ask_client(*arguments: str) -> str:
    done = subprocess.run(
        [find_client(), *arguments],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    if done.returncode:
        message = f"`claude {' '.join(arguments)}` failed: {(done.stderr or done.stdout).strip()}"
        raise MsdError("client_failed", message, "Mend that, or run `claude update`; then retry.")
    return done.stdout


def register(scope: str) -> str:
    """Install the plugin from where it lies, and return what the client said."""
    find_client()  # Before the slow part.
    if not os.environ.get("MSD_PYTHON"):
        ensure("runtime")
    said = ask_client("plugin", "marketplace", "add", str(PLUGIN_ROOT), "--scope", scope)
    return said + ask_client("plugin", "install", PLUGIN_ID, "--scope", scope)
