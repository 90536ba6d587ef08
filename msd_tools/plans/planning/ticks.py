"""A phase's boxes and cells in ROADMAP.md and REQUIREMENTS.md, set from the files."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from datetime import date

from msd_tools.plans.planning.project import Phase
from msd_tools.plans.planning.roadmap import (
    Span,
    boxes,
    parse_roadmap,
    says_complete,
    traced_phases,
)

Edit = tuple[Span, str]
_COUNT = re.compile(r"\d+ ?/ ?(\d+|TBD|\?)")


def _applied(text: str, edits: Iterable[Edit]) -> str:
    pieces, at = [], 0
    for span, new in sorted(edits, key=lambda edit: edit[0].start):
        pieces += [text[at : span.start], new]
        at = span.start + len(span.text)
    return "".join(pieces) + text[at:]


def _box(box: Span, ticked: bool) -> Edit:
    return box, (box.text.strip() or "x") if ticked else " "


def _cell(cell: Span, value: str) -> Edit:
    """An edit that sets a cell, keeping the width of a padded column."""
    if cell.text.strip() == value:
        return cell, cell.text
    return cell, f" {value} ".ljust(len(cell.text) if cell.text.endswith("  ") else 0)


def _count(span: Span, phase: Phase) -> Iterator[Edit]:
    count = f"{len(phase.folder.done)}/{len(phase.folder.progress)}"
    if found := _COUNT.search(span.text):
        yield Span(found[0], span.start + found.start()), count


def _row(row: Mapping[str, Span], phase: Phase, complete: bool) -> Iterator[Edit]:
    was_complete = "status" in row and says_complete(row["status"].text)
    for column, cell in row.items():
        if column.startswith("plan"):
            yield from _count(cell, phase)
        elif column == "status" and not (complete and was_complete):
            yield _cell(cell, "Complete" if complete else "In progress")
        elif column.startswith(("completed", "conclu")) and complete != was_complete:
            yield _cell(cell, date.today().isoformat() if complete else "-")


def in_roadmap(text: str, phase: Phase, unticked: Collection[str] = ()) -> str:
    """ROADMAP.md updated for `phase`. A tick on a plan with no summary stays unless `unticked`."""
    entry, folder = parse_roadmap(text).get(phase.number), phase.folder
    if entry is None:
        return text
    complete = phase.earns_tick
    edits = []
    for plan_id, box in entry.boxes_of(folder).items():
        if plan_id in folder.progress and (plan_id in folder.summaries or plan_id in unticked):
            edits.append(_box(box, folder.progress[plan_id]))
    edits += [_box(entry.box, complete)] if entry.box else []
    edits += _count(entry.labels["plans"], phase) if "plans" in entry.labels else []
    return _applied(text, [*edits, *_row(entry.row, phase, complete)])


def in_requirements(text: str, phase: Phase) -> str:
    """REQUIREMENTS.md updated for `phase`: a requirement is complete when all its phases are."""
    complete = phase.status == "complete"
    doubted = phase.verdicts.verification in ("gaps_found", "human_needed", "stale")
    reopened = phase.entry.is_complete and not phase.earns_tick
    if not (complete or doubted or reopened):
        return text
    traced = list(traced_phases(text))
    wanted = set(phase.requirement_ids)
    if complete:
        for number, entry in phase.project.roadmap.items():
            if number != phase.number and not entry.is_complete:
                wanted -= set(entry.requirements)
                wanted -= {each for each, numbers, _ in traced if number in numbers}
    edits = [_box(box, complete) for word, box, _ in boxes(text) if word in wanted]
    for each, _, row in traced:
        if each in wanted and "status" in row and says_complete(row["status"].text) != complete:
            edits.append(_cell(row["status"], "Complete" if complete else "Pending"))
    return _applied(text, edits)
