"""`msd-tools init`."""

from __future__ import annotations

import importlib
from pathlib import Path

import click

from msd_tools.cli import emit

# Each is a function of the current folder and the optional PLAN argument.
WORKFLOWS = {
    "run-tasks": "workflows.run_tasks:run_tasks",
    "generate-task-plan": "workflows.feature:generate_task_plan",
    "quick": "workflows.feature:quick",
    "execute-phase": "workflows.phase_context:execute_phase",
    "new-project": "workflows.project_context:new_project",
    "map-codebase": "workflows.project_context:map_codebase",
    "discuss-phase": "workflows.phase_context:discuss_phase",
    "plan-phase": "workflows.phase_context:plan_phase",
    "ui-phase": "workflows.phase_context:ui_phase",
    "audit": "workflows.phase_context:audit",
}


@click.command()
@click.argument("workflow", type=click.Choice(list(WORKFLOWS)))
@click.argument("plan", required=False)
def init(workflow: str, plan: str | None) -> None:
    """Print the context that a skill starts from. Changes nothing.

    \b
    Example:
      msd-tools init execute-phase 3
    """
    module, name = WORKFLOWS[workflow].split(":")
    emit(getattr(importlib.import_module(f"msd_tools.{module}"), name)(Path.cwd(), plan))
