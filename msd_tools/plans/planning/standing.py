"""Where a phase stands, why, and the command that takes it further."""

from __future__ import annotations

from typing import NamedTuple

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
        return Standing("complete", "shipped")
    if failed := folder.unplanned_failures():
        state = "complete" if phase.is_closed else "gaps_found"
        return Standing(state, f"{failed[0].name} has failed checks", f"{plan} --gaps")
    if phase.is_done:
        left = ", ".join(folder.left[:5])
        return Standing("complete", f"ticked, though {left} has no summary" if left else "")
    if phase.entry.is_deferred:
        return Standing("deferred", "the roadmap puts it off")
    left = f"{len(folder.left)} of {len(folder.progress)} plans left"
    halted = f"{', '.join(folder.halted[:5])} halted; see its summary"
    # Once the checks have passed in NN-UAT.md, only the run's sign-off is missing.
    check = execute if folder.is_accepted() else f"/msd:msd-verify-work {argument}"
    reason, command = {
        "unplanned": ("it has no plans yet", plan),
        "planned": (left, execute),
        "executing": (halted if folder.halted else left, execute),
        "unverified": ("built, but not verified as it is now", execute),
        "gaps_found": ("its verification found gaps", f"{plan} --gaps"),
        "human_needed": ("built, and waits for a human check", check),
    }[phase.status]
    return Standing(phase.status, reason, command)
