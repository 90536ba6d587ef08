"""Taking a task's change out of the tree, or putting it back. The tree is saved first."""

from __future__ import annotations

from dataclasses import dataclass, field

from msd_tools.engine.context import RunContext
from msd_tools.engine.effects import refused_commits
from msd_tools.engine.net_change import net_change
from msd_tools.machine import chains
from msd_tools.machine.enums import RevertKind, Step
from msd_tools.machine.events.revert import Reverted
from msd_tools.machine.state import Run
from msd_tools.machine.task_run import Link, Revert, TaskRun
from msd_tools.messages import listing, say
from msd_tools.repo.apply import commit, rewrite_files, stage
from msd_tools.repo.changes import changed
from msd_tools.repo.merge import merge_onto
from msd_tools.repo.snapshots import head_snapshot, index_snapshot


@dataclass
class Edits:
    """What an order comes to. Each span is two snapshots, whose difference is to be applied."""

    span: tuple[str, str]
    paths: list[str]
    landed_span: tuple[str, str] | None = None
    """What changes in the index or on the branch as well."""
    conflicts: list[str] = field(default_factory=list)
    links_on_top: list[Link] = field(default_factory=list)
    unstaged: list[TaskRun] = field(default_factory=list)


def carry_out(context: RunContext, task: TaskRun) -> None:
    order, change = task.revert, task.change
    assert order
    refused_commits.reinstate(context, task)
    event = Reverted(task.id, order.kind, saved=context.now())
    context.keep(event.saved)
    edits = edits_for(context, task, order)
    conflicts = obstacles(context, edits) or _write(context, task, order, edits)
    files = listing(conflicts)
    if conflicts and order.kind is RevertKind.BRING_BACK and task.step is Step.BUILD:
        context.warn(say("note.outdated", task=task.id, files=files, saved=change.head))
        event.base = event.saved
    elif conflicts:
        event.conflicts, event.reason = conflicts, say("reason.revert", task=task.id, files=files)
    elif order.kind is RevertKind.RESTART:
        left = merge_onto(context.repo, change.head, change.head, change.base, edits.paths)
        event.head, event.files = left.commit, changed(context.repo, change.base, left.commit)
    elif edits.links_on_top:
        event.links_removed = [link.number for link in edits.links_on_top]
        event.unstaged = [other.id for other in edits.unstaged]
        others = listing(dict.fromkeys(link.task for link in edits.links_on_top))
        context.warn(say("note.taken_along", task=task.id, tasks=others, saved=event.saved[:12]))
    context.forget_now()
    context.record(event)


def obstacles(context: RunContext, edits: Edits) -> list[str]:
    """Files in which the edits would have to overwrite somebody else's."""
    repo, conflicts = context.repo, [*edits.conflicts]
    if not edits.paths:
        return []
    conflicts += merge_onto(repo, context.now(), *edits.span, edits.paths).conflicts
    if edits.landed_span:
        conflicts += merge_onto(repo, index_snapshot(repo), *edits.landed_span).conflicts
    if edits.landed_span and context.run.mode.commits:
        conflicts += merge_onto(repo, head_snapshot(repo), *edits.landed_span).conflicts
    return sorted(set(conflicts))


def edits_for(context: RunContext, task: TaskRun, order: Revert) -> Edits:
    change, adds = task.change, order.kind is RevertKind.BRING_BACK
    edits = Edits((change.base, change.head), list(change.files))
    if task.step is Step.ASIDE and order.kind is not RevertKind.SET_ASIDE:
        return Edits(edits.span, [])
    if change.links and order.kind is not RevertKind.RESTART:
        edits.links_on_top = [] if adds else chains.links_on_top(context.run, task)
        links = sorted([*change.links, *edits.links_on_top], key=lambda link: link.number)
        base, head, edits.conflicts = net_change(context.repo, links)
        edits.span, edits.paths = (base, head), list(changed(context.repo, base, head))
    if not adds:
        edits.span = edits.span[::-1]
    if order.kind is RevertKind.RESTART and not order.deletes_new_files:
        edits.paths = [path for path in edits.paths if change.files[path] != "A"]

    if task.step is not Step.DONE and not adds:
        edits.paths = [path for path in edits.paths if not _a_sibling_landed(context, task, path)]
        edits.landed_span = (change.committed, change.base) if change.committed else None
    elif task.step is Step.DONE and edits.links_on_top:
        _unstage_with_lost_fixes(context, task, edits)
    elif task.step is Step.DONE and not change.conflicts:
        edits.landed_span = edits.span
    return edits


def _a_sibling_landed(context: RunContext, task: TaskRun, path: str) -> bool:
    """Whether a task that ran beside this one has landed the file as it now is."""
    for other in context.run.tasks.values():
        both_wrote = path in other.change.files and path in task.change.shared | other.change.shared
        if both_wrote and other.step is Step.DONE and other.change.head:
            return path not in changed(context.repo, other.change.head, context.now())
    return False


def _unstage_with_lost_fixes(context: RunContext, task: TaskRun, edits: Edits) -> None:
    """Also take out of the index each task that loses a fix: what is left of it was rejected."""
    edits.unstaged = _landed_on(context.run, task, edits.links_on_top)
    staged = [each for each in (task, *edits.unstaged) if not each.change.conflicts]
    if links := chains.links_of(staged):
        base, head, conflicts = net_change(context.repo, links)
        edits.landed_span = (head, base)
        edits.conflicts += conflicts


def _landed_on(run: Run, task: TaskRun, removed: list[Link]) -> list[TaskRun]:
    """The landed tasks that own these links, and those that have edited the same files since."""
    owners = [run.tasks[name] for name in dict.fromkeys(link.task for link in removed)]
    for owner in [each for each in owners if not each.internal]:
        for link in chains.links_on_top(run, owner):
            if run.tasks[link.task] not in owners:
                owners.append(run.tasks[link.task])
    return [each for each in owners if each.step is Step.DONE and each is not task]


def _write(context: RunContext, task: TaskRun, order: Revert, edits: Edits) -> list[str]:
    """Change the files, then the index or the branch. Returns the paths that conflict."""
    repo = context.repo
    if edits.paths and (conflicts := rewrite_files(repo, *edits.span, edits.paths)):
        return conflicts
    if edits.landed_span and context.run.mode.commits:
        message = say(f"commit.{order.kind}", task=task.id)
        return commit(repo, *edits.landed_span, message).conflicts
    if edits.landed_span:
        return stage(repo, *edits.landed_span)
    if edits.paths and order.kind is not RevertKind.BRING_BACK:
        _unstage_rejected_work(context, task, edits)
    return []


def _unstage_rejected_work(context: RunContext, task: TaskRun, edits: Edits) -> None:
    """Take out of the index any attempt that the user's own `git add` has put there."""
    repo, (head, base) = context.repo, edits.span
    index = index_snapshot(repo)
    uncommitted = changed(repo, head_snapshot(repo), index).keys() & edits.paths
    attempts = [t.after for t in context.run.tickets.values() if t.task == task.id and t.after]
    for attempt in [head, *attempts] if uncommitted else []:
        if paths := uncommitted - changed(repo, attempt, index).keys():
            # The user's own staged hunks are in the base, and so stay.
            stage(repo, index, merge_onto(repo, index, index, base, paths).commit)
            uncommitted -= paths
