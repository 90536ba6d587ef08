"""A scripted orchestrator: it opens the run, then does what `actions` say and nothing else."""

from __future__ import annotations

import json
import re
import shlex
from collections.abc import Iterator, Sequence

from msd_tools.demo.api import Request, text, tool
from msd_tools.errors import Json

WAITING = "Waiting for the agents."
"""A model that ends its turn with these words expects to be woken again."""
_LAUNCHED = re.compile(
    r'(?:agent launched.*?agentId: |background (?:with |\()ID: |"resumedAgentId":")(\w+)', re.S
)
_ARRIVED = re.compile(r'(?:<task-id>|<agent-message from=")(\w+)')
_ANSWER = re.compile(r'\{"(?:state|error)":')


def bash(*words: str) -> Json:
    return tool("Bash", command=shlex.join(words))


def answers_in(news: str) -> Iterator[Json]:
    """Each JSON object that `msd-tools` printed or a hook passed on."""
    for start in _ANSWER.finditer(news):
        try:
            yield json.JSONDecoder().raw_decode(news, start.start())[0]
        except ValueError:
            continue


class Orchestrator:
    def __init__(self, workflow: str, plan: str, options: Sequence[str]) -> None:
        self.plan = plan
        self._init = bash("msd-tools", "init", workflow, plan)
        self._start_calls = [
            bash("msd-tools", "plan", "waves", plan),
            bash("msd-tools", "run", "start", plan, *options),
        ]
        self._done: set[str] = set()
        self._running: set[str] = set()
        self._said_idle = False

    def begin(self) -> list[Json]:
        """The reply to the command that was typed."""
        return [self._init]

    def __call__(self, request: Request) -> list[Json]:
        answers = list(answers_in(request.news))
        errors = [answer["error"] for answer in answers if "error" in answer]
        start_calls, self._start_calls = self._start_calls, []
        if errors and not self._done:
            return [text(f"MSD stopped: {errors[-1]['message']} {errors[-1]['hint']}")]
        if start_calls:
            return start_calls
        self._running.update(_LAUNCHED.findall(request.news))
        self._running.difference_update(_ARRIVED.findall(request.news))
        return self._reply(request, [answer for answer in answers if "actions" in answer])

    def _reply(self, request: Request, answers: list[Json]) -> list[Json]:
        for answer in answers:
            if answer["state"] != "running":
                return [text(f"The run is {answer['state']}. {answer.get('reason') or ''}".strip())]
        actions = [action for answer in answers for action in answer["actions"]]
        if calls := self.calls_for(actions, request):
            self._said_idle = False
            return calls
        if self._running and (answers or not _ARRIVED.search(request.news)):
            return [text(WAITING)]
        if self._said_idle:
            return [text(f"The run is stuck: {request.news[:2000]}")]
        self._said_idle = not self._running
        return [bash("msd-tools", "run", "next", self.plan, *["--idle"] * self._said_idle)]

    def calls_for(self, actions: list[Json], request: Request) -> list[Json]:
        """A call for each action that has had none."""
        calls = []
        for action in actions:
            name = action.get("ticket") or action.get("id") or action["command"]
            if name not in self._done:
                self._done.add(name)
                calls.append(self.call_for(action, request))
        return calls

    def call_for(self, action: Json, request: Request) -> Json:
        if action.get("resume"):
            return tool("SendMessage", to=action["resume"], message=action["prompt"])
        if action["do"] == "agent":
            names = {"agent": "subagent_type", "model": "model", "effort": "effort"}
            chosen = {name: action[key] for key, name in names.items() if action.get(key)}
            return tool("Agent", description=action["ticket"], prompt=action["prompt"], **chosen)
        if action["do"] == "shell":
            keys = ("command", "timeout", "run_in_background")
            return tool("Bash", **{key: action[key] for key in keys if action.get(key)})
        return text(f"Nobody is here to answer: {action['question']}")
