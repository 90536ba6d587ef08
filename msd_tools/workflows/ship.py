"""Turns what passed into commits, from the run's snapshots and not from the user's index."""

from __future__ import annotations

import json
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from msd_tools.engine.checks.process import run_command
from msd_tools.engine.context import RunContext
from msd_tools.engine.reconcile import branch_trouble
from msd_tools.errors import MsdError
from msd_tools.machine.chains import links_of
from msd_tools.machine.commit_groups import commit_groups
from msd_tools.machine.enums import RunState, Step
from msd_tools.machine.task_run import TaskRun
from msd_tools.messages import listing, refusal
from msd_tools.repo.apply import rewrite_files, stage
from msd_tools.repo.changes import changed
from msd_tools.repo.git import Repo
from msd_tools.repo.merge import merge_onto
from msd_tools.repo.precommit_clone import commit_command, wave_checkout
from msd_tools.repo.snapshots import head_snapshot, index_snapshot
from msd_tools.store.files import optional_text, write_atomic

PLAN_FILES = "plan"


class Commit(NamedTuple):
    id: str
    tasks: list[TaskRun]
    files: list[str]
    content: str
    """A snapshot of HEAD with this commit and all before it."""


class Made(NamedTuple):
    sha: str
    content: str
    """It differs from `sha` by what the hooks rewrote."""
    changes: list[str]


def commits_due(context: RunContext, names: Sequence[str], squash: bool) -> list[Commit]:
    """The commits still to be made: for the named tasks, or else for the whole of the run."""
    repo, now = context.repo, context.now()
    groups = _chosen_groups(context, names)
    if context.run.mode.commits:
        return []
    tip, shipped = head_snapshot(repo), set()
    for made in reversed(_made(context)):
        if repo.is_ancestor(made.sha, "HEAD"):
            shipped.update(made.changes)
            # Later tasks were built on the lines as they were before the hooks.
            left = {path for each in groups for path in _files(each, shipped)}
            tip = merge_onto(repo, tip, made.sha, made.content, left).commit
    commits = []
    for group in groups:
        if not _files(group, shipped).isdisjoint(changed(repo, tip, now)):
            before, tip = tip, _with_change(context, tip, group)
            commits.append(Commit(group[0].id, group, list(changed(repo, before, tip)), tip))
    if not names:
        before, tip = tip, merge_onto(repo, tip, tip, now, context.plan.own_files).commit
        commits.append(Commit(PLAN_FILES, [], list(changed(repo, before, tip)), tip))
    commits = [commit for commit in commits if commit.files]
    if squash and commits:
        tasks = [task for commit in commits for task in commit.tasks]
        return [Commit("all", tasks, sorted({f for each in commits for f in each.files}), tip)]
    return commits


def _chosen_groups(context: RunContext, names: Sequence[str]) -> list[list[TaskRun]]:
    run = context.run
    if trouble := branch_trouble(context):
        raise MsdError("wrong_branch", trouble, "")
    if run.running or (not names and run.state is not RunState.COMPLETED):
        passed = listing(task.id for task in run.tasks.values() if task.step is Step.DONE)
        raise refusal("ship.running" if run.running else "ship.unfinished", passed=passed or "-")
    named = [context.find_task(name) for name in names]
    groups = [each for each in commit_groups(run) if not named or set(each) & set(named)]
    tasks = [*named, *(task for group in groups for task in group)]
    if failed := sorted({task.id for task in tasks if task.step is not Step.DONE}):
        raise refusal("ship.not_passed", tasks=listing(failed))
    return groups


def _key(task: TaskRun) -> str:
    return f"{task.id} {task.change.head}"


def _files(group: list[TaskRun], shipped: set[str]) -> set[str]:
    return {path for task in group if _key(task) not in shipped for path in task.change.files}


def _with_change(context: RunContext, tip: str, group: list[TaskRun]) -> str:
    repo, names = context.repo, listing(task.id for task in group)
    if not all(task.change.base for task in group):
        raise refusal("ship.cleaned", tasks=names)
    uncommitted = changed(repo, tip, context.now())
    for old, new in _steps(repo, group):
        tip, conflicts = merge_onto(repo, tip, old, new)
        if in_the_way := [path for path in conflicts if path in uncommitted]:
            raise refusal("ship.overlap", tasks=names, files=listing(in_the_way))
    return tip


def _steps(repo: Repo, group: list[TaskRun]) -> list[tuple[str, str]]:
    """The group's change, as pairs of snapshots in the order in which they were built."""
    changes = [task.change for task in group]
    if all(change.links for change in changes):
        return [(link.before, link.after) for link in links_of(group)]
    steps = [(changes[0].base, changes[0].head)]
    for earlier, later in pairwise(changes):
        # Where two executors wrote one file at once, the later head holds the earlier's edits.
        both = (earlier.shared | later.shared) & earlier.files.keys() & later.files.keys()
        base = merge_onto(repo, later.base, later.base, earlier.head, both).commit
        steps.append((base, later.head))
    return steps


def make_commits(context: RunContext, due: list[Commit], messages: dict[str, str]) -> list[str]:
    """Commit each in turn. The branch moves last, so a kill or a refusal leaves the rest due."""
    repo = context.repo
    if not due:
        raise refusal("ship.nothing")
    if missing := [each.id for each in due if not messages.get(each.id, "").strip()]:
        raise refusal("ship.no_message", ids=listing(missing, 100))
    if unmerged := repo.records("diff-files", "-z", "--name-only", "--diff-filter=U"):
        raise refusal("ship.unmerged", files=listing(unmerged))
    records = [path for path in due[-1].files if path in context.run.plan_files]
    _stage(context, index_snapshot(repo), due[-1].content, records)
    _stage(context, head_snapshot(repo), due[-1].content)
    return [_commit(context, each, messages[each.id]) for each in due]


def _stage(context: RunContext, old: str, new: str, paths: list[str] | None = None) -> None:
    """Give the index a change that it may lack, apart from files where the user's edits overlap."""
    index = index_snapshot(context.repo)
    context.keep(index)
    stage(context.repo, index, merge_onto(context.repo, index, old, new, paths).commit)


def _commit(context: RunContext, commit: Commit, message: str) -> str:
    repo, parent = context.repo, context.repo.head() or ""
    head = head_snapshot(repo)
    content = merge_onto(repo, head, head, commit.content, commit.files).commit
    message_file, log = context.file("commit-message.txt"), context.file("commit.log")
    write_atomic(message_file, f"{message.strip()}\n")
    with wave_checkout(repo, head, content) as clone:
        clone.stand_in_for_user()
        command = commit_command(message_file)
        done = run_command(command, clone.folder, log, context.run.config.check_timeout, clone.env)
        if done.code:
            raise refusal("ship.refused", id=commit.id, output=done.tail.strip())
        sha = clone.take("HEAD", since=head)
    context.keep(content)
    # A file in which a hook's rewrite conflicts is rewritten again by a later commit.
    for path in changed(repo, content, sha):
        rewrite_files(repo, content, sha, [path])
    _stage(context, content, sha)
    made = [*_made(context), Made(sha, content, list(map(_key, commit.tasks)))]
    write_atomic(context.folder / "shipped.json", json.dumps(made))
    repo.run("update-ref", "-m", f"commit: {message.strip().splitlines()[0]}", "HEAD", sha, parent)
    return sha


def _made(context: RunContext) -> list[Made]:
    stored = json.loads(optional_text(context.folder / "shipped.json") or "[]")
    return [Made(*each) for each in stored]
