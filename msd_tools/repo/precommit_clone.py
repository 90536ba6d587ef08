"""A throwaway clone in which git's hooks see one change as staged, and none of the user's files.

In the user's own tree a hook would find nothing staged. A linked worktree would hand it
`GIT_DIR`, through which a test that runs `git init` rewrites the user's configuration.
"""

from __future__ import annotations

import os
import shlex
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from msd_tools.repo.dependencies import copy_or_link, entries_of, is_dependency_folder
from msd_tools.repo.git import Repo, clean_environment
from msd_tools.repo.trees import commit_tree, compare, copied_index

_CONFIG_HOOKS_SINCE = (2, 54)
# What ignore rules, attributes and filters need from the git directory.
_GIT_FILES = ("info/exclude", "info/attributes", "lfs", "git-crypt")
# The user's config may set these by `includeIf gitdir`, which the clone does not match.
_PERSONAL_SETTINGS = r"^(user|author|committer|commit|gpg|i18n)\."


@dataclass(frozen=True)
class WaveCheckout:
    folder: Path
    env: dict[str, str]  # the whole environment
    repo: Repo
    end: str

    def rewritten(self) -> str | None:
        """A commit, in the user's repository, of the wave as the hook left it; None if the same."""
        clone = Repo(self.folder)
        with copied_index(clone) as scratch:
            scratch.run("add", "--update")
            commit = commit_tree(clone, scratch.line("write-tree"), self.end)
        return self.take(commit, self.end) if compare(clone, self.end, commit) else None

    def stand_in_for_user(self) -> None:
        """Give the clone the user's branch, name and signing key, so that it can commit."""
        clone = Repo(self.folder)
        if branch := self.repo.branch():
            clone.run("symbolic-ref", "HEAD", f"refs/heads/{branch}")
        if head := self.repo.head():
            clone.run("update-ref", "HEAD", head)
        settings = self.repo.lookup("config", "-z", "--get-regexp", _PERSONAL_SETTINGS) or ""
        for setting in settings.split("\0")[:-1]:
            key, has_value, value = setting.partition("\n")
            clone.run("config", "--", key, value if has_value else "true")

    def take(self, commit: str, since: str) -> str:
        """Copy a commit of the clone's into the user's repository, on no branch yet."""
        clone, span = Repo(self.folder), f"{commit}\n^{since}\n".encode()
        pack = clone.run("pack-objects", "--revs", "--stdout", stdin=span)
        self.repo.run("unpack-objects", stdin=pack)
        return clone.line("rev-parse", commit)


def commit_command(message_file: Path) -> str:
    """A hook that refuses after rewriting files, as formatters do, gets to see its result."""
    commit = f"git commit --quiet --file {shlex.quote(str(message_file))}"
    return f"{commit} || {{ ! git diff --quiet && git add --update && {commit}; }}"


def has_pre_commit(repo: Repo) -> bool:
    if _is_runnable(_hooks_folder(repo) / "pre-commit"):
        return True
    if not any(_runs_before_commits(repo, name) for name in repo.names_in_config("hook")):
        return False
    return repo.version() >= _CONFIG_HOOKS_SINCE and _is_enabled(repo, "pre-commit")


def _runs_before_commits(repo: Repo, name: str) -> bool:
    events = repo.lookup("config", "--get-all", f"hook.{name}.event") or ""
    since_reset = f"\n{events}\n".rpartition("\n\n")[2]  # an empty value clears the list
    return "pre-commit" in since_reset.split() and _is_enabled(repo, name)


def _is_enabled(repo: Repo, name: str) -> bool:
    return repo.lookup("config", "--type=bool", f"hook.{name}.enabled") != "false"


@contextmanager
def wave_checkout(repo: Repo, base: str, end: str) -> Iterator[WaveCheckout]:
    """A clone with the files of `end`, and the change since `base` staged."""
    with tempfile.TemporaryDirectory(prefix="msd-", ignore_cleanup_errors=True) as parent:
        clone = Repo(Path(parent).resolve() / repo.top.name)
        _clone(repo, clone)
        clone.run("update-ref", "--no-deref", "HEAD", base)
        clone.run("read-tree", "--reset", "-u", end)
        _share_ignored_files(repo, clone)
        clone.run("config", "core.hooksPath", str(_install_hooks(repo, clone)))
        yield WaveCheckout(clone.top, clean_environment(), repo, end)


def _clone(repo: Repo, clone: Repo) -> None:
    common = repo.common_dir()
    own = clone.top / ".git"
    options = ("--quiet", "--shared", "--no-checkout", "--template=")
    repo.run("clone", *options, ".", str(clone.top), env={"GIT_ALLOW_PROTOCOL": "file"})
    # A clone of a shallow repository is not shared, and would lack the snapshots.
    (own / "objects/info/alternates").write_bytes(os.fsencode(f"{common.as_posix()}/objects"))
    for name in _GIT_FILES:
        (own / name).parent.mkdir(exist_ok=True)
        copy_or_link(common / name, own / name)
    # The user's settings come first, so that the clone's own, and the hook's writes, override them.
    defaults = (own / "config").read_bytes()
    (own / "config").write_bytes(b"")
    repo.run("config", "--file", str(own / "config"), "include.path", str(common / "config"))
    with (own / "config").open("ab") as config:
        config.write(defaults + b"[core]\nsparseCheckout = false\n")


def _share_ignored_files(repo: Repo, clone: Repo) -> None:
    """Give the clone what hooks need: dependencies, submodules, and small files such as `.env`."""
    folders, files = repo.submodules(), []
    for path in repo.ignored():
        holds_tools = is_dependency_folder(path) or Path(path).name == "bin"
        if holds_tools and (repo.top / path).is_dir():
            folders.append(path)
        elif not path.endswith("/") and (clone.top / path).parent.is_dir():
            files.append(path)
    for path in (*entries_of(repo.top, folders), *files):
        copy_or_link(repo.top / path, clone.top / path)


def _install_hooks(repo: Repo, clone: Repo) -> Path:
    """Copy the hooks into the clone and return their folder: many find the project from there."""
    hooks = _hooks_folder(repo)
    if hooks == repo.common_dir() / "hooks":
        inside = clone.top / ".git/hooks"
    elif hooks.is_relative_to(repo.top):
        inside = clone.top / hooks.relative_to(repo.top)
    else:
        return hooks
    if not inside.exists():
        with suppress(OSError):
            shutil.copytree(hooks, inside, symlinks=True)
    return inside if _is_runnable(inside / "pre-commit") else hooks


def _hooks_folder(repo: Repo) -> Path:
    # Asking git for the path would answer with the setting that keeps MSD's own calls hook-free.
    listing = repo.lookup("config", "-z", "--type=path", "--get-all", "core.hooksPath") or ""
    *configured, _ = listing.split("\0")[:-1]
    if configured:
        return Path(os.path.normpath(repo.top / configured[-1]))
    return repo.common_dir() / "hooks"


def _is_runnable(hook: Path) -> bool:
    return hook.is_file() and os.access(hook, os.X_OK)
