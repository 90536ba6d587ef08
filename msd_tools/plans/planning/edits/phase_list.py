"""Adding phases to the roadmap, and removing one. No phase is ever renumbered."""

from __future__ import annotations

import json
from pathlib import Path

from msd_tools.errors import Json, MsdError
from msd_tools.plans.planning import position
from msd_tools.plans.planning.edits import roadmap_text
from msd_tools.plans.planning.names import order, phase_name, slugify
from msd_tools.plans.planning.phases import phase_folders, subfolders
from msd_tools.plans.planning.project import Phase, Project
from msd_tools.plans.planning.roadmap import parse_roadmap
from msd_tools.store import frontmatter
from msd_tools.store.files import edit_text, optional_text
from msd_tools.store.paths import find_top, open_plan

DRAFT = "ROADMAP-DRAFT.md"


def free_number(project: Project, after: str | None = None) -> str:
    """The number for a phase at the end, or for one right after another. None is used twice."""
    used = {*project.roadmap, *(phase_name(f.name)[0] for f in phase_folders(project.planning))}
    for path in project.planning.glob("milestones/*-ROADMAP.md"):
        used.update(parse_roadmap(optional_text(path)))
    stem = project.phase(after).number if after else ""
    depth = len(order(stem))
    peers = [order(each) for each in used if order(each)[:depth] == order(stem)]
    taken = [parts[depth][0] for parts in peers if len(parts) > depth and parts[depth][0] != 999]
    return f"{stem}.{max(taken, default=0) + 1}".lstrip(".")


def add_drafted(planning: Path, version: str, name: str) -> Json:
    """Move the draft's phases into the roadmap; with a version, as the start of that milestone."""
    project = Project(planning)
    drafted = [each for each in parse_roadmap(project.text_of(DRAFT)).values() if each.section]
    if not drafted or not all(each.name and each.goal for each in drafted):
        hint = "Give each phase a `### Phase N: name` heading and a `**Goal**:` line."
        raise MsdError("no_draft", "holds no complete phase", hint, str(planning / DRAFT))
    if version in project.archive.shipped:
        raise MsdError("shipped", f"{version} has already shipped", "Choose a later version.")
    text = project.text_of("ROADMAP.md") or "# Roadmap\n"
    for new in drafted:
        listed = project.roadmap.get(new.number)
        if listed and (listed.name, listed.goal) == (new.name, new.goal):
            continue
        if listed or project.archive.phases(new.number):
            hint = f"Nothing was written. The next free number is {free_number(project)}."
            raise MsdError("phase_exists", f"there is already a phase {new.number}", hint)
        text = roadmap_text.with_phase(text, new, version or (project.stated_milestone or [""])[0])
    if version and project.archive.under_way[0] != version:
        # GSD takes the milestone's phases to be those under a heading with its version.
        text = roadmap_text.before_phases(text, f"## 🚧 {version} {name} (In Progress)")
        text = roadmap_text.with_milestone(text, f"- 🚧 **{version} {name}** (in progress)")
    edit_text(planning / "ROADMAP.md", lambda _: text)
    if version:
        quoted = json.dumps(name, ensure_ascii=False)
        set_state_keys(planning, {"milestone": version, "milestone_name": quoted})
    _make_room_for(Project(planning), drafted[0].number)
    (planning / DRAFT).unlink()
    return {"added": [each.number for each in drafted], "files": files(planning)}


def remove(planning: Path, argument: str) -> Json:
    """Take out a phase that has nothing built, keeping its text and its files in `removed/`."""
    project, top = Project(planning), find_top(planning)
    phase = project.phase(argument)
    folder, number = phase.folder.path, phase.number
    in_run = top and top / (open_plan(top) or "") == folder
    if phase.is_done or phase.folder.documents("SUMMARY") or in_run:
        hint = "Only a phase that has not begun can go. `msd-tools undo` takes built work out."
        raise MsdError("phase_begun", f"phase {number} is built or being built", hint)
    kept = planning / "removed" / f"{phase.folder.padded}-{slugify(phase.name)}"
    while folder.exists() and (kept / folder.name).exists():
        kept = kept.with_name(f"{kept.name}-again")
    text = project.text_of("ROADMAP.md")
    spans = sorted(roadmap_text.places(text, phase.entry).values())
    lines = "\n".join(text[start:end] for start, end in spans)
    edit_text(kept / "ROADMAP.md", lambda old: old if lines in old else old + lines)
    if folder.exists():
        kept.mkdir(parents=True, exist_ok=True)
        folder.rename(kept / folder.name)
    shorter = roadmap_text.without(text, number)
    # ROADMAP.md is written last, so that a repeat after a kill still finds the phase.
    rest = Project(planning)
    rest.roadmap = parse_roadmap(shorter)
    if rest.phases and position.current_phase(project.text_of("STATE.md")) == number:
        _move_position(position.phase_at_hand(rest) or rest.phases[-1])
    edit_text(planning / "ROADMAP.md", lambda _: shorter)
    return {
        "kept_in": kept.as_posix(),
        "dependants": [n for n, entry in project.roadmap.items() if number in entry.depends_on],
        "requirements": phase.requirement_ids,
        "files": files(planning, kept, *(folder.with_name(f.name) for f in subfolders(kept))),
    }


def _make_room_for(project: Project, number: str) -> None:
    """Move the position to a new phase, if that comes before one that has not begun."""
    new = project.phase(number)
    at_hand = position.phase_at_hand(project) or new
    waits = at_hand.folder.done or order(at_hand.number) < order(new.number)
    _move_position(at_hand if waits else new)


def _move_position(phase: Phase) -> None:
    """Point STATE.md at this phase."""
    state = phase.project.text_of("STATE.md")
    if state and position.current_phase(state) != phase.number:
        moved = position.follow_run(state, phase, phase.status)
        edit_text(phase.project.planning / "STATE.md", lambda _: moved)


def set_state_keys(planning: Path, values: dict[str, str]) -> None:
    """Set those of these keys that STATE.md's frontmatter has. The values are YAML."""
    text = optional_text(planning / "STATE.md")
    for key, value in values.items():
        if key in frontmatter.split(text)[0]:
            text = frontmatter.put(text, key, value)
    edit_text(planning / "STATE.md", lambda _: text)


def files(planning: Path, *others: Path) -> list[str]:
    return [path.as_posix() for path in (planning / "ROADMAP.md", planning / "STATE.md", *others)]
