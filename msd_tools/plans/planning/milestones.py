"""What earlier milestones have shipped, and which phases and folders were theirs.

A new roadmap may number its phases from 1 again, so a number alone identifies no phase.
"""

from __future__ import annotations

import re
from functools import cached_property
from pathlib import Path

from msd_tools.plans.planning.names import order, slugify
from msd_tools.plans.planning.roadmap import RoadmapPhase, parse_roadmap
from msd_tools.store.files import optional_text

_MILESTONE_LINE = r"(?im)^(?:[-*#]|<summary>)(?:\[x\]|[^\w\n])*(v\d[\w.]*)[ :]*([^*(—–<\n]*).*"
_UNDER_WAY = r"🚧\W{0,8}(v\d[\w.]*)[ :]*([^*(\n]*)"
_SAYS_SHIPPED = r"(?i)✅|\[x\]|shipped\W+\d"


class Archive:
    """The roadmaps in `milestones/`, and the parts of ROADMAP.md that are folded away."""

    def __init__(self, planning: Path) -> None:
        self._planning = planning
        self._roadmap = optional_text(planning / "ROADMAP.md")

    @cached_property
    def under_way(self) -> tuple[str, str]:
        """The version and name of the milestone that the roadmap marks as in progress, if any."""
        found = "🚧" in self._roadmap and re.search(_UNDER_WAY, self._roadmap)
        return (found[1], found[2].strip()) if found else ("", "")

    @cached_property
    def _texts(self) -> dict[str, str]:
        folder, texts = self._planning / "milestones", {}
        for path in sorted(folder.iterdir()) if folder.is_dir() else []:
            version, _, kind = path.name.rpartition("-")
            if kind.lower() == "roadmap.md" and version != self.under_way[0]:
                texts[version] = optional_text(path)
        return texts

    @cached_property
    def shipped(self) -> dict[str, str]:
        """Each shipped milestone's name by its version, oldest first."""
        names = dict.fromkeys(self._texts, "")
        text = f"{self._roadmap}\n{optional_text(self._planning / 'MILESTONES.md')}"
        for line in re.finditer(_MILESTONE_LINE, text):
            if re.search(_SAYS_SHIPPED, line[0]):
                names[line[1]] = names.get(line[1]) or line[2].partition(" - ")[0].strip()
        names.pop(self.under_way[0], None)
        return {version: names[version] for version in sorted(names, key=order)}

    def phases(self, number: str) -> list[RoadmapPhase]:
        """The earlier phases that had this number."""
        found = [entry for text in self._texts.values() for entry in _entry_in(text, number)]
        for fold in self._roadmap.split("<details>")[1:]:
            folded = _entry_in(fold.partition("</details>")[0], number)
            found += [entry for entry in folded if entry.is_complete]
        return found


def _entry_in(text: str, number: str) -> list[RoadmapPhase]:
    # Most numbers are in no archive, and a search is far quicker than parsing one.
    named = re.findall(r"(?:ase|ASE)\s+(?:[A-Z]+-)?0*(\d\w*)", text)
    if number.partition(".")[0] not in map(str.lower, named):
        return []
    entry = parse_roadmap(text).get(number)
    return [entry] if entry else []


def is_same_phase(earlier: RoadmapPhase, current: RoadmapPhase) -> bool:
    """Whether ROADMAP.md's entry is the earlier phase, and not a new one with its number."""
    if current.folded:
        return True
    one, other = slugify(earlier.name), slugify(current.name)
    if not (one.startswith(other) or other.startswith(one)):
        return False
    return (
        current.is_complete or not (earlier.goal and current.goal) or earlier.goal == current.goal
    )


def likeness(slug: str, entry: RoadmapPhase) -> float:
    """How much a folder's slug resembles a phase's name, from 0 to 1."""
    from difflib import SequenceMatcher  # Needed only where numbers have restarted.

    return SequenceMatcher(None, slugify(slug), slugify(entry.name)).ratio()
