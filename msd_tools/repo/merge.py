"""The three-way merge behind staging, committing and undoing."""

from __future__ import annotations

import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from msd_tools.repo.git import Repo
from msd_tools.repo.trees import (
    Change,
    Entry,
    commit_tree,
    compare,
    folders_of,
    sizes,
    tree_with,
    within,
)
from msd_tools.store.paths import msd_dir

MAX_MERGED_FILE_BYTES = 5_000_000


class Result(NamedTuple):
    commit: str
    conflicts: list[str]


class Merge(NamedTuple):
    changes: dict[str, Change]  # from `onto` to the merged content
    conflicts: list[str]


def merge_onto(
    repo: Repo, onto: str, old: str, new: str, paths: Iterable[str] | None = None
) -> Result:
    """A commit of `onto` plus the change from `old` to `new`, in `paths` (files or folders).

    A conflicting path stays as `onto` has it. If nothing changes, the commit is `onto` itself.
    """
    changes, conflicts = merge(repo, onto, old, new, paths)
    if not changes:
        return Result(onto, conflicts)
    return Result(commit_tree(repo, tree_with(repo, onto, changes), onto), conflicts)


def merge(repo: Repo, onto: str, old: str, new: str, paths: Iterable[str] | None = None) -> Merge:
    """What `merge_onto` would change in `onto`."""
    theirs = compare(repo, old, new)
    wanted = within(theirs, paths)
    if not wanted:
        return Merge({}, [])
    current = {path: change.before for path, change in theirs.items()}
    current |= {path: change.after for path, change in compare(repo, old, onto).items()}

    changes, conflicts = {}, []
    for path in wanted:
        ours, (base, target) = current[path], theirs[path]
        if ours not in (base, target):
            target = _merge_file(repo, ours, base, target) if ours and base and target else None
            if not target:
                conflicts.append(path)
                continue
        if target != ours:
            changes[path] = Change(ours, target)

    for path in _file_and_folder_clashes(current, changes):
        del changes[path]
        conflicts.append(path)
    return Merge(changes, sorted(conflicts))


def _file_and_folder_clashes(
    current: Mapping[str, Entry | None], changes: Mapping[str, Change]
) -> list[str]:
    """New paths that need a folder where a file remains, or the reverse."""
    files = {path for path, entry in current.items() if entry and path not in changes}
    files |= {path for path, change in changes.items() if change.before and change.after}
    folders = {folder for path in files for folder in folders_of(path)}
    added = [path for path, change in changes.items() if not change.before]
    return [path for path in added if path in folders or not files.isdisjoint(folders_of(path))]


def _merge_file(repo: Repo, ours: Entry, base: Entry, theirs: Entry) -> Entry | None:
    """The merged file, or None for a conflict."""
    if not (ours.is_file and base.is_file and theirs.is_file):
        return None
    mode = theirs.mode if ours.mode == base.mode else ours.mode
    if ours.sha in (base.sha, theirs.sha):
        return Entry(mode, theirs.sha)
    if theirs.sha == base.sha or _merged_marker(repo, base, theirs, ours.sha).exists():
        return Entry(mode, ours.sha)
    if max(sizes(repo, (ours, base, theirs)).values()) > MAX_MERGED_FILE_BYTES:
        return None
    with tempfile.TemporaryDirectory(prefix="msd-") as folder:
        sides = [Path(folder, entry.sha) for entry in (ours, base, theirs)]
        for side in sides:
            side.write_bytes(repo.run("cat-file", "blob", side.name))
        merged = repo.attempt("merge-file", "--stdout", *map(str, sides))
    if merged.code:
        return None
    sha = repo.line("hash-object", "-w", "--stdin", stdin=merged.output)
    if sha != ours.sha:
        marker = _merged_marker(repo, base, theirs, sha)
        marker.parent.mkdir(parents=True, exist_ok=True)
        marker.touch()
    return Entry(mode, sha)


def _merged_marker(repo: Repo, base: Entry, theirs: Entry, result: str) -> Path:
    """The file whose presence records that `result` already holds the change.

    Among repeated lines, merging it in again after a kill could conflict, or apply it twice.
    """
    return msd_dir(repo.top) / "merged" / f"{base.sha}-{theirs.sha}-{result}"
