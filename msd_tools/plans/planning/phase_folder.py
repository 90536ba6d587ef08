"""One phase's folder: its plans, their summaries, and its other documents."""

from __future__ import annotations

import os
import re
from collections import Counter
from functools import cached_property
from pathlib import Path

from msd_tools.plans.planning.names import order, padded, phase_name, plan_name
from msd_tools.plans.planning.summaries import own_status, status_of
from msd_tools.store import frontmatter
from msd_tools.store.files import read_text

# `03-01-FIX-SUMMARY.md` reports on a later repair, not on plan 03-01.
_SIDE_WORK = r"(?i:(hot)?fix\d*|partial|draft|checkpoint|review|uat)$|[^a-z]+$"
_NUMBER_LAST = r"([\d.]+-)?(PLAN|SUMMARY)-(\d{1,3}[a-z]?(?:-[a-z][a-z\d-]*)?)(-SUMMARY)?\.md"
_PLAN_OR_SUMMARY = re.compile(r"(?:(.+)-)?(plan|summary)\.md", re.I | re.A)


def _usual_name(name: str) -> str:
    """`03-PLAN-01.md` is `03-01-PLAN.md`, and `03-PLAN-01-SUMMARY.md` is its summary."""
    match = ("PLAN-" in name or "SUMMARY-" in name) and re.fullmatch(_NUMBER_LAST, name)
    return f"{match[1] or ''}{match[3]}{match[4] or '-' + match[2]}.md" if match else name


class PhaseFolder:
    """One listing of a phase's files. A folder that does not exist yet is empty."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.number, self.slug = phase_name(path.name)
        self.padded = padded(self.number) or path.name
        listed = os.listdir(path) if path.is_dir() else []
        self.files = sorted(name for name in listed if not name.startswith("."))
        plans, self._summary_files = self._plans_and_summaries()
        names = {each: plan_name(each, path.name) for each in plans}
        ids = sorted(plans, key=lambda i: (order(names[i].phase), order(names[i].number), i))
        self.names = {each: names[each] for each in ids}
        self.plan_files = {each: plans[each] for each in ids}
        """Every plan by id, in number order, superseded ones included."""

    def _plans_and_summaries(self) -> tuple[dict[str, Path], dict[str, Path]]:
        """These files, by the id that their names start with."""
        found: dict[str, dict[str, Path]] = {"PLAN": {}, "SUMMARY": {}}
        for name in self.files:
            match = _PLAN_OR_SUMMARY.fullmatch(_usual_name(name))
            # Lower case counts only after a number: `test-plan.md` is somebody's notes.
            if match and (match[2] in found or re.fullmatch(r"[\d.-]+[a-zA-Z]?", match[1] or "")):
                found[match[2].upper()][match[1] or "PLAN"] = self.path / name
        return found["PLAN"], found["SUMMARY"]

    def _key(self, plan_id: str, key: str) -> str:
        return frontmatter.value_of(read_text(self.plan_files[plan_id]), key).lower()

    @cached_property
    def summaries(self) -> dict[str, Path]:
        """Each plan's summary. Either name may have a slug that the other lacks."""
        loose = {stem.lower(): (stem, path) for stem, path in self._summary_files.items()}
        uses = Counter(name.number for name in self.names.values())
        paired, by_number = {}, {}
        for each, name in self.names.items():
            if each.lower() in loose:
                paired[each] = loose.pop(each.lower())[1]
            if name.number and uses[name.number] == 1:
                by_number[name.number] = each
        for stem, path in loose.values():
            name = plan_name(stem, self.path.name)
            plan_id = by_number.get(name.number)
            if plan_id is None or f"{stem}.md" in self.files:
                continue
            own = self.names[plan_id]
            # With no phase part, `03-SUMMARY.md` in phase 3 is the phase's, not plan 3's.
            if name.phase not in (own.phase, self.number) or (name.slug and own.slug):
                continue
            if not re.match(_SIDE_WORK, name.slug or own.slug):
                paired.setdefault(plan_id, path)
        # A plan such as `03-GAP-PLAN.md` has its number only in `plan:`.
        spare = dict(self.summaries_without_plan) if loose else {}
        for plan_id in self.plan_files:
            if spare and plan_id not in paired:
                number = plan_name(self._key(plan_id, "plan"), self.path.name).number
                if summary := spare.pop(number, None):
                    paired[plan_id] = summary
        return paired

    @cached_property
    def summaries_without_plan(self) -> dict[str, Path]:
        """By plan number, the summaries such as `03-02-SUMMARY.md` that no plan is named for."""
        numbers = {name.number for name in self.names.values() if name.phase or not name.slug}
        found = {}
        for stem, path in self._summary_files.items():
            name = plan_name(stem, self.path.name)
            is_side_work = name.slug and re.match(_SIDE_WORK, name.slug)
            if name.phase == self.number != "" and name.number not in numbers and not is_side_work:
                found[name.number] = path
        return found

    def summary_path(self, plan_id: str) -> Path:
        """Where its summary is, or would go."""
        name = "SUMMARY.md" if plan_id == "PLAN" else f"{plan_id}-SUMMARY.md"
        return self.summaries.get(plan_id) or self.path / name

    @cached_property
    def _summary_statuses(self) -> dict[str, str]:
        return {each: status_of(read_text(path)) for each, path in self.summaries.items()}

    def is_done(self, plan_id: str) -> bool:
        return self._summary_statuses.get(plan_id, "blocked") != "blocked"

    def is_built(self, number: str) -> bool:
        """Whether a plan with this number is done, even if only its summary is left."""
        if summary := self.summaries_without_plan.get(number):
            return status_of(read_text(summary)) != "blocked"
        return any(self.is_done(each) for each, name in self.names.items() if name.number == number)

    def has_halted(self, plan_id: str) -> bool:
        """Whether its executor said so, even in a summary that is still held back."""
        status = self._summary_statuses.get(plan_id)
        if status == "blocked":
            status = own_status(read_text(self.summaries[plan_id]))
        return status == "halted"

    @cached_property
    def progress(self) -> dict[str, bool]:
        """Whether each plan is done, leaving out superseded ones."""
        current = (each for each in self.plan_files if self._key(each, "status") != "superseded")
        return {each: self.is_done(each) for each in current}

    def closes_gaps(self, plan_id: str) -> bool:
        return self._key(plan_id, "gap_closure") == "true"

    @property
    def halted(self) -> list[str]:
        return [each for each in self.done if self.has_halted(each)]

    @property
    def done(self) -> list[str]:
        return [plan_id for plan_id, done in self.progress.items() if done]

    @property
    def left(self) -> list[str]:
        return [plan_id for plan_id, done in self.progress.items() if not done]

    def documents(self, kind: str) -> list[Path]:
        """The files whose name ends in CONTEXT, RESEARCH, VERIFICATION..., shortest name first."""
        suffix = f"-{kind}.md".lower()
        found = [name for name in self.files if f"-{name}".lower().endswith(suffix)]
        return [self.path / name for name in sorted(found, key=len)]

    def document(self, kind: str) -> Path | None:
        """The phase's own, not one about a single plan such as `03-01-VERIFICATION.md`."""
        for path in self.documents(kind):
            rest = path.stem[: -len(kind) - 1]
            has_plan_number = rest != self.path.name and plan_name(rest, self.path.name).phase
            if not has_plan_number and not rest.lower().endswith("-plan"):
                return path
        return None

    def document_path(self, kind: str) -> Path:
        """Where that document is, or would go."""
        return self.document(kind) or self.path / f"{self.padded}-{kind}.md"
