"""agent-spec's plans: SDD, miniSpec and TaskCard."""

from __future__ import annotations

from pathlib import Path

from msd_tools.plans.agent_spec.layout import feature_layouts
from msd_tools.plans.agent_spec.reader import read

__all__ = ["discover", "read"]


def discover(top: Path) -> list[str]:
    """Each feature's plan, or its cards if it has none."""
    return [
        layout.name_of(path)
        for layout in feature_layouts(top)
        for path in ([layout.plan] if layout.plan.is_file() else layout.cards())
        if layout.holds(path)
    ]
