"""`msd-tools exec` and `msd-tools export`."""

from __future__ import annotations

import shlex
from functools import partial
from pathlib import Path

import click

from msd_tools.cli import emit, review
from msd_tools.cli.exec_targets import find_target
from msd_tools.engine.context import open_run
from msd_tools.setup import headless
from msd_tools.setup.export import Export

_MODES = ("acceptEdits", "auto", "bypassPermissions", "dontAsk")


@click.command("exec")
@click.argument("plan")
@click.argument("client_flags", nargs=-1, metavar="[-- CLAUDE_FLAGS]")
@click.option(
    "--permission-mode",
    type=click.Choice(_MODES),
    required=True,
    help="Claude Code's mode. What would need approval is refused.",
)
@click.option("--allow", multiple=True, metavar="RULE", help="A permission rule. May be repeated.")
@click.option("--executor", metavar="NAME", help="The agent that builds the tasks.")
@click.option("--test-command", metavar="CMD", help="The check to run, in place of the project's.")
@click.option("--max-tokens", type=click.IntRange(min=1), help="Pause once this many are spent.")
@click.option("--gates", is_flag=True, help="Put a phase's plans through both gates.")
@click.option(
    "--no-wait", is_flag=True, help="Pause at a usage limit, and do not wait for its end."
)
def exec_plan(
    plan: str,
    client_flags: tuple[str, ...],
    permission_mode: str,
    allow: tuple[str, ...],
    gates: bool,
    no_wait: bool,
    **run_options: str | int | None,
) -> int:
    """Run or resume a plan in your Claude Code, with no terminal.

    PLAN may also be '/msd-review [BASE]' or '/msd-autonomous [FROM-TO]', as one quoted word.

    Every question gets its recommended answer. Progress goes to standard error and the outcome,
    as JSON, to standard output. Exits with 0 if completed, 3 if blocked, 4 if paused, and 1 if the
    run could not start.

    \b
    Example:
      msd-tools exec docs/plan --permission-mode acceptEdits --allow 'Bash(msd-check *)'
    """
    options = ["--gates"] if gates else []
    for name, value in run_options.items():
        if value is not None:
            options += [f"--{name.replace('_', '-')}", str(value)]
    target = find_target(plan, options)
    flags = [f"--permission-mode={permission_mode}", *(f"--allowedTools={r}" for r in allow)]
    line = shlex.join(target.words)
    client = headless.start_client(line, target.top, [*flags, *client_flags], not no_wait)
    result = target.outcome(headless.follow(client, partial(click.echo, err=True)))
    emit(result)
    return (headless.EXIT_CODES | review.EXIT_CODES)[result["state"]]


@click.command()
@click.argument("plan")
@click.argument("branch")
def export(plan: str, branch: str) -> None:
    """Put what a run staged on a new BRANCH, and its tasks' other work on BRANCH-unfinished.

    \b
    Example:
      msd-tools export docs/plan msd/search
    """
    with open_run(plan, Path.cwd()) as context:
        emit(Export(context).to_branches(branch))
