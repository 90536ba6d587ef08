"""Which agent builds the tasks."""

from __future__ import annotations

from msd_tools.errors import Json
from msd_tools.machine.answers import DEFAULT_EXECUTOR
from msd_tools.machine.state import Run
from msd_tools.plans.model import Plan
from msd_tools.store.config import Config
from msd_tools.store.frontmatter import value_of

_NOT_EXECUTORS = ("agent-spec-qa-", "agent-spec-staff-", "gsd-", "msd-")


def discover(plan: Plan, config: Config) -> list[str]:
    """The project's own agents, apart from those that review or plan."""
    folders = (home / ".claude/agents" for home in (plan.top / plan.project, plan.top))
    files = [path for each in folders for path in sorted(each.rglob("*.md")) if path.is_file()]
    names = [value_of(f.read_text("utf-8-sig", "replace"), "name") or f.stem for f in files]
    gates = config.gate_agents.values()
    return [n for n in dict.fromkeys(names) if not n.startswith(_NOT_EXECUTORS) and n not in gates]


def choose(run: Run, plan: Plan, config: Config, flag: str | None) -> Json:
    """An executor of None has the run ask."""
    if flag:
        name = DEFAULT_EXECUTOR if flag.lower() == "default" else flag
        return {"executor": name, "executor_from": "argument"}
    if run.executor:
        return {"executor": run.executor, "executor_from": "earlier"}
    if plan.format == "planning":
        return {"executor": "msd:msd-executor", "executor_from": "default"}
    names = discover(plan, config)
    chosen = None if names else DEFAULT_EXECUTOR
    return {"executor": chosen, "executor_from": "default", "executors": names}
