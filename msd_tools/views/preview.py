"""What a run would do if it started now, from the functions that the run itself uses."""

from __future__ import annotations

from dataclasses import asdict, replace
from pathlib import Path

from msgspec import to_builtins

from msd_tools.engine import start
from msd_tools.engine.context import RunContext
from msd_tools.engine.eager_saving import eager_saving
from msd_tools.engine.effects.static_checks import gates_for
from msd_tools.engine.plan_files import status_of
from msd_tools.engine.reconcile import require_sound, take_in_plan
from msd_tools.errors import Json
from msd_tools.machine.dispatch import model_for
from msd_tools.machine.enums import Step
from msd_tools.machine.state import DEFAULT_EXECUTOR, Run
from msd_tools.machine.task_run import PHASE, TaskRun
from msd_tools.messages import say
from msd_tools.plans.graph import in_order
from msd_tools.plans.load import load_plan
from msd_tools.plans.model import Task
from msd_tools.policy.waves import plan_waves
from msd_tools.store.paths import has_git
from msd_tools.store.roles import EXECUTOR, GATES, QA, VERIFIER
from msd_tools.views.instructions import instructions


def preview(argument: str, cwd: Path, request: start.Request) -> Json:
    context = _opened(argument, cwd, request)
    run = context.run
    waves, reasons = _order(run)
    tasks: list[Json] = [
        _task(context, run.tasks[task]) | {"wave": number if run.in_waves else None}
        for number, wave in enumerate(waves, 1)
        for task in wave
    ]
    starting = {task["id"] for task in tasks}
    left = [task.id for task in run.left]
    verifier = _verifier(run) if len(left) == len(tasks) else None
    review = list(dict.fromkeys(gate for task in tasks for gate in task["later_gates"]))
    flags = " --gates" * request.gates + f" --schedule {request.schedule}" * bool(request.schedule)
    return {
        "plan": run.plan,
        "format": run.format,
        "schedule": "plan" if run.in_waves else "eager",
        "max_parallel": run.config.max_parallel,
        "done": run.done_count,
        "held_back": [task for task in left if task not in starting],
        "executor": "default" if run.executor == DEFAULT_EXECUTOR else run.executor,
        "executor_choices": [] if run.executor else run.executor_choices,
        "checks": to_builtins(run.checks.chosen),
        "check_choices": run.checks.choices if run.checks.chosen is None else [],
        "verifier": verifier,
        "whole_review": review,
        "calls": {
            bound: sum(task["calls"][bound] for task in tasks) + bool(verifier) + bool(review)
            for bound in ("least", "most")
        },
        "eager_saving": eager_saving(context),
        "has_git": has_git(context.top),
        "instructions": instructions(context.top, cwd),
        "next": run.resume_command + flags,
        "tasks": [task | {"order_reason": reasons.get(task["id"], "")} for task in tasks],
    }


def _opened(argument: str, cwd: Path, request: start.Request) -> RunContext:
    plan = load_plan(argument, cwd)
    require_sound(plan)
    context = RunContext(plan.top, plan.path, read_only=True)
    config = start.config_for(context, request)
    context.record(start.opening(context, request, config))
    context.forget_plan()
    take_in_plan(context, resuming=True)
    return context


def _order(run: Run) -> tuple[list[list[str]], dict[str, str]]:
    """The waves, tasks under way first, and the reasons. In an eager run timing decides."""
    begun = [task.id for task in run.planned if task.step.in_flight]
    tasks = [
        replace(
            task.spec,
            status="done" if task.step.in_flight else status_of(task),
            blocked_by_dependency=False,
        )
        for task in run.planned
    ]
    waves, reasons = plan_waves(tasks, run.config)
    if not run.in_waves:
        starting = {task for wave in waves for task in wave}
        waves, reasons = [[task.id for task in in_order(tasks) if task.id in starting]], {}
    return [begun, *waves] if begun else waves, reasons | dict.fromkeys(begun, say("order.begun"))


def _task(context: RunContext, task: TaskRun) -> Json:
    run, choice = context.run, gates_for(context, task)
    return {
        "id": task.id,
        "title": task.spec.title,
        "after": task.spec.waits_for,
        "executor": asdict(model_for(run, task, EXECUTOR)),
        "gates": {role: asdict(model_for(run, task, role)) for role in choice.gates},
        "later_gates": choice.later,
        "gates_reason": choice.reason,
        "commands": task.spec.commands,
        "calls": _calls(run, task, choice.gates),
    }


def _calls(run: Run, task: TaskRun, gates: list[str]) -> Json:
    """The fewest and most agent calls. Any task may be sent to QA, and inferred gates can grow."""
    possible = GATES if run.mode.gates != "none" and task.spec.gates is None else {QA, *gates}
    passed = [role for role, verdict in task.review.last_verdicts.items() if not verdict.blocking]
    if task.spec.checks_only and run.checks.chosen:
        return {"least": 0, "most": run.attempts_allowed(task) * (1 + len(possible))}
    builds = task.step in (Step.WAITING, Step.BUILD) and not task.spec.ticked_elsewhere
    attempts = max(1, run.attempts_allowed(task) - task.rejections)
    least = builds + sum(role not in passed for role in gates)
    return {"least": least, "most": attempts * (1 + len(possible))}


def _verifier(run: Run) -> Json | None:
    if not (run.mode.verifies and run.sign_off.status is None and run.planned):
        return None
    return asdict(model_for(run, TaskRun(Task(PHASE)), VERIFIER))
