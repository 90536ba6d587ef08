"""Which of the files that changed while an executor worked are its task's."""

from __future__ import annotations

from dataclasses import dataclass, field
from math import inf

from msd_tools.engine.context import RunContext
from msd_tools.engine.effects import questions
from msd_tools.errors import Json
from msd_tools.machine.moves import ask
from msd_tools.machine.task_run import EditSpan, TaskRun
from msd_tools.messages import listing, say
from msd_tools.policy.paths import covers, is_litter
from msd_tools.repo.changes import changed
from msd_tools.repo.merge import merge_onto
from msd_tools.repo.snapshots import index_snapshot


@dataclass
class Sorted:
    own: list[str] = field(default_factory=list)
    shared: list[str] = field(default_factory=list)
    unknown: list[str] = field(default_factory=list)


def declares(context: RunContext, work: TaskRun, path: str) -> bool:
    return any(covers(context.from_top(declared), path) for declared in work.task.paths)


def claims(context: RunContext, work: TaskRun, path: str) -> bool:
    alone = path in work.files and path not in work.shared
    return alone or path in work.written or declares(context, work, path)


def is_by_product(context: RunContext, work: TaskRun, path: str) -> bool:
    """A file that the checks rewrite changes whenever an agent runs them too."""
    return path in context.run.rewritten and not (
        path in work.written or declares(context, work, path)
    )


def _sort(context: RunContext, work: TaskRun, spell: EditSpan) -> Sorted:
    run, result = context.run, Sorted()
    names = {run.tickets[ticket].task for ticket in spell.rivals}
    rivals = [
        other
        for other in run.tasks.values()
        if other is not work and (other.id in names or (other.base and not spell.watched))
        if other.id in names or other.step != "done"
    ]
    for path, change in context.edits(spell.before, spell.after).items():
        claimants = [rival for rival in rivals if claims(context, rival, path)]
        if change == "A" and is_litter(path, run.config) and not _named(context, work, path):
            continue
        if claims(context, work, path) or (
            claimants and _outlasted(context, spell, claimants, path)
        ):
            result.own.append(path)
            result.shared += [path] if claimants else []
        elif not claimants:
            result.unknown.append(path)
    if result.unknown:
        users = _committed_by_user(context, work, spell)
        result.unknown = [path for path in result.unknown if path not in users]
    return result


def _outlasted(context: RunContext, spell: EditSpan, claimants: list[TaskRun], path: str) -> bool:
    """It changed again after those who claim it had finished, so their patches lack that."""
    tasks = {claimant.id for claimant in claimants}
    theirs = [t for t in map(context.run.tickets.__getitem__, spell.rivals) if t.task in tasks]
    last = max(theirs, key=lambda ticket: ticket.closed_at or inf, default=None)
    if not (spell.watched and last and last.after) or (last.closed_at or inf) > spell.ended:
        return False
    return path in context.edits(last.after, spell.after)


def _named(context: RunContext, work: TaskRun, path: str) -> bool:
    return path in work.written or path in map(context.from_top, work.task.paths)


def _committed_by_user(context: RunContext, work: TaskRun, spell: EditSpan) -> set[str]:
    """Only a phase's executors commit; in any other run a new commit is the user's."""
    head = context.repo.head()
    if not head or not work.started_on or head == work.started_on:
        return set()
    if context.run.is_phase and spell.watched:
        return set()
    uncommitted = changed(context.repo, head, spell.after)
    return changed(context.repo, work.started_on, head).keys() - uncommitted.keys()


def absorb(context: RunContext, move: Json) -> None:
    """Fold the executor's spells into the task's change, leaving out everybody else's edits."""
    work, repo = context.run.tasks[move["task"]], context.repo
    base, head = work.base, work.head
    shared, doubts, moved = [], [], False
    # A file that the task names is its own, even if a check made it first, as with a lock file.
    adopted = context.litter_among([*work.written, *map(context.from_top, work.task.paths)])
    for spell in work.spells:
        found = _sort(context, work, spell)
        mine = [*found.own, *adopted, *(found.unknown if spell.watched else [])]
        shared += found.shared + (found.unknown if spell.rivals and spell.watched else [])
        if found.unknown and not spell.watched and work.recovery:
            doubts.append(say("lead.left_out", files=listing(found.unknown)))
        moved |= spell.before != spell.after
        base = _without_change(context, spell.before, base, head)
        head = merge_onto(repo, spell.before, spell.before, spell.after, mine).commit
    if adopted:
        base = merge_onto(repo, base, base, index_snapshot(repo), adopted).commit
    facts = {"files": changed(repo, base, head), "shared": shared, "doubts": doubts}
    mark = work.committed and merge_onto(repo, work.committed, work.base, base).commit
    ends = {"base": base, "head": head, "mark": mark, "tree_moved": moved}
    context.record({"event": "absorbed", "task": work.id, **ends, **facts})


def absorb_rewrites(context: RunContext, before: str, paths: list[str]) -> list[str]:
    """What a formatter made of a task's files is what was tested, so the gates judge that.

    Returns the paths that are no task's.
    """
    for work in context.run.in_flight:
        own = work.files.keys() & paths
        if own and work.step == "check":
            head = merge_onto(context.repo, work.head, before, context.now(), own).commit
            ends = {"base": work.base, "head": head, "mark": work.committed, "tree_moved": False}
            files = changed(context.repo, work.base, head)
            context.record({"event": "absorbed", "task": work.id, "files": files, **ends})
    return [path for path in paths if not any(path in w.files for w in context.run.in_flight)]


def _without_change(context: RunContext, tree: str, base: str, head: str) -> str:
    """`tree` less the task's earlier attempts, so that edits made in between stay their maker's."""
    if base == head:
        return tree
    reverted = merge_onto(context.repo, tree, head, base)
    if not reverted.conflicts:
        return reverted.commit
    return merge_onto(
        context.repo, reverted.commit, reverted.commit, base, reverted.conflicts
    ).commit


def survey(context: RunContext, move: Json) -> None:
    """Ask what to do with an interrupted attempt, unless it had not changed anything yet."""
    work = context.run.tasks[move["task"]]
    if work.spells:
        context.record({"event": "surveyed", "task": work.id, "after": context.now()})
    found = [_sort(context, work, spell) for spell in work.spells]
    own = sorted({path for each in found for path in each.own})
    unknown = sorted({path for each in found for path in each.unknown})
    if not own and not (unknown and (work.midway or not work.task.paths)):
        context.record({"event": "resumed", "task": work.id})
        return
    # The plan's files alone do not say whether the fix for their findings was ever begun.
    unfixed = work.to_fix and not any(t.task == work.id for t in context.run.tickets.values())
    fix = [{"id": "fix", "label": say("hint.fix"), "recommended": True}] if unfixed else []
    facts = {"files": listing(own + unknown), "unknown": unknown}
    questions.ask(context, ask("interrupted", work.id, fix, **facts))
