"""`init` for the workflows that accept a phase or change the roadmap."""

from __future__ import annotations

from pathlib import Path

from msd_tools.errors import Json
from msd_tools.plans.planning.edits import closing, phase_list
from msd_tools.plans.planning.phase_folder import PhaseFolder
from msd_tools.plans.planning.phases import require_planning
from msd_tools.plans.planning.project import Project
from msd_tools.workflows import phase_context
from msd_tools.workflows import planning_facts as facts


def verify_work(cwd: Path, argument: str | None) -> Json:
    context = phase_context.audit(cwd, argument)
    folder = PhaseFolder(Path(context["phase_dir"]))
    del context["audits"], context["models"]
    uat = facts.report(folder.document_path("UAT"), folder.done)
    return context | {"workflow": "verify-work", "uat": uat}


def roadmap(cwd: Path, after: str | None) -> Json:
    """`new_phase` is the number for a phase at the end, or for one inserted after `after`."""
    project = Project(require_planning(cwd))
    phases = [each for each in project.all_phases if not each.is_shipped]
    return facts.project_facts("roadmap", project, "roadmapper") | {
        "milestone": project.stated_milestone,
        "shipped": list(project.archive.shipped),
        "closing": closing.unfinished(project.planning).get("version"),
        "done_phases": facts.capped(f"{p.number} {p.name}" for p in phases if p.is_done),
        "open_phases": facts.capped(f"{p.number} {p.name}" for p in phases if not p.is_done),
        "open_work": facts.capped(line[:300] for line in closing.open_work(project)),
        "new_phase": phase_list.free_number(project, after),
        "draft": facts.file(project.planning / phase_list.DRAFT),
        "granularity": project.settings.granularity,
        "codebase_map": facts.codebase_map(project.planning),
    }
