"""Where a run stands, and which plans a repository has, as data."""

from __future__ import annotations

import time
from dataclasses import asdict
from pathlib import Path

from msd_tools.engine.journal import Journal
from msd_tools.engine.read_only import ReadOnlyRun, look
from msd_tools.errors import Json, MsdError
from msd_tools.machine.state import Run
from msd_tools.machine.task_run import IN_FLIGHT, TaskRun
from msd_tools.messages import one_line, place, resume_command, shell_word
from msd_tools.plans.load import discover_plans
from msd_tools.store.paths import has_git, msd_dir
from msd_tools.views.cost import Cost, add_up
from msd_tools.views.text import ROLES

_URGENCY = ("running", "interrupted", "paused", "blocked", "unfinished", "not started")


def cost_of(view: ReadOnlyRun) -> Cost:
    return Cost(view.run, time.time() if view.state == "running" else None)


def standing(view: ReadOnlyRun) -> Json:
    run, state = view.run, view.state
    return {
        "plan": run.plan,
        "format": run.format,
        "state": state,
        "reason": run.reason if state in ("paused", "blocked") else "",
        "problem": view.problem,
        "done": run.done_count,
        "total": len(run.planned),
        "next": _next_command(view),
    }


def _next_command(view: ReadOnlyRun) -> str:
    run = view.run
    if view.state == "completed":
        return f"msd-tools report {shell_word(run.plan)}" if view.was_run else "/msd:msd-status"
    if run.verification == "gaps_found":
        return f"/msd:msd-plan-phase {shell_word(run.plan.rpartition('/')[2])} --gaps"
    return resume_command(run.format, run.plan)


def status(view: ReadOnlyRun) -> Json:
    run, cost = view.run, cost_of(view)
    spent = {
        **asdict(cost.total),
        "summary": cost.summary,
        "kinds": dict(cost.kinds),
        "orchestrator": asdict(cost.orchestrator),
        "max_tokens": run.max_tokens,
    }
    return standing(view) | {
        "cost": spent if view.was_run else None,
        "checking": next((t.command for t in run.open_for("check") if t.claimed), None),
        "questions": [one_line(question.text) for question in run.questions.values()][:10],
        "warnings": [one_line(text) for text in run.warnings[-8:]],
        "tasks": [_task(run, work, cost) for work in run.tasks.values()],
    }


def _task(run: Run, work: TaskRun, cost: Cost) -> Json:
    calls = cost.by_task.get(work.id, [])
    tickets = run.open_of(work.id) if work.step in IN_FLIGHT else []
    needs = [run.tasks[task] for task in work.task.waits_for if task in run.tasks]
    unmet = [need.id for need in needs if need.step != "done" or need.task.halted]
    attempt = min(work.attempt, run.attempts_allowed(work))
    return {
        "id": work.id,
        "title": work.task.title,
        "step": "+".join(ROLES[t.role] for t in tickets) or step_of(work),
        "attempt": attempt if work.model or work.rejections else 0,
        "attempts_allowed": run.attempts_allowed(work),
        "model": tickets[0].model if tickets else work.model,
        **asdict(add_up(calls)),
        "waits_for": unmet if work.step == "waiting" else [],
        "findings": [_finding(found) for found in open_findings(work)],
        "debt": len(work.debt),
        "calls": [{k: v for k, v in vars(call).items() if k != "task"} for call in calls],
    }


def step_of(work: TaskRun) -> str:
    if work.step == "done" and (work.overridden or work.conflicts):
        return "overridden" if work.overridden else "unstaged"
    return work.step


def open_findings(work: TaskRun) -> list[Json]:
    """A finding is open until whatever raised it has looked again and is content."""
    fresh = [found for verdict in work.verdicts.values() for found in verdict["blocking"]]
    looked = {*work.verdicts, *(["checks"] if work.step in ("gates", "passed") else [])}
    return fresh + [found for found in work.to_fix if found.get("gate") not in looked]


def _finding(found: Json) -> Json:
    facts = {key: found.get(key) for key in ("severity", "gate")}
    return facts | {"place": place(found), "problem": one_line(found["problem"])}


def plans(top: Path) -> list[Json]:
    """Those that need attention come first."""
    found = [_listed(top, path) for path in dict.fromkeys([*discover_plans(top), *_run_here(top)])]
    order = {state: at for at, state in enumerate(_URGENCY)}
    return sorted(found, key=lambda plan: order.get(plan["state"], len(order)))


def _listed(top: Path, path: str) -> Json:
    try:
        return standing(look(f"./{path}", top))
    except (MsdError, OSError) as error:
        return {"plan": path, "state": "unreadable", "problem": str(error)}


def _run_here(top: Path) -> list[str]:
    """Plans kept in an unusual place are known from their journals."""
    names = []
    for folder in sorted(msd_dir(top).glob("runs/*/")) if has_git(top) else []:
        try:
            names.append(Journal(folder).run.plan)
        except MsdError:
            continue
    return [name for name in names if name and (top / name).exists()]
