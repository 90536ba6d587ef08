"""`msd-tools undo` and `msd-tools clean`."""

from __future__ import annotations

from pathlib import Path

import click

from msd_tools.cli import emit
from msd_tools.engine import undo as undoing
from msd_tools.engine.clean import clean_runs
from msd_tools.engine.context import require_git
from msd_tools.engine.turns import turn
from msd_tools.store.paths import top_or_here


@click.command()
@click.argument("plan")
@click.argument("task")
@click.option("--redo", is_flag=True, help="Take the undo back.")
def undo(plan: str, task: str, redo: bool) -> None:
    """Take back one task's change and status. Your own edits stay.

    \b
    Example:
      msd-tools undo docs/specs/features/loans/v1 T3
    """
    with turn(plan, Path.cwd()) as context:
        answer = (undoing.redo if redo else undoing.undo)(context, task)
    emit(answer)


@click.command()
def clean() -> None:
    """Drop the snapshots, briefs and logs of completed runs. Their tasks can no longer be undone.

    \b
    Example:
      msd-tools clean
    """
    top = top_or_here(Path.cwd())
    require_git(top)
    emit(clean_runs(top))
