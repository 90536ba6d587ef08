"""Which model does a task's work, and why."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from msd_tools.messages import say
from msd_tools.plans.model import Task
from msd_tools.plans.text import fold
from msd_tools.policy.paths import critical_category
from msd_tools.store.config import SEVERITIES, Config
from msd_tools.store.roles import EXECUTOR, GATE_AGENTS, GATES, QA

WEAKEST_FIRST = ("haiku", "sonnet", "opus", "fable")


@dataclass(frozen=True)
class Choice:
    model: str | None
    """None is the session's own."""
    effort: str | None
    reason: str


def choose_model(
    role: str,
    task: Task,
    config: Config,
    *,
    rejections: int = 0,
    last_severity: str | None = None,
    touched: Iterable[str] = (),
    security_flags: Sequence[str] = (),
    repeat_review: bool = False,
) -> Choice:
    """The model of an executor or a gate, by the rules in `references/rules/models.yaml`."""
    table = config.table("models")
    row = table[GATES[role].models if role in GATES else role]
    holds = risks(task, config, touched)
    holds |= {"security_flags": bool(security_flags), "repeat_review": repeat_review}
    rule = next((name for name in row if holds.get(name)), None)
    if role == EXECUTOR and task.model:
        choice = Choice(task.model, None, say("why.declared_model"))
    else:
        reason = say("why.rule", rule=rule) if rule else say("why.fallback")
        choice = Choice(row[rule or "default"], None, reason)
    step = table["escalation"]
    if rule and role in step["gates"] and choice.model == step["model"]:
        choice = Choice(choice.model, step["effort"], choice.reason)
    if role == EXECUTOR and rejections:
        weaker = _rank(choice.model) < _rank(step["model"])
        severe = last_severity in step["after_severities"]
        if rejections >= step["after_rejections"] or (weaker and severe):
            model = step["model"] if weaker else choice.model
            choice = Choice(model, step["effort"], f"auto-escalated, attempt={rejections + 1}")
    return within_bounds(choice, config)


def choose_for_attempt(role: str, task: Task, config: Config, attempt: int) -> Choice:
    """Outside a run, all that is known of the last rejection is that it was enough to block."""
    return choose_model(
        role,
        task,
        config,
        rejections=attempt - 1,
        last_severity=max(config.blocking_severities, key=SEVERITIES.index),
        repeat_review=attempt > 1,
    )


def role_of(agent: str, config: Config, *, has_plan: bool) -> str | None:
    """None for an agent that follows the model profile. A plan's other agents are executors."""
    name = agent.lower().removeprefix("msd:")
    for role in GATE_AGENTS:
        agents = (role, role.replace("_", "-"), GATE_AGENTS[role], config.gate_agents[role])
        if name in (each.lower().removeprefix("msd:") for each in agents):
            return role
    if name == "agent-spec-qa-test-generator":
        return QA
    is_profiled = name == "verifier" or name.startswith(("msd-", "gsd-"))
    return "executor" if name == "executor" or (has_plan and not is_profiled) else None


def risks(task: Task, config: Config, touched: Iterable[str] = ()) -> dict[str, bool]:
    """Which of the conditions in the risk table hold."""
    table = config.table("risk")
    return {
        "critical_path": critical_category([*task.paths, *touched], config) is not None,
        "high_risk": fold(task.risk or "") in table["high_risk"],
        "many_new_files": len(task.paths_create) >= table["many_new_files"],
    }


def within_bounds(choice: Choice, config: Config) -> Choice:
    """Apply the user's floor and ceiling. A model of unknown strength is left alone."""
    rank = _rank(choice.model)
    if 0 <= rank < _rank(config.model_floor):
        return Choice(config.model_floor, choice.effort, f"{choice.reason}, model_floor")
    if rank > _rank(config.model_ceiling) >= 0:
        return Choice(config.model_ceiling, choice.effort, f"{choice.reason}, model_ceiling")
    return choice


def _rank(model: str | None) -> int:
    return next((rank for rank, name in enumerate(WEAKEST_FIRST) if name in (model or "")), -1)
