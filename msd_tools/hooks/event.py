"""One hook event: who caused it, in which run, and the answers that Claude Code understands."""

from __future__ import annotations

import json
import os
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msd_tools.errors import Json
from msd_tools.store.paths import find_top, has_git, msd_dir, open_plan

if TYPE_CHECKING:
    from msd_tools.machine.state import Run
    from msd_tools.machine.ticket import Ticket


class Event:
    def __init__(self, payload: Json) -> None:
        self.get = without_nulls(payload).get
        self.name: str = self.get("hook_event_name", "")
        self.session: str = self.get("session_id", "")
        self.agent: str | None = self.get("agent_id")
        self.tool: str = self.get("tool_name", "")
        self.mode: str = self.get("permission_mode", "")
        self.input = without_nulls(self.get("tool_input", {}))
        self.cwd = Path(self.get("cwd", "."))

    @property
    def command(self) -> str:
        """PowerShell's reads as bash's once its paths and escapes are respelled."""
        text: str = self.input.get("command", "")
        return text.replace("\\", "/").replace("`", "\\") if self.tool == "PowerShell" else text

    @property
    def running(self) -> dict[str, Json]:
        """The background agents and shells, by id. Only Stop and SubagentStop list them."""
        tasks = self.get("background_tasks", [])
        return {task["id"]: task for task in tasks if task.get("status") == "running"}

    @cached_property
    def top(self) -> Path:
        """The shell may have left the project, or gone into a repository inside it."""
        tops = [find_top(self.cwd), find_top(Path(os.environ.get("CLAUDE_PROJECT_DIR", self.cwd)))]
        return next((top for top in tops if top and open_plan(top)), tops[0] or self.cwd)

    @cached_property
    def plan(self) -> str:
        return (self.in_git and open_plan(self.top)) or ""

    @property
    def in_git(self) -> bool:
        return has_git(self.top)

    def read_run(self) -> Run:
        from msd_tools.engine.journal import Journal, run_folder

        return Journal(run_folder(self.top, self.plan)).run

    def review_tickets(self) -> Json:
        """The tickets of a review of existing work, until it has its result."""
        if not self.in_git:
            return {}
        folder = msd_dir(self.top) / "review"
        if not (folder / "review.json").exists() or (folder / "result.json").exists():
            return {}
        return dict(json.loads((folder / "review.json").read_bytes())["tickets"])

    def is_orchestrator_of(self, run: Run) -> bool:
        return not self.agent and self.session == run.session.id

    def transcript_of(self, agent: str) -> Path:
        usual = Path(self.get("transcript_path", "")).parent / self.session / "subagents"
        return Path(self.get("agent_transcript_path") or usual / f"agent-{agent}.jsonl")

    def ticket_in(self, run: Run, agent: str | None = None) -> Ticket | None:
        """The ticket that an agent holds. A foreground agent's id is known only from its files."""
        agent = agent or self.agent
        if agent is None:
            return None
        if held := run.tickets_of(agent):
            return held[-1]
        record = self.transcript_of(agent).with_suffix(".meta.json")
        call = json.loads(record.read_bytes()).get("toolUseId") if record.exists() else None
        return ticket_of_call(run, call)

    def answer(self, **fields: Any) -> Json:
        return {"hookSpecificOutput": {"hookEventName": self.name, **fields}}

    def allow(self, **fields: Any) -> Json:
        return self.answer(permissionDecision="allow", **fields)

    def deny(self, reason: str) -> Json:
        return self.answer(permissionDecision="deny", permissionDecisionReason=reason)


def without_nulls(fields: Json) -> Json:
    return {key: value for key, value in fields.items() if value is not None}


def ticket_of_call(run: Run, tool_use: str | None) -> Ticket | None:
    return next((t for t in run.tickets.values() if tool_use and t.tool_use == tool_use), None)


def block(reason: str) -> Json:
    return {"decision": "block", "reason": reason}
