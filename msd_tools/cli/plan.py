"""`msd-tools plan`."""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path

import click

from msd_tools.cli import emit
from msd_tools.cli.paging import page, paged
from msd_tools.plans.check import as_error, check_plan, errors_in, refuse_errors
from msd_tools.plans.graph import levels
from msd_tools.plans.load import load_plan
from msd_tools.plans.model import AGENT_SPEC_FORMATS, Plan
from msd_tools.policy.waves import derive_parallel, plan_waves
from msd_tools.store.config import Config, load_config

_AGENT_SPEC_KEYS = (
    "id", "phase", "parallel", "status", "deps", "model", "risk", "gates", "symbols_created",
    "symbols_consumed", "paths_create", "paths_modify", "has_integration_tests", "has_e2e_tests",
)  # fmt: skip
_OTHER_KEYS = ("id", "status", "deps", "paths")
_plan_argument = click.argument("name", metavar="PLAN")


@click.group()
def plan() -> None:
    """Read a plan of any format, without running it.

    \b
    Example:
      msd-tools plan check docs/specs/features/pagamentos/v1
    """


@plan.command()
@_plan_argument
@paged
def show(name: str, offset: int, whole: bool) -> None:
    """Print the tasks as declared, before any rule or guard.

    \b
    Example:
      msd-tools plan show docs/specs/features/pagamentos/v1/task_plan.md
    """
    found = load_plan(name, Path.cwd())
    # A wrong dependency can be shown as it is written; any other error would be a misreading.
    refuse_errors(problem for problem in found.problems if "dependency" not in problem.code)
    keys = _AGENT_SPEC_KEYS if found.format in AGENT_SPEC_FORMATS else _OTHER_KEYS
    tasks = [{key: getattr(task, key) for key in keys} for task in found.steps or found.tasks]
    emit(page({"format": found.format}, "tasks", tasks, offset, whole))


@plan.command()
@_plan_argument
@paged
def check(name: str, offset: int, whole: bool) -> None:
    """List what is wrong with a plan. Only errors stop a run, and make this exit 1.

    \b
    Example:
      msd-tools plan check 3
    """
    problems = check_plan(load_plan(name, Path.cwd()))
    errors = [problem for problem in problems if problem.severity == "error"]
    answer = {"errors": len(errors), "warnings": len(problems) - len(errors)}
    failure = as_error(errors[0]).as_json() if errors else {}
    emit(page(answer | failure, "problems", list(map(asdict, problems)), offset, whole))
    if errors:
        raise click.exceptions.Exit(1)


@plan.command()
@_plan_argument
@paged
def waves(name: str, offset: int, whole: bool) -> None:
    """Print the dependency levels, the waves left to run, and why a task runs alone or waits.

    \b
    Example:
      msd-tools plan waves docs/specs/features/pagamentos/v1/task_plan.md
    """
    found = load_plan(name, Path.cwd())
    refuse_errors(errors_in(found))
    left, reasons = plan_waves(found.tasks, _config(found))
    answer = {"levels": levels(found.tasks), "waves": left}
    answer = page(answer, "reasons", list(reasons.items()), offset, whole)
    emit(answer | {"reasons": dict(answer["reasons"])})


@plan.command()
@_plan_argument
def derive(name: str) -> None:
    """Rewrite the parallel column of task_plan.md from the guards that a run uses.

    A plan with no such column is only reported on.

    \b
    Example:
      msd-tools plan derive docs/specs/features/pagamentos/v1/task_plan.md
    """
    from msd_tools.plans.agent_spec.writer import SpecWriter

    found = load_plan(name, Path.cwd())
    refuse_errors(errors_in(found))
    flags = derive_parallel(found.tasks, _config(found))
    written = found.format in ("sdd", "minispec") and SpecWriter(found).write_parallel(flags)
    changed = [task.id for task in found.tasks if written and task.parallel != flags[task.id]]
    parallel = [task_id for task_id, flag in flags.items() if flag]
    emit({"parallel": parallel, "changed": changed, "written": written})


def _config(found: Plan) -> Config:
    config = load_config(found.top)
    if found.format != "planning":
        return config
    from msd_tools.plans.planning.settings import load_settings

    return load_settings(found.top / found.project / ".planning").capping(config)
