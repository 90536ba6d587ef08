"""Plain copies of a task's two snapshots, outside the project, in which a gate may run things.

A hook imports this module for each tool call, so whatever needs git is imported on use.
"""

from __future__ import annotations

import os
import sys
import zlib
from collections.abc import Container
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from msd_tools.errors import MsdError

if TYPE_CHECKING:
    from msd_tools.repo.git import Repo

# Whatever the user has set, git must notice each file that a gate has changed.
_SETTINGS = (
    "core.ignoreStat=false",
    "core.trustctime=true",
    "core.checkStat=default",
    "core.fileMode=true",
    "index.sparse=false",
)


class GateFolders(NamedTuple):
    before: Path
    after: Path
    scratch: Path


def root_for(top: Path) -> Path:
    """The folder for this working tree's copies. It lies in Claude Code's temporary folder.

    The sandbox lets a command write there, and gives it that folder as its `TMPDIR`. A hook has
    the user's `TMPDIR` instead. Both arrive at the same path.
    """
    top, own = top.resolve(), f"claude-{os.getuid()}"
    usual = None if sys.platform == "darwin" else os.environ.get("TMPDIR")
    base = Path(os.environ.get("CLAUDE_CODE_TMPDIR") or usual or "/tmp")
    if own in base.parts:
        base = Path(*base.parts[: base.parts.index(own)])
    if base.resolve().is_relative_to(top):
        base = Path("/tmp")
    return base.resolve() / own / f"msd-gates-{zlib.crc32(os.fsencode(top)):08x}"


def prepare(
    repo: Repo, slot: int, before: str, after: str, keeps_scratch: bool = False
) -> GateFolders:
    """Make the slot's folders equal to the snapshots, rewriting only the files that differ."""
    from concurrent.futures import ThreadPoolExecutor

    root = root_for(repo.top)
    folders = GateFolders(*(root / str(slot) / name for name in GateFolders._fields))
    try:
        _claim(root.parent)
        for folder in (root, root / str(slot), *folders):
            _make_plain_folder(folder)
        if not keeps_scratch:
            _remove_all_but(str(folders.scratch), ())
        with ThreadPoolExecutor() as pool:
            first = pool.submit(_fill, repo, folders.before, before)
            _fill(repo, folders.after, after)
            first.result()
        _link_dependencies(repo, folders)
    except OSError as error:
        hint = "Set CLAUDE_CODE_TMPDIR to a folder of your own that has room."
        raise MsdError("no_gate_copies", f"cannot copy the project: {error}", hint) from None
    return folders


def remove(top: Path) -> None:
    root = root_for(top)
    if root.resolve() == root and os.path.isdir(root) and root.stat().st_uid == os.getuid():
        _remove_all_but(str(root), ())
        root.rmdir()


def _claim(folder: Path) -> None:
    """Other users can write to `/tmp`, and could have made the folder first."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if folder.is_symlink() or folder.stat().st_uid != os.getuid():
        raise PermissionError(f"{folder} is a link, or belongs to another user")


def _make_plain_folder(folder: Path) -> None:
    if folder.is_symlink() or folder.is_file():
        folder.unlink()
    folder.mkdir(mode=0o700, exist_ok=True)
    folder.chmod(0o700)


def _remove_all_but(folder: str, kept: Container[str]) -> bool:
    """Delete all under `folder` but the files in `kept`, following no link. Say if any stays.

    `git clean` would stop at a read-only folder, and spare a `.git` that a gate has made.
    """
    os.chmod(folder, 0o700)
    any_stays = False
    for entry in list(os.scandir(folder)):
        is_folder = entry.is_dir(follow_symlinks=False)
        if _remove_all_but(entry.path, kept) if is_folder else entry.path in kept:
            any_stays = True
        elif is_folder:
            os.rmdir(entry.path)
        else:
            os.unlink(entry.path)
    return any_stays


def _fill(repo: Repo, folder: Path, commit: str) -> None:
    """Check `commit` out through an index of the folder's own, with no filter."""
    from msd_tools.repo.git import Repo
    from msd_tools.repo.snapshots import head_snapshot
    from msd_tools.repo.trees import untracked_secrets

    index = folder.with_suffix(".index")
    Path(f"{index}.lock").unlink(missing_ok=True)  # left by a kill
    copy = Repo(repo.top, index)
    if copy.attempt("write-tree").code:  # it is damaged, or `git gc` took its contents
        index.unlink(missing_ok=True)
    prefix = f"{folder}/"
    _remove_all_but(str(folder), {prefix + path for path in copy.records("ls-files", "-z")})

    settings = list(_SETTINGS)
    for name in repo.names_in_config("filter"):
        settings += [f"filter.{name}.{key}=" for key in ("clean", "smudge", "process", "required")]
    options = [word for setting in settings for word in ("-c", setting)]
    copy.run(f"--work-tree={folder}", *options, "read-tree", "--reset", "-u", commit)
    for path in untracked_secrets(repo, head_snapshot(repo), commit):
        if (folder / path).parent.resolve() == (folder / path).parent:
            (folder / path).unlink(missing_ok=True)


def _link_dependencies(repo: Repo, copies: GateFolders) -> None:
    from msd_tools.repo.dependencies import copy_or_link, entries_of, is_dependency_folder
    from msd_tools.repo.secret_files import is_secret

    folders = list(filter(is_dependency_folder, repo.ignored()))
    if (repo.top / ".gitmodules").exists():
        folders += repo.submodules()
    for path in entries_of(repo.top, folders):
        if not is_secret(path):
            copy_or_link(repo.top / path, copies.before / path)
            copy_or_link(repo.top / path, copies.after / path)
