"""The pieces that every planning workflow's `init` is made of."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from pathlib import Path

from msd_tools.errors import Json
from msd_tools.plans.planning.phase_folder import SEEN_PLANS
from msd_tools.plans.planning.project import Phase, Project
from msd_tools.policy.profiles import phase_model
from msd_tools.store import frontmatter
from msd_tools.store.config import load_config
from msd_tools.store.files import is_written, read_text
from msd_tools.store.paths import REFERENCES, find_top

FOCUSES = ("stack", "features", "architecture", "pitfalls")
MAP_FILES = {
    "tech": ("STACK", "INTEGRATIONS"),
    "arch": ("ARCHITECTURE", "STRUCTURE"),
    "quality": ("CONVENTIONS", "TESTING"),
    "concerns": ("CONCERNS",),
}
_PROJECT_FILES = ("PROJECT.md", "REQUIREMENTS.md", "ROADMAP.md", "STATE.md", "config.json")
# With these, an answer fits the host's limit on a command's output whatever the phase's size.
_LIST_CHARACTERS = 5000
_TEXT_CHARACTERS = 1000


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
    keys = frontmatter.split(read_text(path))[0] if is_written(path) else {}
    status = keys.get("status", frontmatter.Entry()).text
    rounds = keys.get("round", frontmatter.Entry()).text
    facts = file(path) | {
        "status": status.lower()[:40] or None,
        "round": int(rounds[:4]) if rounds.isdecimal() else 0,
    }
    if plans is not None:
        seen = keys.get(SEEN_PLANS)
        # GSD lists no plans, and drafts some of these files before anything is built.
        is_final = facts["status"] in ("passed", "verified")
        facts["current"] = set(plans) <= set(seen.items) if seen else is_final
    return facts


def map_paths(planning: Path) -> dict[str, list[Path]]:
    folder = planning / "codebase"
    return {focus: [folder / f"{n}.md" for n in names] for focus, names in MAP_FILES.items()}


def codebase_map(planning: Path) -> list[str]:
    return existing(path for paths in map_paths(planning).values() for path in paths)


def project_facts(workflow: str, project: Project, *agents: str) -> Json:
    """The project's paths, settings and models, which stay the same from call to call."""
    root, settings = project.planning.parent, project.settings
    top = find_top(root)
    config = load_config(top or root)
    return {
        "workflow": workflow,
        "templates": (REFERENCES / "templates").as_posix(),
        "project_root": root.as_posix(),
        "planning_dir": project.planning.as_posix(),
        "has_git": top is not None,
        "mode": "yolo" if settings.yolo else "interactive",
        "response_language": settings.response_language,
        "models": {
            f"msd-{agent}": phase_model(agent, settings.raw, config).model for agent in agents
        },
        "files": {
            name.partition(".")[0].lower(): file(project.planning / name) for name in _PROJECT_FILES
        },
    }


def phase_facts(phase: Phase) -> Json:
    folder, following = phase.folder, phase.project.next_phase(after=phase.number)
    return {
        "phase_number": phase.number,
        "padded_phase": folder.padded,
        "phase_name": phase.name[:_TEXT_CHARACTERS],
        "phase_dir": folder.path.as_posix(),
        "phase_dir_exists": folder.path.is_dir(),
        "goal": phase.entry.goal[:_TEXT_CHARACTERS],
        "requirements": capped(phase.requirement_ids),
        "phase_status": "complete" if phase.is_closed else phase.status,
        "plan_count": len(folder.progress),
        "incomplete_count": len(folder.left),
        "next_phase": following.number if following else None,
    }
