"""`msd-tools git commit-docs`."""

from __future__ import annotations

import os
from pathlib import Path

import click

from msd_tools.cli import emit
from msd_tools.errors import Json, MsdError
from msd_tools.plans.planning.names import phase_name
from msd_tools.plans.planning.phases import PLANNING, phase_folders, planning_of
from msd_tools.plans.planning.settings import load_settings
from msd_tools.repo.apply import commit_files
from msd_tools.repo.git import Repo
from msd_tools.repo.ignores import ignored_now
from msd_tools.store.paths import find_top


@click.command("commit-docs")
@click.option("-m", "--message", required=True, help="The commit message.")
@click.argument("files", nargs=-1, required=True)
def commit_docs(message: str, files: tuple[str, ...]) -> None:
    """Commit the named files or folders of .planning/, and nothing else that is staged or edited.

    Where the project keeps its planning out of git, nothing is committed, and that is no failure.

    \b
    Example:
      msd-tools git commit-docs -m "docs(03): create phase plan" -- .planning/phases/03-login
    """
    paths = [_planning_path(name) for name in files]
    top = find_top(planning_of(paths[0]).parent)
    allowed = [each for path in paths for each in _committable(path)]
    if top is None:
        emit(_skipped("no_git", "this folder is not a git repository"))
    elif not allowed:
        emit(_skipped("commit_docs_off", "commit_docs is false in .planning/config.json"))
    else:
        emit(_commit(top, allowed, message))


def _committable(path: Path) -> list[Path]:
    """`path`, or the parts of it that `commit_docs` and `phase_commit_docs` let into git."""
    planning = planning_of(path)
    settings = load_settings(planning)
    for folder in phase_folders(planning) if settings.section("phase_commit_docs").raw else []:
        if path.is_relative_to(folder):
            return [path] if settings.for_phase(phase_name(folder.name)[0]).commit_docs else []
        if folder.is_relative_to(path):
            return [each for child in sorted(path.iterdir()) for each in _committable(child)]
    return [path] if settings.commit_docs else []


def _planning_path(name: str) -> Path:
    """The absolute path of a planning document. As in git, links in the project are kept."""
    path = Path(os.path.abspath(name.replace("\\", "/")))
    if PLANNING not in path.parts:
        hint = "Nothing was committed. This command takes only planning documents."
        raise MsdError("not_planning", "is outside .planning/", hint, name)
    project = planning_of(path).parent
    return project.resolve() / path.relative_to(project)


def _skipped(reason: str, why: str) -> Json:
    note = f"Nothing to do, since {why}. That is normal; the files stay as they are."
    return {"committed": False, "reason": reason, "note": note}


def _commit(top: Path, paths: list[Path], message: str) -> Json:
    if not all(path.is_relative_to(top) for path in paths):
        raise MsdError("not_planning", "the files are in different repositories", "Name one's.")
    repo, names = Repo(top), [path.relative_to(top).as_posix() for path in paths]
    if ignored_now(repo, names) == set(names):
        return _skipped("ignored", "git ignores these files")
    sha = commit_files(repo, names, message)
    absent = [name for name in names if not os.path.lexists(top / name)]
    if sha is None:
        return _skipped("unchanged", "git already has all that it may take") | {"absent": absent}
    return {"committed": True, "sha": sha, "absent": absent}
