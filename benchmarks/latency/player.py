"""Plays a run through the real commands and hooks, and times each."""

from __future__ import annotations

import json
import shlex
from itertools import cycle
from pathlib import Path

from benchmarks.latency.timing import MSD_CHECK, MSD_TOOLS, SESSION, Timings
from benchmarks.projects import SDD_PLAN, prose, transcript, write
from msd_tools.engine.journal import Journal, run_folder
from msd_tools.errors import Json
from msd_tools.machine.state import Run
from msd_tools.machine.ticket import Ticket

TRANSCRIPT_LINES = 300


def do_the_work(top: Path, run: Run, ticket: Ticket) -> str:
    """What an agent would do with this ticket. Returns its report."""
    task = run.tasks[ticket.task].spec
    if ticket.role != "executor":
        met = [{"id": name, "met": True, "evidence": "Its test passes."} for name in task.criteria]
        return json.dumps({"findings": [], "criteria": met})
    for path in task.paths:
        write(top, path, prose(4000, path))
    return json.dumps({"status": "done", "summary": prose(600), "files": task.paths})


class Player:
    """Takes the part of the client and the agents, by turns with hooks and without."""

    def __init__(self, top: Path, plan: str = SDD_PLAN) -> None:
        self.top, self.plan, self.timings = top, plan, Timings(top)
        self.transcript = str(top / ".git" / "transcript.jsonl")
        write(top, self.transcript, transcript(TRANSCRIPT_LINES))

    @property
    def run(self) -> Run:
        return Journal(run_folder(self.top, self.plan)).run

    def msd(self, line: str, *more: str, note: str = "", stdin: str = "") -> str:
        label = f"`{line.partition(' PLAN')[0]}`{note}"
        words = line.replace("PLAN", self.plan).split()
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
                self.check(action)
            else:
                way_of[action["task"]](action)
        if due["state"] != "completed":
            raise RuntimeError(f"the run ended {due}")

    def play(self, steps: int) -> None:
        """Carry out the next few actions, without hooks."""
        for _ in range(steps):
            action = json.loads(self.msd("run next PLAN"))["actions"][0]
            if action["do"] == "shell":
                self.check(action)
            else:
                self._without_hooks(action)

    def check(self, action: Json) -> str:
        return self.timings.run("`msd-check`", MSD_CHECK, *shlex.split(action["command"])[1:])

    def _work(self, action: Json) -> tuple[str, str]:
        run = self.run
        whose = "an executor's" if action["role"] == "executor" else "a gate's"
        return do_the_work(self.top, run, run.tickets[action["ticket"]]), whose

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

        use("approve a call", "Bash", "approve", command=f"msd-tools status {self.plan}")
        for _ in range(2):
            use("guard a command", "Bash", command="git status && pytest -q | tail")
            if action["role"] == "executor":
                path = self.run.tasks[action["task"]].spec.paths[0]
                use("guard an edit", "Edit", file_path=str(self.top / path))
