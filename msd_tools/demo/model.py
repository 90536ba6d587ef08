"""A model that plays every part of a run from a script."""

from __future__ import annotations

import threading
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from msd_tools.demo.agents import Conversation, Turn, play_agent
from msd_tools.demo.api import ApiError, Request, text
from msd_tools.demo.orchestrator import Orchestrator
from msd_tools.errors import Json

Script = Mapping[str, Mapping[str, Sequence[Turn]]]
"""By task, then by role: one turn for each ticket."""
_COMPACTION = "create a detailed summary of the conversation"


class ScriptedModel:
    """Past the script's end, executors write their declared files and gates approve.

    The verifier's turns may stand under any task. `answers` are the option ids that the user picks.
    """

    def __init__(
        self, top: Path, script: Script | None = None, answers: Sequence[str] = ()
    ) -> None:
        self._top, self._script = top.resolve(), script or {}
        self._orchestrator = Orchestrator(answers)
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
                return self._orchestrator(request)
            work = request.agent_id, request.ticket
            if work in self._agents:
                return self._agents[work].send(request)
            self._agents[work] = play_agent(request, self._turn_for(request), self._top)
            return next(self._agents[work])

    def _turn_for(self, request: Request) -> Turn:
        tickets = self._tickets[request.task, request.role]
        if request.ticket not in tickets:
            tickets.append(request.ticket)
        turns = self._script.get(request.task, {}).get(request.role, ())
        if request.role == "verifier":
            turns = [turn for roles in self._script.values() for turn in roles.get("verifier", ())]
        number = tickets.index(request.ticket)
        return turns[number] if number < len(turns) else Turn()
