"""Putting a phase's lines into ROADMAP.md and taking them out. Every other line stays."""

from __future__ import annotations

import re

from msd_tools.plans.planning.names import order
from msd_tools.plans.planning.roadmap import RoadmapPhase, parse_roadmap
from msd_tools.plans.text import table_row

# A section runs to the next heading, so it may hold the start of what is not the phase's.
_NOT_OF_SECTION = r"(?im)^(</?details|[-*+] \[.\] \W*(phase|fase) \d|\| *(phase|fase) *\|)"
_LATER_HEADING = {"box": "phase details|progress|backlog", "section": "progress|backlog"}
_EMPTY_PROGRESS = r"(?im)^\| *((?:phase|fase|#) *\|.*status.*)\| *\n\|[-:| ]+$(?!\n\|)"


def places(text: str, entry: RoadmapPhase) -> dict[str, tuple[int, int]]:
    """Where the phase's box, section and row start and end, for those that it has."""
    found = {}
    for part, span in (("box", entry.box), ("row", next(iter(entry.row.values()), None))):
        if span:
            start = text.rfind("\n", 0, span.start) + 1
            lines = re.match(r".*\n?([ \t]+(?!\W*x?\W*Phase \d)\S.*\n?)*", text[start:])
            found[part] = start, start + len(lines[0] if lines else "")
    if entry.section:
        start = text.index(entry.section)
        own = re.split(_NOT_OF_SECTION, entry.section)[0]
        found["section"] = start, len(text) - len(text[start + len(own) :].lstrip("\n"))
    return found


def without(text: str, number: str) -> str:
    entry = parse_roadmap(text).get(number)
    found = places(text, entry) if entry and not (entry.folded and entry.is_complete) else {}
    for start, end in sorted(found.values(), reverse=True):
        text = text[:start] + text[end:]
    return text


def before_heading(text: str, titles: str, block: str) -> str:
    """`text` with a paragraph before the first `##` heading that matches, or else at its end."""
    heading = re.search(rf"(?im)^## (?:{titles})", text)
    if heading:
        return f"{text[: heading.start()]}{block.strip()}\n\n{text[heading.start() :]}"
    return text.removesuffix("\n").removesuffix("\n") + f"\n\n{block.strip()}\n"


def with_phase(text: str, new: RoadmapPhase, milestone: str) -> str:
    """`text` with a box, a section and a row for the phase, each among the others of its kind."""
    label = new.name + (" (INSERTED)" if "." in new.number else "")
    text = _with_part(text, new, "box", f"- [ ] **Phase {new.number}: {label}** - {new.goal}\n")
    text = _with_part(text, new, "section", f"{new.section}\n\n")
    columns = next((each.row for each in reversed(parse_roadmap(text).values()) if each.row), {})
    cells = {"plans complete": "0/TBD", "status": "Not started", "milestone": milestone or "-"}
    cells |= dict.fromkeys(("phase", "fase", "#"), f"{new.number}. {new.name}")
    if not columns and (header := re.search(_EMPTY_PROGRESS, text)):
        row = table_row(cells.get(title.strip(" *").lower(), "-") for title in header[1].split("|"))
        return f"{text[: header.end()]}\n{row}{text[header.end() :]}"
    row = table_row(cells.get(column, "-") for column in columns)
    return _with_part(text, new, "row", f"{row}\n") if columns else text


def _with_part(text: str, new: RoadmapPhase, part: str, lines: str) -> str:
    earlier: list[tuple[int, int]] = []
    later: list[tuple[int, int]] = []
    for entry in parse_roadmap(text).values():
        is_listed = part == "row" or not (entry.folded or entry.number.startswith("999"))
        if is_listed and (place := places(text, entry).get(part)):
            (earlier if order(entry.number) < order(new.number) else later).append(place)
    if not earlier and not later:
        return before_heading(text, _LATER_HEADING[part], lines)
    at = max(earlier)[1] if earlier else min(later)[0]
    before = text[:at] if text[:at].endswith("\n") else f"{text[:at]}\n"
    if part == "section" and not before.endswith("\n\n"):
        before += "\n"
    return before + lines + text[at:]


def before_phases(text: str, block: str) -> str:
    """`text` with a paragraph before the first phase that is not folded away."""
    listed = (each for each in parse_roadmap(text).values() if not each.folded)
    spans = [span for e in listed for part, span in places(text, e).items() if part != "row"]
    at = min(spans)[0] if spans else len(text)
    return f"{text[:at]}{block}\n\n{text[at:]}"


def with_milestone(text: str, line: str) -> str:
    """`text` with one more line in its list of milestones."""
    listed = re.search(r"(?im)^## milestones\n+([-*] .*\n)+", text)
    if listed:
        return f"{text[: listed.end()]}{line}\n{text[listed.end() :]}"
    title = re.match(r"(?s).*?(?=^##|^[-*] \[|\Z)", text, re.M)
    at = title.end() if title else 0
    return f"{text[:at]}## Milestones\n\n{line}\n\n{text[at:]}"
