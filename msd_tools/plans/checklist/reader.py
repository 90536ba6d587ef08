"""A checklist as a Plan: its boxes are the steps, and their groups the tasks."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

from msd_tools.errors import MsdError
from msd_tools.plans.checklist.boxes import Page
from msd_tools.plans.checklist.dependencies import Dependencies
from msd_tools.plans.checklist.groups import group_steps
from msd_tools.plans.checklist.mentions import Mentions
from msd_tools.plans.checklist.merging import merge_groups
from msd_tools.plans.checklist.requirements import KIRO_NOTE, Requirements
from msd_tools.plans.checklist.steps import Steps
from msd_tools.plans.checklist.tasks import add_requirements, group_tasks, step_tasks
from msd_tools.plans.model import Format, Plan, Problem, Task
from msd_tools.plans.named_command import named_commands
from msd_tools.store.config import load_config
from msd_tools.store.files import read_text

DEBT_SUFFIX = ".debt.md"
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
    "openspec": ("openspec/project.md", "openspec/config.yaml"),
    "kiro": (".kiro/steering",),
}
_HOMES = {"spec-kit": ".specify", "openspec": "openspec", "kiro": ".kiro"}
_CONVERT = "`/msd:msd-run FILE` turns it into a checklist in this repository, and runs that."
_STEP_TITLE = re.compile(r"\W*(?:(?:step|phase|fase|passo|etapa) \d|\d+[.)] )", re.I)
_CHECKS_TITLE = re.compile(r"verif|valida|accept|criteri|test plan|testing|of done|question", re.I)


def debt_file(plan_file: str) -> str:
    """Where the gates' lesser findings are kept, so that every clone has them."""
    return Path(plan_file).with_suffix(DEBT_SUFFIX).as_posix()


def needs_checklist(file: str, reason: str) -> MsdError:
    """The refusal of a plan that only a model can read. The run skill acts on its code."""
    return MsdError("needs_checklist", reason, _CONVERT.replace("FILE", file), file)


def read(
    path: Path,
    top: Path,
    merged: bool = False,
    first_rules: bool = False,
    begun: Sequence[Task] = (),
) -> Plan:
    if path.is_dir():
        path = min(child for child in path.iterdir() if child.name.lower() == "tasks.md")
    file = path.relative_to(top).as_posix()
    page = Page(read_text(path), file, first_rules)
    kind = _format(page, path, top)
    steps = Steps(page, kind, file)
    _require_steps(steps)
    inside = [folder for folder in path.parents if folder.is_relative_to(top)]
    homes = (folder for folder in inside if kind in _HOMES and (folder / _HOMES[kind]).is_dir())
    project = next(homes, top)
    needs = Dependencies(steps)
    of_step = step_tasks(steps, needs, Mentions(load_config(top), project.name))
    groups = group_steps(steps, needs)
    if merged:
        groups = merge_groups(groups, steps, of_step, begun)
    tasks = group_tasks(groups, steps, needs, of_step)
    if (spec := Requirements(path.parent, kind)).texts:
        add_requirements(tasks, groups, steps, spec)
    problems = sorted(dict.fromkeys(steps.problems), key=lambda problem: problem.line or 0)
    if kind == "spec-kit":
        problems += _open_checklists(path.parent, top)
    return Plan(
        format=kind,
        top=top,
        path=file,
        name=path.parent.name if path.name.lower() == "tasks.md" else path.stem,
        tasks=tasks,
        steps=list(of_step.values()),
        first_rules=first_rules,
        project="/".join(project.relative_to(top).parts),
        references=_references(kind, path, project, top),
        own_files=[file, debt_file(file)],
        # A command below the first box may be one step's own.
        commands=named_commands(page.visible[: page.boxes[0].line - 1]),
        problems=problems,
    )


def _require_steps(steps: Steps) -> None:
    """Refuse prose, even with boxes at its end: to run only those would skip the work."""
    page = steps.page
    if not steps.leaves:
        text = "".join(page.raw)
        if steps.kind == "checklist" or (text.strip() and "[ ]" not in text):
            raise needs_checklist(steps.file, "holds no task as a checkbox")
        hint = "Write each task as `- [ ] ...`, outside code fences and comments."
        raise MsdError("no_tasks", "holds no task", hint, steps.file, page.unclosed)
    if steps.kind != "checklist" or any(box.is_section or "." in box.id for box in steps.leaves):
        return
    lines = {box.line for box in page.boxes}
    numbered = [each for each in page.outline.walk() if _STEP_TITLE.match(each.title)]
    boxless = [each for each in numbered if lines.isdisjoint(range(each.line, each.end + 1))]
    only_checks = all(_CHECKS_TITLE.search(box.heading.title) for box in steps.leaves)
    if only_checks or (boxless and boxless == numbered):
        raise needs_checklist(steps.file, "has its work in prose, which its checkboxes leave out")
    for section in boxless:
        message = "this section has no box, so nothing in it will be run"
        steps.warn("unread_box", message, "If it is work, give it one.", section.line)


def _open_checklists(folder: Path, top: Path) -> list[Problem]:
    """Spec Kit asks before it builds a feature whose own checklists are not all ticked."""
    problems = []
    for path in filter(Path.is_file, sorted(folder.glob("checklists/*.md"))):
        file = path.relative_to(top).as_posix()
        if lines := [box.line for box in Page(read_text(path), file).boxes if not box.ticked]:
            message = f"has unticked items ({len(lines)}), so the spec may not be ready"
            remedy = "Settle them first, or run the plan as it is."
            problems.append(Problem("warning", "open_checklist", message, remedy, file, lines[0]))
    return problems


def _format(page: Page, path: Path, top: Path) -> Format:
    """Which tool wrote it: by ids, then place, then style. Never by ticks, which a run changes."""
    ids = [box.id for box in page.boxes if box.id and not box.is_section]
    if sum(each[0] in "Tt" for each in ids) * 2 > len(ids):
        return "spec-kit"
    folders = path.relative_to(top).parts
    if path.name.lower() != "tasks.md" and ".kiro" not in folders:
        return "checklist"
    if ".kiro" in folders or path.with_name("requirements.md").exists():
        return "kiro"
    if "openspec" in folders or path.with_name("proposal.md").exists():
        return "openspec"
    has_notes = any(KIRO_NOTE.search(line) for line in page.visible)
    return "kiro" if has_notes or any(each.isdecimal() for each in ids) else "openspec"


def _references(kind: Format, file: Path, project: Path, top: Path) -> dict[str, str]:
    if kind == "checklist":
        return {"plan": file.relative_to(top).as_posix()}
    folder = file.parent
    places = [folder / name for name in _BESIDE[kind]]
    places += [project / name for name in _IN_PROJECT[kind]]
    found = {path.stem: path for path in places if path.exists()}
    if kind == "openspec":
        found |= {f"spec {p.parent.name}": p for p in sorted(folder.glob("specs/**/spec.md"))}
    return {label: path.relative_to(top).as_posix() for label, path in found.items()}
