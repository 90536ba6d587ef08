"""A `tasks.md` as a Plan: its boxes are the steps, and their groups the tasks."""

from __future__ import annotations

from pathlib import Path

from msd_tools.errors import MsdError
from msd_tools.plans.checklist.boxes import Page
from msd_tools.plans.checklist.dependencies import Dependencies
from msd_tools.plans.checklist.groups import group_steps
from msd_tools.plans.checklist.mentions import Mentions
from msd_tools.plans.checklist.requirements import KIRO_NOTE, Requirements
from msd_tools.plans.checklist.steps import Steps
from msd_tools.plans.checklist.tasks import add_requirements, group_tasks, step_tasks
from msd_tools.plans.model import Format, Plan
from msd_tools.store.config import load_config
from msd_tools.store.files import read_text

_BESIDE = {
    "spec-kit": (
        "spec.md",
        "plan.md",
        "data-model.md",
        "contracts",
        "research.md",
        "quickstart.md",
    ),
    "openspec": ("proposal.md", "design.md"),
    "kiro": ("requirements.md", "bugfix.md", "design.md"),
}
_IN_PROJECT = {
    "spec-kit": (".specify/memory/constitution.md",),
    "openspec": ("openspec/project.md",),
    "kiro": (".kiro/steering",),
}
_HOMES = {"spec-kit": ".specify", "openspec": "openspec", "kiro": ".kiro"}


def read(path: Path, top: Path) -> Plan:
    if path.is_dir():
        path = min(child for child in path.iterdir() if child.name.lower() == "tasks.md")
    file = path.relative_to(top).as_posix()
    page = Page(read_text(path), file)
    kind = _format(page, path, top)
    steps = Steps(page, kind, file)
    if not steps.leaves:
        hint = "Write each task as `- [ ] ...`, outside code fences and comments."
        raise MsdError("no_tasks", "holds no task", hint, file, page.unclosed)
    inside = [folder for folder in path.parents if folder.is_relative_to(top)]
    project = next((folder for folder in inside if (folder / _HOMES[kind]).is_dir()), top)
    needs = Dependencies(steps)
    of_step = step_tasks(steps, needs, Mentions(load_config(top), project.name))
    groups = group_steps(steps, needs)
    tasks = group_tasks(groups, steps, needs, of_step)
    if (spec := Requirements(path.parent, kind)).texts:
        add_requirements(tasks, groups, steps, spec)
    return Plan(
        format=kind,
        top=top,
        path=file,
        name=path.parent.name,
        tasks=tasks,
        steps=list(of_step.values()),
        project="/".join(project.relative_to(top).parts),
        references=_references(kind, path.parent, project, top),
        books=[file],
        problems=sorted(dict.fromkeys(steps.problems), key=lambda problem: problem.line or 0),
    )


def _format(page: Page, path: Path, top: Path) -> Format:
    """Which tool wrote it: by ids, then place, then style. Never by ticks, which a run changes."""
    ids = [box.id for box in page.boxes if box.id]
    if sum(each[0] in "Tt" for each in ids) * 2 > len(ids):
        return "spec-kit"
    folders = path.relative_to(top).parts
    if ".kiro" in folders or path.with_name("requirements.md").exists():
        return "kiro"
    if "openspec" in folders or path.with_name("proposal.md").exists():
        return "openspec"
    has_notes = any(KIRO_NOTE.search(line) for line in page.visible)
    return "kiro" if has_notes or any(each.isdecimal() for each in ids) else "openspec"


def _references(kind: Format, folder: Path, project: Path, top: Path) -> dict[str, str]:
    places = [folder / name for name in _BESIDE[kind]]
    places += [project / name for name in _IN_PROJECT[kind]]
    found = {path.stem: path for path in places if path.exists()}
    if kind == "openspec":
        found |= {f"spec {p.parent.name}": p for p in sorted(folder.glob("specs/**/spec.md"))}
    return {label: path.relative_to(top).as_posix() for label, path in found.items()}
