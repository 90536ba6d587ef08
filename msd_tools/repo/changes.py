"""What changed between two snapshots, and what changed where snapshots cannot see."""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Mapping
from contextlib import suppress

from msd_tools.repo.git import Repo
from msd_tools.repo.ignores import ignore_effects
from msd_tools.repo.trees import Change, compare, sizes, tree_with, untracked_secrets
from msd_tools.store.paths import git_dir, has_git

MAX_SHOWN_FILE_BYTES = 1_000_000
MAX_SHOWN_BYTES = 10_000_000


def changed(repo: Repo, old: str, new: str) -> dict[str, str]:
    """Each path that differs, as "A", "M" or "D". A rename is a "D" and an "A"."""
    return {path: _letter(change) for path, change in compare(repo, old, new).items()}


def edited(repo: Repo, old: str, new: str) -> dict[str, str]:
    """`changed`, less the files that a change of ignore rules merely hid or revealed."""
    changes = compare(repo, old, new)
    effects = ignore_effects(repo, old, new, changes)
    return {path: _letter(change) for path, change in changes.items() if path not in effects}


def _letter(change: Change) -> str:
    return "A" if not change.before else "M" if change.after else "D"


def patch(repo: Repo, old: str, new: str) -> bytes:
    """The change for a reviewer to read. Binary and huge files are named, not shown."""
    changes = compare(repo, old, new)
    if not changes:
        return b""
    left_out = [f":(exclude,literal){path}" for path in untracked_secrets(repo, old, new)]
    huge = _too_large_to_show(repo, changes)
    if huge:
        undone = {path: Change(changes[path].after, changes[path].before) for path in huge}
        new = tree_with(repo, new, undone)
    notes = "".join(
        f"Too large to show: {_letter(changes[path])} {path!r} ({size:,} bytes)\n"
        for path, size in sorted(huge.items())
    )
    options = ("-r", "-p", "--find-renames", "--no-ext-diff", "--ignore-submodules=none")
    # Without `--text`, an attribute could hide any file from the reviewer.
    text = repo.run("diff-tree", "--text", *options, old, new, "--", *left_out)
    return notes.encode() + b"".join(map(_unless_binary, re.split(rb"(?m)^(?=diff --git )", text)))


def _unless_binary(file_patch: bytes) -> bytes:
    if b"\0" not in file_patch:
        return file_patch
    header, _, rest = file_patch.partition(b"\n--- ")
    old, new, _ = rest.split(b"\n", 2)
    names = old.rstrip(b"\t"), new.removeprefix(b"+++ ").rstrip(b"\t")
    return header + b"\nBinary files %s and %s differ\n" % names


def _too_large_to_show(repo: Repo, changes: Mapping[str, Change]) -> dict[str, int]:
    size_of = sizes(repo, {entry for change in changes.values() for entry in change if entry})
    weights = {}
    for path, change in changes.items():
        weights[path] = max(size_of.get(entry, 0) for entry in change if entry)
    huge, total = {}, 0
    for path, weight in sorted(weights.items(), key=lambda item: item[1]):
        total += weight
        if weight > MAX_SHOWN_FILE_BYTES or total > MAX_SHOWN_BYTES:
            huge[path] = weight
    return huge


def dirty_submodules(repo: Repo) -> dict[str, str]:
    """A fingerprint of each nested repository, and of each submodule with uncommitted work.

    Snapshots do not hold that work, so comparing fingerprints is the way to notice an edit there.
    """
    untracked = repo.records("ls-files", "-zo", "--exclude-standard")
    nested = [path[:-1] for path in untracked if path.endswith("/")]
    found = {}
    for path in (*repo.submodules(), *nested):
        inner = Repo(repo.top / path)
        if _is_separate_repository(inner) and (fingerprint := _fingerprint(inner, path in nested)):
            found[path] = fingerprint
    return found


def _is_separate_repository(inner: Repo) -> bool:
    """Whether it has its own history: not an uninitialised submodule, nor a linked worktree."""
    if not has_git(inner.top):
        return False
    folder = git_dir(inner.top)
    return folder.is_dir() and not (folder / "commondir").exists()


def _fingerprint(inner: Repo, with_head: bool) -> str | None:
    options = ("--no-renames", "--untracked-files=all", "--ignore-submodules=none")
    facts = [inner.head()] if with_head else []
    for line in inner.records("status", "--porcelain", "-z", *options):
        facts.append(line)
        with suppress(OSError):
            status = os.lstat(inner.top / line[3:])
            facts.append(f"{status.st_size} {status.st_mtime_ns}")
    if not facts:
        return None
    return hashlib.sha256(ascii((facts, dirty_submodules(inner))).encode()).hexdigest()[:16]
