"""Sending an agent to a task: which agent, on which model, and within which limits."""

from __future__ import annotations

from msd_tools.machine import warm_agents
from msd_tools.machine.effects import Issue, Move
from msd_tools.machine.enums import Fault
from msd_tools.machine.events.run import Ended, paused
from msd_tools.machine.state import Run
from msd_tools.machine.task_run import TaskRun
from msd_tools.machine.ticket import Ticket
from msd_tools.policy.models import Choice, choose_model
from msd_tools.policy.profiles import phase_model
from msd_tools.store.roles import EXECUTOR, GATES, JUDGES, QA

FAULT_LIMITS = {Fault.LOST: 3, Fault.MALFORMED: 3, Fault.QUESTION: 6}
QUESTIONS_A_CHECKPOINT = 3


def dispatch(run: Run, task: TaskRun, role: str) -> Move:
    """Issue an agent's ticket, or pause the run if a limit is reached."""
    limit = run.session.max_tokens
    if limit and run.tokens >= limit:
        return paused("max_tokens", spent=run.tokens, limit=limit)
    if pause := over_fault_limit(task):
        return pause
    agent = (
        run.builder if role == EXECUTOR else run.config.gate_agents.get(role, JUDGES[role].agent)
    )
    choice = model_for(run, task, role)
    if warm := _warm_agent(run, task, role, choice):
        choice = Choice(warm.model, warm.effort, choice.reason)
    return Issue(task.id, role, task.attempt, agent, choice, warm.agent_id if warm else None)


def over_fault_limit(task: TaskRun) -> Ended | None:
    for fault, count in task.fault_counts.items():
        limit = FAULT_LIMITS[fault]
        if fault is Fault.QUESTION:
            limit += len(task.spec.checkpoints) * QUESTIONS_A_CHECKPOINT
        if count >= limit:
            return paused(fault.value, task=task.id, count=count)
    return None


def _warm_agent(run: Run, task: TaskRun, role: str, choice: Choice) -> Ticket | None:
    """The last ticket of the agent to continue. Under `plan`, each step gets a fresh one."""
    if task.build.to_claim:
        return warm_agents.earlier_look(run, task, role)
    if run.in_waves:
        return None
    if role != EXECUTOR:
        return warm_agents.earlier_look(run, task, role)
    needs_fresh_eyes = task.rejections > 1 and not task.build.midway
    return None if needs_fresh_eyes else warm_agents.builder(run, task, choice)


def model_for(run: Run, task: TaskRun, role: str) -> Choice:
    if run.mode.model_profile is not None and role not in GATES:
        return phase_model(f"msd-{role}", run.mode.model_profile, run.config, task.attempt)
    qa = task.review.last_verdicts.get(QA)
    # Under `eager`, a first rejection goes back to the same builder, on the same model.
    is_first_fix = task.rejections == 1 and not run.in_waves
    return choose_model(
        role,
        task.spec,
        run.config,
        rejections=0 if is_first_fix else task.rejections,
        last_severity=task.review.last_severity,
        touched=list(task.change.files),
        security_flags=qa.report.security_flags if qa else [],
        repeat_review=role in task.review.unconfirmed,
    )
