"""Scripted planning agents. Each reads what it is given, and fills in its definition's form."""

import json
import re
from pathlib import Path

from msd_tools.demo.api import text, tool
from tests.prompts import documents
from tests.prompts.documents import fill, form_in
from tests.prompts.prompts import AGENTS


def call(name, **arguments):
    """One tool call that must succeed; its result."""
    request = yield [tool(name, **arguments)]
    results = [
        block
        for message in request.body["messages"]
        if isinstance(message["content"], list)
        for block in message["content"]
        if block["type"] == "tool_result"
    ]
    assert not results[-1].get("is_error"), (name, arguments, request.news)
    return request.news


def read(path):
    shown = yield from call("Read", file_path=str(path))
    return "\n".join(re.findall(r"(?m)^ *\d+[\t→](.*)$", shown)) + "\n"


def write(path, content):
    if Path(path).exists():
        yield from read(path)
    yield from call("Write", file_path=str(path), content=content)


def edit(path, pattern, new):
    old = re.search(pattern, (yield from read(path)))[0]
    yield from call("Edit", file_path=str(path), old_string=old, new_string=new)


class Agent:
    """`verdicts` holds, by agent, the statuses that it gives in turn before it passes things."""

    def __init__(self, request, prompt, verdicts):
        (definition,) = (each for each in AGENTS if each.body.strip()[:200] in request.system)
        self.name, self.model, self._system = definition.name, request.model, request.system
        self.given = dict(line.split(": ", 1) for line in prompt.splitlines())
        self._verdicts = verdicts.get(self.name, [])

    def paths(self, label):
        names = self.given[label].split(", ") if label in self.given else []
        return [Path(self.given.get("Root", ""), name) for name in names]

    def verdict(self, usual):
        return self._verdicts.pop(0) if self._verdicts else usual

    def work(self):
        for path in self.paths("Read"):
            yield from read(path)
        special = self.name.removeprefix("msd-").removeprefix("agent-spec-").replace("-", "_")
        yield from getattr(self, special, self.report)()
        while True:
            yield [text(f"{self.name} is done.")]

    def report(self):
        plans = re.findall(r"\b\d\d-\d\d\b", self.given.get("Plans", "01-01").split(" in ")[0])
        status = self.verdict("verified" if "security" in self.name else "passed")
        values = documents.ROADMAP | {
            "passed": status,
            "verified": status,
            "the Round": self.given.get("Round", ""),
            "ids of the plans": ", ".join(f"'{each}'" for each in plans),
        }
        if status != "silent":
            yield from write(self.paths("Write")[0], fill(form_in(self._system), values))

    def acceptance_tester(self):
        values = {"testing": "complete", "ids of the plans": "'01-01'", "pass": "issue"}
        form = fill(form_in(self._system), values | {"failed": "failed"})
        yield from write(self.paths("Write")[0], form)

    def advisor_researcher(self):
        yield from ()

    def codebase_mapper(self):
        for path in self.paths("Write"):
            yield from write(path, f"# {path.stem}\n\n{self.verdict('None found.')}\n")

    def ui_researcher(self):
        if self.given["Mode"] == "new":
            yield from self.report()
        else:
            yield from edit(self.paths("Write")[0], r"status: \w+", "status: draft")

    def ui_checker(self):
        (contract,) = self.paths("Contract")
        rounds = int(re.search(r"round: (\d+)", (yield from read(contract)))[1])
        signed = f"status: {self.verdict('approved')}\nround: {rounds + 1}"
        yield from edit(contract, r"status: \w+\nround: \d+", signed)

    def qa_test_generator(self):
        yield from write(self.paths("Write")[0], json.dumps(json.loads(form_in(self._system))))

    def planner(self):
        if self.given["Mode"] == "feature":
            yield from self._plan_feature()
        elif "Report" in self.given:
            yield from edit(self.paths("Report")[0], r"status: \w+", "status: revised")
        else:
            number = "02" if self.given["Mode"] == "gaps" else "01"
            values = documents.PLAN | {"MM": number, "plan ids": self.verdict("")}
            values |= {"plan ids": "'01-01'", "1, or": "2"} if number == "02" else {}
            path = Path(self.given["Folder"], f"01-{number}-PLAN.md")
            yield from write(path, fill(form_in(self._system), values))

    def _plan_feature(self):
        for path in (path for path in self.paths("Write") if not path.exists()):
            is_task = path.stem in documents.TASKS
            name = "task.md" if is_task else path.name.lstrip(".")
            form = yield from read(Path(self.given["Templates"], name))
            values = documents.task_values(path.stem) if is_task else documents.FEATURE
            is_plan = name == "task_plan.md"
            yield from write(path, documents.task_plan(form) if is_plan else fill(form, values))
