"""`init` for the workflows that concern the project as a whole."""

from __future__ import annotations

import os
from pathlib import Path

from msd_tools.errors import Json
from msd_tools.plans.planning import phases
from msd_tools.plans.planning.edits import closing, phase_list
from msd_tools.plans.planning.project import Project
from msd_tools.store.files import is_written
from msd_tools.store.paths import top_or_here
from msd_tools.workflows import planning_facts as facts

_NOT_CODE = (".md", ".txt", ".rst", ".pdf", ".png", ".jpg", ".svg")


def _project_at(cwd: Path) -> Project:
    """The project that `cwd` is in, or else a new one at the repository's top."""
    planning = phases.planning_above(cwd) or top_or_here(cwd) / phases.PLANNING
    phases.refuse_workstreams(planning)
    return Project(planning)


def _has_code(root: Path) -> bool:
    for _, folders, names in os.walk(root):
        folders[:] = [name for name in folders if not name.startswith(".")]
        visible = (name.lower() for name in names if not name.startswith("."))
        if any("." in name and not name.endswith(_NOT_CODE) for name in visible):
            return True
    return False


def new_project(cwd: Path, argument: str | None) -> Json:
    project = _project_at(cwd)
    planning = project.planning
    agents = ("project-researcher", "research-synthesizer", "roadmapper")
    research = {focus: planning / "research" / f"{focus.upper()}.md" for focus in facts.FOCUSES}
    upcoming = project.next_phase()
    return facts.project_facts("new-project", project, *agents) | {
        "research_enabled": project.settings.get("workflow.research", True),
        "has_existing_code": _has_code(planning.parent),
        "research": {focus: facts.file(path) for focus, path in research.items()},
        "research_summary": facts.file(planning / "research" / "SUMMARY.md"),
        "next_phase": upcoming.number if upcoming else None,
    }


def map_codebase(cwd: Path, argument: str | None) -> Json:
    project = _project_at(cwd)
    probes = {
        focus: {
            "paths": [path.as_posix() for path in paths],
            "missing": [path.as_posix() for path in paths if not is_written(path)],
        }
        for focus, paths in facts.map_paths(project.planning).items()
    }
    return facts.project_facts("map-codebase", project, "codebase-mapper") | {
        "codebase_dir": (project.planning / "codebase").as_posix(),
        "has_existing_code": _has_code(project.planning.parent),
        "probes": probes,
    }


def roadmap(cwd: Path, after: str | None) -> Json:
    """`new_phase` is the number for a phase at the end, or for one inserted after `after`."""
    project = Project(phases.require_planning(cwd))
    listed = project.unshipped
    return facts.project_facts("roadmap", project, "roadmapper") | {
        "milestone": project.stated_milestone,
        "shipped": list(project.archive.shipped),
        "closing": closing.unfinished(project.planning).get("version"),
        "done_phases": facts.capped(f"{p.number} {p.name}" for p in listed if p.is_done),
        "open_phases": facts.capped(f"{p.number} {p.name}" for p in listed if not p.is_done),
        "open_work": facts.capped(line[:300] for line in closing.open_work(project)),
        "new_phase": phase_list.free_number(project, after),
        "draft": facts.file(project.planning / phase_list.DRAFT),
    }
