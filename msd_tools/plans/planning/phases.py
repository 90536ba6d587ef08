"""Finding `.planning/` and its phase folders."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from pathlib import Path

from msd_tools.errors import MsdError
from msd_tools.plans.planning.names import NUMBER, order, phase_name
from msd_tools.plans.planning.phase_folder import PhaseFolder
from msd_tools.store.files import optional_text
from msd_tools.store.frontmatter import value_of
from msd_tools.store.paths import find_top, has_git

PLANNING = ".planning"
_NOT_PROJECTS = {"node_modules", "vendor", "tests", "test", "examples", "fixtures"}


def subfolders(folder: Path) -> list[Path]:
    try:
        with os.scandir(folder) as entries:
            return sorted(Path(entry) for entry in entries if entry.is_dir())
    except (FileNotFoundError, NotADirectoryError, PermissionError):
        return []


def _plannings_below(folder: Path, depth: int = 2) -> list[Path]:
    """Projects one or two folders down, as in a monorepo, the nearer ones first."""
    found = []
    for child in subfolders(folder) if depth else []:
        is_skipped = child.name.startswith(".") or child.name in _NOT_PROJECTS
        if not is_skipped and not os.path.exists(child / ".git"):
            if os.path.isdir(child / PLANNING):
                found.append(child / PLANNING)
            found += _plannings_below(child, depth - 1)
    return sorted(found, key=lambda path: len(path.parts))


def planning_above(cwd: Path) -> Path | None:
    """The nearest `.planning/` at or above `cwd`, inside its working tree."""
    here = cwd.resolve()
    for folder in (here, *here.parents):
        if (folder / PLANNING).is_dir():
            return folder / PLANNING
        if has_git(folder):
            break
    return None


def find_planning(cwd: Path) -> Path | None:
    """The `.planning/` that `cwd` belongs to, else the only one below it."""
    if above := planning_above(cwd):
        return above
    below = _plannings_below(cwd.resolve()) if find_top(cwd) else []
    if len(below) > 1:
        names = ", ".join(each.parent.relative_to(cwd.resolve()).as_posix() for each in below)
        hint = "Run the command from the folder of the project that you mean."
        raise MsdError("ambiguous_project", f"several folders have a .planning/: {names}", hint)
    return below[0] if below else None


def require_planning(cwd: Path) -> Path:
    planning = find_planning(cwd)
    if planning is None:
        hint = "Start a project with /msd:msd-new-project."
        raise MsdError("no_project", "there is no .planning/ folder here", hint)
    refuse_workstreams(planning)
    return planning


def refuse_workstreams(path: Path) -> None:
    """Refuse a path in one of GSD's workstreams, or a project whose work has moved into them."""
    planning = planning_of(path)
    streams = planning / "workstreams"
    if not subfolders(streams):
        return
    is_active = optional_text(planning / "active-workstream").strip()
    if is_active or path.is_relative_to(streams) or not (planning / "ROADMAP.md").is_file():
        hint = (
            "Use GSD for it, or move one workstream's files up into .planning/ "
            "and delete .planning/active-workstream."
        )
        raise MsdError("workstreams", "MSD cannot work in GSD's workstreams", hint)


def refuse_links(folder: Path) -> None:
    """A run records its phase in this repository's commits, which cannot follow a link."""
    planning = planning_of(folder)
    for path in (folder, *folder.parents):
        if path.is_relative_to(planning) and path.is_symlink():
            hint = "Put the folder itself there. With commit_docs false it stays out of git."
            raise MsdError("linked_planning", "is a link, so no phase can run", hint, str(path))


def planning_of(path: Path) -> Path:
    return next(folder for folder in (path, *path.parents) if folder.name == PLANNING)


def phase_folders(planning: Path) -> list[Path]:
    """Those in `phases/`, and those that the milestone under way keeps in `milestones/`."""
    folders = subfolders(planning / "phases")
    for home in subfolders(planning / "milestones"):
        version = home.name.removesuffix("-phases")
        is_archived = home.with_name(f"{version}-ROADMAP.md").exists()
        if not is_archived and version == value_of(
            optional_text(planning / "STATE.md"), "milestone"
        ):
            folders += subfolders(home / "phases") or subfolders(home)
    return sorted(folders, key=lambda folder: order(phase_name(folder.name)[0]))


def folder_of(folders: Sequence[Path], argument: str) -> Path | None:
    """The folder with that name or number, if there is one."""
    number, slug = phase_name(argument)
    found = [folder for folder in folders if folder.name == argument and folder.name != number]
    if not found and slug and re.fullmatch(rf"(to[- ])?{NUMBER}", slug):
        hint = "Name one phase by its number. /msd:msd-autonomous takes a range."
        raise MsdError("no_phase", f"{argument} is not one phase", hint)
    found = found or [folder for folder in folders if phase_name(folder.name)[0] == number != ""]
    if len(found) > 1:
        names = " and ".join(folder.name for folder in found)
        hint = "Renumber one, or give the folder's whole name."
        raise MsdError("ambiguous_phase", f"phase {argument} has two folders: {names}", hint)
    return found[0] if found else None


def unknown_phase(planning: Path, argument: str) -> MsdError:
    numbers = [number for f in phase_folders(planning) if (number := phase_name(f.name)[0])]
    hint = (
        f"Phases with a folder: {', '.join(numbers[:40]) or 'none'}. "
        "/msd:msd-plan-phase plans one that is only in ROADMAP.md, and /msd:msd-phase adds one."
    )
    return MsdError("no_phase", f"there is no phase {argument} in .planning/phases", hint)


def discover(top: Path) -> list[str]:
    plannings = [top / PLANNING, *_plannings_below(top)]
    folders = [folder for planning in plannings for folder in phase_folders(planning)]
    return [f.relative_to(top).as_posix() for f in folders if PhaseFolder(f).plan_files]
