"""What a phase's verification and acceptance checks say, and whether that still holds."""

from __future__ import annotations

import json
import posixpath
import re
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from msd_tools.plans.planning.phase_folder import PhaseFolder
from msd_tools.plans.planning.phases import planning_of
from msd_tools.store import frontmatter
from msd_tools.store.files import optional_text

SEEN_PLANS = "plans"


class Report:
    """A document with a verdict, such as a verification or an audit. A missing one is empty."""

    def __init__(self, path: Path) -> None:
        self.path, self.text = path, optional_text(path)
        self.keys = frontmatter.split(self.text)[0]
        self.status = self.keys.get("status", frontmatter.Entry()).text.lower()
        self.seen = self.keys[SEEN_PLANS].items if SEEN_PLANS in self.keys else None
        """The plans that it judged. GSD's documents do not say."""

    def leaves_out(self, plans: Iterable[str]) -> bool:
        return self.seen is not None and not set(plans) <= set(self.seen)


def with_seen_plans(text: str, plans: Iterable[str]) -> str:
    return frontmatter.put(text, SEEN_PLANS, json.dumps(list(plans), ensure_ascii=False))


class Verdicts:
    def __init__(self, folder: PhaseFolder) -> None:
        self._folder = folder

    @cached_property
    def verification(self) -> str | None:
        """The verification's status, or `stale` if it did not see the phase as it is now."""
        folder = self._folder
        if not (path := folder.document("VERIFICATION")):
            return None
        report = Report(path)
        in_body = re.search(r"(?im)^\**status\W{1,8}(\w[\w -]*)", report.text)
        status = report.status or (in_body[1].strip().lower() if in_body else "unknown")
        is_outdated = status == "passed" and (folder.left or self._has_changed(report))
        if is_outdated or report.leaves_out(folder.done):
            return "stale"
        return re.sub(r"[ -]+", "_", status)[:40]

    def _has_changed(self, report: Report) -> bool:
        """Whether the files that GSD's verifier fingerprinted differ from what it saw."""
        if "covered_digest" not in report.keys:
            return False
        folder, files = self._folder, report.keys.get("covered_files", frontmatter.Entry()).items
        built = {folder.plan_files[each].name for each in folder.done}
        if not built <= {Path(each).name for each in files}:
            return True
        return digest(planning_of(folder.path).parent, files) != report.keys["covered_digest"].text

    def has_new_work(self) -> bool:
        """Whether there is an unbuilt gap plan, or a plan that the verification does not list."""
        folder = self._folder
        report = Report(folder.document_path("VERIFICATION"))
        return report.leaves_out(folder.progress) or any(map(folder.closes_gaps, folder.left))

    @cached_property
    def failed_acceptance(self) -> list[Report]:
        """The UAT files that have a failed gap, or a failed check and no list of gaps."""
        failed = []
        for report in map(Report, self._folder.documents("UAT")):
            gaps = re.findall(r"(?im)^[ \t]+status:\W*(\w+)", report.text)
            has_issue = re.search(r"(?im)^\W*result\W+(issue|fail)", report.text)
            if "failed" in map(str.lower, gaps) or (has_issue and not gaps):
                failed.append(report)
        return failed

    def unplanned_failures(self) -> list[Report]:
        """The failed UAT files that no plan answers yet. Fixing a gap leaves its line as it is."""
        folder = self._folder
        if folder.left or not self.failed_acceptance:
            return []
        fixes = set(filter(folder.closes_gaps, folder.done))
        return [each for each in self.failed_acceptance if fixes <= set(each.seen or ())]

    def has_untried_fixes(self) -> bool:
        """Whether a failed UAT file predates a built plan."""
        failed = [] if self._folder.left else self.failed_acceptance
        return any(each.leaves_out(self._folder.done) for each in failed)

    def is_accepted(self) -> bool:
        """Whether a person has been through the checks, and none failed."""
        statuses = {Report(path).status for path in self._folder.documents("UAT")}
        return bool({"complete", "passed"} & statuses) and not self.failed_acceptance


def digest(root: Path, files: Iterable[str]) -> str | None:
    """GSD's `covered_digest` of these files; None if one is gone or outside the project."""
    from hashlib import sha256  # Slow to import, and few verifications have a digest.

    lines = ["v1"]
    for name in sorted({posixpath.normpath(each.replace("\\", "/")) for each in files}):
        path = root / name
        if not path.is_file() or not path.resolve().is_relative_to(root.resolve()):
            return None
        lines += [name, sha256(path.read_bytes()).hexdigest()]
    text = "\n".join(lines) + "\n"
    return f"v1:sha256:{sha256(text.encode()).hexdigest()}"
