"""What `status` shows with no plan named: the project by its roadmap, and every other plan."""

from __future__ import annotations

from pathlib import Path

from msd_tools.engine.journal import Journal
from msd_tools.engine.language import stated_language
from msd_tools.errors import Json, MsdError
from msd_tools.messages import entry, say, use_language, word
from msd_tools.plans.load import discover_plans
from msd_tools.plans.planning.phases import find_planning
from msd_tools.store.paths import has_git, msd_dir
from msd_tools.text import clean, more, table
from msd_tools.views.project_status import UNDER_WAY, project_status, with_phase_facts
from msd_tools.views.run_view import look
from msd_tools.views.status import standing
from msd_tools.views.status_text import MOST_FINDINGS, MOST_ROWS, next_line, paragraphs

_URGENCY = (*UNDER_WAY, "unfinished", "not started")


def plans(top: Path) -> list[Json]:
    """Every plan in the repository, those that need attention first.

    What is said next is in the project's language, or else in the first plan's.
    """
    found = [_listed(top, path) for path in dict.fromkeys([*discover_plans(top), *_run_here(top)])]
    order = {state: at for at, state in enumerate(_URGENCY)}
    found.sort(key=lambda plan: order.get(plan["state"], len(order)))
    use_language(stated_language(top) or (found[0].get("language") if found else None))
    return found


def _listed(top: Path, path: str) -> Json:
    try:
        return with_phase_facts(standing(look(f"./{path}", top)), top)
    except (MsdError, OSError) as error:
        return {"plan": path, "state": "unreadable", "problem": str(error)}


def _run_here(top: Path) -> list[str]:
    """The plans that have a journal, which finds those kept in an unusual place."""
    names = []
    for folder in sorted(msd_dir(top).glob("runs/*/")) if has_git(top) else []:
        try:
            names.append(Journal(folder).run.plan)
        except MsdError:
            continue
    return [name for name in names if name and (top / name).exists()]


def project(cwd: Path, top: Path, found: list[Json]) -> Json | None:
    """The project that `cwd` belongs to; None if there is none, or several to choose from."""
    try:
        planning = find_planning(cwd)
    except MsdError:
        return None
    return (
        project_status(planning, top, found) if planning and planning.is_relative_to(top) else None
    )


def overview_text(project: Json | None, found: list[Json], whole: bool = False) -> str:
    if not found and not project:
        return say("status.no_plan")
    others, problems = found, [each["problem"] for each in found if each["state"] != "completed"]
    if project and project["problem"]:
        others = [each for each in found if not each["plan"].startswith(f"{project['path']}/")]
        problems = [project["problem"], *(each["problem"] for each in others)]
    elif project:
        paths = {phase["path"] for phase in project["phases"]}
        others = [each for each in found if each["plan"] not in paths and not _is_history(each)]
    return paragraphs(
        _milestone_lines(project) if project else [],
        _phase_table(project, whole) if project else [],
        _plan_table(others, whole),
        [say("status.problem", text=clean(each)) for each in problems if each][:MOST_FINDINGS],
        _closing(project, others),
    )


def _is_history(plan: Json) -> bool:
    return plan.get("format") == "planning" and plan["state"] == "completed"


def _milestone_lines(project: Json) -> list[str]:
    def title(milestone: Json) -> str:
        return f"{milestone['version']} {milestone['name']}".strip()

    current = project["milestone"]
    shipped = "; ".join(map(title, project["shipped"]))
    lines = [say("status.milestone", title=title(current))] if current else []
    return [*lines, clean(say("status.shipped", titles=shipped), 1000)] if shipped else lines


def _phase_table(project: Json, whole: bool) -> list[str]:
    phases = [each for each in project["phases"] if whole or not each["shipped"]]
    rows = []
    for phase in phases if whole else phases[-MOST_ROWS:]:
        plans = f"{phase['done']}/{phase['total']}" if phase["total"] else ""
        state = word(phase["state"])
        rows.append([phase["number"], state, plans, clean(phase["name"], 50), phase["reason"]])
    return table([entry("status.phase_columns"), *rows]) + more(len(phases) - len(rows))


def _plan_table(found: list[Json], whole: bool) -> list[str]:
    rows = []
    for plan in found if whole else found[:MOST_ROWS]:
        done = f"{plan['done']}/{plan['total']}" if "done" in plan else ""
        rows.append([word(plan["state"]), done, plan["plan"]])
    return table([entry("status.plan_columns"), *rows]) + more(len(found) - len(rows))


def _closing(project: Json | None, others: list[Json]) -> list[str]:
    """Where the user is and what to type: a run under way, else an open phase, else any plan."""
    phases = project["phases"] if project else []
    here = next((each for each in phases if project and each["number"] == project["current"]), None)
    waiting = [each for each in others if each["state"] not in ("completed", "unreadable")]
    if project and phases:
        waiting = [each for each in waiting if not each["plan"].startswith(f"{project['path']}/")]
    if waiting and (not here or waiting[0]["state"] in UNDER_WAY):
        return [next_line(waiting[0])]
    if project and here:
        where = say("status.here", **here)
        return [clean(where), next_line(here | {"next": project["next"]})]
    command = project["next"] if project else None
    return [say("status.next", command=command or say("status.more_work"))]
