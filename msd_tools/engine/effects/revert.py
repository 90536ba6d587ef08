"""Taking a task's change out of the tree, or putting it back. The tree is saved first."""

from __future__ import annotations

from msd_tools.engine.context import RunContext
from msd_tools.machine.enums import RevertKind, Step
from msd_tools.machine.events.revert import Reverted
from msd_tools.machine.task_run import Revert, TaskRun
from msd_tools.messages import listing, say
from msd_tools.repo.apply import commit, rewrite_files, stage
from msd_tools.repo.changes import changed
from msd_tools.repo.merge import merge_onto
from msd_tools.repo.snapshots import head_snapshot, index_snapshot


def carry_out(context: RunContext, task: TaskRun) -> None:
    order, change = task.revert, task.change
    assert order
    event = Reverted(task.id, order.kind, saved=context.now(), touched=_paths(task, order))
    context.keep(event.saved)
    conflicts = obstacles(context, task, order) or _write(context, task, order)
    files = listing(conflicts)
    if conflicts and order.kind is RevertKind.BRING_BACK and task.step is Step.BUILD:
        context.warn(say("note.outdated", task=task.id, files=files, saved=change.head))
        event.base = event.saved
    elif conflicts:
        event.conflicts, event.reason = conflicts, say("reason.revert", task=task.id, files=files)
    elif order.kind is RevertKind.RESTART:
        left = merge_onto(context.repo, change.head, change.head, change.base, event.touched)
        event.head, event.files = left.commit, changed(context.repo, change.base, left.commit)
    context.forget_now()
    context.record(event)


def obstacles(context: RunContext, task: TaskRun, order: Revert) -> list[str]:
    """Files in which the order would have to overwrite somebody else's edit."""
    repo, paths = context.repo, _paths(task, order)
    if not paths:
        return []
    conflicts = merge_onto(repo, context.now(), *_span(task, order), paths).conflicts
    if span := _landed_span(task, order):
        targets = [index_snapshot(repo)]
        if context.run.mode.commits:
            targets.append(head_snapshot(repo))
        for target in targets:
            conflicts += merge_onto(repo, target, *span, task.change.files).conflicts
    return sorted(set(conflicts))


def _paths(task: TaskRun, order: Revert) -> list[str]:
    if order.drift:
        return order.drift.paths
    if task.step is Step.ASIDE and order.kind is not RevertKind.SET_ASIDE:
        return []
    files = task.change.files
    if order.kind is RevertKind.RESTART and not order.deletes_new_files:
        return [path for path, letter in files.items() if letter != "A"]
    return list(files)


def _span(task: TaskRun, order: Revert) -> tuple[str, str]:
    """The two snapshots whose difference the order applies to the files."""
    if order.drift:
        return order.drift.after, order.drift.before
    if order.kind is RevertKind.BRING_BACK:
        return task.change.base, task.change.head
    return task.change.head, task.change.base


def _landed_span(task: TaskRun, order: Revert) -> tuple[str, str] | None:
    """The part of that difference which concerns the index or the branch as well."""
    change = task.change
    if order.drift or not change.files:
        return None
    if task.step is Step.DONE:
        return None if change.conflicts else _span(task, order)
    if change.committed and order.kind is not RevertKind.BRING_BACK:
        return change.committed, change.base
    return None


def _write(context: RunContext, task: TaskRun, order: Revert) -> list[str]:
    """Change the files, then the index or the branch. Returns the paths that conflict."""
    repo, paths = context.repo, _paths(task, order)
    if paths and (conflicts := rewrite_files(repo, *_span(task, order), paths)):
        return conflicts
    span = _landed_span(task, order)
    if span is None:
        return []
    if context.run.mode.commits:
        message = say(f"commit.{order.kind}", task=task.id)
        return commit(repo, *span, message, task.change.files).conflicts
    return stage(repo, *span)
