"""A model that plays every part of a run from a script."""

from __future__ import annotations

import html
import re
import shlex
import threading
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

import yaml

from msd_tools.demo.api import ApiError, Request, text
from msd_tools.demo.example import files_in
from msd_tools.demo.model import SCRIPT
from msd_tools.errors import Json
from tests.scripted.agents import Conversation, Turn, play_agent
from tests.scripted.orchestrator import AskingOrchestrator

Script = Mapping[str, Mapping[str, Sequence[Turn]]]
"""By task, then by role: one turn for each ticket."""
_TYPED = re.compile(r"<command-name>/?(.*?)</command-name>(?:\s*<command-args>(.*?)</command-)?")
_COMPACTION = "create a detailed summary of the conversation"


class ScriptedModel:
    """Past the script's end, executors write their declared files and gates approve.

    The verifier's turns may stand under any task. `answers` are the option ids that the user picks.
    """

    def __init__(
        self, top: Path, script: Script | None = None, answers: Sequence[str] = ()
    ) -> None:
        self._top, self._script = top.resolve(), script or {}
        self._answers = answers
        self._orchestrator: AskingOrchestrator | None = None
        self._agents: dict[tuple[str, str], Conversation] = {}
        self._tickets: dict[tuple[str, str], list[str]] = defaultdict(list)
        self._lock = threading.Lock()

    def __call__(self, request: Request) -> list[Json] | ApiError:
        if _COMPACTION in request.news:
            return [text("<summary>An MSD run is under way.</summary>")]
        if request.role in ("side", "agent"):
            return [text("Nothing to add.")]
        with self._lock:
            if request.agent_id is None:
                return self._orchestrate(request)
            work = request.agent_id, request.ticket
            if work in self._agents:
                return self._agents[work].send(request)
            self._agents[work] = play_agent(request, self._turn_for(request), self._top)
            return next(self._agents[work])

    def begin(self, skill: str, arguments: list[str]) -> list[Json]:
        """The first reply to this run command."""
        self._orchestrator = AskingOrchestrator(skill, arguments, self._answers)
        return self._orchestrator.begin()

    def _orchestrate(self, request: Request) -> list[Json]:
        for name, arguments in _TYPED.findall(request.news):
            if "msd" in name or "agent-spec" in name:
                return self.begin(name, shlex.split(html.unescape(arguments)))
        if not self._orchestrator:
            return [text("No MSD command was typed.")]
        return self._orchestrator(request)

    def _turn_for(self, request: Request) -> Turn:
        tickets = self._tickets[request.task, request.role]
        if request.ticket not in tickets:
            tickets.append(request.ticket)
        turns = self._script.get(request.task, {}).get(request.role, ())
        if request.role == "verifier":
            turns = [turn for roles in self._script.values() for turn in roles.get("verifier", ())]
        number = tickets.index(request.ticket)
        return turns[number] if number < len(turns) else Turn()


def example_script() -> Script:
    """What the demo's agents do."""
    replies = yaml.safe_load((SCRIPT / "replies.yaml").read_bytes())
    return {
        task: {role: list(map(_turn, entries)) for role, entries in roles.items()}
        for task, roles in replies.items()
    }


def _turn(entry: Json) -> Turn:
    files = files_in(SCRIPT / entry["files"]) if "files" in entry else None
    return Turn(files, report=entry["report"])
