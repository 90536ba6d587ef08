"""Which of the files that changed while an executor worked are its task's."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from math import inf

from msd_tools.engine import journal
from msd_tools.engine.context import RunContext
from msd_tools.engine.effects import questions
from msd_tools.machine import chains
from msd_tools.machine.effects import Ask
from msd_tools.machine.enums import Step
from msd_tools.machine.events.build import BuildResumed, Surveyed
from msd_tools.machine.state import Option
from msd_tools.machine.task_run import EditSpan, TaskRun
from msd_tools.machine.topics import FixInterrupted, TaskInterrupted
from msd_tools.messages import listing, say
from msd_tools.policy.paths import covers, follows_manifest, is_litter
from msd_tools.repo.changes import changed
from msd_tools.repo.merge import merge_onto


@dataclass
class SortedEdits:
    own: list[str] = field(default_factory=list)
    shared: list[str] = field(default_factory=list)
    """Those of `own` that another task claims too."""
    unknown: list[str] = field(default_factory=list)
    """Those that no task claims."""


def declares(context: RunContext, task: TaskRun, path: str) -> bool:
    return any(covers(context.from_top(declared), path) for declared in task.spec.paths)


def claims(context: RunContext, task: TaskRun, path: str) -> bool:
    alone = path in task.change.files and path not in task.change.shared
    return alone or path in task.change.written or declares(context, task, path)


def is_by_product(context: RunContext, task: TaskRun, path: str) -> bool:
    """Whether only the checks rewrite this file. It changes whenever an agent runs them too."""
    is_named = path in task.change.written or declares(context, task, path)
    return path in context.run.checks.rewritten and not is_named


def sort_edits(context: RunContext, task: TaskRun, span: EditSpan) -> SortedEdits:
    result, rivals = SortedEdits(), _rivals(context, task, span)
    named = named_files(context, task)
    for path in context.edits(span.before, span.after):
        if is_litter(path, context.run.config) and path not in named:
            continue
        claimants = [rival for rival in rivals if claims(context, rival, path)]
        if claims(context, task, path) or _outlasted(context, span, claimants, path):
            result.own.append(path)
            if claimants:
                result.shared.append(path)
        elif not claimants and not context.is_by_product(path):
            result.unknown.append(path)
    manifests = [*result.own, *task.change.files]
    result.own += [p for p in result.unknown if follows_manifest(p, manifests, context.run.config)]
    result.unknown = [path for path in result.unknown if path not in result.own]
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


def named_files(context: RunContext, task: TaskRun) -> set[str]:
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


def less_landed_work(context: RunContext, task: TaskRun, span: EditSpan) -> EditSpan:
    """An interrupted span, without what was committed or another plan built since it began."""
    if span.watched:
        return span
    repo, before, head = context.repo, span.before, context.repo.head()
    if head and task.change.started_on and not context.run.mode.commits:
        before = merge_onto(repo, before, task.change.started_on, head).commit
    for other_run in journal.all_runs(context.top):
        for other in other_run.tasks.values() if other_run.plan != context.run.plan else []:
            is_later = any(
                t.task == other.id and (t.claimed_at or 0) > span.began
                for t in other_run.tickets.values()
            )
            if is_later and other.change.base and other.step is not Step.ASIDE:
                before = merge_onto(repo, before, other.change.base, other.change.head).commit
    return replace(span, before=before)


def survey(context: RunContext, task: TaskRun) -> None:
    """Ask what to do with an interrupted attempt, unless it had not changed anything yet."""
    if task.change.spans:
        context.record(Surveyed(task.id, context.now()))
    found = [
        sort_edits(context, task, less_landed_work(context, task, each))
        for each in task.change.spans
    ]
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
    topic = FixInterrupted if chains.links_on_top(context.run, task) else TaskInterrupted
    questions.ask(context, Ask(topic(listing(own + unknown), unknown), task.id, options))
