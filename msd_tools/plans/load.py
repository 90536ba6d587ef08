"""Loads the plan that the user named. A format's package is imported only if it is needed."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from msd_tools.errors import MsdError
from msd_tools.plans.model import AGENT_SPEC_FORMATS, Plan, Task, limit_tasks
from msd_tools.store.paths import find_top, top_or_here

if TYPE_CHECKING:
    from msd_tools.plans.writer import PlanWriter

_PHASE_NUMBER = re.compile(r"([A-Za-z]+-)?\d+[A-Za-z]?(\.\d+)*(-[^/]*)?")


def load_plan(
    argument: str,
    cwd: Path,
    merged: bool = False,
    first_rules: bool = False,
    begun: Sequence[Task] = (),
) -> Plan:
    """Read the plan that `argument` names: a file, its folder, or a phase number.

    Only checklists heed the options. `merged` joins small neighbouring tasks, keeping to those
    that a run has `begun` with. `first_rules` gives the tasks of a run in journal format 1.
    """
    here = top_or_here(cwd)
    name = argument.removeprefix("@")
    path = existing_path(name, cwd, here)
    if _PHASE_NUMBER.fullmatch(name) and not (path and _family_of(path)):
        from msd_tools.plans import planning

        path = planning.find_phase(name, cwd)
    if path is None:
        hint = "`msd-tools status` lists this repository's plans; /msd:msd-quick needs none."
        raise MsdError("no_plan", f"there is no plan at {name}", hint)
    family = _family_of(path)
    if family is None:
        hint = "Name the plan's file, or a phase number."
        raise MsdError("no_plan", f"the folder {name} holds no plan", hint)
    top = find_top(path) or (here if path.is_relative_to(here) else path.parent)
    if family == "checklist":
        from msd_tools.plans import checklist

        # Plan mode's folder may lie in a repository of settings, which is not the one to build in.
        is_at_home = find_top(path) and (path.is_dir() or path.name.lower() == "tasks.md")
        if find_top(cwd) and not path.is_relative_to(here) and not is_at_home:
            raise checklist.needs_checklist(name, "is outside this repository")
        plan = checklist.read(path, top, merged, first_rules, begun)
    else:
        plan = import_module(f"msd_tools.plans.{family}").read(path, top)
    limit_tasks(len(plan.steps or plan.tasks), name)
    return plan


def existing_path(name: str, cwd: Path, top: Path) -> Path | None:
    """The file or folder with this name under `cwd`, else under the repository's top."""
    # agent-spec writes the repository's top as a leading slash.
    for path in (
        cwd / name,
        Path(cwd, os.path.expanduser(name)),
        top / name.replace("\\", "/").lstrip("/"),
    ):
        if os.path.exists(path):
            if ".planning" in path.parts:
                from msd_tools.plans.planning.phases import refuse_links

                refuse_links(path)  # Once resolved, the path no longer shows a link.
            return path.resolve()
    return None


def _family_of(path: Path) -> Literal["planning", "agent_spec", "checklist"] | None:
    """The package that reads this file or folder."""
    is_quick_card = path.match(".planning/quick/*.md")
    if ".planning" in path.parts and not is_quick_card:
        return "planning"
    names = {each.name.lower() for each in ([path] if path.is_file() else path.iterdir())}
    if "tasks.md" in names and "task_plan.md" not in names:
        return "checklist"
    if path.is_file():
        return "agent_spec" if _is_agent_spec(path) else "checklist"
    return "agent_spec" if names & {"task_plan.md", "tasks"} else None


def _is_agent_spec(file: Path) -> bool:
    """Whether it is a card or a table of tasks. Other tools use the name `task_plan.md` too."""
    from msd_tools.plans.agent_spec.layout import CARD_NAME
    from msd_tools.plans.agent_spec.task_file import TaskFile, read_composed
    from msd_tools.plans.agent_spec.task_table import task_rows

    is_named, has_tasks = file.name.lower() == "task_plan.md", file.with_name("tasks").is_dir()
    if (is_named and has_tasks) or (file.parent.name == "tasks" and CARD_NAME.fullmatch(file.name)):
        return True
    card = TaskFile(file.name, read_composed(file))
    if card.id and (file.parent.name == "tasks" or card.id.upper().startswith("TC")):
        return True
    return (is_named or has_tasks) and bool(task_rows(card.outline))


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
