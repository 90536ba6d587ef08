"""Which agent builds the tasks."""

from __future__ import annotations

from pathlib import Path

from msd_tools.errors import MsdError
from msd_tools.machine.events.run import ExecutorChoice
from msd_tools.machine.state import DEFAULT_EXECUTOR, Run
from msd_tools.plans.mode import RunMode
from msd_tools.plans.model import Plan
from msd_tools.store.config import Config
from msd_tools.store.frontmatter import value_of
from msd_tools.store.paths import PLUGIN_ROOT, claude_folder

_NOT_EXECUTORS = ("agent-spec-qa-", "agent-spec-staff-", "gsd-", "msd-")
_BUILT_IN = ("default", DEFAULT_EXECUTOR, "general-purpose", "claude", "Explore", "Plan")


def discover(plan: Plan, config: Config) -> list[str]:
    """The project's own agents, apart from those that review or plan."""
    names = []
    for home in (plan.top / plan.project, plan.top):
        names += _agents_in(home / ".claude")
    gates = config.gate_agents.values()
    return [n for n in dict.fromkeys(names) if not n.startswith(_NOT_EXECUTORS) and n not in gates]


def _agents_in(folder: Path) -> list[str]:
    names = []
    for path in sorted((folder / "agents").rglob("*.md")):
        if path.is_file():
            names.append(value_of(path.read_text("utf-8-sig", "replace"), "name") or path.stem)
    return names


def _require_agent(name: str, plan: Plan, config: Config) -> None:
    """Refuse a name that is no agent. Only the client knows other plugins' agents."""
    if ":" in name and not name.startswith("msd:"):
        return
    known = [*_BUILT_IN, *(f"msd:{each}" for each in _agents_in(PLUGIN_ROOT))]
    known += _agents_in(claude_folder())
    for home in {plan.top / plan.project, plan.top, Path.cwd(), *Path.cwd().parents}:
        known += _agents_in(home / ".claude")
    if name.casefold() not in map(str.casefold, known):
        choices = ", ".join([*discover(plan, config)[:20], "default"])
        hint = f"Define it in .claude/agents/, or name one of: {choices}."
        raise MsdError("unknown_executor", f"there is no agent called {name}", hint)


def choose(run: Run, plan: Plan, mode: RunMode, config: Config, flag: str | None) -> ExecutorChoice:
    if flag:
        _require_agent(flag, plan, config)
        return ExecutorChoice(DEFAULT_EXECUTOR if flag.lower() == "default" else flag, "argument")
    if run.executor:
        return ExecutorChoice(run.executor, "earlier")
    if mode.executor:
        return ExecutorChoice(mode.executor)
    names = discover(plan, config)
    return ExecutorChoice(choices=names) if names else ExecutorChoice(DEFAULT_EXECUTOR)
