"""Putting a change that has passed into the index, or for a phase onto the branch."""

from __future__ import annotations

from msd_tools.engine.checks.selection import as_checks, candidates
from msd_tools.engine.context import RunContext
from msd_tools.engine.effects import phase
from msd_tools.engine.effects.ownership import is_by_product
from msd_tools.errors import Json, MsdError
from msd_tools.machine.moves import end
from msd_tools.machine.state import Run
from msd_tools.machine.task_run import TaskRun
from msd_tools.messages import listing, say, shell_word
from msd_tools.repo.apply import stage
from msd_tools.repo.changes import changed
from msd_tools.repo.merge import merge_onto
from msd_tools.repo.snapshots import index_snapshot


def land(context: RunContext, move: Json) -> None:
    run = context.run
    work = run.tasks[move["task"]]
    if rebuild_if_gone(context, work):
        return
    if not run.is_phase:
        conflicts = stage_change(context, work)
    elif conflicts := phase.commit_rest(context, work):
        context.record(end("blocked", "uncommitted", task=work.id, files=listing(conflicts)))
        return
    if conflicts:
        context.warn(_unstaged(run, work, conflicts))
    if "command" in work.excuses:
        red = [result["command"] for result in work.checks if not result["green"]]
        context.warn(say("note.faulty_checks", task=work.id, commands=listing(red)))
    _look_for_checks(context)
    context.record(_landed(work, conflicts))


def stage_again(context: RunContext, work: TaskRun) -> None:
    """For a task that is approved, but whose staging the user's edits prevented."""
    if work.step not in ("passed", "done") or not work.base or work.blames_sibling:
        raise MsdError("not_passed", f"{work.id} has not passed its gates here", say("hint.next"))
    if context.run.is_phase or context.off_branch:
        raise MsdError("not_staging", "this run does not stage here", say("hint.next"))
    if work.step == "passed":
        land(context, {"task": work.id})
    elif work.conflicts:
        _stage_held_back(context)
    if work.conflicts:
        message = f"your edits in {listing(work.conflicts)} overlap {work.id}'s change"
        raise MsdError("conflict", message, "Stage those files yourself, then try again.")


def _stage_held_back(context: RunContext) -> None:
    """In the order in which they passed, since one may wait only for another's files."""
    run = context.run
    for task in dict.fromkeys(e["task"] for e in run.events if e["event"] == "landed"):
        work = run.tasks.get(task)
        if not (work and work.step == "done" and work.conflicts) or _is_gone(context, work):
            continue
        if not stage_change(context, work):
            context.record(_landed(work, []) | {"settles": _unstaged(run, work, work.conflicts)})


def _unstaged(run: Run, work: TaskRun, conflicts: list[str]) -> str:
    return say("note.unstaged", task=work.id, files=listing(conflicts), plan=shell_word(run.plan))


def _landed(work: TaskRun, conflicts: list[str]) -> Json:
    facts = {"files": list(work.files), "gates": work.gates, "overridden": work.overridden}
    return {"event": "landed", "task": work.id, "conflicts": conflicts, **facts}


def stage_change(context: RunContext, work: TaskRun) -> list[str]:
    """Stage all of the change, or none of it and return the files that are in the way."""
    repo, (base, head) = context.repo, own_span(context, work)
    if not work.files or not (conflicts := stage(repo, base, head)):
        return []
    index = index_snapshot(repo)
    # The user may have staged a file as it now is, or as the last attempt left it.
    unstaged = changed(repo, index, context.now())
    left = {
        path for path in conflicts if path not in unstaged or is_by_product(context, work, path)
    }
    unlike_last = changed(repo, index, work.rejected_head) if work.rejected_head else conflicts
    if in_the_way := [path for path in conflicts if path not in left and path in unlike_last]:
        return in_the_way
    base = merge_onto(repo, base, base, index, conflicts).commit
    return stage(repo, base, merge_onto(repo, head, head, index, left).commit)


def own_span(context: RunContext, work: TaskRun) -> tuple[str, str]:
    """The task's base and head, less what a sibling has landed in files that both wrote."""
    base, head = work.base, work.head
    tickets = context.run.tickets.values()
    rivals = {context.run.tickets[r].task for t in tickets if t.task == work.id for r in t.rivals}
    siblings = [w for w in context.run.tasks.values() if w.step == "done" and w.id in rivals]
    for other in sorted(siblings, key=lambda other: _finished_at(context.run, other)):
        paths = (work.shared | other.shared) & work.files.keys() & other.files.keys()
        if other is work or not paths or other.conflicts or not other.head:
            continue
        base = merge_onto(context.repo, base, base, other.head, paths).commit
        if _finished_at(context.run, other) > _finished_at(context.run, work):
            head = merge_onto(context.repo, head, head, other.head, paths).commit
    return base, head


def _finished_at(run: Run, work: TaskRun) -> float:
    own = (t for t in run.tickets.values() if t.task == work.id and t.role == "executor")
    return max((ticket.closed_at or 0 for ticket in own), default=0)


def _is_gone(context: RunContext, work: TaskRun) -> bool:
    files = work.files.keys()
    return bool(files) and files.isdisjoint(changed(context.repo, work.base, context.now()))


def rebuild_if_gone(context: RunContext, work: TaskRun) -> bool:
    """If the user has put every file of the task back, there is nothing left to approve."""
    if not _is_gone(context, work):
        return False
    context.warn(say("note.gone", task=work.id))
    context.record({"event": "vanished", "task": work.id, "base": context.now()})
    return True


def _look_for_checks(context: RunContext) -> None:
    """A new project gets its test command from one of its first tasks."""
    run = context.run
    if (
        not run.checks
        and run.checks_from == "project"
        and (found := candidates(context, run.config))
    ):
        context.record({"event": "checks_found", "checks": as_checks(found[0])})


def tree_moved(context: RunContext) -> bool:
    """Whether anything was edited since the last check."""
    checked = context.run.checked_tree
    return bool(context.run.results) and (
        not checked or bool(context.edits(checked, context.now()))
    )


def confirm_tree(context: RunContext, move: Json) -> None:
    context.record({"event": "tree_confirmed", "moved": tree_moved(context)})
