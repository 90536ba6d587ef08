"""Taking one task back, and putting it back again."""

from __future__ import annotations

from msd_tools.engine.context import RunContext
from msd_tools.engine.effects import revert
from msd_tools.engine.turns import advance
from msd_tools.errors import Json, MsdError
from msd_tools.machine import chains
from msd_tools.machine.enums import RevertKind, Step
from msd_tools.machine.events.revert import Redoing, Reverted, Undoing
from msd_tools.machine.events.run import WaveBegan
from msd_tools.machine.state import Run
from msd_tools.machine.task_run import Revert, TaskRun
from msd_tools.messages import listing, say, shell_word


def undo(context: RunContext, task_id: str) -> Json:
    task = context.find_task(task_id)
    interrupted = bool(task.change.spans)
    if interrupted or not task.change.base:
        why = "was interrupted; resume the run first" if interrupted else "has no recorded change"
        raise MsdError("nothing_to_undo", f"{task.id} {why}", "See `msd-tools status`.")
    if task.step is not Step.ASIDE and (later := _built_on(context.run, task)):
        message = f"{listing(later)} came later and built on {task.id}"
        raise MsdError("built_on", message, f"Undo {later[-1]} first.")
    on_top = [] if task.step is Step.ASIDE else chains.links_on_top(context.run, task)
    reopened = list(dict.fromkeys(link.task for link in on_top))
    _order(context, task, RevertKind.UNDO, Undoing(task.id))
    answer = {"undone": task.id, "files": list(task.change.files)}
    if task.id not in context.run.undone:
        return answer | {"reopened": reopened}
    redo = f"msd-tools undo {shell_word(context.plan_path)} {shell_word(task.id)} --redo"
    return answer | {"redo": redo}


def redo(context: RunContext, task_id: str) -> Json:
    run, task = context.run, context.find_task(task_id)
    earlier = run.undone.get(task.id)
    if task.change.base or earlier is None:
        message = f"{task.id} has no undo to take back"
        raise MsdError("nothing_to_redo", message, "A new attempt or `clean` ends that chance.")
    missing = []
    for need in (run.tasks[name] for name in task.spec.waits_for):
        will_land_first = need.is_unlanded and earlier.step is not Step.DONE
        if need.step is not Step.DONE and not will_land_first:
            missing.append(need.id)
    if missing:
        raise MsdError("built_on", f"{task.id} needs {listing(missing)}", "Redo that first.")
    _order(context, earlier, RevertKind.BRING_BACK, Redoing(task.id))
    return {"redone": task.id, "files": list(earlier.change.files)}


def _built_on(run: Run, task: TaskRun) -> list[str]:
    """The tasks that need this one or changed its files after it, in the order that they began."""
    began = [each for event in run.events if isinstance(event, WaveBegan) for each in event.tasks]
    order = {task_id: number for number, task_id in enumerate(began)}
    dependants = run.held_back_by([task.id])
    on_top = chains.links_on_top(run, task)
    found = []
    for other in run.planned:
        if other is task or other.step in (Step.WAITING, Step.ASIDE):
            continue
        came_later = not task.internal and order.get(other.id, -1) > order.get(task.id, -1)
        at_risk = task.change.files.keys() if came_later else task.change.shared
        would_go_whole = any(link in on_top for link in other.change.links[:1])
        if other.id in dependants or other.change.files.keys() & at_risk or would_go_whole:
            found.append(other.id)
    return sorted(found, key=lambda task_id: order.get(task_id, -1))


def _order(context: RunContext, task: TaskRun, kind: RevertKind, event: Undoing | Redoing) -> None:
    """Record the order and carry it out, or raise with nothing changed."""
    run = context.run
    if context.off_branch or not context.can_write_plan:
        raise MsdError("cannot_undo", run.reason or "the run is on another branch", "")
    if busy := [ticket.id for ticket in run.open.values() if ticket.claimed]:
        raise MsdError("run_busy", f"{listing(busy)} may still be at work", say("hint.busy"))
    if chains.records_links(run) and (unsorted := [t.id for t in run.in_flight if t.change.spans]):
        raise MsdError("run_busy", f"{listing(unsorted)} was interrupted", "Resume the run first.")
    edits = revert.edits_for(context, task, Revert(kind, task.step))
    if conflicts := revert.obstacles(context, edits):
        message = say("reason.revert", task=task.id, files=listing(conflicts))
        raise MsdError("conflict", message, "Nothing was changed.")
    context.pause("by_user")
    context.record(event)
    advance(context)
    done = next(each for each in reversed(run.events) if isinstance(each, Reverted))
    if done.conflicts:
        raise MsdError("conflict", done.reason, "Nothing was changed.")
