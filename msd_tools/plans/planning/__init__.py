"""Phases in `.planning/`, as GSD and MSD Core write them.

The reader loads on first use, since `state` and `resolve-model` do not need it.
"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from msd_tools.plans.planning.phases import discover, require_planning, unknown_phase

if TYPE_CHECKING:
    from msd_tools.plans.model import Plan

__all__ = ["discover", "find_phase", "read"]


def find_phase(number: str, cwd: Path) -> Path:
    """The existing folder of the phase with that number or folder name."""
    from msd_tools.plans.planning.project import Project

    planning = require_planning(cwd)
    folder = Project(planning).phase(number).folder.path
    if not folder.is_dir():
        raise unknown_phase(planning, number)
    return folder


def read(path: Path, top: Path) -> Plan:
    """The phase that `path` is, or that it lies in."""
    from msd_tools.plans.planning.reader import read_phase

    return read_phase(path, top)
