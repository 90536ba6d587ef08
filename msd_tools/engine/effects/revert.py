"""Taking a task's change out of the tree, or putting it back. The tree is saved first."""

from __future__ import annotations

from msd_tools.engine.context import RunContext
from msd_tools.errors import Json
from msd_tools.machine.task_run import TaskRun
from msd_tools.messages import listing, say
from msd_tools.repo.apply import commit, rewrite_files, stage
from msd_tools.repo.changes import changed
from msd_tools.repo.merge import merge_onto
from msd_tools.repo.snapshots import head_snapshot, index_snapshot


def errand(context: RunContext, move: Json) -> None:
    work, saved = context.run.tasks[move["task"]], context.now()
    context.keep(saved)
    event: Json = {"event": "errand_done", "task": work.id, "errand": work.errand, "saved": saved}
    paths = _paths(work)
    conflicts = obstacles(context, work, work.errand) or _carry_out(context, work, paths)
    if conflicts and (work.errand, work.step) == ("bring_back", "build"):
        context.warn(say("note.outdated", task=work.id, files=listing(conflicts), saved=work.head))
        event["base"] = saved
    elif conflicts:
        reason = say("reason.errand", task=work.id, files=listing(conflicts))
        event |= {"conflicts": conflicts, "reason": reason}
    elif work.errand == "restart":
        head = merge_onto(context.repo, work.head, work.head, work.base, paths).commit
        event |= {"head": head, "files": changed(context.repo, work.base, head)}
    context.forget_now()
    context.record({**event, "touched": paths})


def _paths(work: TaskRun) -> list[str]:
    if work.errand == "restore":
        return list(work.errand_facts["drift"])
    if work.step == "aside" and work.errand != "set_aside":
        return []
    keeps_new_files = work.errand == "restart" and not work.errand_facts.get("delete")
    return [path for path, change in work.files.items() if not (keeps_new_files and change == "A")]


def _span(work: TaskRun, name: str) -> tuple[str, str]:
    if name == "restore":
        return work.errand_facts["after"], work.errand_facts["before"]
    return (work.base, work.head) if name == "bring_back" else (work.head, work.base)


def _landed_span(work: TaskRun, name: str) -> tuple[str, str] | None:
    """The part of the errand that concerns the index or the branch as well."""
    if name == "restore" or not work.files:
        return None
    if work.step == "done":
        return None if work.conflicts else _span(work, name)
    return (work.committed, work.base) if work.committed and name != "bring_back" else None


def obstacles(context: RunContext, work: TaskRun, name: str) -> list[str]:
    """Files in which the errand would have to overwrite somebody else's edit."""
    repo, paths = context.repo, _paths(work)
    if not paths:
        return []
    conflicts = merge_onto(repo, context.now(), *_span(work, name), paths).conflicts
    if span := _landed_span(work, name):
        targets = [index_snapshot(repo), *([head_snapshot(repo)] if context.run.is_phase else [])]
        for target in targets:
            conflicts += merge_onto(repo, target, *span, list(work.files)).conflicts
    return sorted(set(conflicts))


def _carry_out(context: RunContext, work: TaskRun, paths: list[str]) -> list[str]:
    repo, name = context.repo, work.errand
    if paths and (conflicts := rewrite_files(repo, *_span(work, name), paths)):
        return conflicts
    span = _landed_span(work, name)
    if span is None:
        return []
    if context.run.is_phase:
        message = say(f"commit.{name}", task=work.id)
        return commit(repo, *span, message, list(work.files)).conflicts
    return stage(repo, *span)
