"""Where a project and its phases stand, derived from the files each time it is asked."""

from __future__ import annotations

import re
from functools import cached_property
from pathlib import Path

from msd_tools.plans.planning.milestones import Archive, is_same_phase, likeness
from msd_tools.plans.planning.names import order, padded, phase_name, slugify
from msd_tools.plans.planning.phase_folder import PhaseFolder
from msd_tools.plans.planning.phases import folder_of, phase_folders, planning_of, unknown_phase
from msd_tools.plans.planning.roadmap import RoadmapPhase, boxes, parse_roadmap, traced_phases
from msd_tools.plans.planning.settings import load_settings
from msd_tools.plans.planning.verdicts import Verdicts
from msd_tools.store import frontmatter
from msd_tools.store.files import optional_text

_NO_MILESTONE = ("", "none", "null", "~", "n/a")
# Ends the name of a folder whose number and slug an earlier milestone has used.
_RESTARTED = "-new"
_BRANCHES = {"phase": "gsd/phase-{phase}-{slug}", "milestone": "gsd/{milestone}-{slug}"}


def _is_backlog(number: str) -> bool:
    return number.partition(".")[0] == "999"


class Phase:
    def __init__(self, project: Project, path: Path) -> None:
        self.project, self.folder = project, PhaseFolder(path)
        self.number, self.verdicts = self.folder.number, Verdicts(self.folder)

    @classmethod
    def at(cls, path: Path) -> Phase:
        """The phase whose folder this is, read afresh."""
        return cls(Project(planning_of(path)), path)

    @cached_property
    def entry(self) -> RoadmapPhase:
        entry = self.project.roadmap.get(self.number)
        if entry is None or self.project.is_old_folder(self.folder.path):
            return RoadmapPhase(self.number)
        return entry

    @property
    def name(self) -> str:
        return self.entry.name or self.folder.slug

    @cached_property
    def requirement_ids(self) -> list[str]:
        """Those that the roadmap gives it, else those that REQUIREMENTS.md traces to it."""
        if stated := self.entry.requirements:
            return stated
        rows = traced_phases(self.project.text_of("REQUIREMENTS.md"))
        return list(dict.fromkeys(each for each, numbers, _ in rows if self.number in numbers))

    @cached_property
    def requirements(self) -> dict[str, str]:
        """The wording of each of its requirements, by id."""
        wording = {}
        for word, _, line in boxes(self.project.text_of("REQUIREMENTS.md")):
            wording[word] = line.partition(word)[2].lstrip("*`:—- \xa0").strip()
        return {each: wording.get(each, "") for each in self.requirement_ids}

    @property
    def ticked_plans(self) -> set[str]:
        """The plans that the roadmap calls done, one by one or with their phase."""
        if self.is_closed:
            return set(self.folder.plan_files)
        return {each for each, box in self.entry.boxes_of(self.folder).items() if box.text.strip()}

    @cached_property
    def status(self) -> str:
        """unplanned, planned, executing, unverified, gaps_found, human_needed or complete."""
        folder = self.folder
        if not folder.progress:
            return "unplanned"
        if folder.left or folder.halted:
            return "executing" if folder.done else "planned"
        verdict = self.verdicts.verification
        if verdict in ("gaps_found", "human_needed"):
            return verdict
        accepted = verdict == "passed" or not self.project.settings.verifier
        return "complete" if accepted else "unverified"

    @cached_property
    def is_shipped(self) -> bool:
        """Whether it belongs to an earlier milestone."""
        project, entry = self.project, self.entry
        if (entry.folded and entry.is_complete) or project.is_old_folder(self.folder.path):
            return True
        earlier = project.archive.phases(self.number)
        if self.number not in project.roadmap:
            return bool(earlier) or project.precedes_roadmap(self.number)
        if entry.is_complete and entry.milestone in project.archive.shipped:
            return True
        return any(each.is_complete and is_same_phase(each, entry) for each in earlier)

    @cached_property
    def is_closed(self) -> bool:
        """Whether it is ticked or shipped, and has been given no work since."""
        boxes = [box.text.strip() for _, box in self.entry.plan_boxes]
        only_ticks_remain = bool(boxes) and all(boxes) and not self.folder.plan_files
        is_ticked = self.entry.is_complete or only_ticks_remain or self.is_shipped
        return is_ticked and not self.verdicts.has_new_work()

    @property
    def is_done(self) -> bool:
        return self.is_shipped or self.is_closed or self.status == "complete"

    @property
    def is_open(self) -> bool:
        """Whether to offer it as work."""
        return not self.is_done and not self.entry.is_deferred

    @property
    def earns_tick(self) -> bool:
        """Whether a run should leave it ticked. A tick stays where there is no verdict."""
        undecided = self.status in ("unplanned", "unverified")
        if undecided and self.entry.is_complete:
            return self.verdicts.verification != "stale"
        return self.status == "complete"

    def unbuilt_dependencies(self) -> list[str]:
        """The phases that the roadmap says it depends on, and that are not built yet."""
        entries = (self.project.roadmap.get(number) for number in self.entry.depends_on)
        numbers = {entry.number for entry in entries if entry and not entry.is_complete}
        phases = self.project.all_phases if numbers else []
        needed = (each for each in phases if each.number in numbers - {self.number})
        unbuilt = ("unplanned", "planned", "executing")
        return [each.number for each in needed if not each.is_closed and each.status in unbuilt]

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
        self._texts: dict[str, str] = {}

    def text_of(self, name: str) -> str:
        if name not in self._texts:
            self._texts[name] = optional_text(self.planning / name)
        return self._texts[name]

    @cached_property
    def roadmap(self) -> dict[str, RoadmapPhase]:
        return parse_roadmap(self.text_of("ROADMAP.md"))

    @cached_property
    def archive(self) -> Archive:
        return Archive(self.planning)

    def precedes_roadmap(self, number: str) -> bool:
        """Whether a phase that no roadmap lists dates from before the milestone under way."""
        if not number or not self.archive.shipped:
            return False
        listed = [n for n, entry in self.roadmap.items() if not entry.folded and not _is_backlog(n)]
        return order(number) < min(map(order, listed)) if listed else not self.stated_milestone

    @cached_property
    def stated_milestone(self) -> tuple[str, str] | None:
        """The version and name of the milestone under way, where the files give one."""
        state = self.text_of("STATE.md")
        version = frontmatter.value_of(state, "milestone")
        if version.lower() not in _NO_MILESTONE and version not in self.archive.shipped:
            return version, frontmatter.value_of(state, "milestone_name")
        return self.archive.under_way if self.archive.under_way[0] else None

    @property
    def milestone(self) -> tuple[str, str]:
        """A version and a name for files and branches: between milestones, the last one's."""
        last = ("v1.0", ""), *self.archive.shipped.items()
        version, name = self.stated_milestone or last[-1]
        return version, name or "milestone"

    def is_old_folder(self, path: Path) -> bool:
        """Whether it is an earlier phase's, whose number the roadmap has given to a new one."""
        number, slug = phase_name(path.name)
        earlier = self.archive.phases(number)
        entry = self.roadmap.get(number) if earlier else None
        if entry is None or slug == slugify(entry.name) + _RESTARTED:
            return False
        if path.with_name(path.name + _RESTARTED).is_dir():
            return True
        if entry.is_complete and slug == slugify(entry.name):
            return False
        others = (each for each in earlier if not is_same_phase(each, entry))
        return any(likeness(slug, each) >= likeness(slug, entry) for each in others)

    def _future_folder(self, number: str) -> Path:
        path = self.planning / "phases" / f"{padded(number)}-{slugify(self.roadmap[number].name)}"
        return path.with_name(path.name + _RESTARTED) if path.exists() else path

    def phase(self, argument: str) -> Phase:
        """The phase with that number or folder name. Its folder may not exist yet."""
        name = argument.replace("\\", "/").rstrip("/").rpartition("/")[2]
        number, folders = phase_name(name)[0], []
        for path in phase_folders(self.planning):
            has_number = phase_name(path.name)[0] == number
            if path.name == name or (has_number and not self.is_old_folder(path)):
                folders.append(path)
        if found := folder_of(folders, name):
            return Phase(self, found)
        if number in self.roadmap:
            return Phase(self, self._future_folder(number))
        raise unknown_phase(self.planning, argument)

    @cached_property
    def folders(self) -> list[Path]:
        return [path for path in phase_folders(self.planning) if not self.is_old_folder(path)]

    @cached_property
    def all_phases(self) -> list[Phase]:
        """The roadmap's phases and any other that has plans, in order, without the backlog."""
        taken = {phase_name(path.name)[0] for path in self.folders}
        future = [self._future_folder(number) for number in self.roadmap if number not in taken]
        found = []
        for phase in (Phase(self, path) for path in self.folders + future):
            is_real = phase.number in self.roadmap or phase.folder.plan_files or not self.roadmap
            if phase.number and is_real and not _is_backlog(phase.number):
                found.append(phase)
        return sorted(found, key=lambda phase: order(phase.number))

    @cached_property
    def unshipped(self) -> list[Phase]:
        return [phase for phase in self.all_phases if not phase.is_shipped]

    @property
    def phases(self) -> list[Phase]:
        """The phases of the milestone under way; between milestones, all of them."""
        return self.unshipped or self.all_phases

    def next_phase(self, after: str = "") -> Phase | None:
        later = (phase for phase in self.phases if order(phase.number) > order(after))
        return next((phase for phase in later if phase.is_open), None)

    def progress(self) -> dict[str, int]:
        """STATE.md's figures. `percent` is of plans, and an unplanned phase is work still to do."""
        planned = [phase.folder for phase in self.phases if phase.folder.progress]
        complete = [phase for phase in self.phases if phase.is_done]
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
