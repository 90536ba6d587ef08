"""What a run would do if it started now, from the functions that the run itself uses."""

from __future__ import annotations

from dataclasses import asdict, replace
from pathlib import Path

from msd_tools.engine import start
from msd_tools.engine.effects.static_checks import gates_for
from msd_tools.engine.plan_files import status_of
from msd_tools.engine.read_only import ReadOnlyRun
from msd_tools.engine.reconcile import require_sound
from msd_tools.errors import Json
from msd_tools.machine.answers import DEFAULT_EXECUTOR
from msd_tools.machine.pipeline import model_for
from msd_tools.machine.state import Run
from msd_tools.machine.task_run import IN_FLIGHT, PHASE, TaskRun
from msd_tools.messages import resume_command
from msd_tools.plans.graph import in_order
from msd_tools.plans.load import load_plan
from msd_tools.plans.model import Task
from msd_tools.policy.gates import BOTH
from msd_tools.policy.waves import plan_waves
from msd_tools.store.paths import has_git
from msd_tools.views.instructions import instructions


def preview(argument: str, cwd: Path, request: start.Request) -> Json:
    view = _opened(argument, cwd, request)
    run = view.run
    waves, reasons = _order(run)
    tasks: list[Json] = [
        _task(view, run.tasks[task]) | {"wave": None if run.eager and not run.is_phase else number}
        for number, wave in enumerate(waves, 1)
        for task in wave
    ]
    starting = {task["id"] for task in tasks}
    left = [work.id for work in run.left]
    verifier = _verifier(run) if len(left) == len(tasks) else None
    flags = " --gates" * request.gates + f" --schedule {request.schedule}" * bool(request.schedule)
    return {
        "plan": run.plan,
        "format": run.format,
        "schedule": "plan" if run.is_phase else run.config.schedule,
        "max_parallel": run.config.max_parallel,
        "done": run.done_count,
        "held_back": [task for task in left if task not in starting],
        "executor": "default" if run.executor == DEFAULT_EXECUTOR else run.executor,
        "executor_choices": [] if run.executor else run.executors,
        "checks": run.checks,
        "check_choices": run.check_choices if run.checks is None else [],
        "verifier": verifier,
        "calls": {
            bound: sum(task["calls"][bound] for task in tasks) + bool(verifier)
            for bound in ("least", "most")
        },
        "has_git": has_git(view.top),
        "instructions": instructions(view.top, cwd),
        "next": resume_command(run.format, run.plan) + flags,
        "tasks": [task | {"order_reason": reasons.get(task["id"], "")} for task in tasks],
    }


def _opened(argument: str, cwd: Path, request: start.Request) -> ReadOnlyRun:
    plan = load_plan(argument, cwd)
    require_sound(plan)
    view = ReadOnlyRun(plan.top, plan.path)
    view.plan = plan
    config = start.settings_for(view, request)
    view.record({"event": "opened", **start.terms(view, request, config)})
    view.take_in(plan, resuming=True)
    return view


def _order(run: Run) -> tuple[list[list[str]], dict[str, str]]:
    """Tasks under way finish first. An eager run has no waves, since timing decides."""
    begun = [work.id for work in run.planned if work.step in IN_FLIGHT]
    tasks = [
        replace(
            work.task,
            status="done" if work.step in IN_FLIGHT else status_of(work),
            blocked_by_dependency=False,
        )
        for work in run.planned
    ]
    waves, reasons = plan_waves(tasks, run.config)
    if run.eager and not run.is_phase:
        starting = {task for wave in waves for task in wave}
        waves, reasons = [[task.id for task in in_order(tasks) if task.id in starting]], {}
    return [begun, *waves] if begun else waves, reasons | dict.fromkeys(begun, "already under way")


def _task(view: ReadOnlyRun, work: TaskRun) -> Json:
    run, choice = view.run, gates_for(view, work)
    return {
        "id": work.id,
        "title": work.task.title,
        "after": work.task.waits_for,
        "executor": asdict(model_for(run, work, "executor")),
        "gates": {role: asdict(model_for(run, work, role)) for role in choice.gates},
        "gates_reason": choice.reason if run.gated else "a phase needs --gates",
        "commands": work.task.commands,
        "calls": _calls(run, work, choice.gates),
    }


def _calls(run: Run, work: TaskRun, gates: list[str]) -> Json:
    """Any task may be sent to QA on a suspicion, and inferred gates grow with the diff."""
    possible = BOTH if run.gated and work.task.gates is None else {"qa", *gates}
    passed = [role for role, verdict in work.last_verdicts.items() if not verdict["blocking"]]
    builds = work.step in ("waiting", "build") and not work.task.ticked_elsewhere
    attempts = max(1, run.attempts_allowed(work) - work.rejections)
    least = builds + sum(role not in passed for role in gates)
    return {"least": least, "most": attempts * (1 + len(possible))}


def _verifier(run: Run) -> Json | None:
    if not (run.is_phase and run.verifies and run.verification is None and run.planned):
        return None
    return asdict(model_for(run, TaskRun(Task(PHASE)), "verifier"))
