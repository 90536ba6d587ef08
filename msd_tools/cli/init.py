"""`msd-tools init`."""

from __future__ import annotations

from pathlib import Path

import click

from msd_tools.cli import emit
from msd_tools.workflows import phase_context, project_context

_PLANNING_WORKFLOWS = {
    "execute-phase": phase_context.execute_phase,
    "new-project": project_context.new_project,
    "map-codebase": project_context.map_codebase,
    "discuss-phase": phase_context.discuss_phase,
    "plan-phase": phase_context.plan_phase,
    "ui-phase": phase_context.ui_phase,
    "audit": phase_context.audit,
    "verify-work": phase_context.verify_work,
    "roadmap": project_context.roadmap,
}
WORKFLOWS = ("run-tasks", "generate-task-plan", "quick", *_PLANNING_WORKFLOWS)


@click.command()
@click.argument("workflow", type=click.Choice(WORKFLOWS))
@click.argument("plan", required=False)
def init(workflow: str, plan: str | None) -> None:
    """Print the context that a skill starts from. Changes nothing.

    \b
    Example:
      msd-tools init execute-phase 3
    """
    # The other workflows load the engine or agent-spec's reader, so they are imported on use.
    if workflow in _PLANNING_WORKFLOWS:
        context = _PLANNING_WORKFLOWS[workflow]
    elif workflow == "run-tasks":
        from msd_tools.workflows.run_tasks import run_tasks as context
    elif workflow == "quick":
        from msd_tools.workflows.feature import quick as context
    else:
        from msd_tools.workflows.feature import generate_task_plan as context
    emit(context(Path.cwd(), plan))
