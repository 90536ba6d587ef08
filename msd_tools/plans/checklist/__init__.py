"""Plans of Markdown checkboxes: those of Spec Kit, OpenSpec and Kiro, and any other."""

from __future__ import annotations

from pathlib import Path

from msd_tools.plans.checklist.reader import DEBT_SUFFIX, needs_checklist, read

__all__ = ["discover", "needs_checklist", "read"]

_USUAL_PLACES = (
    "specs/*/tasks.md",
    "openspec/changes/*/tasks.md",
    ".kiro/specs/*/tasks.md",
    ".msd-plans/*.md",
    ".planning/quick/*.md",
)


def discover(top: Path) -> list[str]:
    found = (path for pattern in _USUAL_PLACES for path in sorted(top.glob(pattern)))
    plans = [path for path in found if path.is_file() and not path.name.endswith(DEBT_SUFFIX)]
    return [path.relative_to(top).as_posix() for path in plans]
