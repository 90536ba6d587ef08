"""Commits that record the working tree or the index, and the refs that keep them."""

from __future__ import annotations

import os
import stat
import tempfile
from collections.abc import Callable, Iterable
from contextlib import suppress
from enum import Enum, auto
from pathlib import Path

from msd_tools.repo.git import Repo, joined
from msd_tools.repo.secret_files import is_secret
from msd_tools.repo.trees import commit_tree, copied_index, copy_index, folders_of, scratch_index
from msd_tools.store.paths import has_git, msd_dir

# Past these, it is quicker to cache the untracked files than to read them again.
MAX_REREAD_FILES = 500
MAX_REREAD_BYTES = 2_000_000
LARGE_FILE_BYTES = 5_000_000

# The tags of `git ls-files -v` for entries whose edits git has been told to overlook.
SKIP_FLAGS = {"assume-unchanged": "hs", "skip-worktree": "Ss"}
_AS_ON_DISK = ("--add", "--remove", "--replace")


class OnDisk(Enum):
    FILE = auto()  # or a symbolic link
    FOLDER = auto()
    MISSING = auto()
    UNREADABLE = auto()  # or a device, pipe or socket


def on_disk(repo: Repo, paths: Iterable[str]) -> dict[str, OnDisk]:
    """What stands at each path. As for git, nothing lies beyond a symbolic link."""
    paths = list(paths)
    folders = {folder for path in paths for folder in folders_of(path)}
    links = {folder for folder in folders if os.path.islink(f"{repo.top}/{folder}")}
    return {
        path: _kind(f"{repo.top}/{path}") if links.isdisjoint(folders_of(path)) else OnDisk.MISSING
        for path in paths
    }


def _kind(path: str) -> OnDisk:
    try:
        mode = os.lstat(path).st_mode
    except (FileNotFoundError, NotADirectoryError):
        return OnDisk.MISSING
    except PermissionError:
        return OnDisk.UNREADABLE
    if stat.S_ISDIR(mode):
        return OnDisk.FOLDER
    return OnDisk.FILE if _is_readable_file(path, mode) else OnDisk.UNREADABLE


def _is_readable_file(path: str, mode: int) -> bool:
    return stat.S_ISLNK(mode) or (stat.S_ISREG(mode) and os.access(path, os.R_OK))


def snapshot(repo: Repo, matters: Callable[[str], bool] = lambda path: True) -> str:
    """A commit of the tracked and untracked files as they are now.

    Ignored files, and untracked secret files and nested repositories, are left out. A file that
    cannot be read, or that a sparse checkout omits, is recorded as the index has it.

    A large untracked file stays as it was last recorded unless it `matters`. Otherwise a database
    or log that keeps changing would be stored again by each snapshot.
    """
    with copied_index(repo) as scratch:
        _add_working_files(scratch, matters)
        return commit_tree(repo, scratch.line("write-tree"), repo.head())


def _tags_of_edited_files(repo: Repo) -> dict[str, str]:
    """The `git ls-files -v` tag of each file that may differ from the index; "?" is untracked."""
    tags: dict[str, str] = {}
    for line in repo.records("ls-files", "-zv", "-cmo", "--exclude-standard"):
        if line[0] != "H" and not line.endswith("/"):
            tags.setdefault(line[2:], line[0])
    return tags


def _to_remove_and_add(repo: Repo, tags: dict[str, str]) -> tuple[list[str], list[str]]:
    """The tracked paths to remove from the index, and those to read from disk."""
    stale, fresh = [], []
    for path, kind in on_disk(repo, (path for path in tags if tags[path] != "?")).items():
        tag = tags[path]
        if tag in "Mm" or (kind is OnDisk.MISSING and tag not in "Ss"):
            stale.append(path)
        if kind is OnDisk.FILE:
            fresh.append(path)
        elif kind is OnDisk.FOLDER and (tag in "Cc" or has_git(repo.top / path)):
            fresh.append(path)  # a submodule that moved, or a file that became a folder
    return stale, fresh


def _add_working_files(scratch: Repo, matters: Callable[[str], bool]) -> None:
    # `git add -A` would stop at the sandbox's device files and trust the flags in SKIP_FLAGS.
    tags = _tags_of_edited_files(scratch)
    stale, fresh = _to_remove_and_add(scratch, tags)
    new = [path for path, tag in tags.items() if tag == "?" and not is_secret(path)]
    untracked = _untracked_sizes(scratch, new)
    scratch.update_index(stale, "--force-remove")
    for flag, flagged in SKIP_FLAGS.items():
        scratch.update_index([path for path in fresh if tags[path] in flagged], f"--no-{flag}")
    if len(untracked) <= MAX_REREAD_FILES and sum(untracked.values()) <= MAX_REREAD_BYTES:
        scratch.update_index(sorted([*fresh, *untracked]), *_AS_ON_DISK)
    else:
        scratch.update_index(sorted(fresh), *_AS_ON_DISK)
        large = [path for path, size in untracked.items() if size > LARGE_FILE_BYTES]
        frozen = {path for path in large if not matters(path)}
        entries = _cached_entries(scratch, list(untracked), frozen)
        scratch.run("update-index", "-z", "--index-info", stdin=entries)


def _untracked_sizes(repo: Repo, paths: list[str]) -> dict[str, int]:
    found = {}
    for path in paths:
        with suppress(OSError):
            status = os.lstat(place := f"{repo.top}/{path}")
            # Seen from outside a running sandbox, each of its device files is empty and read-only.
            is_mount_point = status.st_size == 0 and status.st_mode == stat.S_IFREG | 0o444
            if _is_readable_file(place, status.st_mode) and not is_mount_point:
                found[path] = status.st_size
    return found


def _cached_entries(repo: Repo, untracked: list[str], frozen: set[str]) -> bytes:
    """Index entries for these files, through an index that spares git from reading them again."""
    kept = msd_dir(repo.top) / "untracked-index"
    kept.parent.mkdir(exist_ok=True)
    with copied_index(repo, kept) as cache:
        if cache.attempt("write-tree").code:  # it is damaged, or `git gc` took its contents
            cache.run("read-tree", "--empty")
        known = set(cache.records("ls-files", "-z"))
        cache.update_index(sorted(known.difference(untracked)), "--force-remove")
        cache.update_index(sorted(set(untracked) - (known & frozen)), *_AS_ON_DISK)
        with tempfile.TemporaryDirectory(dir=kept.parent) as folder:
            copy_index(Path(str(cache.index)), Path(folder, "index"))
            os.replace(Path(folder, "index"), kept)
        return cache.run("ls-files", "-z", "--stage")


def index_snapshot(repo: Repo) -> str:
    """A commit of what is staged. A path with an unresolved conflict is recorded as "ours"."""
    with copied_index(repo) as scratch:
        written = scratch.attempt("write-tree")
        if not written.code:
            return commit_tree(repo, written.output.decode().strip(), repo.head())
        sides = [line.split(" ", 2) for line in scratch.records("ls-files", "-z", "--unmerged")]
        cleared = [f"0 {sha}{rest[1:]}" for _, sha, rest in sides]
        ours = [f"{mode} {sha}{rest[1:]}" for mode, sha, rest in sides if rest[0] == "2"]
        scratch.run("update-index", "-z", "--index-info", stdin=joined(cleared + ours))
        return commit_tree(repo, scratch.line("write-tree"), repo.head())


def head_snapshot(repo: Repo) -> str:
    """HEAD, or an empty commit when there is none yet."""
    if head := repo.head():
        return head
    with scratch_index(repo) as scratch:
        return commit_tree(repo, scratch.line("write-tree"), None)


def keep(repo: Repo, namespace: str, *commits: str) -> None:
    """Make refs that protect commits from `git gc`. Linked worktrees share their namespaces."""
    _change_refs(repo, [f"update refs/msd/{namespace}/{sha} {sha}" for sha in set(commits)])


def drop(repo: Repo, namespace: str) -> int:
    """Delete the refs under `namespace`, and return how many there were."""
    refs = repo.line("for-each-ref", "--format=%(refname)", f"refs/msd/{namespace}/").split()
    _change_refs(repo, [f"delete {ref}" for ref in refs])
    return len(refs)


def _change_refs(repo: Repo, commands: list[str]) -> None:
    if commands:
        repo.run("update-ref", "--stdin", stdin=os.fsencode("\n".join(commands) + "\n"))
