"""Where things are, found without starting git."""

from __future__ import annotations

import os
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent.parent
# A wheel carries the plugin's files inside the package; a checkout has them beside it.
PLUGIN_ROOT = _PACKAGE / "plugin" if (_PACKAGE / "plugin").is_dir() else _PACKAGE.parent
REFERENCES = PLUGIN_ROOT / "references"


def cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").absolute() / "msd"


def claude_folder() -> Path:
    """Where the user's own Claude Code keeps its settings, agents and transcripts."""
    return Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude")


def has_git(folder: Path) -> bool:
    """Whether it is the top of a working tree."""
    return (folder / ".git").exists()


def find_top(start: Path) -> Path | None:
    """The top folder of the git working tree that holds `start`."""
    start = start.resolve()
    return next((folder for folder in (start, *start.parents) if has_git(folder)), None)


def top_or_here(start: Path) -> Path:
    return find_top(start) or start.resolve()


def git_dir(top: Path) -> Path:
    """This working tree's own git directory; a linked worktree has a pointer file."""
    entry = top / ".git"
    if entry.is_dir():
        return entry
    return (top / entry.read_text(encoding="utf-8").removeprefix("gitdir:").strip()).resolve()


def msd_dir(top: Path) -> Path:
    """Where MSD keeps journals, briefs and patches for this working tree."""
    return git_dir(top) / "msd"


def open_marker(top: Path) -> Path:
    """The file that names the plan being run. Hooks stay idle while it is absent."""
    return msd_dir(top) / "open"


def open_plan(top: Path) -> str | None:
    try:
        return open_marker(top).read_text(encoding="utf-8")
    except FileNotFoundError:
        return None
