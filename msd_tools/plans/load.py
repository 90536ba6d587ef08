"""Loads the plan that the user named. A format's package is imported only if it is needed."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from msd_tools.errors import MsdError
from msd_tools.plans.model import AGENT_SPEC_FORMATS, Plan, limit_tasks
from msd_tools.store.paths import find_top, top_or_here

if TYPE_CHECKING:
    from msd_tools.plans.writer import PlanWriter

_PHASE_NUMBER = re.compile(r"([A-Za-z]+-)?\d+[A-Za-z]?(\.\d+)*(-[^/]*)?")


def load_plan(argument: str, cwd: Path) -> Plan:
    """Read the plan that `argument` names: a file, its folder, or a phase number."""
    here = top_or_here(cwd)
    name = argument.removeprefix("@")
    path = existing_path(name, cwd, here)
    if _PHASE_NUMBER.fullmatch(name) and not (path and _reader_for(path)):
        from msd_tools.plans import planning

        path = planning.find_phase(name, cwd)
    if path is None:
        hint = "`msd-tools status` lists this repository's plans; /msd:msd-quick needs none."
        raise MsdError("no_plan", f"there is no plan at {name}", hint)
    read = _reader_for(path)
    if read is None:
        hint = "Name a task_plan.md, a TaskCard, a tasks.md or a phase number."
        raise MsdError("no_plan", f"the folder {name} holds no plan", hint)
    top = find_top(path) or (here if path.is_relative_to(here) else path.parent)
    plan = read(path, top)
    limit_tasks(len(plan.steps or plan.tasks), name)
    return plan


def existing_path(name: str, cwd: Path, top: Path) -> Path | None:
    """The file or folder with this name under `cwd`, else under the repository's top."""
    # agent-spec writes the repository's top as a leading slash.
    for path in (cwd / name, top / name.replace("\\", "/").lstrip("/")):
        if os.path.exists(path):
            return path.resolve()
    return None


def _reader_for(path: Path) -> Callable[[Path, Path], Plan] | None:
    """The `read(path, top)` of the format that this file or folder is in."""
    if ".planning" in path.parts:
        from msd_tools.plans import planning

        return planning.read
    names = {each.name.lower() for each in ([path] if path.is_file() else path.iterdir())}
    if "tasks.md" in names and "task_plan.md" not in names:
        from msd_tools.plans import checklist

        return checklist.read
    if path.is_file() or names & {"task_plan.md", "tasks"}:
        from msd_tools.plans import agent_spec

        return agent_spec.read
    return None


def open_writer(plan: Plan) -> PlanWriter:
    """The writer that records a run in the plan's own files."""
    if plan.format == "planning":
        from msd_tools.plans.planning.writer import PhaseWriter

        return PhaseWriter(plan)
    if plan.format in AGENT_SPEC_FORMATS:
        from msd_tools.plans.agent_spec.writer import SpecWriter

        return SpecWriter(plan)
    from msd_tools.plans.checklist.ticks import ChecklistWriter

    return ChecklistWriter(plan)


def discover_plans(top: Path) -> list[str]:
    """Every plan in its usual place, as a path from `top`."""
    from msd_tools.plans import agent_spec, checklist, planning

    return [*agent_spec.discover(top), *planning.discover(top), *checklist.discover(top)]
