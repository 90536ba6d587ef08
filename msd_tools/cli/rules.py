"""`msd-tools rules`."""

from __future__ import annotations

from pathlib import Path

import click

from msd_tools.cli import emit
from msd_tools.cli.paging import page, paged
from msd_tools.plans.agent_spec import mining
from msd_tools.store.paths import top_or_here


@click.group()
def rules() -> None:
    """What past runs suggest as project rules.

    \b
    Example:
      msd-tools rules mine
    """


@rules.command()
@paged
def mine(offset: int, whole: bool) -> None:
    """Group the rule candidates of all features, with their evidence. Changes nothing.

    \b
    Example:
      msd-tools rules mine
    """
    answer = mining.mine(top_or_here(Path.cwd()))
    emit(page(answer, "groups", answer.pop("groups"), offset, whole))
