"""The demo's orchestrator, which here also asks the user and pauses at a usage limit."""

from __future__ import annotations

import re
from collections.abc import Sequence

from msd_tools.demo.api import ApiError, Request, text, tool
from msd_tools.demo.orchestrator import Orchestrator, bash
from msd_tools.errors import Json

USAGE_LIMIT = ApiError(429, "rate_limit_error", "You have reached your usage limit.")


class AskingOrchestrator(Orchestrator):
    def __init__(self, skill: str, arguments: list[str], answers: Sequence[str]) -> None:
        plan, *options = arguments or [""]
        if options and not options[0].startswith("-"):
            options.insert(0, "--executor")
        super().__init__("execute-phase" if "phase" in skill else "run-tasks", plan, options)
        self._answers = answers
        self._asked: list[Json] = []

    def calls_for(self, actions: list[Json], request: Request) -> list[Json]:
        if USAGE_LIMIT.message in request.news:
            return [bash("msd-tools", "run", "pause", self.plan, "--limit")]
        choices = [self._submit_choice(action, request.news) for action in self._asked]
        self._asked = []
        return choices + super().calls_for(actions, request)

    def call_for(self, action: Json, request: Request) -> Json:
        if action["do"] != "ask":
            return super().call_for(action, request)
        offered = [option["id"] for option in action["options"]]
        if choice := next((option for option in self._answers if option in offered), None):
            return bash("msd-tools", "run", "answer", self.plan, action["id"], choice)
        if "AskUserQuestion" not in request.tools:
            return super().call_for(action, request)
        self._asked.append(action)
        options = [{"label": each["label"], "description": ""} for each in action["options"]]
        question = {"question": action["question"], "header": "MSD", "options": options}
        return tool("AskUserQuestion", questions=[question | {"multiSelect": False}])

    def _submit_choice(self, action: Json, news: str) -> Json:
        answer = ["msd-tools", "run", "answer", self.plan, action["id"]]
        for option in action["options"]:
            if f'="{option["label"]}"' in news:
                return bash(*answer, option["id"])
        typed = re.search(r'"="(.*?)"', news)
        return bash(*answer, "other", "--text", typed[1]) if typed else text("No answer came.")
