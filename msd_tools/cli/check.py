"""`msd-check`: a name of its own, so that allowing `msd-tools` allows no project code."""

from __future__ import annotations

import sys
from pathlib import Path

import click

from msd_tools.cli import emit, invoke
from msd_tools.engine.checks.runner import run_check


@click.command(context_settings={"help_option_names": ["-h", "--help"]})
@click.argument("plan")
@click.argument("ticket")
@click.argument("command")
def check(plan: str, ticket: str, command: str) -> None:
    """Run one of a run's own checks, record its result, and print what is due next.

    `msd-check ship` commits a run through your hooks, and has its own --help.

    \b
    Example:
      msd-check docs/specs/features/loans/v1 T2-check-1-9f3c -- 'npm test'
    """
    if (plan, ticket) == ("review", "checks"):
        from msd_tools.cli.review import review_here

        emit(review_here().run_check(command))
    else:
        emit(run_check(plan, ticket, command, Path.cwd()))


def main() -> None:
    if sys.argv[1:2] == ["ship"]:
        from msd_tools.cli.ship import ship

        invoke(ship, "msd-check ship", sys.argv[2:])
    else:
        invoke(check, "msd-check")


if __name__ == "__main__":
    main()
