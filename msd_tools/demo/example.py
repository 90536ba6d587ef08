"""The example project, and what its run has to show."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
from pathlib import Path

from msd_tools.engine.journal import read_run
from msd_tools.errors import MsdError
from msd_tools.store.paths import PLUGIN_ROOT
from msd_tools.store.roles import EXECUTOR, QA

PLAN = "docs/specs/features/settle-up/v1/task_plan.md"
OPTIONS = ("--schedule", "eager", "--yes")
COMMAND = " ".join(["/msd:agent-spec-sdd-run-tasks", PLAN, *OPTIONS])
_PROJECT = PLUGIN_ROOT / "examples" / "tab"


def copy_example(top: Path) -> None:
    """Make `top` a new repository whose one commit is the example."""
    if top.exists() and any(top.iterdir()):
        raise MsdError("not_empty", f"{top} is not empty", "Name a new folder, or none.")
    for name, content in files_in(_PROJECT).items():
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


def builds(top: Path) -> list[str]:
    """A line for each build: whether its builder was resumed, and which QA worked meanwhile."""
    run = read_run(top, PLAN)
    tickets = run.tickets.values() if run else ()
    spans = [(t, t.claimed_at, t.closed_at) for t in tickets if t.claimed_at and t.closed_at]
    lines = []
    for build, start, end in spans:
        if build.role == EXECUTOR:
            builder = "resumed" if build.was_resumed else "fresh"
            line = f"{build.task}, attempt {build.attempt}: a {builder} builder"
            judged = [
                t.task for t, since, to in spans if t.role == QA and since < end and start < to
            ]
            lines.append(line + (f", while QA judged {', '.join(judged)}" if judged else ""))
    return lines


def files_in(folder: Path) -> dict[str, str]:
    files = {}
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder)
        if path.is_file() and "__pycache__" not in name.parts:
            files[name.as_posix()] = path.read_text(encoding="utf-8")
    return files
