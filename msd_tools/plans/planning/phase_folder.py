"""One phase's folder: its plans, their summaries, and its other documents."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Collection
from functools import cached_property
from pathlib import Path

from msd_tools.plans.planning.names import PlanName, order, padded, phase_name, plan_name
from msd_tools.plans.planning.summaries import own_status, status_of
from msd_tools.store import frontmatter
from msd_tools.store.files import optional_text, read_text

# The frontmatter key in which a verification or an audit lists the plans that it judged.
SEEN_PLANS = "plans"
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
        names = os.listdir(path) if path.is_dir() else []
        self.files = sorted(name for name in names if not name.startswith("."))

    def _by_id(self, kind: str) -> dict[str, Path]:
        """The PLAN or SUMMARY files, by the id that their names start with."""
        found = {}
        for name in self.files:
            match = _PLAN_OR_SUMMARY.fullmatch(_usual_name(name))
            if not match or match[2].upper() != kind:
                continue
            # Lower case counts only after a number: `test-plan.md` is somebody's notes.
            if match[2] == kind or re.fullmatch(r"[\d.-]+[a-zA-Z]?", match[1] or ""):
                found[match[1] or "PLAN"] = self.path / name
        return found

    @cached_property
    def plan_files(self) -> dict[str, Path]:
        """Every plan by id, in number order, superseded ones included."""
        files = self._by_id("PLAN")
        names = {each: plan_name(each, self.path.name) for each in files}
        ids = sorted(files, key=lambda i: (order(names[i].phase), order(names[i].number), i))
        return {each: files[each] for each in ids}

    @cached_property
    def names(self) -> dict[str, PlanName]:
        return {each: plan_name(each, self.path.name) for each in self.plan_files}

    @cached_property
    def summaries(self) -> dict[str, Path]:
        """Each plan's summary. Either name may have a slug that the other lacks."""
        loose = {stem.lower(): (stem, path) for stem, path in self._by_id("SUMMARY").items()}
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
        if len(paired) < len(self.names) and loose:
            paired |= self._paired_by_frontmatter(paired)
        return paired

    def _paired_by_frontmatter(self, paired: Collection[str]) -> dict[str, Path]:
        """The summaries of plans such as `03-GAP-PLAN.md`, whose number is only in `plan:`."""
        found, spare = {}, dict(self.summaries_without_plan)
        for plan_id, path in self.plan_files.items():
            if spare and plan_id not in paired:
                written = frontmatter.value_of(read_text(path), "plan")
                if summary := spare.pop(plan_name(written, self.path.name).number, None):
                    found[plan_id] = summary
        return found

    @cached_property
    def summaries_without_plan(self) -> dict[str, Path]:
        """By plan number, the summaries such as `03-02-SUMMARY.md` that no plan is named for."""
        numbers = {name.number for name in self.names.values() if name.phase or not name.slug}
        found = {}
        for stem, path in self._by_id("SUMMARY").items():
            name = plan_name(stem, self.path.name)
            is_side_work = name.slug and re.match(_SIDE_WORK, name.slug)
            if name.phase == self.number != "" and name.number not in numbers and not is_side_work:
                found[name.number] = path
        return found

    def summary_path(self, plan_id: str) -> Path:
        """Where its summary is, or would go."""
        name = "SUMMARY.md" if plan_id == "PLAN" else f"{plan_id}-SUMMARY.md"
        return self.summaries.get(plan_id) or self.path / name

    def summary_text(self, plan_id: str) -> str:
        return read_text(self.summaries[plan_id]) if plan_id in self.summaries else ""

    @cached_property
    def _summary_statuses(self) -> dict[str, str]:
        return {each: status_of(self.summary_text(each)) for each in self.summaries}

    def is_done(self, plan_id: str) -> bool:
        return self._summary_statuses.get(plan_id, "blocked") != "blocked"

    def has_halted(self, plan_id: str) -> bool:
        """Whether its executor said so, even in a summary that is still held back."""
        status = self._summary_statuses.get(plan_id)
        if status == "blocked":
            status = own_status(self.summary_text(plan_id))
        return status == "halted"

    @cached_property
    def progress(self) -> dict[str, bool]:
        """Whether each plan is done, leaving out superseded ones."""
        found = {}
        for plan_id, path in self.plan_files.items():
            if status_of(read_text(path)) != "superseded":
                found[plan_id] = self.is_done(plan_id)
        return found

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

    @property
    def padded(self) -> str:
        return padded(self.number) or self.path.name

    def verification(self) -> str | None:
        """The verification's status, or `stale` if it did not see every plan."""
        path = self.document("VERIFICATION")
        if path is None:
            return None
        text = read_text(path)
        if self._leaves_out(text):
            return "stale"
        in_body = re.search(r"(?im)^\**status\W{1,8}(\w[\w -]*)", text)
        status = frontmatter.value_of(text, "status") or (in_body[1] if in_body else "unknown")
        status = re.sub(r"[ -]+", "_", status.strip().lower())[:40]
        return "stale" if status == "passed" and (self.left or self._has_changed(text)) else status

    def _leaves_out(self, text: str, *, unbuilt_too: bool = False) -> bool:
        """Whether a document lists the plans that it judged, and a built one is not among them."""
        seen = frontmatter.split(text)[0].get(SEEN_PLANS)
        if not seen:
            return False
        return not set(self.progress if unbuilt_too else self.done) <= set(seen.items)

    def _has_changed(self, verification: str) -> bool:
        """Whether the files that GSD's verifier fingerprinted differ from what it saw."""
        keys = frontmatter.split(verification)[0]
        if "covered_digest" not in keys:
            return False
        from msd_tools.plans.planning.fingerprint import digest

        root = next(each.parent for each in self.path.parents if each.name == ".planning")
        files = keys.get("covered_files", frontmatter.Entry()).items
        if not {self.plan_files[each].name for each in self.done} <= {Path(f).name for f in files}:
            return True
        return digest(root, files) != keys["covered_digest"].text

    def has_new_work(self) -> bool:
        """Whether it has an unbuilt gap plan, or a plan that its verification does not list."""
        text = optional_text(self.document_path("VERIFICATION"))
        if self._leaves_out(text, unbuilt_too=True):
            return True
        return any(map(self._closes_gaps, self.left))

    def _closes_gaps(self, plan_id: str) -> bool:
        text = read_text(self.plan_files[plan_id])
        return frontmatter.value_of(text, "gap_closure").lower() == "true"

    def failed_acceptance(self) -> list[Path]:
        """Its UAT files that have a failed gap, or a failed check and no list of gaps."""
        failed = []
        for path in self.documents("UAT"):
            text = read_text(path)
            gaps = re.findall(r"(?im)^[ \t]+status:\W*(\w+)", text)
            has_issue = re.search(r"(?im)^\W*result\W+(issue|fail)", text)
            if "failed" in map(str.lower, gaps) or (has_issue and not gaps):
                failed.append(path)
        return failed

    def unplanned_failures(self) -> list[Path]:
        """The failed UAT files that no plan answers yet. Fixing a gap leaves its line as it is."""
        found = []
        for path in [] if self.left else self.failed_acceptance():
            seen = frontmatter.split(read_text(path))[0].get(SEEN_PLANS)
            later = [each for each in self.done if not seen or each not in seen.items]
            if not any(map(self._closes_gaps, later)):
                found.append(path)
        return found

    def has_untried_fixes(self) -> bool:
        """Whether a failed UAT file predates a built plan. GSD's list no plans, so cannot tell."""
        failed = [] if self.left else self.failed_acceptance()
        return any(self._leaves_out(read_text(path)) for path in failed)

    def is_accepted(self) -> bool:
        """Whether a person has been through its checks, and none failed."""
        statuses = [status_of(read_text(path)) for path in self.documents("UAT")]
        return bool({"complete", "passed"} & set(statuses)) and not self.failed_acceptance()
