"""`msd-tools roadmap`."""

from __future__ import annotations

import re
from pathlib import Path

import click

from msd_tools.cli import emit
from msd_tools.errors import MsdError
from msd_tools.plans.planning.edits import closing, phase_list
from msd_tools.plans.planning.lock import planning_locked
from msd_tools.plans.planning.phases import refuse_links, require_planning


@click.command()
@click.argument("action", type=click.Choice(["add", "remove", "complete"]))
@click.argument("target", default="")
@click.option("--name", default="", help="The milestone's name.")
@click.option("--leave-open", is_flag=True, help="Complete it although work is open.")
def roadmap(action: str, target: str, name: str, leave_open: bool) -> None:
    """Edit .planning/ROADMAP.md. If it is cut short, run it again.

    \b
    add [VERSION]     Take in the phases of ROADMAP-DRAFT.md; VERSION starts a milestone.
    remove PHASE      Move a phase that has not begun to removed/.
    complete VERSION  Archive the complete phases.

    \b
    Example:
      msd-tools roadmap complete v1.0 --name MVP
    """
    needs_version = action == "complete" or (action == "add" and target)
    if needs_version and not re.fullmatch(r"v\d+(\.\w+)*", target):
        raise click.UsageError("Give a version such as v1.2.")
    name = " ".join(name.split()).replace("<", "&lt;").replace("*", "&ast;")
    planning = require_planning(Path.cwd())
    refuse_links(planning / "phases")
    with planning_locked(planning):
        half_done = closing.unfinished(planning).get("version")
        if half_done and (action, target) != ("complete", half_done):
            hint = f"Finish that first: msd-tools roadmap complete {half_done}"
            raise MsdError("closing", f"{half_done} is half archived", hint)
        if action == "add":
            emit(phase_list.add_drafted(planning, target, name))
        elif action == "remove":
            emit(phase_list.remove(planning, target))
        else:
            emit(closing.complete(planning, target, name, leave_open))
