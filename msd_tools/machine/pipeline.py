"""The next step of one task: executor, checks, gates, landing."""

from __future__ import annotations

from collections.abc import Callable

from msd_tools.errors import Json
from msd_tools.machine import checking
from msd_tools.machine.answers import DEFAULT_EXECUTOR
from msd_tools.machine.moves import ask, end
from msd_tools.machine.state import Run
from msd_tools.machine.task_run import PHASE, TaskRun
from msd_tools.messages import listing, one_line, place
from msd_tools.plans.graph import natural_key
from msd_tools.policy.models import Choice, choose_model
from msd_tools.policy.profiles import phase_model
from msd_tools.store.config import SEVERITIES

# Mishaps cost no attempt, so each has a bound of its own.
STRIKE_LIMITS = {"lost": 3, "malformed": 3, "drift": 2, "question": 6}


def next_step(run: Run, work: TaskRun) -> Json | None:
    step = _STEPS.get(work.step)
    return step(run, work) if step else None


def _build(run: Run, work: TaskRun) -> Json | None:
    if run.open_of(work.id):
        return None
    if work.report.get("status") == "needs_input":
        return _over_limit(work) or _put_question(work)
    if run.open_for("check") or _suite_in_use(run):
        return None
    # Half an attempt is finished first, so that the waiting check does not judge it.
    if checking.holds_back_writers(run) and not work.midway:
        return None
    return _dispatch(run, work, "executor")


def _put_question(work: TaskRun) -> Json:
    report = work.report
    question = report.get("question") or report.get("summary", "")
    if report.get("checkpoint") in ("human-verify", "human-action"):
        needs_person = any(each["gate"] == "blocking-human" for each in work.task.checkpoints)
        kind = report["checkpoint"].replace("-", "_")
        return ask(kind, work.id, question=question, needs_person=needs_person)
    options = [
        {"id": f"o{n}", "label": label} for n, label in enumerate(report.get("options", [])[:2], 1)
    ]
    return ask("executor_question", work.id, options, question=question)


def _interrupted(run: Run, work: TaskRun) -> Json | None:
    recovery = work.recovery
    if not recovery:
        return {"do": "survey", "task": work.id}
    if recovery.get("unknown"):
        return ask("whose_files", work.id, files=listing(recovery["unknown"], 30))
    if work.spells:
        return {"do": "absorb", "task": work.id}
    if recovery["choice"] != "restart":
        return {
            "event": "resumed" if recovery["choice"] == "fix" else "recovering",
            "task": work.id,
        }
    created = [path for path, change in work.files.items() if change == "A"]
    if created and "delete" not in recovery:
        return ask("delete_files", work.id, files=listing(created, 30))
    return {"event": "restarting", "task": work.id}


def _inspect(run: Run, work: TaskRun) -> Json | None:
    return None if work.spells else {"do": "inspect", "task": work.id}


def _gates(run: Run, work: TaskRun) -> Json | None:
    for role, verdict in work.withheld.items():
        return ask("drift", work.id, role=role, files=listing(verdict["drift"]))
    out = {ticket.role for ticket in run.open_of(work.id)}
    if work.id == PHASE and work.verdicts:
        return {"do": "conclude"}
    if any(verdict["blocking"] for verdict in work.verdicts.values()):
        return None if out else _reject(run, work)
    missing = [role for role in work.gates if role not in work.verdicts]
    if not missing:
        return {"event": "passed", "task": work.id}
    for role in missing if run.eager else missing[:1]:
        if role not in out and not (role == "qa" and _must_wait_for_suite(run, work)):
            return _dispatch(run, work, role)
    return None


def _reject(run: Run, work: TaskRun) -> Json:
    findings = [found for verdict in work.verdicts.values() for found in verdict["blocking"]]
    return {
        "event": "rejected",
        "task": work.id,
        "attempt": work.attempt,
        "by": [role for role, verdict in work.verdicts.items() if verdict["blocking"]],
        "findings": findings,
        "severity": min((found["severity"] for found in findings), key=SEVERITIES.index),
        "blocks": work.attempt >= run.attempts_allowed(work),
    }


def _runs_suite(run: Run, work: TaskRun) -> bool:
    """With no test command QA runs the tests itself, and these may share a database or a port."""
    return not run.checks and (work.task.has_integration_tests or work.task.has_e2e_tests)


def _suite_in_use(run: Run) -> bool:
    return any(_runs_suite(run, run.tasks[ticket.task]) for ticket in run.open_for("qa"))


def _must_wait_for_suite(run: Run, work: TaskRun) -> bool:
    return _runs_suite(run, work) and (_suite_in_use(run) or bool(run.open_for("executor")))


def _passed(run: Run, work: TaskRun) -> Json | None:
    if work.blames_sibling:
        return checking.settle_blame(run, work)
    # A batch is staged in id order, but never waits for a sibling in trouble.
    troubled = {question.task for question in run.questions.values()}
    for other in [] if run.eager else run.in_flight:
        on_course = not other.rejections and not other.excuses and other.id not in troubled
        if on_course and other.step == "gates" and natural_key(other.id) < natural_key(work.id):
            return None
    return {"do": "land", "task": work.id}


def _blocked(run: Run, work: TaskRun) -> Json | None:
    # A change that comes back may share files with any other, so it waits for a quiet tree.
    if work.held or (work.step == "aside" and (run.in_flight or run.questions)):
        return None
    problems = (f"{place(found)} {one_line(found['problem'], 140)}" for found in work.to_fix[:3])
    return ask("blocked", work.id, attempts=work.rejections, findings="; ".join(problems) or "-")


def _over_limit(work: TaskRun) -> Json | None:
    for kind, count in work.strikes.items():
        allowance = len(work.task.checkpoints) * 3 if kind == "question" else 0
        if count >= STRIKE_LIMITS[kind] + allowance:
            return end("paused", kind, task=work.id, count=count)
    return None


def _dispatch(run: Run, work: TaskRun, role: str) -> Json:
    if run.max_tokens and run.tokens >= run.max_tokens:
        return end("paused", "max_tokens", spent=run.tokens, limit=run.max_tokens)
    if move := _over_limit(work):
        return move
    choice = model_for(run, work, role)
    return {
        "do": "issue",
        "task": work.id,
        "role": role,
        "attempt": work.attempt,
        "agent": _agent_for(run, role),
        "model": choice.model,
        "effort": choice.effort,
        "reason": choice.reason,
    }


def _agent_for(run: Run, role: str) -> str | None:
    if role == "executor":
        return None if run.executor == DEFAULT_EXECUTOR else run.executor
    return run.config.gate_agents.get(role, "msd:msd-verifier")


def model_for(run: Run, work: TaskRun, role: str) -> Choice:
    if run.is_phase and role in ("executor", "verifier"):
        return phase_model(f"msd-{role}", run.settings, run.config, work.attempt)
    return choose_model(
        role,
        work.task,
        run.config,
        rejections=work.rejections,
        last_severity=work.last_severity,
        touched=list(work.files),
        security_flags=work.last_verdicts.get("qa", {}).get("security_flags", []),
        repeat_review="tech_review" in work.unconfirmed,
    )


_STEPS: dict[str, Callable[[Run, TaskRun], Json | None]] = {
    "build": _build,
    "interrupted": _interrupted,
    "inspect": _inspect,
    "check": checking.next_step,
    "gates": _gates,
    "passed": _passed,
    "blocked": _blocked,
    "aside": _blocked,
}
