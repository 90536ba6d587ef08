"""A scripted orchestrator: it opens the run, then does what `actions` say and nothing else."""

from __future__ import annotations

import html
import json
import re
import shlex
from collections.abc import Iterator, Sequence

from msd_tools.demo.api import USAGE_LIMIT, Request, text, tool
from msd_tools.demo.rig import WAITING
from msd_tools.errors import Json

_TYPED = re.compile(r"<command-name>/?(.*?)</command-name>(?:\s*<command-args>(.*?)</command-)?")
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
    def __init__(self, answers: Sequence[str]) -> None:
        self._answers = answers
        self._plan = ""
        self._start_calls: list[Json] = []
        self._done: set[str] = set()
        self._running: set[str] = set()
        self._asked: list[Json] = []
        self._said_idle = False

    def __call__(self, request: Request) -> list[Json]:
        news = request.news
        for name, arguments in _TYPED.findall(news):
            if "msd" in name or "agent-spec" in name:
                return self._begin(name, shlex.split(html.unescape(arguments)))
        if not self._plan:
            return [text("No MSD command was typed.")]
        answers = list(answers_in(news))
        errors = [answer["error"] for answer in answers if "error" in answer]
        start_calls, self._start_calls = self._start_calls, []
        if errors and not self._done:
            return [text(f"MSD stopped: {errors[-1]['message']} {errors[-1]['hint']}")]
        if start_calls:
            return start_calls
        self._running.update(_LAUNCHED.findall(news))
        self._running.difference_update(_ARRIVED.findall(news))
        return self._next_calls(request, [answer for answer in answers if "actions" in answer])

    def _begin(self, name: str, arguments: list[str]) -> list[Json]:
        self._plan, *options = arguments or [""]
        if options and not options[0].startswith("-"):
            options.insert(0, "--executor")
        workflow = "execute-phase" if "phase" in name else "run-tasks"
        self._start_calls = [
            bash("msd-tools", "plan", "waves", self._plan),
            bash("msd-tools", "run", "start", self._plan, *options),
        ]
        self._done, self._running, self._asked, self._said_idle = set(), set(), [], False
        return [bash("msd-tools", "init", workflow, self._plan)]

    def _next_calls(self, request: Request, answers: list[Json]) -> list[Json]:
        for answer in answers:
            if answer["state"] != "running":
                return [text(f"The run is {answer['state']}. {answer.get('reason') or ''}".strip())]
        if USAGE_LIMIT.message in request.news:
            return [bash("msd-tools", "run", "pause", self._plan, "--limit")]
        calls = [self._submit_choice(action, request.news) for action in self._asked]
        self._asked = []
        for action in (action for answer in answers for action in answer["actions"]):
            name = action.get("ticket") or action.get("id") or action["command"]
            if name not in self._done:
                self._done.add(name)
                calls.append(self._call_for(action, request))
        if calls:
            self._said_idle = False
            return calls
        if self._running and (answers or not _ARRIVED.search(request.news)):
            return [text(WAITING)]
        if self._said_idle:
            return [text(f"The run is stuck: {request.news[:2000]}")]
        self._said_idle = not self._running
        return [bash("msd-tools", "run", "next", self._plan, *["--idle"] * self._said_idle)]

    def _call_for(self, action: Json, request: Request) -> Json:
        if action.get("resume"):
            return tool("SendMessage", to=action["resume"], message=action["prompt"])
        if action["do"] == "agent":
            names = {"agent": "subagent_type", "model": "model", "effort": "effort"}
            chosen = {name: action[key] for key, name in names.items() if action.get(key)}
            return tool("Agent", description=action["ticket"], prompt=action["prompt"], **chosen)
        if action["do"] == "shell":
            keys = ("command", "timeout", "run_in_background")
            return tool("Bash", **{key: action[key] for key in keys if action.get(key)})
        offered = [option["id"] for option in action["options"]]
        if choice := next((option for option in self._answers if option in offered), None):
            return bash("msd-tools", "run", "answer", self._plan, action["id"], choice)
        if "AskUserQuestion" not in request.tools:
            return text(f"Nobody is here to answer: {action['question']}")
        self._asked.append(action)
        options = [{"label": each["label"], "description": ""} for each in action["options"]]
        question = {"question": action["question"], "header": "MSD", "options": options}
        return tool("AskUserQuestion", questions=[question | {"multiSelect": False}])

    def _submit_choice(self, action: Json, news: str) -> Json:
        answer = ["msd-tools", "run", "answer", self._plan, action["id"]]
        for option in action["options"]:
            if f'="{option["label"]}"' in news:
                return bash(*answer, option["id"])
        typed = re.search(r'"="(.*?)"', news)
        return bash(*answer, "other", "--text", typed[1]) if typed else text("No answer came.")
