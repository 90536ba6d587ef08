"""Comparing and building commits without touching the user's index or files."""

from __future__ import annotations

import os
import posixpath
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from msd_tools.repo.git import Repo, joined
from msd_tools.repo.secret_files import is_secret
from msd_tools.store.paths import git_dir

_MESSAGE = "MSD snapshot"
# A fixed author and date make a commit's sha depend on its tree and parent alone.
_FIXED_IDENTITY = {
    **dict.fromkeys(("GIT_AUTHOR_NAME", "GIT_COMMITTER_NAME"), "MSD"),
    **dict.fromkeys(("GIT_AUTHOR_EMAIL", "GIT_COMMITTER_EMAIL"), "msd@invalid"),
    **dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), "@946684800 +0000"),
}


class Entry(NamedTuple):
    mode: str
    sha: str

    @property
    def is_file(self) -> bool:
        return self.mode.startswith("100")


class Change(NamedTuple):
    """One path in two commits; None where it is absent."""

    before: Entry | None
    after: Entry | None


def compare(repo: Repo, old: str, new: str) -> dict[str, Change]:
    """Each path that differs between two commits, apart from `untracked_secrets`."""
    changes = _differences(repo, old, new)
    hidden = _untracked_secrets_among(repo, changes, old, new)
    return {path: change for path, change in changes.items() if path not in hidden}


def untracked_secrets(repo: Repo, old: str, new: str) -> set[str]:
    """The secret files that differ although git tracks them in neither commit.

    Snapshots that version 0.1 took hold such files. They must not look deleted in later ones.
    """
    return _untracked_secrets_among(repo, _differences(repo, old, new), old, new)


def _untracked_secrets_among(repo: Repo, paths: Iterable[str], *commits: str) -> set[str]:
    secrets = set(filter(is_secret, paths))
    if secrets:
        secrets.difference_update(repo.records("ls-files", "-z"))
    for commit in commits if secrets else ():
        real = repo.line("rev-list", "-1", "--invert-grep", f"--grep=^{_MESSAGE}$", commit, "--")
        if real:
            secrets.difference_update(repo.records("ls-tree", "-rz", "--name-only", real))
    return secrets


def _differences(repo: Repo, old: str, new: str) -> dict[str, Change]:
    if old == new:
        return {}
    fields = repo.records("diff-tree", "-r", "-z", "--ignore-submodules=none", old, new, "--")
    changes = {}
    for summary, path in zip(fields[::2], fields[1::2], strict=True):
        old_mode, new_mode, old_sha, new_sha, status = summary[1:].split()
        changes[path] = Change(
            None if status == "A" else Entry(old_mode, old_sha),
            None if status == "D" else Entry(new_mode, new_sha),
        )
    return changes


def folders_of(path: str) -> Iterator[str]:
    """`a/b` and `a`, for `a/b/c`."""
    while path := path.rpartition("/")[0]:
        yield path


def within(candidates: Iterable[str], paths: Iterable[str] | None) -> list[str]:
    """The candidates that `paths` name, as a file or through a folder. None names them all."""
    named = {"."} if paths is None else {posixpath.normpath(path) for path in paths}
    return [path for path in candidates if not named.isdisjoint((".", path, *folders_of(path)))]


def sizes(repo: Repo, entries: Iterable[Entry]) -> dict[Entry, int]:
    """The size in bytes of each entry that is a file."""
    files = [entry for entry in entries if entry.is_file]
    names = "".join(f"{entry.sha}\n" for entry in files).encode()
    answers = repo.run("cat-file", "--batch-check=%(objectsize)", stdin=names).splitlines()
    # A partial clone may answer "missing".
    return {e: int(size) if size.isdigit() else 0 for e, size in zip(files, answers, strict=True)}


@contextmanager
def scratch_index(repo: Repo) -> Iterator[Repo]:
    """The same repository with an empty index of its own."""
    with tempfile.TemporaryDirectory(prefix="msd-") as folder:
        yield Repo(repo.top, Path(folder, "index"))


@contextmanager
def copied_index(repo: Repo, source: Path | None = None) -> Iterator[Repo]:
    """The same repository with a copy of an index: the user's, unless another is named."""
    with scratch_index(repo) as scratch:
        with suppress(FileNotFoundError):
            copy_index(source or git_dir(repo.top) / "index", Path(str(scratch.index)))
        yield scratch


def copy_index(source: Path, copy: Path) -> None:
    # Git uses the index's date to notice edits made in the second that it was written. An earlier
    # date only makes it read more files, so the date is taken first.
    written = source.stat().st_mtime_ns
    os.utime(shutil.copyfile(source, copy), ns=(written, written))


def set_entries(repo: Repo, changes: Mapping[str, Change]) -> None:
    """Give each path its `after` in the index, in one atomic write."""
    removed = [f"0 {old.sha}\t{path}" for path, (old, new) in changes.items() if old and not new]
    added = [f"{new.mode} {new.sha}\t{path}" for path, (_, new) in changes.items() if new]
    repo.run("update-index", "-z", "--index-info", stdin=joined(removed + added))


def tree_with(repo: Repo, commit: str, changes: Mapping[str, Change]) -> str:
    with scratch_index(repo) as scratch:
        scratch.run("read-tree", commit)
        set_entries(scratch, changes)
        return scratch.line("write-tree")


def commit_tree(repo: Repo, tree: str, parent: str | None) -> str:
    """Make a commit for MSD's own use: it needs no identity or key, and is on no branch."""
    parents = ("-p", parent) if parent else ()
    options = ("--no-gpg-sign", "-m", _MESSAGE, *parents)
    return repo.line("commit-tree", *options, tree, env=_FIXED_IDENTITY)
