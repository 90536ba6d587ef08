"""Scripted executors and gates. They work through the client's tools, as a model would."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Generator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from msd_tools.demo.api import ApiError, Request, text, tool
from msd_tools.demo.model import all_met, write_files
from msd_tools.demo.orchestrator import bash
from msd_tools.engine.context import RunContext
from msd_tools.errors import Json
from msd_tools.plans.load import open_writer
from msd_tools.plans.model import Plan, Task
from msd_tools.policy.paths import is_exact
from msd_tools.store.paths import open_plan

Conversation = Generator["list[Json] | ApiError", Request, None]
_BRIEF_COMMAND = re.compile(r"`(msd-tools run brief [^`]+)`")
_BRIEF_PATH = re.compile(r'"brief_path": ("(?:[^"\\]|\\.)*")')


@dataclass(frozen=True)
class Turn:
    """What an agent does with one ticket."""

    files: Mapping[str, str] | None = None
    """Text by path from the top. None: an executor writes something in each declared file."""
    commands: Sequence[str] = ()
    """Run after the files are written. The rig's `allow` must cover them."""
    report: Json | str = field(default_factory=dict)
    """Laid over a report of success; a string is sent as it is."""
    error: ApiError | None = None
    """Ends the agent after its files and commands, in place of its report."""
    commit: bool = True
    """In a phase: whether the executor commits its files and writes its summary."""


def play_agent(request: Request, turn: Turn, top: Path) -> Conversation:
    """Yields each reply, and is sent the request that follows it."""
    brief, report_command = request.prompt, None
    if "Ticket: " not in brief and (claim := _BRIEF_COMMAND.search(brief)):
        if "Bash" not in request.tools:
            raise RuntimeError(f"{request.ticket} is told to run {claim[1]}, but has no Bash")
        request = yield [tool("Bash", command=claim[1])]
        if not (path := _BRIEF_PATH.search(request.news)):
            while True:
                request = yield _say(request, f"I got no brief: {request.news}")
        request = yield [tool("Read", file_path=str(top / json.loads(path[1])))]
        brief = re.sub(r"(?m)^ *\d+[\t→]", "", request.news)
        report_command = claim[1].replace("run brief", "run report", 1)
    written: list[str] = []
    if request.role == "executor":
        written = yield from _execute(request, turn, top)
    else:
        yield from write_files(turn.files or {}, top)
        yield from _run(turn.commands)
    while turn.error:
        yield turn.error
    report = _report(request, turn, brief, written)
    if report_command:
        quotable = report.replace("'", r"\u0027")
        request = yield [tool("Bash", command=f"{report_command} <<< '{quotable}'")]
    words = "Filed." if report_command else report
    while True:
        request = yield _say(request, words)
        words = "Filed." if report_command or "is filed" in request.news else report


def _say(request: Request, words: str) -> list[Json]:
    if "SubagentHandback" in request.tools:
        return [tool("SubagentHandback", message=words)]
    return [text(words)]


def _execute(request: Request, turn: Turn, top: Path) -> Generator[list[Json], Request, list[str]]:
    """Returns the files that it wrote, from the project's folder."""
    plan = RunContext(top, str(open_plan(top)), read_only=True).plan
    # The fix for a wave's failed hook is not a task of the plan.
    task = next((task for task in plan.tasks if task.id == request.task), Task(request.task))
    files = _declared(plan, task, request.ticket) if turn.files is None else turn.files
    yield from write_files(files, top)
    yield from _run(turn.commands)
    if plan.format == "planning" and turn.commit and not turn.error:
        if files:
            message = f"feat({task.id}): {task.title}"
            yield [
                bash("msd-tools", "git", "commit", plan.path, task.id, "-m", message, "--", *files)
            ]
        summary = open_writer(plan).summary_path(task.id)  # type: ignore[attr-defined]
        written = f"---\nstatus: complete\n---\n\n# {task.id} Summary\n\nBuilt as planned.\n"
        yield from write_files({summary: written}, top)
    return [os.path.relpath(top / name, top / plan.project) for name in files]


def _declared(plan: Plan, task: Task, ticket: str) -> dict[str, str]:
    """Each declared file with one line more, which is the same whenever the run is repeated."""
    line = f"# {ticket.rpartition('-')[0]}\n"
    paths = [Path(plan.project, path) for path in task.paths if is_exact(path)]
    paths = [path for path in paths if not path.is_absolute()] or [Path(f"{task.id}.txt")]
    files = {}
    for path in paths:
        file = plan.top / path
        files[path.as_posix()] = (file.read_text(encoding="utf-8") if file.is_file() else "") + line
    return files


def _run(commands: Sequence[str]) -> Generator[list[Json], Request, None]:
    for command in commands:
        yield [tool("Bash", command=command)]


def _report(request: Request, turn: Turn, brief: str, files: list[str]) -> str:
    if isinstance(turn.report, str):
        return turn.report
    if request.role == "executor":
        done = {"status": "done", "summary": f"Built {request.task}.", "files": files}
        return json.dumps(done | turn.report)
    criteria = {each["id"]: each for each in all_met(brief)}
    for criterion in turn.report.get("criteria", []):
        criteria[criterion["id"]] = criterion
    return json.dumps({"findings": [], **turn.report, "criteria": list(criteria.values())})
