"""A commit through the repository's own hooks and signing, which are project code.

It is made in a throwaway clone, where a hook sees that commit's files and none of the user's.
"""

from __future__ import annotations

import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from msd_tools.repo.git import Repo
from msd_tools.repo.precommit_clone import WaveCheckout, wave_checkout
from msd_tools.repo.snapshots import head_snapshot

# The user's config may set these by `includeIf gitdir`, which the clone does not match.
_PERSONAL_SETTINGS = r"^(user|author|committer|commit|gpg|i18n)\."


@contextmanager
def staged_clone(repo: Repo, content: str) -> Iterator[WaveCheckout]:
    """A clone on the user's branch, with the difference from HEAD to `content` staged."""
    with wave_checkout(repo, head_snapshot(repo), content) as checkout:
        clone = Repo(checkout.folder)
        if branch := repo.branch():
            clone.run("symbolic-ref", "HEAD", f"refs/heads/{branch}")
        if head := repo.head():
            clone.run("update-ref", "HEAD", head)
        settings = repo.lookup("config", "-z", "--get-regexp", _PERSONAL_SETTINGS) or ""
        for setting in settings.split("\0")[:-1]:
            key, has_value, value = setting.partition("\n")
            clone.run("config", "--", key, value if has_value else "true")
        yield checkout


def commit_command(message_file: Path) -> str:
    """A hook that refuses after rewriting files, as formatters do, gets to see its result."""
    commit = f"git commit --quiet --file {shlex.quote(str(message_file))}"
    return f"{commit} || {{ ! git diff --quiet && git add --update && {commit}; }}"


def take_commit(checkout: WaveCheckout) -> str:
    """Copy the clone's new commit into the user's repository, on no branch yet."""
    clone = Repo(checkout.folder)
    span = f"HEAD\n^{head_snapshot(checkout.repo)}\n".encode()
    pack = clone.run("pack-objects", "--revs", "--stdout", stdin=span)
    checkout.repo.run("unpack-objects", stdin=pack)
    return clone.line("rev-parse", "HEAD")
