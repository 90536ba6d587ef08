"""Files that usually hold secrets, and the private copies that protect them in place of git."""

from __future__ import annotations

import os
import re
from contextlib import suppress
from functools import cache
from pathlib import Path

from msd_tools.repo.dependencies import is_dependency_folder
from msd_tools.repo.git import Repo
from msd_tools.store.config import shipped_table
from msd_tools.store.files import MAX_FILE_BYTES
from msd_tools.store.paths import msd_dir


def is_secret(path: str) -> bool:
    """Whether a file of this name usually holds secrets."""
    return bool(_pattern("patterns").search(path)) and not _pattern("except").search(path)


@cache
def _pattern(key: str) -> re.Pattern[str]:
    globs = shipped_table("secret_files")[key]
    choices = "|".join(glob.replace(".", r"\.").replace("*", "[^/]*") for glob in globs)
    return re.compile(rf"(?:^|/)(?:{choices})\Z", re.IGNORECASE)


def save_copies(repo: Repo) -> dict[str, str]:
    """Copy each readable secret file that git does not track, and return its version by path.

    The same content keeps its version. That is random, since a digest lets a password be guessed.
    """
    versions = {}
    for path in filter(is_secret, _untracked_paths(repo)):
        file = repo.top / path
        if os.access(file, os.R_OK) and file.is_file() and file.stat().st_size <= MAX_FILE_BYTES:
            versions[path] = _save(repo, file.read_bytes())
    return versions


def _untracked_paths(repo: Repo) -> list[str]:
    """Ignored ones too. An ignored folder such as `certs/` is listed one level deep."""
    paths = set(repo.records("ls-files", "-zo", "--exclude-standard"))
    for path in repo.ignored():
        if not path.endswith("/"):
            paths.add(path)
        elif not is_dependency_folder(path):
            with suppress(OSError):
                paths.update(path + name for name in os.listdir(repo.top / path))
    return sorted(paths)


def _save(repo: Repo, content: bytes) -> str:
    folder = copies_folder(repo.top)
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    for copy in sorted(folder.iterdir()):
        if copy.stat().st_size == len(content) and copy.read_bytes() == content:
            return copy.name
    version = os.urandom(8).hex()
    _write_privately(folder / version, content)
    return version


def copies_folder(top: Path) -> Path:
    return msd_dir(top) / "secrets"


def copy_of(repo: Repo, version: str) -> Path:
    return copies_folder(repo.top) / version


def put_back(repo: Repo, path: str, version: str) -> None:
    """Give a file the content that it had. What it holds now is copied first.

    It is written in place: a draft that a kill left behind would not count as a secret.
    """
    content, file = copy_of(repo, version).read_bytes(), repo.top / path
    if file.is_file():
        _save(repo, file.read_bytes())
    file.parent.mkdir(parents=True, exist_ok=True)
    _write_privately(file, content)


def _write_privately(file: Path, content: bytes) -> None:
    file.touch(mode=0o600)
    file.write_bytes(content)
