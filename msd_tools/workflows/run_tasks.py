"""What a run skill starts from."""

from __future__ import annotations

from pathlib import Path

from msd_tools.engine import executors, journal
from msd_tools.engine.context import require_git
from msd_tools.engine.reconcile import require_sound
from msd_tools.errors import Json, MsdError
from msd_tools.messages import say
from msd_tools.plans.check import as_error, check_plan
from msd_tools.plans.load import load_plan
from msd_tools.store.config import load_config


def run_tasks(cwd: Path, argument: str | None) -> Json:
    if not argument:
        raise MsdError("no_plan", "no plan was named", say("hint.no_plan"))
    plan = load_plan(argument, cwd)
    require_git(plan.top)
    require_sound(plan)
    run = journal.read_run(plan.top, plan.path)
    return {
        "format": plan.format,
        "plan": plan.path,
        "name": plan.name,
        "executors": executors.discover(plan, load_config(plan.top))[:20],
        "tasks": len(plan.tasks),
        "done": sum(task.status == "done" for task in plan.tasks),
        "warnings": [str(as_error(problem)) for problem in check_plan(plan)[:10]],
        "earlier_run": run.state if run else None,
    }
