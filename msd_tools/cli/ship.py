"""`msd-check ship`. It runs the repository's hooks, which allowing `msd-tools` must not permit."""

from __future__ import annotations

from pathlib import Path

import click

from msd_tools.cli import emit
from msd_tools.engine.context import open_run
from msd_tools.workflows.ship import commits_due, make_commits


@click.command(context_settings={"help_option_names": ["-h", "--help"]})
@click.argument("plan")
@click.argument("tasks", nargs=-1)
@click.option("--squash", is_flag=True, help="Make one commit, `all`, of what is left.")
@click.option("-m", "messages", nargs=2, multiple=True, help="A commit's id, and its message.")
def ship(plan: str, tasks: tuple[str, ...], squash: bool, messages: tuple[tuple[str, str]]) -> None:
    """Make the commits that `msd-tools git commits` lists, through your hooks and signing.

    \b
    Example:
      msd-check ship .msd-plans/count-notes.md -m 1 'Count notes' -m plan 'Tick the plan'
    """
    with open_run(plan, Path.cwd()) as context:
        due = commits_due(context, tasks, squash)
        shas = make_commits(context, due, dict(messages))
    emit({"committed": {commit.id: sha for commit, sha in zip(due, shas, strict=True)}})
