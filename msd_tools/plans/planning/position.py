"""STATE.md's position and progress, set from the files. Only fields that it has are touched."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from datetime import date
from pathlib import Path

from msd_tools.errors import Json, MsdError
from msd_tools.plans.clock import timestamp
from msd_tools.plans.planning.names import NUMBER, canonical, order
from msd_tools.plans.planning.phases import folder_of
from msd_tools.plans.planning.project import Phase, Project
from msd_tools.store import frontmatter, state_file

_PHASE_FIELDS = ("Current Phase", "Phase")
_PLAN_FIELDS = ("Current Plan", "Plan")
_TOTAL_FIELD = "Total Plans in Phase"
_COUNTER = re.compile(r"(\d{1,6})(?:( of | ?/ ?| de )(\d{1,6}|TBD|\?))?(?![\w-]|\.\d)")
_BAR = re.compile(r"[█▓■#=]*[░▒□·.-]*(?=\]| +\d{1,3} ?%)")
_PERCENT = re.compile(r"\d{1,3}(?= ?%)")
_FRACTION = re.compile(r"\b\d{1,6}( of |/)\d{1,6}(?= (phases|plans))")
_UPPERCASE_STATUS = re.compile(r" (—|--?) [A-Z][A-Z ]+$")
_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_STANDARD_STATUS = re.compile(
    r"(?i)|ready to (plan|execute)|planning( complete)?|in progress|not started|"
    r"executing( phase [\w.]+)?|(phase )?complete( (—|--?) ready for verification)?"
)
# For each state: the body's Status, and the frontmatter's.
_STATUSES = {
    "unplanned": ("Ready to plan", "planning"),
    "planned": ("Ready to execute", "executing"),
    "executing": ("In progress", "executing"),
    "running": ("In progress", "executing"),
    "blocked": ("Blocked", "paused"),
    "paused": ("Paused", "paused"),
    "unverified": ("Phase complete — ready for verification", "verifying"),
    "gaps_found": ("Verification found gaps", "verifying"),
    "human_needed": ("Waiting for human verification", "verifying"),
    "complete": ("Phase complete", "completed"),
}


def number_in(position: str) -> str:
    """The number that a value such as `3 of 8 (Login)` starts with."""
    found = re.match(rf"\W{{0,4}}(?:(?i:phase|fase) )?(?:[A-Z]+-)?({NUMBER})(?!\w)", position)
    return canonical(found[1]) if found else ""


def current_phase(state: str) -> str:
    values = (state_file.value_of(state, name) for name in _PHASE_FIELDS)
    written = [*values, frontmatter.value_of(state, "current_phase")]
    return next(filter(None, map(number_in, written)), "")


def phase_at_hand(project: Project) -> Phase | None:
    """The first open phase from STATE.md's position on, else the first open one."""
    position = current_phase(project.text_of("STATE.md"))
    here = (each for each in project.phases if each.number == position and each.is_open)
    return next(here, None) or project.next_phase(position) or project.next_phase()


def _change(text: str, name: str, change: Callable[[str], str]) -> str:
    """`text` with `change` applied to that field's value, if it has the field."""
    field = state_file.find(text, name)
    return state_file.put(text, field, change(field.value)) if field else text


def _set_keys(text: str, values: Mapping[str, object], parent: str = "") -> str:
    for key, value in values.items():
        keys = frontmatter.split(text)[0]
        if parent:
            keys = keys[parent].children if parent in keys else {}
        if key in keys:
            text = frontmatter.replace(text, keys[key], str(value))
    return text


def _counter(old: str, current: int, total: int, alone: bool) -> str:
    """`old` with new figures, keeping its padding and what follows them."""
    found = _COUNTER.match(old)
    if not found:
        return str(current) if alone else f"{current} of {total}"
    width = len(found[1]) if found[1].startswith("0") else 1
    of_total = f"{found[2]}{total:0{width}}" if found[2] else ""
    return f"{current:0{width}}{of_total}{old[found.end() :]}"


def _set_plan(text: str, current: int, total: int) -> str:
    alone = state_file.find(text, _TOTAL_FIELD) is not None
    for name in _PLAN_FIELDS:
        text = _change(text, name, lambda old: _counter(old, current, total, alone))
    text = _change(text, _TOTAL_FIELD, lambda old: _counter(old, total, total, True))
    return _set_keys(text, {"current_plan": current})


def _progress_line(old: str, figures: Mapping[str, int]) -> str:
    percent = figures["percent"]
    new = _PERCENT.sub(str(percent), old, 1)
    new = _FRACTION.sub(
        lambda m: f"{figures[f'completed_{m[2]}']}{m[1]}{figures[f'total_{m[2]}']}", new
    )
    start = int(new.startswith("["))
    bar = _BAR.match(new, start)
    if not bar or len(bar[0]) < 4:
        return new
    full, empty = "#-" if bar[0].isascii() else "█░"
    drawn = (full * (len(bar[0]) * percent // 100)).ljust(len(bar[0]), empty)
    return new[:start] + drawn + new[bar.end() :]


def _set_progress(text: str, project: Project) -> str:
    figures = project.progress()
    text = _change(text, "Progress", lambda old: _progress_line(old, figures))
    return _set_keys(text, figures, parent="progress")


def _plan_position(phase: Phase) -> tuple[int, int]:
    total = len(phase.folder.progress)
    return min(len(phase.folder.done) + 1, total), total


def _set_phase(text: str, phase: Phase) -> str:
    numbers = [order(each.number)[0][0] for each in phase.project.phases]
    name = " ".join(phase.name.split())

    def moved(old: str) -> str:
        if number_in(old) == phase.number:
            return _UPPERCASE_STATUS.sub("", old)
        if old == old.partition(" ")[0] and number_in(old):
            return phase.folder.padded
        return f"{phase.number} of {max(numbers, default=1)} ({name})"

    if current_phase(text) != phase.number:
        text = _change(text, "Current Phase Name", lambda _: name)
        text = _change(text, "Current focus", lambda _: f"Phase {phase.number} — {name}")
        text = _set_keys(text, {"current_phase": phase.number, "current_phase_name": name})
    for field in _PHASE_FIELDS:
        text = _change(text, field, moved)
    return text


def follow_run(text: str, phase: Phase, run_state: str) -> str:
    """STATE.md as it should read while a run of `phase` is running, blocked, paused or over."""
    state = phase.status
    if state in ("unplanned", "planned", "executing") or (
        state == "unverified" and run_state == "blocked"
    ):
        state = run_state if run_state in _STATUSES else "running"
    shown, project = phase, phase.project
    following = state == "complete" and (project.next_phase(phase.number) or project.next_phase())
    if following:
        # GSD takes `completed` to be said of the milestone, and looks here for the next step.
        shown, state = following, following.status
    status, key = _STATUSES[state]
    new = _set_plan(_set_phase(text, shown), *_plan_position(shown)) if shown.number else text
    for name in _PLAN_FIELDS if state == "unplanned" else ():
        new = _change(new, name, lambda _: "Not started")
    new = _set_keys(_change(new, "Status", lambda _: status), {"status": key})
    new = _set_progress(new, project)
    if new == text:
        return text
    folder, today = phase.folder, date.today().isoformat()
    summary = f"Phase {phase.number}: {len(folder.done)} of {len(folder.progress)} plans done"
    activity = f"{today} — {summary}"
    new = _change(new, "Last activity", lambda _: activity)
    new = _change(new, "Last session", lambda _: today)
    new = _change(new, "Stopped at", lambda _: summary)
    now = timestamp()
    return _set_keys(new, {"last_activity": activity, "stopped_at": summary, "last_updated": now})


def _written_counter(text: str) -> tuple[int | None, int | None]:
    counters = (_COUNTER.match(state_file.value_of(text, name)) for name in _PLAN_FIELDS)
    found = next(filter(None, counters), None)
    if not found:
        return None, None
    total = found[3] or state_file.value_of(text, _TOTAL_FIELD)
    return int(found[1]), int(total) if total.isdecimal() and len(total) < 7 else None


def _phase_of(text: str, planning: Path) -> Phase | None:
    """The phase that STATE.md is at, if it has plans."""
    named = set()
    for name in _PHASE_FIELDS:
        for field in state_file.find_all(text, name):
            if "current position" in field.section:
                named.add(number_in(field.value))
    numbers = sorted(named - {""})
    if len(numbers) > 1:
        message = f"STATE.md is at more than one phase: {' and '.join(numbers)}"
        raise MsdError("ambiguous_position", message, "Keep one Phase line in Current Position.")
    project = Project(planning)
    path = folder_of(project.folders, current_phase(text))
    phase = Phase(project, path) if path else None
    return phase if phase and phase.folder.progress else None


def advance(text: str, planning: Path) -> tuple[str, Json]:
    """Move the plan counter to where the summaries put it, so that a repeat changes nothing.

    Only where the phase has no plan files does it count calls, and then never to the end.
    """
    if not any(state_file.find(text, name) for name in _PLAN_FIELDS):
        hint = "Add a line such as `Plan: 1 of 3` under Current Position."
        raise MsdError("no_field", "STATE.md has no field 'Plan'", hint)
    previous, written_total = _written_counter(text)
    phase = _phase_of(text, planning)
    if phase:
        current, total = _plan_position(phase)
    elif previous is not None and written_total and previous < written_total:
        current, total = previous + 1, written_total
    else:
        message = "the phase that STATE.md is at has no plan files, and its counter cannot advance"
        raise MsdError("no_position", message, "Correct its Phase line, or plan that phase.")
    finished = phase is not None and not phase.folder.left
    new = _set_plan(text, current, total)
    status = "Ready to execute"
    if phase:
        new = _set_progress(new, phase.project)
        status = status if phase.status == "executing" else _STATUSES[phase.status][0]
    new = _change(new, "Status", lambda old: status if _STANDARD_STATUS.fullmatch(old) else old)
    if new != text:
        today = date.today().isoformat()
        new = _change(new, "Last activity", lambda old: today if _DATE.fullmatch(old) else old)
    answer: Json = {
        "advanced": not finished and current > (previous or 0),
        "previous_plan": previous,
        "current_plan": current,
        "total_plans": total,
        "updated": new != text,
    }
    if phase and finished:
        word = "ready_for_verification" if phase.status == "unverified" else phase.status
        answer |= {"reason": "last_plan", "status": word}
    elif phase:
        answer |= {} if answer["advanced"] else {"reason": "plans_outstanding"}
        answer["outstanding_plans"] = phase.folder.left[:100]
    return new, answer
