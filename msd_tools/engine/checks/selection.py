"""Where a run's checks come from: the flag, the config, or the plan and the manifests."""

from __future__ import annotations

from msd_tools.engine.checks.manifests import discover_checks
from msd_tools.engine.context import RunContext
from msd_tools.machine.enums import RunState
from msd_tools.machine.events.run import CheckChoice
from msd_tools.store.config import Check, Config


def as_checks(commands: list[str]) -> list[Check]:
    return [Check(command) for command in dict.fromkeys(commands)]


def candidates(context: RunContext, config: Config) -> list[list[str]]:
    """Lists of commands, best first. More than one means that the user has to choose."""
    plan = context.plan
    found = discover_checks(plan.top / plan.project, config)
    if not found:
        return [plan.commands] if plan.commands else []
    named = [commands for commands in found if set(commands) & set(plan.commands)]
    return [[*plan.commands, *commands] for commands in named or found]


def choose_checks(context: RunContext, config: Config, flag: list[str]) -> CheckChoice:
    """The run's checks. An earlier start's hold, so that no agent narrows them in a manifest."""
    earlier = context.run.checks
    if flag:
        return CheckChoice(as_checks(flag), "flag")
    flag_holds = earlier.source == "flag" and context.run.state is not RunState.COMPLETED
    if config.checks is not None and not flag_holds:
        return CheckChoice(config.checks, "config")
    if earlier.source in ("flag", "user") or (earlier.chosen and earlier.source == "project"):
        return CheckChoice(earlier.chosen, earlier.source)
    found = candidates(context, config)
    if len(found) > 1:
        return CheckChoice(None, "project", found)
    return CheckChoice(as_checks(found[0] if found else []), "project")
