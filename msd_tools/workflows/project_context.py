"""`init` for the workflows that come before any phase."""

from __future__ import annotations

import os
from datetime import date
from pathlib import Path

from msd_tools.errors import Json
from msd_tools.plans.planning.phases import PLANNING, planning_above, refuse_workstreams
from msd_tools.plans.planning.project import Project
from msd_tools.store.files import is_written
from msd_tools.store.paths import top_or_here
from msd_tools.workflows import planning_facts as facts

_NOT_CODE = (".md", ".txt", ".rst", ".pdf", ".png", ".jpg", ".svg")


def _project_at(cwd: Path) -> Project:
    """The project that `cwd` is in, or else a new one at the repository's top."""
    planning = planning_above(cwd) or top_or_here(cwd) / PLANNING
    refuse_workstreams(planning)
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
        "granularity": project.settings.granularity,
        "research_enabled": project.settings.get("workflow.research", True),
        "has_existing_code": _has_code(planning.parent),
        "codebase_map": facts.codebase_map(planning),
        "research": {focus: facts.file(path) for focus, path in research.items()},
        "research_summary": facts.file(planning / "research" / "SUMMARY.md"),
        "phase_count": len(project.phases),
        "next_phase": upcoming.number if upcoming else None,
        "date": date.today().isoformat(),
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
        "codebase_map": facts.codebase_map(project.planning),
    }
