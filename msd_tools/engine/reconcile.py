"""Taking in what the user did between two steps: edits to the plan, statuses, the branch."""

from __future__ import annotations

import hashlib
from dataclasses import replace

from msd_tools.engine import plan_files
from msd_tools.engine.context import RunContext
from msd_tools.errors import MsdError
from msd_tools.machine.enums import RunState, Step
from msd_tools.machine.events.plan import EarlierWork, PlanRead, StatusEdited, StatusOverruled
from msd_tools.machine.events.run import Ended, HeadMoved, Opened, paused
from msd_tools.machine.task_run import TaskRun, status_in_plan
from msd_tools.messages import listing, say
from msd_tools.plans.check import check_plan, errors_in, refuse_errors
from msd_tools.plans.model import Plan, Task
from msd_tools.repo.git import Repo
from msd_tools.repo.snapshots import index_snapshot


def reconcile(context: RunContext) -> None:
    run = context.run
    if trouble := branch_trouble(context):
        context.off_branch, context.can_write_plan = True, False
    else:
        try:
            refuse_errors(errors_in(context.plan))
            take_in_plan(context)
        except MsdError as error:
            trouble, context.can_write_plan = say("reason.plan", error=error), False
    if trouble and run.running:
        context.record(Ended(RunState.PAUSED, trouble))
    if run.left and run.state is RunState.COMPLETED:
        context.record(paused("unfinished", tasks=listing(task.id for task in run.left)))


def require_sound(plan: Plan) -> None:
    refuse_errors(check_plan(plan))


def branch_trouble(context: RunContext) -> str:
    """Why the run cannot go on here. A new branch that has the old one's commits is followed."""
    run, repo = context.run, context.repo
    if operation := repo.operation():
        return say("reason.operation", operation=operation)
    branch, head = repo.branch(), repo.head()
    if (branch, head) == (run.branch, run.commit):
        return ""
    if branch != run.branch and run.commit and not (head and repo.is_ancestor(run.commit, head)):
        return say("reason.branch", branch=run.branch or run.commit[:12])
    context.record(HeadMoved(branch, head))
    return ""


def take_in_plan(context: RunContext, resuming: bool = False) -> None:
    """Record how the plan's tasks and statuses differ from what the run last saw or wrote."""
    run = context.run
    cut_short = any(not isinstance(event, Opened) for event in run.plan_files.unwritten)
    half_written = plan_files.statuses(context) if cut_short else {}
    edits = {}
    for spec in context.plan.tasks:
        status = status_in_plan(spec)
        known = run.tasks.get(spec.id)
        if known and status not in (known.written_status, half_written.get(spec.id)):
            edits[spec.id] = status
    _take_in_tasks(context)
    for task_id, status in edits.items():
        _take_in_status(context, run.tasks[task_id], status, resuming)
    # A second kill must not make half-written files look like the user's edit.
    if cut_short and not resuming:
        plan_files.sync(context)


def _take_in_status(context: RunContext, task: TaskRun, status: str, resuming: bool) -> None:
    """Honour an edited status, unless an agent may have made the edit."""
    run = context.run
    signs = (task.step.in_flight, status == "done")
    suspect = run.plan_files.agent_was_out and (all(signs) if resuming else any(signs))
    if run.mode.summaries and status == "done" and task.step not in (Step.WAITING, Step.DONE):
        context.record(StatusOverruled(task.id, status))  # It is the executor's summary.
    elif suspect:
        context.warn(say("note.overruled", task=task.id, status=status))
        context.record(StatusOverruled(task.id, status))
    else:
        context.record(StatusEdited(task.id, status))


def _take_in_tasks(context: RunContext) -> None:
    run, plan = context.run, context.plan
    specs = {spec.id: replace(spec, text=_digest(spec.text)) for spec in plan.tasks}
    altered = [spec for spec in specs.values() if _differs(spec, run.tasks.get(spec.id))]
    files = [*plan.own_files, ".msd/"]
    same_order = list(specs) == [task.id for task in run.planned]
    if not altered and same_order and set(files) == run.plan_files.paths:
        return
    first = not run.tasks
    if not (first and context.read_only):  # A view lists the tasks of a faulty plan too.
        require_sound(plan)
    removed = [task for task in run.planned if task.id not in specs]
    _warn_of_edits(context, altered, removed)
    context.record(
        PlanRead(
            altered,
            order=list(specs),
            plan_files=files,
            removed=[task.id for task in removed],
            earlier_work={spec.id: found for spec in altered if (found := _recall(context, spec))},
            first=first,
            verified=first and context.writer.verification() == "passed",
        )
    )
    # A plan that is found partly done never passed its whole review, and has no snapshots here.
    done = [task.id for task in run.planned if task.step is Step.DONE]
    if first and done and run.left and run.eager and run.mode.gates == "by_task":
        context.warn(say("note.not_in_review", tasks=listing(done)))


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _differs(spec: Task, known: TaskRun | None) -> bool:
    """Whether the task is new, or has changed in more than its status and its line."""
    if known is None:
        return True
    moving = ("status", "blocked_by_dependency", "line")
    return replace(spec, **{name: getattr(known.spec, name) for name in moving}) != known.spec


def _warn_of_edits(context: RunContext, altered: list[Task], removed: list[TaskRun]) -> None:
    for task in removed:
        files = task.change.files
        if task.step.in_flight or (files and task.step is Step.BLOCKED):
            context.warn(say("note.removed", task=task.id, files=listing(files) or "-"))
    for spec in altered:
        known = context.run.tasks.get(spec.id)
        if known and known.spec.text != spec.text and known.step.in_flight:
            context.warn(say("note.redefined", task=spec.id))


def _recall(context: RunContext, spec: Task) -> EarlierWork | None:
    """What the plan's files hold of a task that another clone, or agent-spec itself, began."""
    if spec.status == "done" or spec.id in context.run.tasks:
        return None
    memory = context.writer.recall(spec.id)
    # A task may be blocked before it ever ran, and then no edit in the tree is its own.
    blocked_after_work = status_in_plan(spec) == "blocked" and memory.bases
    if not (spec.status == "in_progress" or blocked_after_work or memory.rejections):
        return None
    base = after = ""
    if not context.read_only:
        base, after = _imported_base(context.repo, memory.bases), context.now()
    return EarlierWork(
        memory.rejections, memory.last_severity, memory.summary, memory.findings, base, after
    )


def _imported_base(repo: Repo, bases: list[str]) -> str:
    """Where the task started. agent-spec records HEAD, but stages finished tasks on top of it."""
    known = next((base for base in bases if repo.has(base)), None)
    base = known and repo.resolve(f"{known}^{{commit}}")
    return base if base and base != repo.head() else index_snapshot(repo)
