"""Runs of the real client with a scripted model, on a generated plan."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.projects import SDD_PLAN, prose, sdd_project
from msd_tools.demo.api import Request, text
from msd_tools.engine.journal import read_run
from msd_tools.store.paths import PLUGIN_ROOT
from tests.scripted.agents import Turn
from tests.scripted.model import Script, ScriptedModel
from tests.scripted.rig import Mode, Rig

_HOUR = 3600


@dataclass(frozen=True)
class Bulk:
    name: str
    task_bytes: int
    diff_bytes: int
    findings: int
    finding_bytes: int


SMALL = Bulk("small", 1_000, 200, 1, 60)
LARGE = Bulk("large", 22_000, 50_000, 12, 600)


def script(tasks: int, bulk: Bulk) -> Script:
    """In every five tasks, QA rejects one once and the review another."""

    def build(number: int, attempt: int) -> Turn:
        paths = (f"src/part{number}.py", f"tests/test_part{number}.py")
        files = {path: prose(bulk.diff_bytes // 2, path) + f"# {attempt}\n" for path in paths}
        return Turn(files, report={"summary": prose(bulk.finding_bytes)})

    def rejection(number: int) -> list[Turn]:
        place = {"severity": "high", "category": "logic", "file": f"src/part{number}.py"}
        problems = (prose(bulk.finding_bytes, each) for each in range(bulk.findings))
        return [
            Turn(report={"findings": [place | {"problem": p, "fix": "Mend it."} for p in problems]})
        ]

    return {
        f"T{number}": {
            "executor": [build(number, 1), build(number, 2)],
            "qa": rejection(number) if number % 5 == 1 else [],
            "tech_review": rejection(number) if number % 5 == 3 else [],
        }
        for number in range(1, tasks + 1)
    }


def run_plan(tasks: int, bulk: Bulk, mode: Mode) -> list[Request]:
    with TemporaryDirectory(prefix="msd-context-") as folder:
        top = Path(folder).resolve()
        sdd_project(top, tasks, bulk.task_bytes)
        with Rig(top, ScriptedModel(top, script(tasks, bulk)), mode) as rig:
            screen = rig.send(f"/msd:agent-spec-sdd-run-tasks {SDD_PLAN} --yes", timeout=_HOUR)
        run = read_run(top, SDD_PLAN)
        if not run or run.state != "completed":
            raise RuntimeError(f"the {mode.value} run did not complete:\n{screen[-2000:]}")
        return rig.requests


def first_request(line: str, with_plugin: bool = True) -> Request:
    with TemporaryDirectory(prefix="msd-context-") as folder:
        top = Path(folder).resolve()
        sdd_project(top, 1, SMALL.task_bytes)
        plugin = PLUGIN_ROOT if with_plugin else None
        with Rig(top, lambda request: [text("Done.")], plugin=plugin) as rig:
            rig.send(line)
        return rig.requests_of("orchestrator")[0]
