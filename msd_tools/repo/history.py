"""Taking content that the pre-commit hook refused out of the branch's latest commits.

Only commits that MSD made, and that no other branch, tag or remote has, are ever replaced. The
branch moves in one step, and the files do not change.
"""

from __future__ import annotations

from collections import Counter
from pathlib import Path

from msd_tools.repo.apply import make_commit, own_commits_file, stage
from msd_tools.repo.git import Repo
from msd_tools.repo.merge import merge_onto
from msd_tools.repo.snapshots import head_snapshot, index_snapshot, snapshot
from msd_tools.repo.trees import compare, tree_with
from msd_tools.store.files import optional_text, write_atomic


def keep_only_final_versions(repo: Repo, base: str) -> bool:
    """Rewrite the commits since `base` so that a file is final in the first that changes it.

    Commits that this leaves empty are dropped. False if the commits may not be rewritten.
    """
    with repo.sole_writer():
        commits = _commits_since(repo, base)
        steps = [compare(repo, *pair) for pair in zip([base, *commits], commits, strict=False)]
        if max(Counter(path for step in steps for path in step).values(), default=0) < 2:
            return True
        if not _may_replace(repo, base, commits):
            return False
        final, tip = compare(repo, base, commits[-1]), _parent(repo, commits[0])
        for original, step in zip(commits, steps, strict=True):
            if changes := {path: final.pop(path) for path in step if path in final}:
                message = repo.line("log", "-1", "--no-show-signature", "--format=%B", original)
                tip = make_commit(repo, tree_with(repo, tip or base, changes), tip, message)
        _move_branch(repo, tip, commits[-1])
        return True


def withdraw(repo: Repo, base: str, record: Path) -> bool:
    """Take the commits since `base` off the branch, and leave their changes staged.

    `record` is written for `reinstate`. False if the commits may not be taken off.
    """
    with repo.sole_writer():
        commits = _commits_since(repo, base)
        is_done = record.exists() and record.read_text().split()[1] not in commits
        if is_done or not commits:
            return True
        if not _may_replace(repo, base, commits):
            return False
        write_atomic(record, f"{base} {commits[-1]}")
        _move_branch(repo, _parent(repo, commits[0]), commits[-1])
        return True


def reinstate(repo: Repo, record: Path, message: str) -> None:
    """Put withdrawn commits back.

    If files were committed or reverted meanwhile, the others become one commit with `message`.
    """
    if not record.exists():
        return
    base, tip = record.read_text().split()
    head, changes = head_snapshot(repo), compare(repo, base, tip)
    uncommitted = compare(repo, base, snapshot(repo)).keys() - compare(repo, base, head).keys()
    left = {path: change for path, change in changes.items() if path in uncommitted}
    # The user may have unstaged some. One that is staged with other content stays so.
    unstaged = left.keys() - compare(repo, base, index_snapshot(repo)).keys()
    stage(repo, base, merge_onto(repo, base, base, tip, unstaged).commit)
    with repo.sole_writer():
        parent = head if repo.head() else ""
        if head == base and left == changes:
            _move_branch(repo, tip, parent)
        elif left:
            new = make_commit(repo, tree_with(repo, head, left), parent, message)
            _move_branch(repo, new, parent)
    record.unlink()


def _commits_since(repo: Repo, base: str) -> list[str]:
    """Oldest first."""
    if not repo.head():
        return []
    return repo.line("rev-list", "--reverse", "--first-parent", f"{base}..HEAD", "--").split()


def _parent(repo: Repo, sha: str) -> str:
    return repo.resolve(f"{sha}^") or ""


def _may_replace(repo: Repo, base: str, commits: list[str]) -> bool:
    own = optional_text(own_commits_file(repo.top)).split()
    if not set(commits).issubset(own) or _parent(repo, commits[0]) not in (base, ""):
        return False
    options = ("--format=%(refname)", f"--contains={commits[0]}")
    holders = repo.line("for-each-ref", *options, "refs/heads", "refs/remotes", "refs/tags")
    return set(holders.splitlines()) <= {f"refs/heads/{repo.branch()}"}


def _move_branch(repo: Repo, new: str, old: str) -> None:
    """An empty name stands for a branch without commits."""
    target = ("HEAD", new) if new else ("-d", "HEAD")
    repo.run("update-ref", "-m", "MSD: the pre-commit hook refused a commit", *target, old)
