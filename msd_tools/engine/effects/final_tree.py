"""Comparing the finished tree and the index with what passed."""

from __future__ import annotations

from msd_tools.engine.context import RunContext
from msd_tools.engine.effects.landing import tree_moved
from msd_tools.machine.enums import Step
from msd_tools.machine.events.checks import TreeConfirmed
from msd_tools.machine.events.review import Landed
from msd_tools.machine.events.run import TreeCompared, WaveBegan, blocked
from msd_tools.machine.state import Run
from msd_tools.machine.task_run import TaskRun
from msd_tools.messages import listing, say
from msd_tools.repo.changes import changed
from msd_tools.repo.git import Repo
from msd_tools.repo.merge import merge_onto
from msd_tools.repo.snapshots import index_snapshot

Versions = dict[str, str | None]
"""Each path's blob, or None where there is no such file."""


def confirm_tree(context: RunContext) -> None:
    run, repo = context.run, context.repo
    if unmerged := repo.records("diff", "--name-only", "-z", "--diff-filter=U"):
        context.record(blocked("unmerged", files=listing(dict.fromkeys(unmerged))))
        return
    now, index = context.now(), index_snapshot(repo)
    first, last = _editors(run)
    original = _versions(repo, {path: _base(task, path) for path, task in first.items()})
    before = _versions(repo, {path: _base(task, path) for path, task in last.items()})
    passed = _versions(repo, {path: task.change.head for path, task in last.items()})
    on_disk = _versions(repo, dict.fromkeys(last, now))
    staged = _versions(repo, dict.fromkeys(last, index))

    gone: dict[str, list[str]] = {}
    unstaged: dict[str, list[str]] = {}
    for path, task in last.items():
        without_it = {original[path], before[path]} - {passed[path]}
        if on_disk[path] == staged[path] == passed[path]:
            continue
        if on_disk[path] in without_it:
            gone.setdefault(task.id, []).append(path)
        elif task.change.conflicts or staged[path] in (on_disk[path], passed[path]):
            continue
        elif staged[path] in without_it or _lacks(repo, index, task, path):
            unstaged.setdefault(task.id, []).append(path)
    if unstaged:
        files = listing(path for paths in unstaged.values() for path in paths)
        context.warn(say("note.no_longer_staged", tasks=listing(unstaged), files=files))
    unclaimed = {path for task in run.tasks.values() for path in task.change.unclaimed}
    as_passed = {path for path in last if on_disk[path] == passed[path] and path not in unclaimed}
    accounted_for = as_passed.union(*gone.values())
    context.record(TreeCompared(now, gone, _users_edits(context, index, accounted_for)))
    # Only the first look repeats the checks, or a file that keeps changing would never let it end.
    context.record(TreeConfirmed(not run.checks.tree_confirmed and tree_moved(context)))


def _lacks(repo: Repo, snapshot: str, task: TaskRun, path: str) -> bool:
    """Whether the task's edit of a file that others have edited too could still be added to it."""
    return merge_onto(repo, snapshot, task.change.base, task.change.head, [path]).commit != snapshot


def _editors(run: Run) -> tuple[dict[str, TaskRun], dict[str, TaskRun]]:
    """For each file of the landed tasks, the first of them to edit it and the last."""
    landed = dict.fromkeys(event.task for event in run.events if isinstance(event, Landed))
    edits = []
    for order, task in enumerate(filter(None, map(run.tasks.get, landed))):
        if task.step is Step.DONE and task.change.base:
            for path in task.change.files:
                numbers = [link.number for link in task.change.links if path in link.files]
                edits.append((max(numbers, default=0), order, path, task))
    first: dict[str, TaskRun] = {}
    last: dict[str, TaskRun] = {}
    for _, _, path, task in sorted(edits, key=lambda edit: edit[:2]):
        first.setdefault(path, task)
        last[path] = task
    return first, last


def _base(task: TaskRun, path: str) -> str:
    """The snapshot in which the task found the file."""
    return next((link.before for link in task.change.links if path in link.files), task.change.base)


def _versions(repo: Repo, snapshots: dict[str, str]) -> Versions:
    """What each path holds in its snapshot, from one call of git."""
    paths = [path for path in snapshots if "\n" not in path]
    names = "".join(f"{snapshots[path]}:{path}\n" for path in paths)
    answer = repo.line(
        "cat-file", "--batch-check=%(objectname)", stdin=names.encode(errors="surrogateescape")
    )
    found: Versions = dict.fromkeys(snapshots)
    for path, line in zip(paths, answer.split("\n"), strict=False):
        found[path] = None if line.endswith(" missing") else line
    return found


def _users_edits(context: RunContext, index: str, accounted_for: set[str]) -> list[str]:
    """Files with edits that were made during the run, belong to no task and are not staged."""
    run = context.run
    start = next((event.base for event in run.events if isinstance(event, WaveBegan)), "")
    if not start or not context.repo.has(start):
        return []
    unstaged = changed(context.repo, index, context.now())
    return [
        path
        for path in context.edits(start, context.now())
        if path in unstaged and path not in accounted_for and not context.is_by_product(path)
    ]
