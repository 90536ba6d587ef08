"""Where the paths in a tool call lead, as seen from the run's working tree."""

from __future__ import annotations

import glob
import os
import tempfile
from collections.abc import Iterable
from fnmatch import fnmatchcase
from pathlib import Path

from msd_tools.hooks import shell
from msd_tools.hooks.event import Event
from msd_tools.policy.paths import is_litter
from msd_tools.repo.git import Repo
from msd_tools.repo.secret_files import is_secret
from msd_tools.store.config import Config
from msd_tools.store.paths import find_top


def from_top(event: Event, targets: Iterable[str]) -> list[str]:
    """The targets that lie in the working tree, from its top."""
    top = _located(event, str(event.top))
    paths = (_located(event, target) for target in targets)
    return [os.path.normpath(path.relative_to(top)) for path in paths if path.is_relative_to(top)]


def _located(event: Event, target: str) -> Path:
    path = event.cwd / os.path.expanduser(target)
    real = Path(os.path.normpath(Path(os.path.realpath(path.parent), path.name)))
    ignores_case = (event.top / ".GIT").exists()
    return _as_on_disk(real) if ignores_case else real


def _as_on_disk(path: Path) -> Path:
    """The path in the letter case that its folders and file really have."""
    found = Path(path.anchor)
    for part in path.parts[1:]:
        names = os.listdir(found) if os.path.isdir(found) and os.access(found, os.R_OK) else []
        alike = (name for name in names if name.casefold() == part.casefold())
        found /= part if part in names else next(alike, part)
    return found


def takes(event: Event, pattern: str, path: str) -> bool:
    """Whether a shell's glob names a path of the working tree, or a folder above it."""
    globs, names = _located(event, pattern).parts, _located(event, str(event.top / path)).parts
    return len(globs) <= len(names) and all(map(_fits, names, globs))


def _fits(name: str, pattern: str) -> bool:
    is_hidden = name.startswith(".") and not pattern.startswith(".")
    return name == pattern or (not is_hidden and fnmatchcase(name, pattern))


def is_scratch(event: Event, folder: str) -> bool:
    """Whether git would act there on a temporary repository that shares nothing with this one."""
    path = (event.cwd / os.path.expanduser(folder)).resolve()
    temporary = (Path(each).resolve() for each in (tempfile.gettempdir(), "/tmp", "/var/tmp"))
    if "$" in folder or path.is_relative_to(event.top):
        return False
    if not any(map(path.is_relative_to, temporary)):
        return False
    if top := find_top(path):
        # A linked working tree shares its branches. After a failed `cd`, git runs in the project.
        return (top / ".git").is_dir() and path.exists()
    return any({"init", "clone", "cp"} & set(words) for words in shell.calls_of(event.command))


def untracked_secrets(event: Event, patterns: list[str], config: Config) -> list[str]:
    """The secret files at or below these paths or globs that git could not bring back."""
    paths = []
    for pattern in patterns:
        for path in {pattern, *glob.glob(pattern, root_dir=event.top)}:
            if os.path.isdir(event.top / path) or is_secret(path):
                paths.append(path)
    paths = [path for path in paths if not is_litter(f"{path}/", config)]
    if not paths:
        return []
    found = Repo(event.top).records("--literal-pathspecs", "ls-files", "-zo", "--", *paths)
    return [path for path in found if is_secret(path) and not is_litter(path, config)]
