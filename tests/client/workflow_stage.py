"""What a scripted orchestrator can do. Its every fact comes from the client.

Commands, prompts, template paths and the closing hint are cut from the skill text in the request,
and filled from the latest answer of `init`. Only the choice of the next step is scripted.
"""

import json
import re
import shlex
import threading
from datetime import date

from msd_tools.demo.api import Request, text, tool
from msd_tools.demo.orchestrator import WAITING
from tests.client import workflow_agents as agents
from tests.prompts.documents import fill
from tests.prompts.prompts import FENCE, code_in
from tests.scripted.model import ScriptedModel
from tests.support import ROOT

MAX_BATCHES = 10
_SLOT = re.compile(r"\{([^{}]+)\}")
_KEY = re.compile(r"[a-z_]+(\.\w+)*")


class Cleared(Exception):
    """The conversation ends here, as if by /clear."""


class Stage:
    """A model for the rig. `log` is what happened, over all conversations."""

    def __init__(self, top, scripts, verdicts=None, clear_after_each_batch=False):
        self.top, self._scripts, self._verdicts = top, scripts, verdicts or {}
        self._clears = clear_after_each_batch
        self.log, self.batches, self._rest = [], [], None
        self._threads, self._agents, self._lock = {}, {}, threading.Lock()

    def __call__(self, request):
        if request.role == "side":
            return [text("A title")]
        with self._lock:
            if request.agent_id is None and request.turn == 0:
                self._threads[None], self._rest = self._converse(request), None
            elif self._rest:
                return self._rest(request)
            elif request.agent_id in self._threads:
                return self._threads[request.agent_id].send(request)
            else:
                prompt = next(each for each in self._batch if each in request.text)
                self._agents[prompt] = agents.Agent(request, prompt, self._verdicts)
                self._threads[request.agent_id] = self._agents[prompt].work()
            return next(self._threads[request.agent_id])

    def _converse(self, request):
        name = re.search(r"<command-name>/(?:msd:)?([\w-]+)", request.text)[1]
        self.skill = request.text[request.text.index("Base directory for this skill") :]
        self.arguments = "".join(re.findall(r"(?m)^Arguments: (.*)", self.skill))
        self.facts, self.ending = {}, None
        for rules in re.findall(r"First read `([^`]+)`", self.skill):
            self.skill += yield from agents.read(rules)
        try:
            self.ending = yield from self._scripts[name](self)
            self.note(f"end: {self.ending}")
        except Cleared:
            self.note("/clear")
        while True:
            yield [text(self.ending or "Cleared.")]

    def note(self, line):
        for old, new in (
            (f"{self.top}/", ""),
            (self.top, "."),
            (ROOT, "PLUGIN"),
            (date.today(), "TODAY"),
        ):
            line = line.replace(str(old), new)
        self.log.append(line)

    def values(self, slot, words, only_existing=False):
        """A key of `init`, else the words of the script whose key `slot` starts with."""
        if not _KEY.fullmatch(slot) or slot in words:
            return _flatten([words[key] for key in words if slot.startswith(key)], False)
        value = self.facts
        for key in slot.split("."):
            value = value[words["focus"] if key == "FOCUS" else key]
        if slot.startswith("paths.") and only_existing and not self.facts["exists"][key]:
            return []
        return _flatten(value, only_existing)

    def _filled(self, line, words, only_existing=False):
        line = _SLOT.sub(lambda s: ", ".join(self.values(s[1], words, only_existing)), line)
        label, _, rest = line.partition(": ")
        return label, ", ".join(filter(None, rest.split(", ")))

    def command(self, start, **words):
        """The skill's command that starts so. Capitals and braces in it are filled from `words`."""
        written = next(code for code in code_in(self.skill) if start in code)
        filled = []
        for word in shlex.split(re.sub(r"(?<!\S)(\{[^{}]+\})(?!\S)", r"'\1'", written)):
            if word in words:
                filled += _flatten(words[word], False)
            elif _SLOT.fullmatch(word):
                filled += self.values(word[1:-1], words)
            elif written.startswith("msd-tools"):
                filled.append(_SLOT.sub(lambda slot: self.values(slot[1], words)[0], word))
            else:
                filled.append(word)
        return shlex.join(filled)

    def bash(self, start, **words):
        command = self.command(start, **words)
        if not re.match("msd-tools (init|resolve-model)", command):
            self.note(f"$ {command}")
        return (yield [tool("Bash", command=command)]).news

    def run(self, start, may_fail=False, **words):
        news = yield from self.bash(f"msd-tools {start}", **words)
        assert '{"' in news, news
        answer = json.JSONDecoder().raw_decode(news, news.index('{"'))[0]
        assert may_fail or "error" not in answer, answer
        return answer

    def init(self):
        words = " ".join(word for word in self.arguments.split() if not word.startswith("--"))
        phase = re.findall(r"^\d+", words)
        self.facts = yield from self.run("init", PHASE=phase, FEATURE=words, SENTENCE=words)
        return self.facts

    def read(self, slot):
        (path,) = self.values(slot, {})
        self.note(f"read {path}")
        return (yield from agents.read(self.top / path))

    def write(self, slot, template, values):
        (path,) = self.values(slot, {})
        self.note(f"write {path}")
        form = yield from agents.read(re.search(rf"`(/[^`]+/{template})`", self.skill)[1])
        yield from agents.write(self.top / path, fill(form, values))

    def spawn(self, agent, *each, block=0, attempt=1):
        """Start one agent for each set of words, all in one message, and wait for them."""
        assert len(self.batches) < MAX_BATCHES, "the workflow is going round in circles"
        choice = yield from self.run("resolve-model", AGENT=agent, N=attempt)
        chosen = {key: choice[key] for key in ("model", "effort") if choice[key]}
        self._batch = [self._prompt(agent, block, words) for words in each or [{}]]
        request = yield [
            tool("Agent", description=agent, subagent_type=f"msd:{agent}", prompt=prompt, **chosen)
            for prompt in self._batch
        ]
        heard = request.news
        while heard.count(f"{agent} is done.") < len(self._batch):
            assert "agentId" in heard, heard
            heard += (yield [text(WAITING)]).news
        started = [self._agents.pop(prompt) for prompt in self._batch]
        assert {each.name for each in started} == {agent}
        self.batches.append(started)
        self.note(f"spawn {len(started)} × {agent} on {_families(started)}")
        for prompt in self._batch:
            self.note("  - " + prompt.replace("\n", "\n    "))
        if self._clears:
            raise Cleared
        yield from self.init()

    def _prompt(self, agent, block, words):
        blocks = [found[1] for found in FENCE.finditer(self.skill) if _named_before(found) == agent]
        lines = [
            self._filled(line, words, line.startswith("Read:"))
            for line in blocks[block].splitlines()
        ]
        return "\n".join(f"{label}: {rest}" for label, rest in lines if rest)

    def hand_over(self, arguments):
        """From here on, the scripted model of a run plays every part."""
        self.note(f"run {arguments}")
        self._rest = ScriptedModel(self.top)
        typed = f"<command-name>/msd:msd-run</command-name><command-args>{arguments}</command-args>"
        opening = {"tools": [{"name": "Bash"}], "messages": [{"role": "user", "content": typed}]}
        yield self._rest(Request(None, opening))

    def hint(self, command):
        """The skill's own spelling of the next command."""
        written = [code for code in code_in(self.skill) if code.startswith(f"/msd:{command}")]
        return _SLOT.sub(lambda slot: self.values(slot[1], {})[0], written[-1])


def _named_before(block):
    return re.findall(r"`((?:msd|agent-spec)-[a-z-]+)`", block.string[: block.start()])[-1]


def _families(started):
    """The models that the API was really asked for."""
    return ", ".join(sorted({re.search("opus|sonnet|haiku", each.model)[0] for each in started}))


def _flatten(value, only_existing):
    if isinstance(value, dict) and "path" in value:
        return [value["path"]] if value["exists"] or not only_existing else []
    if isinstance(value, dict | list):
        items = value.values() if isinstance(value, dict) else value
        return [each for item in items for each in _flatten(item, only_existing)]
    return [] if value in (None, "") else [str(value)]
