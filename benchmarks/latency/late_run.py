"""Every command and hook of a run, timed on its last tasks, when the journal is longest."""

from __future__ import annotations

from pathlib import Path

from benchmarks.latency.player import Player, do_the_work
from benchmarks.latency.timing import MSD_CHECK, Timings
from benchmarks.projects import SDD_PLAN, TASKS_PER_PHASE, sdd_project
from msd_tools.engine import plan_files
from msd_tools.engine.context import RunContext, open_run
from msd_tools.engine.effects import tickets
from msd_tools.engine.submit_report import file_report
from msd_tools.engine.turns import advance
from msd_tools.machine.check_state import CheckResult
from msd_tools.machine.events.checks import CheckRan
from msd_tools.machine.events.plan import PlanWritten
from msd_tools.machine.events.run import HeadMoved

TASK_BYTES = 22_000
TIMED_TASKS = 2
_AT_ANY_TIME = (
    "init run-tasks PLAN", "plan show PLAN", "plan check PLAN", "plan waves PLAN",
    "git diff PLAN T1", "status PLAN", "preview PLAN", "report PLAN", "show orchestrator",
    "plan derive PLAN", "git stage PLAN T1", "run pause PLAN", "run start PLAN",
)  # fmt: skip


def measure(top: Path, tasks: int, repeats: int = 1) -> Timings:
    sdd_project(top, tasks, TASK_BYTES)
    player = Player(top)
    player.msd("run start PLAN")
    with open_run(SDD_PLAN, top) as context:
        _fast_forward(context, tasks - TIMED_TASKS)
    player.timings.samples.clear()
    for line in _AT_ANY_TIME * repeats:
        player.msd(line)
    player.msd(f"run amend PLAN T{tasks}", "--text", "Also refuse a negative total")
    player.finish()
    _after_the_run(player, tasks)
    return player.timings


def _after_the_run(player: Player, tasks: int) -> None:
    player.msd("export PLAN exported")
    player.msd(f"undo PLAN T{tasks}")
    player.msd(f"undo PLAN T{tasks} --redo")
    player.msd("run start PLAN")
    player.finish()
    player.msd("git commits PLAN")
    arguments = []
    for number in range(1, TASKS_PER_PHASE + 1):
        arguments += [f"T{number}", "-m", f"T{number}", f"Build part {number}"]
    player.timings.run("`msd-check ship`, four tasks", MSD_CHECK, "ship", SDD_PLAN, *arguments)
    player.msd("clean")


def _fast_forward(context: RunContext, tasks: int) -> None:
    """Record the commands' events from one process, and write the plan's files only once."""
    run, context.can_write_plan = context.run, False
    while sum(work.step == "done" for work in run.planned) < tasks:
        ticket = next(iter(run.open.values()))
        tickets.claim(context, ticket)
        if ticket.role == "check":
            result = CheckResult(ticket.command, green=True)
            context.record(CheckRan(ticket.id, ticket.task, result, context.now()))
        else:
            report = do_the_work(context.top, run, ticket)
            if ticket.role == "executor":
                context.forget_now()
            file_report(context, ticket, report)
        advance(context)
        context.record(PlanWritten({}, run.plan_files.log_size))
    context.can_write_plan = True
    context.record(HeadMoved(run.branch, run.commit))
    run.plan_files.unwritten = run.events[:]
    plan_files.sync(context)
