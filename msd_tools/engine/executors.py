"""Which agent builds the tasks."""

from __future__ import annotations

from msd_tools.machine.events.run import ExecutorChoice
from msd_tools.machine.state import DEFAULT_EXECUTOR, Run
from msd_tools.plans.mode import RunMode
from msd_tools.plans.model import Plan
from msd_tools.store.config import Config
from msd_tools.store.frontmatter import value_of

_NOT_EXECUTORS = ("agent-spec-qa-", "agent-spec-staff-", "gsd-", "msd-")


def discover(plan: Plan, config: Config) -> list[str]:
    """The project's own agents, apart from those that review or plan."""
    names = []
    for home in (plan.top / plan.project, plan.top):
        for path in sorted((home / ".claude/agents").rglob("*.md")):
            if path.is_file():
                names.append(value_of(path.read_text("utf-8-sig", "replace"), "name") or path.stem)
    gates = config.gate_agents.values()
    return [n for n in dict.fromkeys(names) if not n.startswith(_NOT_EXECUTORS) and n not in gates]


def choose(run: Run, plan: Plan, mode: RunMode, config: Config, flag: str | None) -> ExecutorChoice:
    if flag:
        return ExecutorChoice(DEFAULT_EXECUTOR if flag.lower() == "default" else flag, "argument")
    if run.executor:
        return ExecutorChoice(run.executor, "earlier")
    if mode.executor:
        return ExecutorChoice(mode.executor)
    names = discover(plan, config)
    return ExecutorChoice(choices=names) if names else ExecutorChoice(DEFAULT_EXECUTOR)
