"""Which of the files that changed while an executor worked are its task's."""

from __future__ import annotations

from dataclasses import dataclass, field
from math import inf

from msd_tools.engine.context import RunContext
from msd_tools.engine.effects import questions
from msd_tools.machine.effects import Ask
from msd_tools.machine.enums import Step
from msd_tools.machine.events.build import Absorbed, BuildResumed, Surveyed
from msd_tools.machine.state import Option
from msd_tools.machine.task_run import EditSpan, TaskRun
from msd_tools.machine.topics import TaskInterrupted
from msd_tools.messages import listing, say
from msd_tools.policy.paths import covers, is_litter
from msd_tools.repo.changes import changed
from msd_tools.repo.git import Repo
from msd_tools.repo.merge import merge_onto
from msd_tools.repo.snapshots import index_snapshot


@dataclass
class SortedEdits:
    own: list[str] = field(default_factory=list)
    shared: list[str] = field(default_factory=list)
    """Those of `own` that another task claims too."""
    unknown: list[str] = field(default_factory=list)


def declares(context: RunContext, task: TaskRun, path: str) -> bool:
    return any(covers(context.from_top(declared), path) for declared in task.spec.paths)


def claims(context: RunContext, task: TaskRun, path: str) -> bool:
    alone = path in task.change.files and path not in task.change.shared
    return alone or path in task.change.written or declares(context, task, path)


def is_by_product(context: RunContext, task: TaskRun, path: str) -> bool:
    """Whether only the checks rewrite this file. It changes whenever an agent runs them too."""
    is_named = path in task.change.written or declares(context, task, path)
    return path in context.run.checks.rewritten and not is_named


def _sort(context: RunContext, task: TaskRun, span: EditSpan) -> SortedEdits:
    result, rivals = SortedEdits(), _rivals(context, task, span)
    for path, letter in context.edits(span.before, span.after).items():
        is_new_litter = letter == "A" and is_litter(path, context.run.config)
        if is_new_litter and path not in _named(context, task):
            continue
        claimants = [rival for rival in rivals if claims(context, rival, path)]
        if claims(context, task, path) or _outlasted(context, span, claimants, path):
            result.own.append(path)
            if claimants:
                result.shared.append(path)
        elif not claimants:
            result.unknown.append(path)
    if result.unknown:
        users = _committed_by_user(context, task, span)
        result.unknown = [path for path in result.unknown if path not in users]
    return result


def _rivals(context: RunContext, task: TaskRun, span: EditSpan) -> list[TaskRun]:
    """The other tasks that may have written during the span."""
    run = context.run
    beside = {run.tickets[ticket].task for ticket in span.concurrent}
    rivals = []
    for other in run.tasks.values():
        is_unfinished = other.change.base and other.step is not Step.DONE
        if other is not task and (other.id in beside or (is_unfinished and not span.watched)):
            rivals.append(other)
    return rivals


def _outlasted(context: RunContext, span: EditSpan, claimants: list[TaskRun], path: str) -> bool:
    """Whether the file changed again after its claimants had finished, so their patches lack it."""
    tasks = {claimant.id for claimant in claimants}
    tickets = [context.run.tickets[ticket] for ticket in span.concurrent]
    theirs = [ticket for ticket in tickets if ticket.task in tasks]
    last = max(theirs, key=lambda ticket: ticket.closed_at or inf, default=None)
    if not (span.watched and last and last.after) or (last.closed_at or inf) > span.ended:
        return False
    return path in context.edits(last.after, span.after)


def _named(context: RunContext, task: TaskRun) -> set[str]:
    """The files that the task names one by one, not through a folder or a pattern."""
    return {*task.change.written, *map(context.from_top, task.spec.paths)}


def _committed_by_user(context: RunContext, task: TaskRun, span: EditSpan) -> set[str]:
    """Files committed since the task began, unless its own executor may have committed them."""
    head, started_on = context.repo.head(), task.change.started_on
    if not head or not started_on or head == started_on:
        return set()
    if context.run.mode.commits and span.watched:
        return set()
    uncommitted = changed(context.repo, head, span.after)
    return changed(context.repo, started_on, head).keys() - uncommitted.keys()


def absorb(context: RunContext, task: TaskRun) -> None:
    """Fold the executor's spans into the task's change, leaving out everybody else's edits."""
    repo, change = context.repo, task.change
    event = Absorbed(task.id, change.base, change.head, {}, tree_moved=False)
    # A file that the task names is its own, even if a check made it first, as with a lock file.
    adopted = context.litter_among(_named(context, task))
    for span in change.spans:
        found = _sort(context, task, span)
        mine = [*found.own, *adopted]
        event.shared += found.shared
        if span.watched:
            mine += found.unknown
            event.shared += found.unknown if span.concurrent else []
        elif found.unknown and task.build.recovery:
            event.suspicions.append(say("suspicion.left_out", files=listing(found.unknown)))
        event.tree_moved |= span.before != span.after
        event.base = _without_change(repo, span.before, event.base, event.head)
        event.head = merge_onto(repo, span.before, span.before, span.after, mine).commit
    if adopted:
        event.base = merge_onto(repo, event.base, event.base, index_snapshot(repo), adopted).commit
    if change.committed:
        event.committed = merge_onto(repo, change.committed, change.base, event.base).commit
    event.files = changed(repo, event.base, event.head)
    context.record(event)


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
            context.record(
                Absorbed(task.id, change.base, head, files, change.committed, tree_moved=False)
            )
    return [path for path in paths if not any(path in task.change.files for task in in_flight)]


def _without_change(repo: Repo, tree: str, base: str, head: str) -> str:
    """`tree` less the task's earlier attempts, so that edits made in between stay their maker's."""
    if base == head:
        return tree
    reverted, conflicts = merge_onto(repo, tree, head, base)
    return merge_onto(repo, reverted, reverted, base, conflicts).commit if conflicts else reverted


def survey(context: RunContext, task: TaskRun) -> None:
    """Ask what to do with an interrupted attempt, unless it had not changed anything yet."""
    if task.change.spans:
        context.record(Surveyed(task.id, context.now()))
    found = [_sort(context, task, span) for span in task.change.spans]
    own = sorted({path for each in found for path in each.own})
    unknown = sorted({path for each in found for path in each.unknown})
    if not own and not (unknown and (task.build.midway or not task.spec.paths)):
        context.record(BuildResumed(task.id))
        return
    # The plan's files alone do not say whether the fix for their findings was ever begun.
    ran_here = any(ticket.task == task.id for ticket in context.run.tickets.values())
    options = []
    if task.review.to_fix and not ran_here:
        options.append(Option("fix", say("hint.fix"), recommended=True))
    questions.ask(context, Ask(TaskInterrupted(listing(own + unknown), unknown), task.id, options))
