"""Folding what an executor changed into its task's change."""

from __future__ import annotations

from dataclasses import replace

from msd_tools.engine import lost_work
from msd_tools.engine.context import RunContext
from msd_tools.engine.effects import ownership
from msd_tools.engine.effects.ownership import SortedEdits
from msd_tools.machine import chains
from msd_tools.machine.enums import Step
from msd_tools.machine.events.build import Absorbed
from msd_tools.machine.task_run import EditSpan, Link, TaskRun
from msd_tools.messages import listing, say
from msd_tools.repo.changes import changed
from msd_tools.repo.git import Repo
from msd_tools.repo.merge import merge_onto
from msd_tools.repo.snapshots import index_snapshot


def absorb(context: RunContext, task: TaskRun) -> None:
    """Fold the executor's spans into the task's change, leaving out everybody else's edits."""
    repo, change = context.repo, task.change
    event = Absorbed(task.id, change.base, change.head, {}, tree_moved=bool(task.build.accidents))
    earlier = _claimed_late(context, task)
    if chains.records_links(context.run) and change.files and not change.links:
        event.links.append(Link(task.id, change.base, change.head, list(change.files), []))
    for span in change.spans:
        span = ownership.less_landed_work(context, task, span)
        found = ownership.sort_edits(context, task, span)
        _protect_users_work(context, task, span, found)
        _note_unclaimed(task, span, found, event)
        before = span.before
        for snapshot, paths in earlier.items():
            before = merge_onto(repo, before, before, snapshot, paths).commit
        mine = [*found.own, *(path for paths in earlier.values() for path in paths)]
        after = merge_onto(repo, before, before, span.after, mine).commit
        event.base, event.head = _without_change(repo, before, event.base, event.head), after
        event.shared += found.shared
        event.tree_moved |= span.before != span.after
        # Even an empty patch is a link, so that what is built on it waits for its verdict.
        is_first = task.step is Step.INSPECT and not (change.links or event.links)
        if chains.records_links(context.run) and (before != after or is_first):
            event.links.append(Link(task.id, before, after, list(changed(repo, before, after)), []))
        earlier = {}
    if change.committed:
        event.committed = merge_onto(repo, change.committed, change.base, event.base).commit
    event.files = changed(repo, event.base, event.head)
    _place_links(context, task, event)
    event.to_claim = _to_claim(context, task, event)
    context.record(event)


def _claimed_late(context: RunContext, task: TaskRun) -> dict[str, list[str]]:
    """Files that the task names now but that changed earlier, by the snapshot that they start from.

    A check may have made one first, as with a lock file, or a report may have left it out.
    """
    change = task.change
    found: dict[str, list[str]] = {}
    edited = {path for span in change.spans for path in context.edits(span.before, span.after)}
    # What the user did to a file stays theirs when the task goes on to edit that file too.
    for path in change.written.intersection(change.unclaimed) - (change.disowned & edited):
        found.setdefault(change.unclaimed[path], []).append(path)
    if adopted := context.litter_among(ownership.named_files(context, task)) - change.files.keys():
        found.setdefault(index_snapshot(context.repo), []).extend(adopted)
    return found


def _protect_users_work(
    context: RunContext, task: TaskRun, span: EditSpan, found: SortedEdits
) -> None:
    """Put back what the executor is known to have wiped, and name what somebody else may have."""
    change = task.change
    if not span.watched:
        return
    for path in set(task.build.accidents).intersection(change.unclaimed):
        lost_work.put_back(context, task, change.unclaimed[path], span.after, [path])
    unreported = [p for p in found.own if p not in change.reported and p not in change.files]
    only_seen = [path for path in unreported if not ownership.declares(context, task, path)]
    if removed := lost_work.wiped(context, task, span, only_seen):
        lost_work.put_back(context, task, span.before, span.after, removed)
        found.own = [path for path in found.own if path not in removed]
    if lost := lost_work.overwritten(context, task, span, found.own):
        lost_work.name_with_copies(context, task, span.before, lost)
    # A file that an earlier task made is not the user's work. Its loss is asked about instead.
    made = {p for t in context.run.planned for p, how in t.change.files.items() if how == "A"}
    unknown = [path for path in found.unknown if path not in made]
    if span.may_have_used_shell and (lost := lost_work.wiped(context, task, span, unknown)):
        lost_work.name_with_copies(context, task, span.before, lost)


def _note_unclaimed(task: TaskRun, span: EditSpan, found: SortedEdits, event: Absorbed) -> None:
    event.unclaimed = dict.fromkeys(found.unknown, span.before) | event.unclaimed
    if not span.watched or not span.may_have_used_shell:
        event.disowned += found.unknown
    if found.unknown and not span.watched and task.build.recovery:
        event.suspicions.append(say("suspicion.left_out", files=listing(found.unknown)))


def _place_links(context: RunContext, task: TaskRun, event: Absorbed) -> None:
    """Note which unlanded tasks the new links lie on."""
    with_new_files = replace(task, change=replace(task.change, files=event.files))
    chain = chains.chain_of(context.run, with_new_files) if event.links else []
    for link in event.links:
        link.on = [other.id for other in chain if other.is_unlanded]


def _to_claim(context: RunContext, task: TaskRun, event: Absorbed) -> list[str]:
    """The files to ask the executor about, once an attempt: its shell may have changed them."""
    if task.step is not Step.INSPECT or task.build.was_asked_to_claim or not task.build.report:
        return []
    answered = {*(task.change.disowned - event.unclaimed.keys()), *event.disowned, *event.files}
    for other in context.run.tasks.values():
        if other.step.in_flight:
            answered |= other.change.written
    return [path for path in task.change.unclaimed | event.unclaimed if path not in answered]


def absorb_rewrites(context: RunContext, before: str, paths: list[str]) -> list[str]:
    """Add a formatter's edits to the tasks whose files they are in, since that is what was tested.

    Returns the paths that are no task's.
    """
    in_flight = context.run.in_flight
    for task in in_flight:
        change = task.change
        if task.step is Step.CHECK and (own := change.files.keys() & paths):
            head = merge_onto(context.repo, change.head, before, context.now(), own).commit
            files = changed(context.repo, change.base, head)
            event = Absorbed(task.id, change.base, head, files, change.committed, tree_moved=False)
            if change.links:
                event.links = [Link(task.id, change.head, head, sorted(own), change.links[-1].on)]
            context.record(event)
    return [path for path in paths if not any(path in task.change.files for task in in_flight)]


def _without_change(repo: Repo, tree: str, base: str, head: str) -> str:
    """`tree` less the task's earlier attempts, so that edits made in between stay their maker's."""
    if base == head:
        return tree
    reverted, conflicts = merge_onto(repo, tree, head, base)
    return merge_onto(repo, reverted, reverted, base, conflicts).commit if conflicts else reverted
