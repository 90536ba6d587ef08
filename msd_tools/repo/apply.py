"""Carrying a change into the index, the files or the branch.

Each function does all of it or none, and can be called again after a kill.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from msd_tools.errors import MsdError
from msd_tools.repo.filtered import keep_hidden_content
from msd_tools.repo.git import Repo
from msd_tools.repo.ignores import ignore_effects, ignored_now
from msd_tools.repo.merge import Merge, merge
from msd_tools.repo.snapshots import (
    SKIP_FLAGS,
    OnDisk,
    head_snapshot,
    index_snapshot,
    on_disk,
    snapshot,
)
from msd_tools.repo.trees import Change, compare, set_entries, tree_with, within
from msd_tools.repo.worktree import obstacles, write_changes
from msd_tools.store.paths import msd_dir

# A terminal's escape sequences and control characters, which `git log` would pass on to it.
_ESCAPES = re.compile(
    r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\a\x1b\n]*(?:\a|\x1b\\)|[\x01-\x08\x0b-\x1f\x7f-\x9f]"
)


class Committed(NamedTuple):
    sha: str | None
    conflicts: list[str]


def stage(repo: Repo, old: str, new: str) -> list[str]:
    """Merge the change from `old` to `new` into the index, or return the conflicting paths."""
    with repo.sole_writer():
        changes, conflicts = _merge_with_index(repo, old, new, _edited_paths(repo, old, new, None))
        if not conflicts:
            _write_index(repo, changes)
        return conflicts


def rewrite_files(repo: Repo, old: str, new: str, paths: Iterable[str] | None = None) -> list[str]:
    """Merge the change from `old` to `new` into the files, or return the conflicting paths.

    A file that either snapshot ignores is neither deleted nor overwritten, and what a filter
    hides from git is kept.
    """
    with repo.sole_writer():
        wanted = compare(repo, old, new)
        effects = on_disk(repo, ignore_effects(repo, old, new, wanted))
        protected = {path for path, kind in effects.items() if kind is not OnDisk.MISSING}
        chosen = set(within(wanted, paths)) - protected
        now = snapshot(repo, lambda path: path in chosen)
        changes, conflicts = merge(repo, now, old, new, chosen)
        changes = {path: change for path, change in changes.items() if path in chosen}
        conflicts = sorted(conflicts + obstacles(repo, changes))
        if changes and not conflicts:
            conflicts = keep_hidden_content(repo, changes)
        if changes and not conflicts:
            write_changes(repo, changes)
        return conflicts


def commit(
    repo: Repo, old: str, new: str, message: str, paths: Iterable[str] | None = None
) -> Committed:
    """Commit the change from `old` to `new` and nothing else, without hooks."""
    with repo.sole_writer():
        _require_no_operation(repo)
        head, paths = head_snapshot(repo), _edited_paths(repo, old, new, paths)
        on_head = merge(repo, head, old, new, paths)
        in_index = _merge_with_index(repo, old, new, paths)
        if conflicts := sorted({*on_head.conflicts, *in_index.conflicts}):
            return Committed(None, conflicts)
        sha = _commit_changes(repo, head, on_head.changes, in_index.changes, message)
        return Committed(sha, [])


def commit_files(repo: Repo, paths: Iterable[str], message: str) -> str | None:
    """Commit whole files or folders as they are now, but none that an ignore rule matches."""
    with repo.sole_writer():
        _require_no_operation(repo)
        paths = list(paths)
        now = snapshot(repo, lambda path: bool(within([path], paths)))
        head, index = head_snapshot(repo), index_snapshot(repo)
        named = within(compare(repo, head, now), paths)
        chosen = set(named) - ignored_now(repo, named)
        on_head = merge(repo, head, head, now, chosen).changes
        in_index = merge(repo, index, index, now, on_head).changes
        return _commit_changes(repo, head, on_head, in_index, message)


def _require_no_operation(repo: Repo) -> None:
    if operation := repo.operation():
        message = f"cannot commit while a git {operation} is in progress"
        raise MsdError("git_busy", message, f"Finish or abort the {operation}, then try again.")


def _edited_paths(repo: Repo, old: str, new: str, paths: Iterable[str] | None) -> list[str]:
    """The changed paths, less the user's ignored files that new ignore rules make look new."""
    changes = compare(repo, old, new)
    if effects := ignore_effects(repo, old, new, changes):
        untracked = compare(repo, head_snapshot(repo), new)
        effects = {path for path in effects if path in untracked and not untracked[path].before}
    return [path for path in within(changes, paths) if path not in effects]


def _merge_with_index(repo: Repo, old: str, new: str, paths: list[str]) -> Merge:
    changes, conflicts = merge(repo, index_snapshot(repo), old, new, paths)
    unmerged = {line.partition("\t")[2] for line in repo.records("ls-files", "-z", "--unmerged")}
    return Merge(changes, sorted({*conflicts, *unmerged.intersection(changes)}))


def _write_index(repo: Repo, changes: Mapping[str, Change]) -> None:
    if not changes:
        return
    staying = {path for path, change in changes.items() if change.after}
    tags = {line[2:]: line[0] for line in repo.records("ls-files", "-zv") if line[2:] in staying}
    set_entries(repo, changes)
    # A replaced entry loses the user's flags, and the file dates that spare git from reading it.
    for flag, flagged in SKIP_FLAGS.items():
        repo.update_index([path for path, tag in tags.items() if tag in flagged], f"--{flag}")
    repo.attempt("update-index", "-q", "--unmerged", "--ignore-submodules", "--refresh")


def _commit_changes(
    repo: Repo,
    head: str,
    on_head: Mapping[str, Change],
    in_index: Mapping[str, Change],
    message: str,
) -> str | None:
    """Update the index and then the branch, so that a kill in between leaves the change staged."""
    if not on_head:
        _write_index(repo, in_index)
        return None
    message = _ESCAPES.sub("", message)
    parent = head if repo.head() else ""
    sha = make_commit(repo, tree_with(repo, head, on_head), parent, message)
    _write_index(repo, in_index)
    subject = message.strip().partition("\n")[0][:200]
    try:
        repo.run("update-ref", "-m", f"commit: {subject}", "HEAD", sha, parent)
    except MsdError:
        _write_index(repo, {path: Change(new, old) for path, (old, new) in in_index.items()})
        raise
    return sha


def own_commits_file(top: Path) -> Path:
    """The list of the commits that MSD made. They bear the user's name, like any other."""
    return msd_dir(top) / "commits"


def make_commit(repo: Repo, tree: str, parent: str, message: str) -> str:
    """A commit in the user's name, on no branch yet."""
    if not message.strip() or "\0" in message:
        raise MsdError("bad_message", "the commit message is empty or not text", "Give one.")
    options = ["-p", parent] if parent else []
    if repo.lookup("config", "--type=bool", "commit.gpgSign") == "true":
        options.append("--gpg-sign")
    text = f"{message.strip()}\n".encode(errors="replace")
    sha = repo.line("commit-tree", *options, tree, stdin=text)
    with own_commits_file(repo.top).open("a") as own:
        own.write(f"{sha}\n")
    return sha
