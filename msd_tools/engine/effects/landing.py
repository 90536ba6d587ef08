"""Putting a change that has passed into the index, or onto the branch."""

from __future__ import annotations

from msd_tools.engine.checks.selection import as_checks, candidates
from msd_tools.engine.context import RunContext
from msd_tools.engine.effects import phase
from msd_tools.engine.effects.ownership import is_by_product
from msd_tools.engine.net_change import net_change
from msd_tools.errors import MsdError
from msd_tools.machine import chains
from msd_tools.machine.enums import Step
from msd_tools.machine.events.build import ChangeVanished
from msd_tools.machine.events.checks import ChecksFound
from msd_tools.machine.events.review import Landed, StagedTogether
from msd_tools.machine.events.run import blocked
from msd_tools.machine.state import Run
from msd_tools.machine.task_run import TaskRun
from msd_tools.messages import listing, say, shell_word
from msd_tools.repo.apply import stage
from msd_tools.repo.changes import changed
from msd_tools.repo.merge import merge_onto
from msd_tools.repo.snapshots import index_snapshot
from msd_tools.store.roles import EXECUTOR


def land(context: RunContext, task: TaskRun) -> None:
    run = context.run
    group = chains.landing_group(run, task)
    if task.change.is_staged:
        conflicts = task.change.conflicts
    elif any(rebuild_if_gone(context, each) for each in group):
        return
    elif len(group) > 1:
        context.record(StagedTogether([each.id for each in group], _stage_group(context, group)))
        return
    elif not run.mode.commits:
        conflicts = _stage_group(context, group)
    elif conflicts := phase.commit_rest(context, task):
        context.record(blocked("uncommitted", task=task.id, files=listing(conflicts)))
        return
    if conflicts:
        context.warn(_unstaged(run, task, conflicts))
    if "command" in task.checks.possible_causes:
        red = [result.command for result in task.checks.red]
        context.warn(say("note.faulty_checks", task=task.id, commands=listing(red)))
    _look_for_checks(context)
    context.record(_landed(task, conflicts))


def stage_again(context: RunContext, task: TaskRun) -> None:
    """Stage a task that is approved, but whose staging the user's edits prevented."""
    group = chains.landing_group(context.run, task)
    has_passed = all(
        each.step in (Step.PASSED, Step.DONE) and not each.checks.blames_sibling for each in group
    )
    if not has_passed or not task.change.base:
        raise MsdError("not_passed", f"{task.id} has not passed its gates here", say("hint.next"))
    if context.run.mode.commits or context.off_branch:
        raise MsdError("not_staging", "this run does not stage here", say("hint.next"))
    while task.step is Step.PASSED:
        land(context, task)
    if task.change.conflicts:
        _stage_held_back(context)
    if task.change.conflicts:
        message = f"your edits in {listing(task.change.conflicts)} overlap {task.id}'s change"
        raise MsdError("conflict", message, "Stage those files yourself, then try again.")


def _stage_held_back(context: RunContext) -> None:
    """Stage the unstaged tasks in the order that they passed: one may wait only for another."""
    run = context.run
    for task_id in dict.fromkeys(each.task for each in run.events if isinstance(each, Landed)):
        task = run.tasks.get(task_id)
        if not task or task.step is not Step.DONE or not task.change.conflicts:
            continue
        group = chains.landing_group(run, task, lambda other: bool(other.change.conflicts))
        if any(_is_gone(context, each) for each in group) or _stage_group(context, group):
            continue
        for each in group:
            context.record(_landed(each, [], _unstaged(run, each, each.change.conflicts)))


def _unstaged(run: Run, task: TaskRun, conflicts: list[str]) -> str:
    return say("note.unstaged", task=task.id, files=listing(conflicts), plan=shell_word(run.plan))


def _landed(task: TaskRun, conflicts: list[str], settles: str | None = None) -> Landed:
    files = list(task.change.files)
    return Landed(task.id, files, task.review.gates, task.overridden, conflicts, settles)


def _stage_group(context: RunContext, group: list[TaskRun]) -> list[str]:
    """Stage all of the tasks' change, or none of it and return the files that are in the way."""
    task = group[0]
    if len(group) > 1 or len(task.change.links) > 1:
        return _stage_links(context, group)
    return _stage(context, task, *own_span(context, task)) if task.change.files else []


def _stage_links(context: RunContext, group: list[TaskRun]) -> list[str]:
    """Stage what the tasks' links come to, since a rejected link may land only with its fix."""
    repo, links = context.repo, chains.links_of(group)
    base, head, tangled = net_change(repo, links)
    if tangled:  # Somebody else wrote between two links, which is no obstacle once it is staged.
        index = replayed = index_snapshot(repo)
        unstaged = changed(repo, index, context.now()).keys() & tangled
        for link in links:
            replayed, in_the_way = merge_onto(repo, replayed, link.before, link.after, unstaged)
            if in_the_way:
                return in_the_way
        base = merge_onto(repo, base, base, index, tangled).commit
        head = merge_onto(repo, head, head, replayed, tangled).commit
    return _stage(context, group[0], base, head)


def _stage(context: RunContext, task: TaskRun, base: str, head: str) -> list[str]:
    repo = context.repo
    if not (conflicts := stage(repo, base, head)):
        return []
    index = index_snapshot(repo)
    # The user may have staged a file as it now is, or as the last attempt left it.
    unstaged = changed(repo, index, context.now())
    left = {p for p in conflicts if p not in unstaged or is_by_product(context, task, p)}
    last_attempt = task.change.rejected_head
    unlike_last = changed(repo, index, last_attempt) if last_attempt else conflicts
    if in_the_way := [path for path in conflicts if path not in left and path in unlike_last]:
        return in_the_way
    base = merge_onto(repo, base, base, index, conflicts).commit
    return stage(repo, base, merge_onto(repo, head, head, index, left).commit)


def own_span(context: RunContext, task: TaskRun) -> tuple[str, str]:
    """The task's base and head, less what a sibling has landed in files that both wrote."""
    run, change = context.run, task.change
    base, head = change.base, change.head
    for other in _landed_siblings(run, task):
        theirs = other.change
        paths = (change.shared | theirs.shared) & change.files.keys() & theirs.files.keys()
        if not paths or theirs.conflicts or not theirs.head:
            continue
        base = merge_onto(context.repo, base, base, theirs.head, paths).commit
        if _finished_at(run, other) > _finished_at(run, task):
            head = merge_onto(context.repo, head, head, theirs.head, paths).commit
    return base, head


def _landed_siblings(run: Run, task: TaskRun) -> list[TaskRun]:
    """Done tasks whose executors worked beside this one's agents, in the order they finished."""
    names: set[str] = set()
    for ticket in run.tickets.values():
        if ticket.task == task.id:
            names.update(run.tickets[other].task for other in ticket.concurrent)
    names.discard(task.id)
    done = [other for other in run.tasks.values() if other.step is Step.DONE and other.id in names]
    return sorted(done, key=lambda other: _finished_at(run, other))


def _finished_at(run: Run, task: TaskRun) -> float:
    own = (t for t in run.tickets.values() if t.task == task.id and t.role == EXECUTOR)
    return max((ticket.closed_at or 0 for ticket in own), default=0)


def _is_gone(context: RunContext, task: TaskRun) -> bool:
    files = set(task.change.files)
    for link in chains.links_on_top(context.run, task):
        files.difference_update(link.files)
    return bool(files) and files.isdisjoint(changed(context.repo, task.change.base, context.now()))


def rebuild_if_gone(context: RunContext, task: TaskRun) -> bool:
    """Have the task built again if the user has put every one of its files back."""
    if not _is_gone(context, task):
        return False
    context.warn(say("note.gone", task=task.id))
    context.record(ChangeVanished(task.id, context.now()))
    return True


def _look_for_checks(context: RunContext) -> None:
    """Look for a test command again: a new project gets one from one of its first tasks."""
    checks = context.run.checks
    if checks.chosen or checks.source != "project":
        return
    if found := candidates(context, context.run.config):
        context.record(ChecksFound(as_checks(found[0])))


def tree_moved(context: RunContext) -> bool:
    """Whether anything was edited since the last check."""
    checks = context.run.checks
    if not checks.results:
        return False
    return not checks.checked_tree or bool(context.edits(checks.checked_tree, context.now()))
