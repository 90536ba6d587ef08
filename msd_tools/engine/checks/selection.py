"""Where a run's checks come from: the flag, the config, or the plan and the manifests."""

from __future__ import annotations

from msd_tools.engine.checks.manifests import discover_checks
from msd_tools.engine.context import RunContext
from msd_tools.errors import Json
from msd_tools.store.config import Config


def as_checks(commands: list[str]) -> list[Json]:
    return [{"command": command, "paths": []} for command in dict.fromkeys(commands)]


def candidates(context: RunContext, config: Config) -> list[list[str]]:
    """Lists of commands, best first. More than one means that the user has to choose."""
    plan = context.plan
    found = discover_checks(plan.top / plan.project, config)
    named = [each for each in found if set(each) & set(plan.commands)]
    return [[*plan.commands, *each] for each in named or found or [[]] if plan.commands or each]


def choose_checks(context: RunContext, config: Config, flag: list[str]) -> Json:
    """What an earlier start settled holds, so that no agent's edit of a manifest narrows it."""
    run = context.run
    if flag:
        return {"checks": as_checks(flag), "checks_from": "flag"}
    if config.checks is not None and (run.checks_from != "flag" or run.state == "completed"):
        return {"checks": config.checks, "checks_from": "config"}
    if run.checks_from in ("flag", "user") or (run.checks and run.checks_from == "project"):
        return {"checks": run.checks, "checks_from": run.checks_from}
    found = candidates(context, config)
    checks = None if len(found) > 1 else as_checks(found[0] if found else [])
    return {"checks": checks, "checks_from": "project", "check_choices": found}
