"""Checks of the user's setup, each with a remedy."""

from __future__ import annotations

import json
import os
import platform
import re
import shlex
import shutil
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Literal

from msd_tools.errors import Json, MsdError
from msd_tools.plans.planning.settings import load_settings
from msd_tools.repo.git import Repo
from msd_tools.setup.client import PLUGIN_ID, ask_client
from msd_tools.store.config import CONFIG_FILE, load_config
from msd_tools.store.files import read_text
from msd_tools.store.paths import PLUGIN_ROOT, claude_folder, has_git, top_or_here

TESTED_CLIENT = "2.1.358"
_LAUNCHER = PLUGIN_ROOT / "bin" / "msd-tools"


@dataclass(frozen=True)
class Finding:
    status: Literal["ok", "warning", "error"]
    message: str
    remedy: str = ""


def examine(cwd: Path) -> dict[str, Finding]:
    top = top_or_here(cwd)
    checks: dict[str, Callable[[], Finding]] = {
        "python": _python,
        "git": lambda: _git(top),
        "client": _client,
        "plugin": lambda: _plugin(top),
        "hooks": lambda: _hooks(top),
        "config": lambda: _config(top),
        "names": lambda: _names(top),
    }
    return {name: _attempt(check) for name, check in checks.items()}


def _attempt(check: Callable[[], Finding]) -> Finding:
    try:
        return check()
    except MsdError as error:
        return Finding("error", str(error), error.hint)
    except OSError as error:
        return Finding("error", str(error), "Mend that file or its permissions.")


def _python() -> Finding:
    """Start MSD as hooks do, which also builds the environment that they need."""
    if not os.access(_LAUNCHER, os.X_OK):
        remedy = f"Run: chmod +x {shlex.quote(str(_LAUNCHER.parent))}/*"
        return Finding("error", f"{_LAUNCHER} is not executable", remedy)
    started = subprocess.run([_LAUNCHER, "init", "--help"], capture_output=True, encoding="utf-8")
    remedy = "Unset MSD_PYTHON, or delete ~/.cache/msd; then run this again."
    if started.stdout.startswith('{"error"'):
        error = json.loads(started.stdout)["error"]
        return Finding("error", error["message"], error["hint"] or remedy)
    if started.returncode:
        cause = started.stderr.strip().rpartition("\n")[2]
        return Finding("error", f"{_LAUNCHER} does not start: {cause}", remedy)
    return Finding("ok", f"{platform.python_version()}, with MSD's packages")


def _git(top: Path) -> Finding:
    if not shutil.which("git"):
        return Finding("error", "there is no `git` on PATH", "Install git.")
    Repo(top).require_version()
    if not has_git(top):
        remedy = "Go to your project, or run `git init` here."
        return Finding("warning", f"{top} is not in a git repository", remedy)
    return Finding("ok", Repo(top).line("version"))


def _client() -> Finding:
    version = ask_client("--version").strip()
    if _numbers(version) < _numbers(TESTED_CLIENT):
        message = f"{version}; MSD is tested with {TESTED_CLIENT}"
        return Finding("warning", message, "Run: claude update")
    return Finding("ok", version)


def _plugin(top: Path) -> Finding:
    listed = json.loads(ask_client("plugin", "list", "--json"))
    installed = [each for each in listed if each["id"].startswith("msd@")]
    if not installed:
        return Finding("error", "Claude Code does not have MSD", "Run: msd-tools install")
    plugin = next((each for each in installed if each["enabled"]), None)
    projects = [each.get("projectPath") for each in installed]
    if plugin is None and all(each and not Path(each).is_relative_to(top) for each in projects):
        message = f"MSD is installed only for {', '.join(projects)}"
        return Finding("error", message, "Run: msd-tools install")
    if plugin is None:
        return Finding("error", "MSD is disabled", f"Run: claude plugin enable {PLUGIN_ID}")
    if plugin.get("errors"):
        return Finding("error", "; ".join(map(str, plugin["errors"])), "Run: msd-tools install")
    folder = plugin.get("readFromFolder") or plugin["installPath"]
    theirs, ours = _version_in(Path(folder)), _version_in(PLUGIN_ROOT)
    if theirs != ours:
        message = f"Claude Code has MSD {theirs}, and this command is {ours}"
        return Finding("warning", message, "Run: msd-tools install")
    return Finding("ok", f"{theirs}, from {folder}")


def _version_in(plugin: Path) -> str:
    command = ["sh", str(plugin / "bin" / "msd-tools"), "--version"]
    return subprocess.run(command, capture_output=True, encoding="utf-8").stdout.strip()


def _hooks(top: Path) -> Finding:
    project = top / ".claude"
    by_precedence = (project / "settings.local.json", project / "settings.json")
    for file in (*by_precedence, claude_folder() / "settings.json"):
        disabled = _read_json(file).get("disableAllHooks") if file.is_file() else None
        if disabled:
            message = f"{file} turns hooks off, so runs have no guards and no token counts"
            return Finding("warning", message, "Remove disableAllHooks from that file.")
        if disabled is not None:
            break
    return Finding("ok", "on")


def _config(top: Path) -> Finding:
    load_config(top)
    load_settings(top / ".planning")
    return Finding("ok", CONFIG_FILE if (top / CONFIG_FILE).exists() else "the defaults")


def _names(top: Path) -> Finding:
    names = sorted(file.parent.name for file in PLUGIN_ROOT.glob("skills/*/SKILL.md"))
    clashes = {}
    for folder, name in product((claude_folder(), top / ".claude"), names):
        for path in (folder / "skills" / name, folder / "commands" / f"{name}.md"):
            if path.exists():
                clashes[name] = path
    if not clashes:
        return Finding("ok", "no other skill has the name of one of MSD's")
    taken = "; ".join(f"/{name} runs {path}" for name, path in clashes.items())
    remedy = f"Type the full name, as in /msd:{next(iter(clashes))}, or move the other skill away."
    return Finding("warning", taken, remedy)


def _read_json(file: Path) -> Json:
    try:
        data = json.loads(read_text(file).strip() or "{}")
    except json.JSONDecodeError as error:
        message = f"is not valid JSON: {error.msg}"
        raise MsdError("bad_json", message, "Mend that line.", str(file), error.lineno) from None
    return data if isinstance(data, dict) else {}


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)[:3]]
