"""Where a `.planning/` project and each of its phases stand, why, and what comes next."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from msd_tools.errors import Json, MsdError
from msd_tools.messages import one_line, say, shell_word
from msd_tools.plans.planning.phases import refuse_links, refuse_workstreams
from msd_tools.plans.planning.position import phase_at_hand
from msd_tools.plans.planning.project import Phase, Project

UNDER_WAY = ("running", "interrupted", "paused", "blocked")


class Standing(NamedTuple):
    state: str
    """`Phase.status`, with `complete` for whatever counts as done, or `deferred`."""
    reason: str = ""
    next: str | None = None


def standing(phase: Phase, argument: str) -> Standing:
    """`argument` is what names the phase in a command."""
    folder, verdicts = phase.folder, phase.verdicts
    plan, execute = f"/msd:msd-plan-phase {argument}", f"/msd:msd-execute-phase {argument}"
    if phase.is_shipped:
        return Standing("complete", _why("shipped"))
    if failed := verdicts.unplanned_failures():
        state = "complete" if phase.is_closed else "gaps_found"
        return Standing(state, _why("failed", file=failed[0].path.name), f"{plan} --gaps")
    verify = f"/msd:msd-verify-work {argument}"
    if phase.is_done and verdicts.has_untried_fixes():
        return Standing("complete", _why("untried"), verify)
    if phase.is_done:
        left = ", ".join(folder.left[:5])
        return Standing("complete", _why("no_summary", plans=left) if left else "")
    if phase.entry.is_deferred:
        return Standing("deferred", _why("deferred"))
    left = _why("left", left=len(folder.left), total=len(folder.progress))
    halted = _why("halted", plans=", ".join(folder.halted[:5]))
    # Once the checks have passed in NN-UAT.md, only the run's sign-off is missing.
    check = execute if verdicts.is_accepted() else verify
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


def project_status(planning: Path, top: Path, plans: Sequence[Json]) -> Json:
    """`plans` are the repository's, each with the state of its run."""
    facts: Json = {"path": planning.relative_to(top).as_posix(), "problem": "", "milestone": None}
    facts |= {"shipped": [], "phases": [], "current": None, "next": None}
    try:
        refuse_workstreams(planning)
        refuse_links(planning)
        return facts | _from_files(Project(planning), top, {each["plan"]: each for each in plans})
    except MsdError as error:
        return facts | {"problem": f"{error}. {error.hint}"}


def _from_files(project: Project, top: Path, runs: Mapping[str, Json]) -> Json:
    uses = Counter(phase.number for phase in project.all_phases)
    at_hand, current, phases = phase_at_hand(project), None, []
    for phase in project.all_phases:
        path = phase.folder.path.relative_to(top).as_posix()
        argument = phase.number if uses[phase.number] == 1 else shell_word(phase.folder.path.name)
        phases.append({"path": path} | _phase(phase, argument, runs.get(path, {})))
        current = phases[-1] if phase is at_hand else current
    current = next((each for each in phases if each["state"] in UNDER_WAY), current)
    # A ticked phase may still have a failed check, which comes before closing the milestone.
    current = current or next((p for p in phases if p["next"] and not p["shipped"]), None)
    milestone = project.stated_milestone
    return {
        "milestone": _milestone(*milestone) if milestone else None,
        "shipped": [_milestone(*each) for each in project.archive.shipped.items()],
        "phases": phases,
        "current": current["number"] if current else None,
        "next": current["next"] if current else _with_no_phase_open(project),
    }


def _milestone(version: str, name: str) -> Json:
    return {"version": one_line(version, 40), "name": one_line(name, 100)}


def _phase(phase: Phase, argument: str, run: Json) -> Json:
    """What the files say of a phase, unless its run knows more."""
    state, reason, command = standing(phase, argument)
    in_run = run.get("state")
    is_midway = in_run in UNDER_WAY and state in ("planned", "executing", "unverified")
    if in_run == "running" or is_midway:
        state, reason = run["state"], run["reason"] or reason
        command = f"/msd:msd-execute-phase {argument}"
    return {
        "number": phase.number,
        "name": one_line(phase.name, 100),
        "state": state,
        "shipped": phase.is_shipped,
        "done": len(phase.folder.done),
        "total": len(phase.folder.progress),
        "reason": one_line(reason, 200),
        "next": command,
    }


def _with_no_phase_open(project: Project) -> str:
    if project.unshipped:
        return "/msd:msd-complete-milestone"
    has_history = project.all_phases or project.archive.shipped
    return "/msd:msd-new-milestone" if has_history else "/msd:msd-new-project"


def with_phase_facts(plan: Json, top: Path) -> Json:
    """A plan's standing, with what only the roadmap and the phase's documents can say."""
    if plan.get("format") != "planning" or plan["state"] == "running" or plan["problem"]:
        return plan
    folder = top / plan["plan"]
    phase = Phase.at(folder)
    state, reason, command = standing(phase, shell_word(folder.name))
    if state == "complete" and plan["state"] != "completed":
        done = {"state": "completed", "reason": reason or say("status.phase.ticked")}
        return plan | done | {"next": command or "/msd:msd-status"} if phase.is_closed else plan
    if command and plan["state"] in ("unfinished", "completed"):
        return plan | {"reason": reason, "next": command}
    return plan
