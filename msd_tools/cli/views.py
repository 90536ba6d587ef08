"""`msd-tools status`, `preview` and `report`."""

from __future__ import annotations

from pathlib import Path
from typing import Literal

import click

from msd_tools.cli import emit
from msd_tools.cli.paging import page, paged
from msd_tools.errors import MsdError
from msd_tools.store.paths import find_top, open_plan, top_or_here
from msd_tools.text import printable
from msd_tools.views.run_view import look

_json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, for scripts.")


def _show(text: str) -> None:
    click.echo("\n".join(map(printable, text.rstrip().split("\n"))).encode())


@click.command()
@click.argument("plan", required=False)
@click.option("--watch", is_flag=True, help="Keep it up to date until the run ends.")
@_json_option
@paged
def status(plan: str | None, watch: bool, as_json: bool, offset: int, whole: bool) -> None:
    """Show where a plan stands, or with no PLAN the project and the repository's plans.

    \b
    Example:
      msd-tools status docs/specs/features/loans/v1 --watch
    """
    from msd_tools.views import overview, project_status, status, status_text

    cwd = Path.cwd()
    if watch and not plan:
        plan, cwd = _running_plan(cwd)
    if not plan:
        top = top_or_here(cwd)
        plans = overview.plans(top)
        project = overview.project(cwd, top, plans)
        if as_json:
            return emit(page({"project": project}, "plans", plans, offset, whole))
        return _show(overview.overview_text(project, plans, whole))
    seen = look(plan, cwd)
    if watch:
        from msd_tools.views.watch import watch as follow

        seen = follow(seen, quiet=as_json)
    answer = project_status.with_phase_facts(status.status(seen), seen.top)
    if as_json:
        return emit(page(answer, "tasks", answer.pop("tasks"), offset, whole))
    return _show(status_text.status_text(answer, whole))


def _running_plan(cwd: Path) -> tuple[str, Path]:
    top = find_top(cwd)
    if not (top and (plan := open_plan(top))):
        raise MsdError("no_run", "no run is open here", "`msd-tools status` lists the plans.")
    return f"./{plan}", top


@click.command()
@click.argument("plan")
@click.option("--gates", is_flag=True, help="Put each plan of a phase through both gates.")
@click.option("--schedule", type=click.Choice(["plan", "eager"]), help="When tasks may start.")
@_json_option
@paged
def preview(
    plan: str,
    gates: bool,
    schedule: Literal["plan", "eager"] | None,
    as_json: bool,
    offset: int,
    whole: bool,
) -> None:
    """Show what a run would do, and spend nothing.

    \b
    Example:
      msd-tools preview 3 --gates
    """
    from msd_tools.engine.start import Request
    from msd_tools.views import preview, preview_text

    answer = preview.preview(plan, Path.cwd(), Request(gates=gates, schedule=schedule))
    if as_json:
        return emit(page(answer, "tasks", answer.pop("tasks"), offset, whole))
    return _show(preview_text.preview_text(answer, whole))


@click.command()
@click.argument("plan")
def report(plan: str) -> None:
    """Print a run as Markdown, for a pull request.

    \b
    Example:
      msd-tools report docs/specs/features/loans/v1 > report.md
    """
    from msd_tools.views import report

    _show(report.report(look(plan, Path.cwd())))
