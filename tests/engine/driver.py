"""Plays the orchestrator and the agents through the commands, as with hooks off."""

import json
import os
import re
import shlex
from pathlib import Path

import click
from click.testing import CliRunner

from msd_tools.cli import cli, invoke
from msd_tools.cli.check import check
from msd_tools.engine.journal import read_run
from msd_tools.plans.load import load_plan


def finding(severity="high", category="logic", problem="It is wrong.", file="a.txt"):
    return {
        "severity": severity,
        "category": category,
        "file": file,
        "problem": problem,
        "fix": "Mend.",
    }


def all_met(brief):
    """An entry for each criterion in a brief."""
    listed = brief.partition("\n## Criteria\n")[2].partition("\n## ")[0]
    return [{"id": name, "met": True} for name in re.findall(r"(?m)^- (.+?): ", listed)]


class Refused(Exception):
    def __init__(self, error):
        super().__init__(error["message"])
        self.code, self.hint = error["code"], error["hint"]


class Driver:
    def __init__(self, project, plan, cwd=""):
        self.project, self.plan, self.cwd = project, plan, project.top / cwd
        self.due, self.briefs, self.dispatched, self.asked = {}, {}, [], []

    def execute(self, program, args, stdin):
        """The command's output. It runs in this process, since a test makes hundreds of calls."""
        argv = list(args)

        @click.command()
        def wrapper():
            invoke(program, "msd-tools", argv)

        before = Path.cwd()
        os.chdir(self.cwd)
        try:
            return CliRunner().invoke(wrapper, [], input=stdin, catch_exceptions=False).stdout
        finally:
            os.chdir(before)

    def msd(self, *args, stdin="", program=cli):
        answer = json.loads(self.execute(program, args, stdin))
        if "error" in answer:
            raise Refused(answer["error"])
        if "actions" in answer:
            self.due = answer
        return answer

    @property
    def run(self):
        return read_run(self.project.top, load_plan(self.plan, self.cwd).path)

    @property
    def statuses(self):
        return {task.id: task.status for task in load_plan(self.plan, self.cwd).tasks}

    @property
    def staged(self):
        names = self.project.git("diff", "--cached", "--name-only", "-z", "--no-renames")
        return sorted(filter(None, names.split("\0")))

    @property
    def log(self):
        return (self.cwd / self.plan).with_name("qa-observations.md").read_text()

    @property
    def waiting(self):
        """What is due, such as "T1 executor", "shell" or "ask"."""
        actions = self.due["actions"]
        return [f"{a['task']} {a['role']}" if a["do"] == "agent" else a["do"] for a in actions]

    def start(self, *options, check="true"):
        flags = ["--test-command", check] if check else []
        self.msd("run", "start", self.plan, *flags, *options)
        return self.checks()

    def next(self, *options):
        return self.msd("run", "next", self.plan, *options)

    def action(self, name):
        assert name in self.waiting, self.due
        return self.due["actions"][self.waiting.index(name)]

    def run_check(self, action):
        self.dispatched.append("shell")
        return self.msd(*shlex.split(action["command"])[1:], program=check)

    def checks(self):
        while "shell" in self.waiting:
            self.run_check(self.action("shell"))
        return self.due

    def claim(self, name):
        ticket = self.action(name)["ticket"]
        path = self.msd("run", "brief", self.plan, ticket)["brief_path"]
        self.briefs[name] = Path(path).read_text()
        self.dispatched.append(name)
        return ticket

    def report(self, ticket, report):
        text = report if isinstance(report, str) else json.dumps(report)
        return self.msd("run", "report", self.plan, ticket, stdin=text)

    def edit(self, files):
        for path, content in files.items():
            if content is None:
                (self.project.top / path).unlink()
            else:
                self.project.write(path, content)

    def build(self, task, edits=None, **report):
        ticket = self.claim(f"{task} executor")
        edits = self.usual_edits(task) if edits is None else edits
        self.edit(edits)
        files = [str(self.project.top / path) for path in edits]
        self.report(
            ticket, {"status": "done", "summary": f"Built {task}.", "files": files, **report}
        )
        return self.checks()

    def usual_edits(self, task):
        plan = load_plan(self.plan, self.cwd)
        paths = self.run.tasks[task].spec.paths
        paths = [str(Path(plan.project, path)) for path in paths]
        old = {p: self.project.read(p) if (plan.top / p).exists() else "" for p in paths}
        edits = {path: f"{text}{task}\n" for path, text in old.items()}
        if plan.format == "planning" and paths:
            edits[f"{plan.path}/{task}-SUMMARY.md"] = f"# {task}\n\nBuilt.\n"
        return edits

    def judge(self, name, *findings, **report):
        ticket = self.claim(name)
        criteria = {"criteria": all_met(self.briefs[name])} if name.endswith(" qa") else {}
        self.report(ticket, {"findings": list(findings), **criteria, **report})
        return self.checks()

    def approve(self, task):
        for role in ("qa", "tech_review"):
            if f"{task} {role}" in self.waiting:
                self.judge(f"{task} {role}")

    def reject_thrice(self, task):
        for _ in range(3):
            self.build(task)
            self.judge(f"{task} qa", finding())

    def answer(self, option=None, text=""):
        question = self.action("ask")
        self.asked.append(question["question"])
        option = option or next(o["id"] for o in question["options"] if o["recommended"])
        self.msd("run", "answer", self.plan, question["id"], option, "--text", text)
        return self.checks()

    @property
    def options(self):
        return [option["id"] for option in self.action("ask")["options"]]

    def patch(self, task):
        return Path(self.msd("git", "diff", self.plan, task)["patch_path"]).read_text()

    def gate_patch(self, name):
        """The patch that this gate was last given."""
        return Path(self.briefs[name].split("Patch: ")[1].splitlines()[0]).read_text()

    def gate_folder(self, name):
        """The copy of the project, with the change, that this gate was last given."""
        return Path(self.briefs[name].split("After: ")[1].splitlines()[0])

    def step(self, name=None):
        """An agent succeeds, or a question gets its recommended answer."""
        name = name or self.waiting[0]
        if name == "ask":
            self.answer()
        elif name.endswith("executor"):
            task = self.run.tasks[name.split()[0]]
            self.build(task.id, {} if task.build.to_claim else None)
        else:
            self.judge(name)

    def finish(self):
        while self.checks()["state"] == "running":
            self.step()
        return self.due
