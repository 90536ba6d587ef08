"""Which paths git ignores, now or under the rules of an earlier commit."""

from __future__ import annotations

import os
import posixpath
import tempfile
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Literal

from msd_tools.repo.git import Repo, joined
from msd_tools.repo.secret_files import is_secret
from msd_tools.repo.snapshots import OnDisk, on_disk
from msd_tools.repo.trees import Change, folders_of, scratch_index
from msd_tools.store.paths import git_dir, has_git


def ignore_effects(repo: Repo, old: str, new: str, changes: Mapping[str, Change]) -> set[str]:
    """The paths that appear or vanish between two snapshots only because they are left out."""
    deleted = on_disk(repo, (path for path, change in changes.items() if not change.after))
    still_there = [path for path, kind in deleted.items() if kind is OnDisk.FILE]
    effects = ignored_at(repo, new, still_there) | set(filter(is_secret, still_there))
    if any(map(_is_rule_file, changes)):
        added = [path for path, change in changes.items() if not change.before]
        once_ignored = ignored_at(repo, old, added)
        effects |= once_ignored - ignored_at(repo, new, once_ignored)
    return effects


def ignored_at(repo: Repo, commit: str, paths: Collection[str]) -> set[str]:
    """Those of `paths` that the `.gitignore` files of `commit`, or the user's own rules, match."""
    if not paths:
        return set()
    with scratch_index(repo) as scratch, tempfile.TemporaryDirectory(prefix="msd-") as folder:
        scratch.run("read-tree", commit)
        rules = filter(_is_rule_file, scratch.records("ls-files", "-z"))
        prefix = f"--prefix={Path(folder).as_posix()}/"
        scratch.run("checkout-index", prefix, "-z", "--stdin", stdin=joined(rules))
        options = (f"--git-dir={git_dir(repo.top)}", "--work-tree=.")
        return ignored_now(Repo(Path(folder)), paths, *options)


def ignored_now(repo: Repo, paths: Collection[str], *git_options: str) -> set[str]:
    """Those of `paths` that an ignore rule matches, tracked or not."""
    if not paths:
        return set()
    # "./" keeps a name that starts with a colon from being read as a pathspec.
    names = joined(f"./{path}" for path in paths)
    found = repo.lookup(*git_options, "check-ignore", "--no-index", "-z", "--stdin", stdin=names)
    return {name.removeprefix("./") for name in (found or "").split("\0")[:-1]}


def hidden_paths(repo: Repo, paths: Iterable[str]) -> dict[str, Literal["ignored", "nested"]]:
    """Those of the paths, existing or not, at which no snapshot would see a change, and why."""
    submodules = set(repo.submodules())
    hidden: dict[str, Literal["ignored", "nested"]] = {}
    candidates = {}
    for path in paths:
        name = posixpath.normpath(path)
        if name.partition("/")[0] in ("", ".", ".."):
            continue
        name += "/" if path.endswith("/") else ""
        folders = list(folders_of(name))
        if any(os.path.islink(repo.top / folder) for folder in folders):
            continue  # git refuses to look there
        # A snapshot does see which commit a submodule is at.
        places = folders if name in submodules else [name, *folders]
        if any(place in submodules or has_git(repo.top / place) for place in places):
            hidden[path] = "nested"
        else:
            candidates[path] = name
    if ignored := ignored_now(repo, candidates.values()):
        ignored.difference_update(repo.records("ls-files", "-z"))
    return hidden | {path: "ignored" for path, name in candidates.items() if name in ignored}


def _is_rule_file(path: str) -> bool:
    return path.rpartition("/")[2] == ".gitignore"
