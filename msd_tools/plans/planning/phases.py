"""Finding `.planning/` and its phase folders."""

from __future__ import annotations

import os
from pathlib import Path

from msd_tools.errors import MsdError
from msd_tools.plans.planning.names import order, phase_name
from msd_tools.plans.planning.phase_folder import PhaseFolder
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
    return planning


def planning_of(path: Path) -> Path:
    return next(folder for folder in (path, *path.parents) if folder.name == PLANNING)


def phase_folders(planning: Path) -> list[Path]:
    return sorted(subfolders(planning / "phases"), key=lambda f: order(phase_name(f.name)[0]))


def folder_of(planning: Path, argument: str) -> Path | None:
    """The folder with that name or number, if there is one."""
    folders = phase_folders(planning)
    number = phase_name(argument)[0]
    found = [folder for folder in folders if folder.name == argument and folder.name != number]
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
        "/msd:msd-plan-phase plans one that is only in ROADMAP.md."
    )
    return MsdError("no_phase", f"there is no phase {argument} in .planning/phases", hint)


def find_phase(number: str, cwd: Path) -> Path:
    planning = require_planning(cwd)
    folder = folder_of(planning, number)
    if folder is None:
        raise unknown_phase(planning, number)
    return folder


def discover(top: Path) -> list[str]:
    plannings = [top / PLANNING, *_plannings_below(top)]
    folders = [folder for planning in plannings for folder in phase_folders(planning)]
    return [f.relative_to(top).as_posix() for f in folders if PhaseFolder(f).plan_files]
