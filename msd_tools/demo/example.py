"""The example project, and the script that builds it."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import time
from pathlib import Path

import yaml

from msd_tools.demo.agents import Turn
from msd_tools.demo.api import ApiError, Model, Request
from msd_tools.demo.model import Script, ScriptedModel
from msd_tools.engine.journal import read_run
from msd_tools.errors import Json, MsdError
from msd_tools.store.paths import PLUGIN_ROOT
from msd_tools.store.roles import EXECUTOR, QA

PLAN = "docs/specs/features/settle-up/v1/task_plan.md"
COMMAND = f"/msd:agent-spec-sdd-run-tasks {PLAN} --schedule eager --yes"
_QA_WAITS_SECONDS = 10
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


def example_model(top: Path) -> Model:
    """A scripted QA takes no time, so it waits until a builder that is due has started."""
    scripted = ScriptedModel(top, example_script())

    def model(request: Request) -> list[Json] | ApiError:
        deadline = time.monotonic() + _QA_WAITS_SECONDS
        while request.role == QA and time.monotonic() < deadline and _builder_is_due(top):
            time.sleep(0.2)
        return scripted(request)

    return model


def _builder_is_due(top: Path) -> bool:
    run = read_run(top, PLAN)
    return bool(run and any(not ticket.claimed for ticket in run.open_for(EXECUTOR)))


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
