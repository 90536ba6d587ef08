"""A review of existing work. It has no journal: each check and gate leaves one file."""

from __future__ import annotations

import json
import shlex
import shutil
from pathlib import Path

from msgspec import convert, to_builtins

from msd_tools.engine.actions import FOREGROUND_SECONDS
from msd_tools.engine.briefs import templates
from msd_tools.engine.checks.output import read_output, with_strict_pipes
from msd_tools.engine.checks.process import run_command
from msd_tools.engine.checks.selection import discover_checks
from msd_tools.engine.language import stated_language
from msd_tools.errors import Json
from msd_tools.machine.whole_review import MOST_FILES_A_PART
from msd_tools.messages import refusal, say, use_language
from msd_tools.plans.findings import Finding
from msd_tools.plans.model import Task
from msd_tools.policy.models import choose_model
from msd_tools.policy.report_types import GateReport
from msd_tools.policy.reports import parse_report
from msd_tools.policy.verdict import judge, mildness
from msd_tools.repo import gate_copies
from msd_tools.repo.changes import edited, patch
from msd_tools.repo.git import Repo
from msd_tools.repo.merge import merge_onto
from msd_tools.repo.snapshots import snapshot
from msd_tools.store.config import load_config
from msd_tools.store.files import write_atomic
from msd_tools.store.paths import msd_dir
from msd_tools.store.roles import GATES, MSD_ITSELF, QA
from msd_tools.workflows.review_scope import Scope

_FIRST_SLOT = 100  # A run's gates take the slots from 0.
_FAILED = "failed with exit "


class Review:
    def __init__(self, top: Path) -> None:
        self.repo, self.config = Repo(top), load_config(top)
        self.folder = msd_dir(top) / "review"

    def start(self, scope: Scope) -> Json:
        """Replace the last review, and say which checks to run and which agents to start."""
        shutil.rmtree(self.folder, ignore_errors=True)
        found = discover_checks(self.repo.top / scope.project, self.config) or [[]]
        checks = list(dict.fromkeys([*scope.commands, *found[0]]))
        if self.config.checks is not None:
            checks = [check.command for check in self.config.checks]
        actions: list[Json] = []
        tickets: Json = {}
        for number, (files, tasks) in enumerate(scope.parts(MOST_FILES_A_PART), 1):
            criteria = {name: text for task in tasks for name, text in task.criteria.items()}
            patch_path = self.folder / f"part{number}.patch"
            part = merge_onto(self.repo, scope.base, scope.base, scope.head, files).commit
            write_atomic(patch_path, patch(self.repo, scope.base, part))
            facts = {"patch": patch_path, "files": files, "tasks": tasks, "criteria": criteria}
            for role in GATES:
                ticket = f"part{number}-{role}"
                slot, traced = _FIRST_SLOT + len(tickets), list(criteria) if role == QA else []
                tickets[ticket] = {"role": role, "slot": slot, "criteria": traced}
                folders = gate_copies.prepare(self.repo, slot, scope.base, scope.head)
                own = {"scope": scope, "checks": checks, "folders": folders}
                actions.append(self._agent(ticket, role, facts | own))
        for command in checks:
            call = f"msd-check review checks -- {shlex.quote(command)}"
            actions.append({"do": "shell", "command": call, "timeout": FOREGROUND_SECONDS * 1000})
        opened = {"base": scope.base, "project": scope.project, "language": scope.language}
        self._save("review", opened | {"checks": checks, "tickets": tickets})
        return {"base": scope.base, "files": len(scope.files), "actions": actions}

    def _agent(self, ticket: str, role: str, facts: Json) -> Json:
        brief = self.folder / f"{ticket}.md"
        own = {"ticket": ticket, "role": role, "instructions": self.config.instructions.get(role)}
        write_atomic(brief, templates().get_template("briefs/review.md").render(facts | own))
        choice = choose_model(role, Task(ticket), self.config, touched=facts["files"])
        return {
            "do": "agent",
            "ticket": ticket,
            "agent": self.config.gate_agents.get(role, GATES[role].agent),
            "model": choice.model,
            "effort": choice.effort,
            "prompt": say("prompt.review", brief=brief),
        }

    def run_check(self, command: str) -> Json:
        """Run one of the review's checks. This is project code, so only `msd-check` calls it."""
        opened, table = self._opened(), self.config.table("check_output")
        if command not in opened["checks"]:
            raise refusal("review.unknown", name=command)
        name = f"check{opened['checks'].index(command)}"
        log, before = self.folder / f"{name}.log", snapshot(self.repo)
        strict, folder = with_strict_pipes(command, table, False), self.repo.top / opened["project"]
        done = run_command(strict, folder, log, self.config.check_timeout)
        outcome = f"{_FAILED}{done.code}" if done.code else "passed"
        if not done.timed_out and read_output(log, done.code, table).no_tests:
            outcome = "ran no tests"
        changed = list(edited(self.repo, before, snapshot(self.repo)))[:40]
        log_name = str(log).removeprefix(f"{self.repo.top}/")
        return self._save(
            name, {"command": command, "outcome": outcome, "log": log_name, "changed": changed}
        )

    def file_report(self, ticket: str, text: str) -> None:
        if not (known := self._opened()["tickets"].get(ticket)):
            raise refusal("review.unknown", name=ticket)
        self._save(ticket, parse_report(known["role"], text, known["criteria"]))

    def result(self) -> Json:
        """Every finding once, worst first. It is also left in `result.json`."""
        opened = self._opened()
        if missing := [ticket for ticket in opened["tickets"] if not self._load(ticket)]:
            raise refusal("review.missing", tickets=", ".join(missing))
        checks = [
            self._load(f"check{number}") or {"command": command, "outcome": "never ran"}
            for number, command in enumerate(opened["checks"])
        ]
        found = [(_red(check), True) for check in checks if check["outcome"].startswith(_FAILED)]
        owed = []
        for ticket, known in opened["tickets"].items():
            verdict = judge(convert(self._load(ticket), GateReport), known["role"], self.config)
            found += [(each, each in verdict.blocking) for each in verdict.blocking + verdict.debt]
            owed += [each for each in verdict.report.criteria if each.needs_person]
        findings = _merged(found)
        state = "incomplete" if any(c["outcome"] == "never ran" for c in checks) else "passed"
        state = "blocked" if any(each["blocks"] for each in findings) else state
        result = {"state": state, "base": opened["base"], "findings": findings, "checks": checks}
        return self._save("result", result | {"owed": to_builtins(owed)})

    def _opened(self) -> Json:
        opened = self._load("review")
        use_language(opened.get("language") or stated_language(self.repo.top))
        if not opened:
            raise refusal("review.not_open")
        return opened

    def _load(self, name: str) -> Json:
        path = self.folder / f"{name}.json"
        return dict(json.loads(path.read_bytes())) if path.exists() else {}

    def _save(self, name: str, data: Json) -> Json:
        write_atomic(self.folder / f"{name}.json", json.dumps(data))
        return data


def _red(check: Json) -> Finding:
    problem = say("review.red", **check, code=check["outcome"].removeprefix(_FAILED))
    return Finding(category="tests", problem=problem, gate=MSD_ITSELF)


def _merged(found: list[tuple[Finding, bool]]) -> list[Json]:
    """A finding that repeats a worse one is folded into it, with its words if they differ."""
    merged: dict[Finding, Json] = {}
    for finding, blocks in sorted(found, key=lambda each: (not each[1], mildness(each[0]))):
        first = next((known for known in merged if finding.repeats(known)), None)
        if first is None:
            name = f"F{len(merged) + 1}"
            merged[finding] = {"id": name, **to_builtins(finding), "blocks": blocks, "also": []}
        elif (finding.problem, finding.line) != (first.problem, first.line):
            merged[first]["also"].append(f"{finding.place}: {finding.problem}")
    return list(merged.values())
