"""Phases in `.planning/`, as GSD and MSD Core write them.

The reader loads on first use, since `state` and `resolve-model` do not need it.
"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from msd_tools.plans.planning.phases import discover, find_phase

if TYPE_CHECKING:
    from msd_tools.plans.model import Plan

__all__ = ["discover", "find_phase", "read"]


def read(path: Path, top: Path) -> Plan:
    """The phase that `path` is, or that it lies in."""
    from msd_tools.plans.planning.reader import read_phase

    return read_phase(path, top)
