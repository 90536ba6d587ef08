"""Lending a project's installed dependencies, which no snapshot holds, to a copy of its files."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

MAX_COPIED_BYTES = 1_000_000
_FOLDER_NAMES = {
    *("node_modules", "bower_components", ".yarn", ".pnpm-store", ".venv", "venv", "env", ".tox"),
    *("__pypackages__", ".pixi", "vendor", ".bundle", "deps", "Pods", ".dart_tool"),
}


def is_dependency_folder(path: str) -> bool:
    return path.removesuffix("/").rpartition("/")[2] in _FOLDER_NAMES


def entries_of(top: Path, folders: Iterable[str]) -> list[str]:
    """What the folders hold. Linked one by one, these survive a tool that empties the folder."""
    entries: list[str] = []
    for folder in sorted({folder.removesuffix("/") for folder in folders}):
        with suppress(OSError):
            entries += [f"{folder}/{name}" for name in os.listdir(top / folder) if name != ".git"]
    return entries


def copy_or_link(source: Path, target: Path) -> None:
    """Copy a small file and link to anything else, if the place is free and behind no link."""
    with suppress(OSError):
        if os.path.lexists(target) or target.parent.resolve() != target.parent:
            return
        target.parent.mkdir(parents=True, exist_ok=True)
        is_plain = source.is_file() and not source.is_symlink()
        if is_plain and source.stat().st_size <= MAX_COPIED_BYTES:
            shutil.copy2(source, target)
        elif source.is_file() or source.is_dir():
            target.symlink_to(source)
