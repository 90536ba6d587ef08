"""Taking in what the user did between two steps: edits to the plan, statuses, the branch."""

from __future__ import annotations

import hashlib
from dataclasses import asdict, replace

from msd_tools.engine import plan_files
from msd_tools.engine.context import RunContext
from msd_tools.errors import Json, MsdError
from msd_tools.machine.moves import end
from msd_tools.machine.task_run import IN_FLIGHT, TaskRun, status_in_books
from msd_tools.messages import listing, say
from msd_tools.plans.check import check_plan, errors_in, refuse_errors
from msd_tools.plans.model import Plan, Task


def reconcile(context: RunContext) -> None:
    if trouble := branch_trouble(context):
        context.off_branch, context.can_book = True, False
    else:
        try:
            refuse_errors(errors_in(context.plan))
            take_in_plan(context)
        except MsdError as error:
            trouble, context.can_book = say("reason.plan", error=error), False
    if trouble and context.run.state == "running":
        context.record({**end("paused", "by_user"), "reason": trouble})
    left = [work.id for work in context.run.left]
    if left and context.run.state == "completed":
        context.record(end("paused", "unfinished", tasks=listing(left)))


def require_sound(plan: Plan) -> None:
    refuse_errors(check_plan(plan))


def branch_trouble(context: RunContext) -> str:
    """A new branch that carries the old one's commits is followed; any other is not the run's."""
    run, repo = context.run, context.repo
    if operation := repo.operation():
        return say("reason.operation", operation=operation)
    branch, head = repo.branch(), repo.head()
    if (branch, head) == (run.branch, run.commit):
        return ""
    if branch != run.branch and run.commit and not (head and repo.is_ancestor(run.commit, head)):
        return say("reason.branch", branch=run.branch or run.commit[:12])
    context.record({"event": "seen", "branch": branch, "commit": head})
    return ""


def take_in_plan(context: RunContext, resuming: bool = False) -> None:
    run = context.run
    cut_short = bool(run.unbooked)
    half_written = plan_files.statuses(context) if cut_short else {}
    edits = {
        task.id: status
        for task in context.plan.tasks
        if task.id in run.tasks
        if (status := status_in_books(task)) != run.tasks[task.id].booked
        if status != half_written.get(task.id)
    }
    _take_in_tasks(context)
    for task_id, status in edits.items():
        _take_in_status(context, run.tasks[task_id], status, resuming)
    # A second kill must not make half-written books look like the user's edit.
    if cut_short and not resuming:
        plan_files.sync(context)


def _take_in_status(context: RunContext, work: TaskRun, status: str, resuming: bool) -> None:
    """Only the gates make a task done while agents are about, whoever typed the word."""
    in_flight = work.step in IN_FLIGHT
    signs = (in_flight, status == "done")
    suspect = context.run.agent_was_out and (all(signs) if resuming else any(signs))
    # An executor of a phase writes the summary that its format takes for "done".
    summary = context.run.is_phase and status == "done" and work.step not in ("waiting", "done")
    if suspect and not summary:
        context.warn(say("note.overruled", task=work.id, status=status))
    kind = "status_overruled" if suspect or summary else "status_edited"
    context.record({"event": kind, "task": work.id, "status": status})


def _take_in_tasks(context: RunContext) -> None:
    run, plan = context.run, context.plan
    tasks = [replace(t, text=hashlib.sha256(t.text.encode()).hexdigest()[:16]) for t in plan.tasks]
    order = [task.id for task in tasks]
    altered = [t for t in tasks if t.id not in run.tasks or _differs(t, run.tasks[t.id].task)]
    books = [*plan.books, ".msd/"]
    if not altered and order == [work.id for work in run.planned] and books == run.books:
        return
    require_sound(plan)
    kept = set(order)
    removed = [work for work in run.planned if work.id not in kept]
    for work in removed:
        if work.step in IN_FLIGHT or (work.files and work.step == "blocked"):
            context.warn(say("note.removed", task=work.id, files=listing(work.files) or "-"))
    for task in altered:
        known = run.tasks.get(task.id)
        if known and known.task.text != task.text and known.step in IN_FLIGHT:
            context.warn(say("note.redefined", task=task.id))
    new = [task for task in altered if task.id not in run.tasks and task.status != "done"]
    event = {
        "event": "planned",
        "books": books,
        "order": order,
        "tasks": [asdict(task) for task in altered],
        "removed": [work.id for work in removed],
        "memory": {task.id: memory for task in new if (memory := _recall(context, task))},
        "first": not run.tasks,
    }
    if run.is_phase and not run.tasks:
        event["verified"] = context.phase_writer.verification() == "passed"
    context.record(event)


def _differs(task: Task, known: Task) -> bool:
    moving = {"status": known.status, "blocked_by_dependency": known.blocked_by_dependency}
    return vars(task) | moving | {"line": known.line} != vars(known)


def _recall(context: RunContext, task: Task) -> Json | None:
    """What the books hold of a task that another clone, or agent-spec itself, began."""
    memory = context.books.recall(task.id)
    facts = {key: value for key, value in asdict(memory).items() if key != "bases"}
    own_block = task.status == "blocked" and not task.blocked_by_dependency
    # A task may be blocked before it ever ran, and then no edit in the tree is its own.
    if task.status == "in_progress" or (own_block and memory.bases) or memory.rejections:
        facts |= {"base": _imported_base(context, memory.bases), "after": context.now()}
        context.keep(facts["base"], facts["after"])
        return facts
    return None


def _imported_base(context: RunContext, bases: list[str]) -> str:
    """agent-spec records HEAD and stages finished tasks, so its true base is the index."""
    from msd_tools.repo.snapshots import index_snapshot

    repo = context.repo
    known = next((base for base in bases if repo.has(base)), None)
    base = known and repo.resolve(f"{known}^{{commit}}")
    return base if base and base != repo.head() else index_snapshot(repo)
