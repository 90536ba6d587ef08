"""The example project, and the script that builds it."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
from pathlib import Path

import yaml

from msd_tools.demo.agents import Turn
from msd_tools.demo.model import Script
from msd_tools.errors import Json, MsdError
from msd_tools.store.paths import PLUGIN_ROOT

PLAN = "docs/specs/features/settle-up/v1/task_plan.md"
COMMAND = f"/msd:agent-spec-sdd-run-tasks {PLAN} --yes"
_PROJECT = PLUGIN_ROOT / "examples" / "tab"
_SCRIPT = PLUGIN_ROOT / "examples" / "script"


def copy_example(top: Path) -> None:
    """Make `top` a new repository whose one commit is the example."""
    if top.exists() and any(top.iterdir()):
        raise MsdError("not_empty", f"{top} is not empty", "Name a new folder, or none.")
    for name, content in _files_in(_PROJECT).items():
        (top / name).parent.mkdir(parents=True, exist_ok=True)
        (top / name).write_text(content, encoding="utf-8")
    git(top, "init", "--quiet", "--initial-branch=main")
    git(top, "add", "--all")
    author = ("-c", "user.name=MSD", "-c", "user.email=msd@example.invalid")
    git(top, *author, "commit", "--quiet", "--message=Start the example")


def git(top: Path, *arguments: str) -> str:
    """Run git without the user's settings, which may sign, run hooks or name another repository."""
    if not shutil.which("git"):
        raise MsdError("no_git", "there is no `git` on PATH", "Install git.")
    env = {"PATH": os.environ.get("PATH", os.defpath), "GIT_CONFIG_NOSYSTEM": "1"}
    return subprocess.check_output(["git", *arguments], cwd=top, env=env, encoding="utf-8")


def decisions(top: Path) -> list[str]:
    """The lines of the run's log that show batches, gates, models and findings."""
    log = (top / PLAN).with_name("qa-observations.md")
    lines = log.read_text(encoding="utf-8").splitlines() if log.exists() else []
    return [line for line in lines if re.search(r"lote paralelo|\] gates:|^- .* → ", line)]


def example_script() -> Script:
    replies = yaml.safe_load((_SCRIPT / "replies.yaml").read_bytes())
    return {
        task: {role: list(map(_turn, entries)) for role, entries in roles.items()}
        for task, roles in replies.items()
    }


def _turn(entry: Json) -> Turn:
    files = _files_in(_SCRIPT / entry["files"]) if "files" in entry else None
    return Turn(files, report=entry["report"])


def _files_in(folder: Path) -> dict[str, str]:
    files = {}
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder)
        if path.is_file() and "__pycache__" not in name.parts:
            files[name.as_posix()] = path.read_text(encoding="utf-8")
    return files
