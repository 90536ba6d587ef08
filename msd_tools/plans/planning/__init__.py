"""Phases in `.planning/`, as GSD and MSD Core write them.

The reader and the books load on first use, since `state` and `resolve-model` need neither.
"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from msd_tools.plans.planning.phases import discover, find_phase

if TYPE_CHECKING:
    from msd_tools.plans.model import Plan
    from msd_tools.plans.planning.writer import PhaseWriter

__all__ = ["books", "discover", "find_phase", "read"]


def read(path: Path, top: Path, bodies: bool = True) -> Plan:
    """The phase that `path` is, or that it lies in."""
    from msd_tools.plans.planning.reader import read_phase

    return read_phase(path, top, bodies)


def books(plan: Plan) -> PhaseWriter:
    from msd_tools.plans.planning.writer import PhaseWriter

    return PhaseWriter(plan)
