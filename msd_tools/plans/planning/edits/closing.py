"""Completing a milestone: naming what is open, and archiving what is done."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from pathlib import Path

from msd_tools.errors import Json, MsdError
from msd_tools.plans.planning.edits import roadmap_text
from msd_tools.plans.planning.edits.phase_list import files, set_state_keys
from msd_tools.plans.planning.phases import phase_folders
from msd_tools.plans.planning.project import Project
from msd_tools.plans.planning.roadmap import boxes
from msd_tools.plans.planning.verdicts import Report
from msd_tools.store import frontmatter, state_file
from msd_tools.store.files import edit_text, optional_text, write_atomic

# What is being archived. The steps change what the files say, so a repeat goes by this instead.
_RECORD = ".closing.json"
_SETTLED = ("complete", "passed", "resolved", "verified")


def unfinished(planning: Path) -> Json:
    """The record of a closing that was cut short; empty if there is none."""
    return dict(json.loads(optional_text(planning / _RECORD) or "{}"))


def open_work(project: Project) -> Iterator[str]:
    planning = project.planning
    reports = [*planning.glob("debug/*.md"), *planning.glob("*-MILESTONE-AUDIT.md")]
    lists = [planning / "REQUIREMENTS.md"]
    for phase in project.unshipped:
        if not phase.is_done:
            yield f"Phase {phase.number} ({phase.name}) is {phase.status}"
        for report in phase.verdicts.failed_acceptance:
            yield f"{report.path.name} has failed checks"
        for kind in ("UAT", "VERIFICATION", "SECURITY"):
            reports += phase.folder.documents(kind)
        lists.append(phase.folder.path / "deferred-items.md")
    for path in sorted(reports):
        status = Report(path).status
        if status not in ("", *_SETTLED) and path.name.split("-")[0] not in project.archive.shipped:
            yield f"{path.relative_to(planning).as_posix()} is {status}"
    for path in lists:
        if left := [word for word, box, _ in boxes(optional_text(path)) if not box.text.strip()]:
            yield f"{path.relative_to(planning).as_posix()} has open items: {', '.join(left)}"


def complete(planning: Path, version: str, name: str, leave_open: bool) -> Json:
    if not unfinished(planning):
        write_atomic(planning / _RECORD, json.dumps(_record(planning, version, name, leave_open)))
    record, home = unfinished(planning), planning / "milestones"
    archive = home / f"{version}-phases"
    for folder in phase_folders(planning):
        parent = archive if folder.name in record["folders"] else planning / "phases"
        parent.mkdir(parents=True, exist_ok=True)
        folder.rename(parent / folder.name)
    for file in ("REQUIREMENTS.md", "ROADMAP.md"):
        if (planning / file).exists() and not (home / f"{version}-{file}").exists():
            write_atomic(home / f"{version}-{file}", (planning / file).read_bytes())
    audit = planning / f"{version}-MILESTONE-AUDIT.md"
    if audit.exists() and not (home / audit.name).exists():
        audit.rename(home / audit.name)
    if not record["phases_remain"]:
        (planning / "REQUIREMENTS.md").unlink(missing_ok=True)
        set_state_keys(planning, {"status": "completed"})
        edit_text(planning / "STATE.md", lambda text: text and _closed_state(text, record))
    else:
        # GSD would look for the remaining phases in the shipped milestone.
        set_state_keys(planning, {"milestone": "null", "milestone_name": "null"})
    edit_text(planning / "ROADMAP.md", lambda text: _folded(text, record))
    edit_text(planning / "MILESTONES.md", lambda text: _with_entry(text, record))
    (planning / _RECORD).unlink()
    changed = [planning / "MILESTONES.md", planning / "REQUIREMENTS.md", audit]
    changed += sorted(home.glob(f"{version}-*"))
    changed += [planning / "phases" / folder for folder in record["folders"]]
    return {"archived": list(record["phases"]), "files": files(planning, *changed)}


def _record(planning: Path, version: str, name: str, leave_open: bool) -> Json:
    project = Project(planning)
    done, left = [each for each in project.unshipped if each.is_done], list(open_work(project))
    if version in project.archive.shipped or any(planning.glob(f"milestones/{version}-R*.md")):
        raise MsdError("shipped", f"{version} is already in the archive", "Name another version.")
    if not done:
        raise MsdError("nothing_done", "no phase is complete", "See `msd-tools status`.")
    if left and not leave_open:
        hint = "Finish it, or close over it with --leave-open."
        raise MsdError("open_work", f"work is open: {'; '.join(left)}", hint)
    return {
        "version": version,
        "title": f"{version} {name or (project.stated_milestone or ('', ''))[1]}".strip(),
        "date": date.today().isoformat(),
        "phases": {each.number: each.name for each in done},
        "folders": [each.folder.path.name for each in done],
        "phases_remain": len(done) < len(project.unshipped),
        "open_work": left,
    }


def _closed_state(text: str, record: Json) -> str:
    """STATE.md naming the milestone, without which GSD takes the roadmap's first for it."""
    version, _, name = record["title"].partition(" ")
    text = frontmatter.put(text, "milestone", version)
    text = frontmatter.put(text, "milestone_name", json.dumps(name, ensure_ascii=False))
    with suppress(MsdError):  # STATE.md may lack the field.
        text = state_file.patch(text, {"Status": f"{version} milestone complete"})
    return text


def _folded(text: str, record: Json) -> str:
    """ROADMAP.md with the milestone marked as shipped, and its phases in a folded list."""
    title, shipped = record["title"], f"shipped {record['date']}"
    summary = f"<summary>✅ {title} — SHIPPED {record['date']}</summary>"
    if summary in text:
        return text
    marked = rf"🚧(\W*{re.escape(record['version'])}(?![\w.]).*)"
    text, count = re.subn(marked, lambda m: "✅" + re.sub("(?i)in progress", shipped, m[1]), text)
    if not count:
        text = roadmap_text.with_milestone(text, f"- ✅ **{title}** ({shipped})")
    lines = "".join(f"- [x] Phase {n}: {name}\n" for n, name in record["phases"].items())
    # The list is filled last, since its boxes would be taken for those that have to go.
    opening = f"<details>\n{summary}\n\n"
    text = roadmap_text.before_phases(text, f"{opening}</details>")
    for number in record["phases"]:
        # GSD would count a row that stayed towards the next milestone's progress.
        text = roadmap_text.without(text, number)
    return text.replace(opening, f"{opening}{lines}\n")


def _with_entry(text: str, record: Json) -> str:
    """MILESTONES.md with this one first."""
    heading = f"## {record['title']} (Shipped: {record['date']})"
    entry = f"{heading}\n\n**Phases completed:** {', '.join(record['phases'])}\n"
    if record["open_work"]:
        entry += "\n**Left open:**\n" + "".join(f"- {line}\n" for line in record["open_work"])
    if heading in text:
        return text
    return roadmap_text.before_heading(text or "# Milestones", "", entry)
