"""Where a run stands, and which plans a repository has, as data."""

from __future__ import annotations

import time
from dataclasses import asdict

from msd_tools.errors import Json
from msd_tools.machine.enums import Step, Verification
from msd_tools.machine.state import Run
from msd_tools.machine.task_run import TaskRun
from msd_tools.messages import one_line, shell_word
from msd_tools.plans.findings import Finding
from msd_tools.store.roles import CHECK, MSD_ITSELF, label_of
from msd_tools.views.cost import Cost, add_up
from msd_tools.views.run_view import RunView


def cost_of(view: RunView) -> Cost:
    return Cost(view.run, time.time() if view.state == "running" else None)


def standing(view: RunView) -> Json:
    run, state = view.run, view.state
    return {
        "plan": run.plan,
        "format": run.format,
        "language": view.language or "en",
        "state": state,
        "reason": run.reason if state in ("paused", "blocked") else "",
        "problem": view.problem,
        "done": run.done_count,
        "total": len(run.planned),
        "next": _next_command(view),
    }


def _next_command(view: RunView) -> str:
    run = view.run
    if view.state == "completed":
        return f"msd-tools report {shell_word(run.plan)}" if view.was_run else "/msd:msd-status"
    if run.sign_off.status is Verification.GAPS_FOUND:
        return f"/msd:msd-plan-phase {shell_word(run.plan.rpartition('/')[2])} --gaps"
    return run.resume_command


def status(view: RunView) -> Json:
    run, cost = view.run, cost_of(view)
    spent = {
        **asdict(cost.total),
        "summary": cost.summary,
        "kinds": dict(cost.kinds),
        "orchestrator": asdict(cost.orchestrator),
        "max_tokens": run.session.max_tokens,
    }
    return standing(view) | {
        "cost": spent if view.was_run else None,
        "checking": next((t.command for t in run.open_for(CHECK) if t.claimed), None),
        "questions": [one_line(question.text) for question in run.questions.values()][:10],
        "warnings": [one_line(text, 600) for text in run.warnings],
        "tasks": [_task(run, task, cost) for task in run.tasks.values()],
    }


def _task(run: Run, task: TaskRun, cost: Cost) -> Json:
    calls = cost.by_task.get(task.id, [])
    tickets = run.open_of(task.id) if task.step.in_flight else []
    needs = [run.tasks[need] for need in task.spec.waits_for if need in run.tasks]
    unmet = [need.id for need in needs if need.step is not Step.DONE or need.spec.halted]
    attempt = min(task.attempt, run.attempts_allowed(task))
    return {
        "id": task.id,
        "title": task.spec.title,
        "step": "+".join(label_of(t.role) for t in tickets) or step_of(task),
        "attempt": attempt if task.build.model or task.rejections else 0,
        "attempts_allowed": run.attempts_allowed(task),
        "model": tickets[0].model if tickets else task.build.model,
        **asdict(add_up(calls)),
        "waits_for": unmet if task.step is Step.WAITING else [],
        "findings": [_finding(found) for found in open_findings(task)],
        "account": task.account(400) if task.step in (Step.BLOCKED, Step.ASIDE) else [],
        "debt": len(task.review.debt),
        "calls": [{k: v for k, v in vars(call).items() if k != "task"} for call in calls],
    }


def step_of(task: TaskRun) -> str:
    if task.step is Step.DONE and (task.overridden or task.change.conflicts):
        return "overridden" if task.overridden else "unstaged"
    return task.step.value


def open_findings(task: TaskRun) -> list[Finding]:
    """The findings whose gate has not yet looked again and been content."""
    review = task.review
    fresh = [finding for verdict in review.verdicts.values() for finding in verdict.blocking]
    looked = {*review.verdicts, *([MSD_ITSELF] if task.step in (Step.GATES, Step.PASSED) else [])}
    return fresh + [finding for finding in review.to_fix if finding.gate not in looked]


def _finding(finding: Finding) -> Json:
    problem = one_line(finding.problem)
    return {
        "severity": finding.severity,
        "gate": finding.gate,
        "place": finding.place,
        "problem": problem,
    }
