"""The pieces that every planning workflow's `init` is made of."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from datetime import date
from pathlib import Path

from msd_tools.errors import Json
from msd_tools.plans.planning.project import Project
from msd_tools.plans.planning.verdicts import Report
from msd_tools.policy.profiles import phase_model
from msd_tools.store.config import load_config
from msd_tools.store.files import is_written
from msd_tools.store.paths import REFERENCES, find_top

FOCUSES = ("stack", "features", "architecture", "pitfalls")
MAP_FILES = {
    "tech": ("STACK", "INTEGRATIONS"),
    "arch": ("ARCHITECTURE", "STRUCTURE"),
    "quality": ("CONVENTIONS", "TESTING"),
    "concerns": ("CONCERNS",),
}
_PROJECT_FILES = ("PROJECT.md", "REQUIREMENTS.md", "ROADMAP.md", "STATE.md", "config.json")
# With this, an answer fits the host's limit on a command's output whatever the phase's size.
_LIST_CHARACTERS = 5000


def capped(items: Iterable[str]) -> list[str]:
    """As many of the first items as fit the size limit of a list."""
    kept, room = [], _LIST_CHARACTERS
    for item in items:
        room -= len(item) + 4
        if room < 0:
            break
        kept.append(item)
    return kept


def file(path: Path) -> Json:
    return {"path": path.as_posix(), "exists": is_written(path)}


def existing(paths: Iterable[Path]) -> list[str]:
    return capped(path.as_posix() for path in paths if is_written(path))


def report(path: Path, plans: Sequence[str] | None = None) -> Json:
    """A file with a verdict. It is `current` unless one of `plans` is missing from its own list."""
    found = Report(path)
    rounds = found.keys["round"].text if "round" in found.keys else ""
    facts = file(path) | {
        "status": found.status[:40] or None,
        "round": int(rounds[:4]) if rounds.isdecimal() else 0,
    }
    if plans is not None:
        # GSD lists no plans, and drafts some of these files before anything is built.
        is_final = found.status in ("passed", "verified")
        facts["current"] = is_final if found.seen is None else not found.leaves_out(plans)
    return facts


def map_paths(planning: Path) -> dict[str, list[Path]]:
    folder = planning / "codebase"
    return {focus: [folder / f"{n}.md" for n in names] for focus, names in MAP_FILES.items()}


def project_facts(workflow: str, project: Project, *agents: str) -> Json:
    """The project's paths, settings and models, which stay the same from call to call."""
    root, settings = project.planning.parent, project.settings
    top, maps = find_top(root), map_paths(project.planning)
    config = load_config(top or root)
    return {
        "workflow": workflow,
        "templates": (REFERENCES / "templates").as_posix(),
        "project_root": root.as_posix(),
        "planning_dir": project.planning.as_posix(),
        "has_git": top is not None,
        "mode": "yolo" if settings.yolo else "interactive",
        "granularity": settings.granularity,
        "response_language": settings.response_language,
        "models": {
            f"msd-{agent}": phase_model(agent, settings.raw, config).model for agent in agents
        },
        "files": {
            name.partition(".")[0].lower(): file(project.planning / name) for name in _PROJECT_FILES
        },
        "codebase_map": existing(path for paths in maps.values() for path in paths),
        "date": date.today().isoformat(),
    }
