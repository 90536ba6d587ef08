"""`msd-tools show`."""

from __future__ import annotations

import click

from msd_tools.store.paths import PLUGIN_ROOT

# The SDD skill is the orchestrator. The other run skills include it from this heading on.
_PARTS = {
    "orchestrator": ("skills/agent-spec-sdd-run-tasks/SKILL.md", "## The loop"),
    "plan-phase": ("skills/msd-plan-phase/SKILL.md", "## 1. Look"),
    "verify-work": ("skills/msd-verify-work/SKILL.md", "## 1. Look"),
}


@click.command()
@click.argument("part", type=click.Choice(list(_PARTS)))
def show(part: str) -> None:
    """Print the instructions that skills share.

    \b
    Example:
      msd-tools show orchestrator
    """
    file, heading = _PARTS[part]
    text = (PLUGIN_ROOT / file).read_bytes()
    click.echo(text[text.index(heading.encode()) :], nl=False)
