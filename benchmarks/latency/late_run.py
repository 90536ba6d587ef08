"""Every command and hook of a run, timed on its last tasks, when the journal is longest."""

from __future__ import annotations

import json
import shlex
from itertools import cycle
from pathlib import Path

from benchmarks.latency.timing import MSD_TOOLS, SESSION, Timings
from benchmarks.projects import SDD_PLAN, prose, sdd_project, write
from msd_tools.engine import plan_files
from msd_tools.engine.context import RunContext, open_run
from msd_tools.engine.effects import tickets
from msd_tools.engine.journal import Journal, run_folder
from msd_tools.engine.submit_report import file_report
from msd_tools.engine.turns import advance
from msd_tools.errors import Json
from msd_tools.machine.check_state import CheckResult
from msd_tools.machine.events.checks import CheckRan
from msd_tools.machine.events.plan import PlanWritten
from msd_tools.machine.events.run import HeadMoved
from msd_tools.machine.state import Run
from msd_tools.machine.ticket import Ticket

TASK_BYTES = 22_000
TIMED_TASKS = 4
TRANSCRIPT_LINES = 300
_AT_ANY_TIME = (
    "init run-tasks PLAN", "plan show PLAN", "plan check PLAN", "plan waves PLAN",
    "git diff PLAN T1", "status PLAN", "preview PLAN", "report PLAN", "show orchestrator",
    "run pause PLAN", "run start PLAN",
)  # fmt: skip


def measure(top: Path, tasks: int, repeats: int) -> Timings:
    sdd_project(top, tasks, TASK_BYTES)
    player = Player(top)
    player.msd("run start PLAN")
    with open_run(SDD_PLAN, top) as context:
        _fast_forward(context, tasks - TIMED_TASKS)
    player.timings.samples.clear()
    for line in _AT_ANY_TIME * repeats:
        player.msd(line)
    player.finish()
    for line in (f"undo PLAN T{tasks}", "clean"):
        player.msd(line)
    return player.timings


def _do_the_work(top: Path, run: Run, ticket: Ticket) -> str:
    """What an agent would do with this ticket. Returns its report."""
    task = run.tasks[ticket.task].spec
    if ticket.role != "executor":
        met = [{"id": name, "met": True, "evidence": "Its test passes."} for name in task.criteria]
        return json.dumps({"findings": [], "criteria": met})
    for path in task.paths:
        write(top, path, prose(4000, path))
    return json.dumps({"status": "done", "summary": prose(600), "files": task.paths})


def _fast_forward(context: RunContext, tasks: int) -> None:
    """Record the commands' events from one process, and write the plan's files only once."""
    run, context.can_write_plan = context.run, False
    while sum(work.step == "done" for work in run.planned) < tasks:
        ticket = next(iter(run.open.values()))
        tickets.claim(context, ticket)
        if ticket.role == "check":
            result = CheckResult(ticket.command, green=True)
            context.record(CheckRan(ticket.id, ticket.task, result, context.now()))
        else:
            report = _do_the_work(context.top, run, ticket)
            if ticket.role == "executor":
                context.forget_now()
            file_report(context, ticket, report)
        advance(context)
        context.record(PlanWritten({}, run.plan_files.log_size))
    context.can_write_plan = True
    context.record(HeadMoved(run.branch, run.commit))
    run.plan_files.unwritten = run.events[:]
    plan_files.sync(context)


def _transcript_line(number: int) -> str:
    message = {
        "id": number,
        "model": "sonnet",
        "content": prose(2000),
        "usage": {"input_tokens": 9},
    }
    return json.dumps({"timestamp": "2026-01-05T10:00:00Z", "message": message}) + "\n"


class Player:
    """Takes the part of the client and the agents, by turns with hooks and without."""

    def __init__(self, top: Path) -> None:
        self.top, self.timings = top, Timings(top)
        self.transcript = str(top / ".git" / "transcript.jsonl")
        write(top, self.transcript, "".join(map(_transcript_line, range(TRANSCRIPT_LINES))))

    @property
    def run(self) -> Run:
        return Journal(run_folder(self.top, SDD_PLAN)).run

    def msd(self, line: str, *more: str, note: str = "", stdin: str = "") -> str:
        label = f"`{line.partition(' PLAN')[0]}`{note}"
        words = line.replace("PLAN", SDD_PLAN).split()
        return self.timings.run(label, MSD_TOOLS, *words, *more, stdin=stdin)

    def hook(self, label: str, event: str, entry: str = "open", **fields: object) -> str:
        payload = {"hook_event_name": event, "session_id": SESSION, "cwd": str(self.top), **fields}
        payload |= {"transcript_path": self.transcript, "agent_transcript_path": self.transcript}
        label = f"Hook: {label}"
        answer = self.timings.run(label, MSD_TOOLS, "hook", entry, stdin=json.dumps(payload))
        if '"deny"' in answer or '"MSD: ' in answer:
            raise RuntimeError(f"{label} failed: {answer}")
        return answer

    def finish(self) -> None:
        ways = cycle((self._with_hooks, self._without_hooks))
        way_of = {work.id: next(ways) for work in self.run.planned}
        while (due := json.loads(self.msd("run next PLAN")))["state"] == "running":
            action = due["actions"][0]
            if action["do"] == "shell":
                program = MSD_TOOLS.replace("bin/msd-tools", "bin/msd-check")
                self.timings.run("`msd-check`", program, *shlex.split(action["command"])[1:])
            else:
                way_of[action["task"]](action)
        if due["state"] != "completed":
            raise RuntimeError(f"the run ended {due}")

    def _work(self, action: Json) -> tuple[str, str]:
        run = self.run
        whose = "an executor's" if action["role"] == "executor" else "a gate's"
        return _do_the_work(self.top, run, run.tickets[action["ticket"]]), whose

    def _without_hooks(self, action: Json) -> None:
        self.msd("run brief PLAN", action["ticket"])
        report, whose = self._work(action)
        self.msd("run report PLAN", action["ticket"], note=f", {whose}", stdin=report)

    def _with_hooks(self, action: Json) -> None:
        name = action["ticket"]
        call = {
            "tool_name": "Agent",
            "tool_use_id": name,
            "tool_input": {"prompt": action["prompt"]},
        }
        self.hook("expand a ticket", "PreToolUse", **call)
        launched = {"status": "async_launched", "agentId": name}
        self.hook("an agent was launched", "PostToolUse", **call, tool_response=launched)
        running = [{"id": name, "status": "running"}]
        self.hook("the orchestrator waits", "Stop", background_tasks=running)
        self._use_tools(action)
        report, whose = self._work(action)
        self.hook(
            f"file {whose} report", "SubagentStop", agent_id=name, last_assistant_message=report
        )
        notice = f"<task-notification><task-id>{name}</task-id><status>completed</status>"
        self.hook("a result arrives", "UserPromptSubmit", prompt=notice)

    def _use_tools(self, action: Json) -> None:
        def use(label: str, tool: str, entry: str = "open", **arguments: str) -> None:
            facts = {"agent_id": action["ticket"], "tool_name": tool, "tool_input": arguments}
            self.hook(label, "PreToolUse", entry, **facts)

        use("approve a call", "Bash", "approve", command=f"msd-tools status {SDD_PLAN}")
        for _ in range(2):
            use("guard a command", "Bash", command="git status && pytest -q | tail")
            if action["role"] == "executor":
                path = self.run.tasks[action["task"]].spec.paths[0]
                use("guard an edit", "Edit", file_path=str(self.top / path))
