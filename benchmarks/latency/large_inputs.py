"""CPU time on large and repetitive inputs, where a slow pattern or loop would show."""

from __future__ import annotations

import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from benchmarks import projects
from benchmarks.table import Table, verdict
from msd_tools.errors import MsdError
from msd_tools.machine.chains import with_room
from msd_tools.machine.enums import Step
from msd_tools.machine.schedule import ready_tasks
from msd_tools.machine.state import Run
from msd_tools.machine.task_run import TaskRun
from msd_tools.plans.load import load_plan
from msd_tools.plans.model import Task
from msd_tools.policy.reports import parse_report
from msd_tools.policy.waves import plan_waves
from msd_tools.store.config import Config

_REPEATED = ["<task>", " ", "(", "- x\n", "```a\n", '"', "|", "#\n", "1, ", "*"]


def table(folder: Path) -> Table:
    figures = [
        ("A phase full of one repeated mark, the slowest of ten", _repetitive_phase(folder), 3),
        ("A checklist of 2,000 steps, and two that are too large", _largest_checklist(folder), 3),
        ("A report with 300,000 open braces", _report_of_braces(), 2),
        ("Waves for 2,000 tasks that share a file", _waves_on_one_file(), 3),
        ("Choosing among them under `eager`, while one is built", _eager_on_one_file(), 1),
    ]
    rows = []
    for name, seconds, limit in figures:
        rows.append([name, seconds * 1000, verdict(f"under {limit} s", seconds < limit)])
    return Table("Large inputs", ["Input", "CPU ms", "Target"], rows)


def _cpu_seconds(call: Callable[[], object]) -> float:
    started = time.process_time()
    call()
    return time.process_time() - started


def _repetitive_phase(folder: Path) -> float:
    top = folder / "repetitive"
    phase = projects.planning_project(top, 1, 2)
    roadmap = (top / ".planning/ROADMAP.md").read_text(encoding="utf-8")
    seconds = []
    for unit in _REPEATED:
        junk = unit * (100_000 // len(unit))
        header = f"depends_on: [x{junk}]\nfiles_modified: x{junk}x\ntitle: x{junk}x"
        plan = f"---\n{header}\n---\n\n<automated>x{junk}x</automated>\n{junk}x"
        projects.write(top, ".planning/phases/01-part-1/01-02-PLAN.md", plan)
        projects.write(top, ".planning/ROADMAP.md", f"{roadmap}\n### Phase 5{junk}x\n{junk}x")
        seconds.append(_cpu_seconds(lambda: load_plan(phase, top)))
    return max(seconds)


def _largest_checklist(folder: Path) -> float:
    top = folder / "checklists"
    steps = "- [ ] T0 a\n"
    for number in range(1999):
        steps += f"- [ ] T{number + 1} a.py (depends on T{number})\n"
    projects.write(top, "largest/tasks.md", steps)
    projects.write(top, "steps/tasks.md", steps + "- [ ] T9999 a")
    projects.write(top, "boxes/tasks.md", "- [ ] a\n" * 500_000)

    def read_all() -> None:
        load_plan("largest/tasks.md", top)
        for too_large in ("steps/tasks.md", "boxes/tasks.md"):
            with suppress(MsdError):
                load_plan(too_large, top)

    return _cpu_seconds(read_all)


def _report_of_braces() -> float:
    text = "Code: " + "{a " * 300_000

    def refuse() -> None:
        with suppress(MsdError):
            parse_report("executor", text)

    return _cpu_seconds(refuse)


def _tasks_on_one_file() -> list[Task]:
    return [Task(f"T{n}", phase=1, parallel=True, paths_modify=["app.py"]) for n in range(2000)]


def _waves_on_one_file() -> float:
    tasks = _tasks_on_one_file()
    return _cpu_seconds(lambda: plan_waves(tasks, Config()))


def _eager_on_one_file() -> float:
    tasks = {task.id: TaskRun(task) for task in _tasks_on_one_file()}
    tasks["T0"].step = Step.BUILD
    run = Run(config=Config(schedule="eager"), tasks=tasks)
    return _cpu_seconds(lambda: list(with_room(run, ready_tasks(run))))
