"""Where a phase stands, why, and the command that takes it further."""

from __future__ import annotations

from typing import NamedTuple

from msd_tools.messages import say
from msd_tools.plans.planning.project import Phase


class Standing(NamedTuple):
    state: str
    """`Phase.status`, with `complete` for whatever counts as done, or `deferred`."""
    reason: str = ""
    next: str | None = None


def standing(phase: Phase, argument: str) -> Standing:
    """`argument` is what names the phase in a command."""
    folder = phase.folder
    plan, execute = f"/msd:msd-plan-phase {argument}", f"/msd:msd-execute-phase {argument}"
    if phase.is_shipped:
        return Standing("complete", _why("shipped"))
    if failed := folder.unplanned_failures():
        state = "complete" if phase.is_closed else "gaps_found"
        return Standing(state, _why("failed", file=failed[0].name), f"{plan} --gaps")
    verify = f"/msd:msd-verify-work {argument}"
    if phase.is_done and folder.has_untried_fixes():
        return Standing("complete", _why("untried"), verify)
    if phase.is_done:
        left = ", ".join(folder.left[:5])
        return Standing("complete", _why("no_summary", plans=left) if left else "")
    if phase.entry.is_deferred:
        return Standing("deferred", _why("deferred"))
    left = _why("left", left=len(folder.left), total=len(folder.progress))
    halted = _why("halted", plans=", ".join(folder.halted[:5]))
    # Once the checks have passed in NN-UAT.md, only the run's sign-off is missing.
    check = execute if folder.is_accepted() else verify
    reason, command = {
        "unplanned": (_why("unplanned"), plan),
        "planned": (left, execute),
        "executing": (halted if folder.halted else left, execute),
        "unverified": (_why("unverified"), execute),
        "gaps_found": (_why("gaps_found"), f"{plan} --gaps"),
        "human_needed": (_why("human_needed"), check),
    }[phase.status]
    return Standing(phase.status, reason, command)


def _why(name: str, **facts: object) -> str:
    return say(f"status.phase.{name}", **facts)
