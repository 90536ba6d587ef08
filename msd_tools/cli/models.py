"""`msd-tools resolve-model`. Skills call it before each agent, so every import waits its turn."""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path

import click

from msd_tools.cli import emit
from msd_tools.errors import Json, MsdError
from msd_tools.messages import use_language
from msd_tools.plans.model import AGENT_SPEC_FORMATS, Plan, Task
from msd_tools.policy.models import choose_for_attempt, role_of
from msd_tools.store.config import Config, load_config
from msd_tools.store.paths import top_or_here


@click.command()
@click.argument("agent")
@click.option("--plan", "plan_name", metavar="PLAN", help="The plan that holds the task.")
@click.option("--task", "task_id", metavar="ID", help="The task that the agent works on.")
@click.option("--attempt", type=click.IntRange(1), default=1, metavar="N", help="1 is the first.")
def resolve_model(agent: str, plan_name: str | None, task_id: str | None, attempt: int) -> None:
    """Print the model and effort that AGENT gets, and why. A null model is the session's own.

    AGENT is an agent's name, or a role: executor, qa, tech_review or verifier.

    \b
    Example:
      msd-tools resolve-model msd-planner
      msd-tools resolve-model qa --plan docs/specs/features/login/v1 --task T2
    """
    plan = None
    if plan_name is not None:
        from msd_tools.plans.load import load_plan

        plan = load_plan(plan_name, Path.cwd())
    if task_id is not None and plan is None:
        raise click.UsageError("--task needs --plan.")
    task = _find_task(plan, task_id) if plan and task_id is not None else None
    config = load_config(plan.top if plan else top_or_here(Path.cwd()))
    use_language("en", agent_spec=bool(plan and plan.format in AGENT_SPEC_FORMATS))
    role = role_of(agent, config, has_plan=plan is not None)
    if role == "executor" and plan and plan.format == "planning":
        agent, role = "msd-executor", None
    if role is None:
        emit(_by_profile(agent, plan, config, attempt))
    elif plan and not task:
        raise click.UsageError(f"The model of {agent} depends on the task: add --task.")
    else:
        emit(asdict(choose_for_attempt(role, task or Task(""), config, attempt)))


def _find_task(plan: Plan, task_id: str) -> Task:
    for task in plan.tasks:
        if task.id.casefold() == task_id.strip().casefold():
            return task
    hint = f"Its tasks are {', '.join(task.id for task in plan.tasks[:50])}."
    raise MsdError("unknown_task", f"has no task {task_id}", hint, plan.path)


def _by_profile(agent: str, plan: Plan | None, config: Config, attempt: int) -> Json:
    from msd_tools.plans.planning.phases import find_planning
    from msd_tools.plans.planning.settings import load_settings
    from msd_tools.policy.profiles import is_known_agent, phase_model

    settings = load_settings(find_planning(plan.top / plan.project if plan else Path.cwd()))
    answer = asdict(phase_model(agent, settings.raw, config, attempt))
    return answer if is_known_agent(agent) else answer | {"unknown_agent": True}
