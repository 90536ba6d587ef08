"""Taking one task back, putting it back again, and letting go of old snapshots."""

from __future__ import annotations

import shutil
from pathlib import Path

from msd_tools.engine import journal
from msd_tools.engine.context import RunContext
from msd_tools.engine.effects import revert
from msd_tools.engine.turns import advance
from msd_tools.errors import Json, MsdError
from msd_tools.machine.events import replay
from msd_tools.machine.state import Run
from msd_tools.machine.task_run import TaskRun
from msd_tools.messages import listing, say, shell_word
from msd_tools.repo import snapshots
from msd_tools.store.paths import msd_dir


def undo(context: RunContext, task_id: str) -> Json:
    work = context.work(task_id)
    if not work.base or work.spells:
        why = "was interrupted; resume the run first" if work.spells else "has no recorded change"
        raise MsdError("nothing_to_undo", f"{work.id} {why}", "See `msd-tools status`.")
    if work.step != "aside" and (later := _built_on(context.run, work)):
        message = f"{listing(later)} came later and built on {work.id}"
        raise MsdError("built_on", message, f"Undo {later[-1]} first.")
    _order(context, work, "undo", {"event": "undoing", "task": work.id})
    redo = f"msd-tools undo {shell_word(context.plan_path)} {shell_word(work.id)} --redo"
    return {"undone": work.id, "files": list(work.files), "redo": redo}


def redo(context: RunContext, task_id: str) -> Json:
    run, work = context.run, context.work(task_id)
    kinds = [(event["event"], event.get("task", work.id)) for event in run.events]
    last = {kind: n for n, (kind, task) in enumerate(kinds) if task == work.id}
    if work.base or last.get("undoing", -1) <= last.get("cleaned", -1):
        message = f"{work.id} has no undo to take back"
        raise MsdError("nothing_to_redo", message, "A new attempt or `clean` ends that chance.")
    earlier = replay(run.events[: last["undoing"]]).tasks[work.id]
    if missing := [t for t in work.task.waits_for if run.tasks[t].step != "done"]:
        raise MsdError("built_on", f"{work.id} needs {listing(missing)}", "Redo that first.")
    event = {"event": "redoing", "task": work.id, "undone": last["undoing"]}
    _order(context, earlier, "bring_back", event)
    return {"redone": work.id, "files": list(earlier.files)}


def _built_on(run: Run, work: TaskRun) -> list[str]:
    dependants = run.held_back_by([work.id])
    started = [task for e in run.events if e["event"] == "began" for task in e["tasks"]]
    order = {task: n for n, task in enumerate(started)}

    def builds_on(other: TaskRun) -> bool:
        later = order.get(other.id, -1) > order.get(work.id, -1)
        overlaps = other.files.keys() & (work.files.keys() if later else work.shared)
        return other.id in dependants or bool(overlaps)

    others = [w for w in run.planned if w is not work and w.step not in ("waiting", "aside")]
    return sorted((w.id for w in others if builds_on(w)), key=lambda task: order.get(task, -1))


def _order(context: RunContext, work: TaskRun, errand: str, event: Json) -> None:
    run = context.run
    if context.off_branch or not context.can_book:
        raise MsdError("cannot_undo", run.reason or "the run is on another branch", "")
    if busy := [ticket.id for ticket in run.open.values() if ticket.claimed]:
        raise MsdError("run_busy", f"{listing(busy)} may still be at work", say("hint.busy"))
    if conflicts := revert.obstacles(context, work, errand):
        message = say("reason.errand", task=work.id, files=listing(conflicts))
        raise MsdError("conflict", message, "Nothing was changed.")
    context.pause("by_user")
    context.record(event)
    advance(context)
    done = next(e for e in reversed(run.events) if e["event"] == "errand_done")
    if done.get("conflicts"):
        raise MsdError("conflict", done["reason"], "Nothing was changed.")


def clean(top: Path) -> Json:
    """Journals stay, so that reports on finished runs can still be made."""
    cleaned, dropped = [], 0
    with journal.locked(top):
        for run in (runs := journal.all_runs(top)):
            if run.state != "completed" or any(w.conflicts for w in run.tasks.values()):
                continue
            context = RunContext(top, run.plan)
            if any(work.base for work in run.tasks.values()) or run.checked_tree:
                context.record({"event": "cleaned"})
                cleaned.append(run.plan)
            dropped += snapshots.drop(context.repo, context.namespace)
            shutil.rmtree(context.folder / "files", ignore_errors=True)
        if not any(run.state == "running" for run in runs):
            shutil.rmtree(msd_dir(top) / "merged", ignore_errors=True)
            (msd_dir(top) / "untracked-index").unlink(missing_ok=True)
    return {"cleaned": cleaned, "snapshots_dropped": dropped}
