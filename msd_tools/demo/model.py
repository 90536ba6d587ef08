"""The demo's model, which plays every part of the example's run from examples/script/."""

from __future__ import annotations

import json
import re
import threading
import time
from collections.abc import Iterator, Mapping
from pathlib import Path

import yaml

from msd_tools.demo.api import Request, text, tool
from msd_tools.demo.example import OPTIONS, PLAN, files_in
from msd_tools.demo.orchestrator import Orchestrator
from msd_tools.engine.journal import read_run
from msd_tools.errors import Json
from msd_tools.store.paths import PLUGIN_ROOT
from msd_tools.store.roles import EXECUTOR, QA

SCRIPT = PLUGIN_ROOT / "examples" / "script"
_CRITERIA = re.compile(r"^## Criteria\n(.*?)(?=^#|\Z)", re.M | re.S)
_QA_WAITS_SECONDS = 10


class ExampleModel:
    def __init__(self, top: Path) -> None:
        self._top = top
        self._script = yaml.safe_load((SCRIPT / "replies.yaml").read_bytes())
        self._orchestrator = Orchestrator("run-tasks", PLAN, OPTIONS)
        self._agents: dict[str, Iterator[list[Json]]] = {}
        self._lock = threading.Lock()

    def __call__(self, request: Request) -> list[Json]:
        if request.role == QA:
            self._wait_for_builders()
        with self._lock:
            if request.role == "orchestrator":
                return self._orchestrator(request) if request.turn else self._orchestrator.begin()
            if not request.ticket:
                return [text("Nothing to add.")]
            if request.ticket not in self._agents:
                self._agents[request.ticket] = self._play(request)
            return next(self._agents[request.ticket], [text("Filed.")])

    def _wait_for_builders(self) -> None:
        """A scripted QA takes no time, so it waits until a builder that is due has started."""
        deadline = time.monotonic() + _QA_WAITS_SECONDS
        while time.monotonic() < deadline and (run := read_run(self._top, PLAN)):
            if all(ticket.claimed for ticket in run.open_for(EXECUTOR)):
                return
            time.sleep(0.2)

    def _play(self, request: Request) -> Iterator[list[Json]]:
        """An agent's replies for one ticket. A gate with no entry left approves."""
        entries = self._script.get(request.task, {}).get(request.role)
        entry = entries.pop(0) if entries else {"report": {}}
        if request.role == EXECUTOR:
            files = files_in(SCRIPT / entry["files"])
            yield from write_files(files, self._top)
            report = {"status": "done", "files": list(files), **entry["report"]}
        else:
            report = {"findings": [], "criteria": all_met(request.prompt), **entry["report"]}
        yield [text(json.dumps(report))]


def write_files(files: Mapping[str, str], top: Path) -> Iterator[list[Json]]:
    # The client refuses to overwrite a file that this agent has not read.
    if existing := [top / name for name in files if (top / name).exists()]:
        yield [tool("Read", file_path=str(path)) for path in existing]
    if files:
        yield [tool("Write", file_path=str(top / n), content=body) for n, body in files.items()]


def all_met(brief: str) -> list[Json]:
    """A gate's word that each of the brief's criteria is met."""
    names = re.findall(r"(?m)^- (\S+): ", "".join(_CRITERIA.findall(brief)[:1]))
    return [{"id": name, "met": True, "evidence": "Scripted."} for name in names]
