"""`msd-tools review`."""

from __future__ import annotations

from pathlib import Path

import click

from msd_tools.cli import emit
from msd_tools.engine.context import require_git
from msd_tools.store.paths import top_or_here
from msd_tools.workflows.review import Review
from msd_tools.workflows.review_scope import find_scope

EXIT_CODES = {"passed": 0, "blocked": 3, "incomplete": 4}


def review_here() -> Review:
    top = top_or_here(Path.cwd())
    require_git(top)
    return Review(top)


@click.group()
def review() -> None:
    """Put existing work through the checks and both gates. /msd:msd-review calls these.

    \b
    Example:
      msd-tools review start --base origin/main
    """


@review.command()
@click.option("--base", help="Where the work started. By default, the default branch.")
@click.option("--plan", help="The plan or phase that gives the criteria.")
def start(base: str | None, plan: str | None) -> None:
    """Write each part's patch and briefs, and print the checks and agents to start.

    \b
    Example:
      msd-tools review start --plan 3
    """
    here = review_here()
    emit(here.start(find_scope(here.repo, base, plan)))


@review.command()
@click.argument("ticket")
@click.argument("text")
def report(ticket: str, text: str) -> None:
    """File a gate's report.

    \b
    Example:
      msd-tools review report part1-tech_review '{"findings": []}'
    """
    review_here().file_report(ticket, text)
    emit({"filed": ticket})


@review.command()
def result() -> int:
    """Print the findings, worst first. Exit with 3 if one blocks, or 4 if a check never ran.

    \b
    Example:
      msd-tools review result
    """
    answer = review_here().result()
    emit(answer)
    return EXIT_CODES[answer["state"]]
