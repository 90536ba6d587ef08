"""Where a project and its phases stand, derived from the files each time it is asked."""

from __future__ import annotations

import re
from functools import cached_property
from pathlib import Path

from msd_tools.plans.planning.names import order, padded, phase_name, slugify
from msd_tools.plans.planning.phase_folder import PhaseFolder
from msd_tools.plans.planning.phases import folder_of, phase_folders, unknown_phase
from msd_tools.plans.planning.roadmap import RoadmapPhase, boxes, parse_roadmap, traced_phases
from msd_tools.plans.planning.settings import load_settings
from msd_tools.store import frontmatter
from msd_tools.store.files import optional_text

_BACKLOG = "999"
_BRANCHES = {"phase": "gsd/phase-{phase}-{slug}", "milestone": "gsd/{milestone}-{slug}"}


class Phase:
    def __init__(self, project: Project, path: Path) -> None:
        self.project, self.folder = project, PhaseFolder(path)
        self.number = self.folder.number

    @property
    def entry(self) -> RoadmapPhase:
        return self.project.roadmap.get(self.number) or RoadmapPhase(self.number)

    @property
    def name(self) -> str:
        return self.entry.name or self.folder.slug

    @property
    def requirement_ids(self) -> list[str]:
        """Those that the roadmap gives it, else those that REQUIREMENTS.md traces to it."""
        if stated := self.entry.requirements:
            return stated
        rows = traced_phases(self.project.text_of("REQUIREMENTS.md"))
        return list(dict.fromkeys(each for each, numbers, _ in rows if self.number in numbers))

    @property
    def requirements(self) -> dict[str, str]:
        """The wording of each of its requirements, by id."""
        wording = {}
        for word, _, line in boxes(self.project.text_of("REQUIREMENTS.md")):
            wording[word] = line.partition(word)[2].lstrip("*`:—- \xa0").strip()
        return {each: wording.get(each, "") for each in self.requirement_ids}

    @property
    def ticked_plans(self) -> set[str]:
        """The plans that the roadmap calls done."""
        return {each for each, box in self.entry.boxes_of(self.folder).items() if box.text.strip()}

    @cached_property
    def status(self) -> str:
        """unplanned, planned, executing, unverified, gaps_found, human_needed or complete."""
        folder = self.folder
        if not folder.progress:
            return "unplanned"
        if folder.left:
            return "executing" if folder.done else "planned"
        if folder.halted:
            return "executing"
        verdict = folder.verification()
        if verdict in ("gaps_found", "human_needed"):
            return verdict
        accepted = verdict == "passed" or not self.project.settings.verifier
        return "complete" if accepted else "unverified"

    @property
    def counts_as_complete(self) -> bool:
        """Whether it is complete. For an archived or unverified phase, the roadmap decides."""
        undecided = self.status in ("unplanned", "unverified")
        if undecided and self.entry.is_complete:
            return self.folder.verification() != "stale"
        return self.status == "complete"

    @property
    def is_open(self) -> bool:
        """Whether to offer it as work: plans are left, or it is neither ticked nor complete."""
        return bool(self.folder.left) or not (self.entry.is_complete or self.status == "complete")

    def branch(self) -> str | None:
        """The branch that the branching keys ask for."""
        settings = self.project.settings
        strategy = settings.get("git.branching_strategy", "none").lower()
        if strategy not in _BRANCHES:
            return None
        version, title = self.project.milestone
        words = {
            "phase": self.folder.padded,
            "milestone": version,
            "slug": slugify((self.folder.slug or self.name) if strategy == "phase" else title),
            "project": settings.get("project_code", ""),
        }
        template = settings.get(f"git.{strategy}_branch_template", _BRANCHES[strategy])
        return re.sub(r"\{(\w+)\}", lambda slot: words.get(slot[1], slot[0]), template)


class Project:
    """One reading of a `.planning/` folder. Make a new one after a write."""

    def __init__(self, planning: Path) -> None:
        self.planning = planning
        self.settings = load_settings(planning)

    def text_of(self, name: str) -> str:
        return optional_text(self.planning / name)

    @cached_property
    def roadmap(self) -> dict[str, RoadmapPhase]:
        return parse_roadmap(self.text_of("ROADMAP.md"))

    @cached_property
    def milestone(self) -> tuple[str, str]:
        """Its version and its name."""
        state = self.text_of("STATE.md")
        if version := frontmatter.value_of(state, "milestone"):
            return version, frontmatter.value_of(state, "milestone_name") or "milestone"
        found = re.search(r"🚧\W{0,8}(v\d[\w.]*)[ :]*([^*(\n]*)", self.text_of("ROADMAP.md"))
        return (found[1], found[2].strip() or "milestone") if found else ("v1.0", "milestone")

    def _future_folder(self, number: str) -> Path:
        slug = slugify(self.roadmap[number].name)
        return self.planning / "phases" / f"{padded(number)}-{slug}"

    def phase(self, argument: str) -> Phase:
        """The phase with that number or folder name. Its folder may not exist yet."""
        name = argument.replace("\\", "/").rstrip("/").rpartition("/")[2]
        if path := folder_of(self.planning, name):
            return Phase(self, path)
        if (number := phase_name(name)[0]) in self.roadmap:
            return Phase(self, self._future_folder(number))
        raise unknown_phase(self.planning, argument)

    @cached_property
    def phases(self) -> list[Phase]:
        """The phases of the milestone under way, in order."""
        paths = {number: self._future_folder(number) for number in self.roadmap}
        paths |= {phase_name(path.name)[0]: path for path in phase_folders(self.planning)}
        numbers = [
            each
            for each in sorted(paths, key=order)
            if each.partition(".")[0] not in ("", _BACKLOG)
        ]
        shipped = {n for n, entry in self.roadmap.items() if entry.folded and entry.is_complete}
        current = [number for number in numbers if number not in shipped] or numbers
        return [Phase(self, paths[number]) for number in current]

    def next_phase(self, after: str = "") -> Phase | None:
        later = (phase for phase in self.phases if order(phase.number) > order(after))
        return next((phase for phase in later if phase.is_open), None)

    def progress(self) -> dict[str, int]:
        """STATE.md's figures. `percent` is of plans, and an unplanned phase is work still to do."""
        planned = [phase.folder for phase in self.phases if phase.folder.progress]
        complete = [phase for phase in self.phases if phase.counts_as_complete]
        archived = sum(not phase.folder.progress for phase in complete)
        done = sum(len(folder.done) for folder in planned)
        total = sum(len(folder.progress) for folder in planned)
        share = archived * max(total, 1) + len(planned) * done
        return {
            "total_phases": len(self.phases),
            "completed_phases": len(complete),
            "total_plans": total,
            "completed_plans": done,
            "percent": 100 * share // (max(total, 1) * max(len(self.phases), 1)),
        }
