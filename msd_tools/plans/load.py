"""Loads the plan that the user named. A format's code is imported only if it is needed."""

from __future__ import annotations

import importlib
import re
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

from msd_tools.errors import MsdError
from msd_tools.plans.model import Plan, limit_tasks
from msd_tools.store.paths import find_top, top_or_here

if TYPE_CHECKING:
    from msd_tools.plans.writer import PlanWriter

# Each package has `read(path, top)`, `books(plan)` and `discover(top)`.
_FAMILIES = {
    "sdd": "agent_spec",
    "minispec": "agent_spec",
    "taskcard": "agent_spec",
    "planning": "planning",
    "spec-kit": "checklist",
    "openspec": "checklist",
    "kiro": "checklist",
}
_PHASE_NUMBER = re.compile(r"([A-Za-z]+-)?\d+[A-Za-z]?(\.\d+)*(-[^/]*)?")


def _family(name: str) -> ModuleType:
    return importlib.import_module(f"msd_tools.plans.{name}")


def load_plan(argument: str, cwd: Path, order_only: bool = False) -> Plan:
    """Read the plan that `argument` names: a file, its folder, or a phase number.

    With `order_only`, only the errors and what decides the waves are sure to be right.
    """
    here = top_or_here(cwd)
    name = argument.removeprefix("@")
    # agent-spec writes the repository's top as a leading slash.
    tries = (cwd / name, here / name.replace("\\", "/").lstrip("/"))
    path = next((each.resolve() for each in tries if each.exists()), None)
    if _PHASE_NUMBER.fullmatch(name) and not (path and _family_of(path)):
        path = _family("planning").find_phase(name, cwd)
    if path is None:
        hint = "`msd-tools status` lists this repository's plans; /msd:msd-quick needs none."
        raise MsdError("no_plan", f"there is no plan at {name}", hint)
    top = find_top(path) or (here if path.is_relative_to(here) else path.parent)
    family = _family_of(path)
    if family is None:
        hint = "Name a task_plan.md, a TaskCard, a tasks.md or a phase number."
        raise MsdError("no_plan", f"the folder {name} holds no plan", hint)
    options = {"bodies": False} if order_only and family == "planning" else {}
    plan: Plan = _family(family).read(path, top, **options)
    limit_tasks(len(plan.steps or plan.tasks), name)
    return plan


def _family_of(path: Path) -> str | None:
    if ".planning" in path.parts:
        return "planning"
    if path.is_file():
        return "checklist" if path.name.lower() == "tasks.md" else "agent_spec"
    names = {child.name.lower() for child in path.iterdir()}
    if "tasks.md" in names and "task_plan.md" not in names:
        return "checklist"
    return "agent_spec" if names & {"task_plan.md", "tasks"} else None


def open_writer(plan: Plan) -> PlanWriter:
    books: PlanWriter = _family(_FAMILIES[plan.format]).books(plan)
    return books


def discover_plans(top: Path) -> list[str]:
    """Every plan in its usual place, as a path from `top`."""
    families = dict.fromkeys(_FAMILIES.values())
    return [path for family in families for path in _family(family).discover(top)]
