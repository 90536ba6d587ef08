"""From recorded reports to counts, by the product's own parser and verdict."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from msgspec import convert, to_builtins

from benchmarks.gates.bench import GATES
from benchmarks.gates.cases import Case
from msd_tools.errors import Json, MsdError
from msd_tools.policy.paths import normalise
from msd_tools.policy.report_types import GateReport
from msd_tools.policy.reports import parse_report
from msd_tools.policy.verdict import judge
from msd_tools.store.config import Config

MSD = ("checks", *GATES)
LINEUPS = {
    "Checks and both gates": MSD,
    "Checks alone": ("checks",),
    "Gate 1 (QA) alone": ("qa",),
    "Gate 2 (review) alone": ("tech_review",),
    "Baseline": ("baseline",),
}


@dataclass(frozen=True)
class Outcome:
    case: Case
    blocking: dict[str, list[Json]]
    """By reviewer, the checks included."""
    unreadable: list[str]
    leads: list[str]

    def caught(self, lineup: Sequence[str]) -> bool:
        places = self.case.defect["places"] if self.case.defect else []
        return any(_points_at(f, place) for f in self._findings(lineup) for place in places)

    def rejected(self, lineup: Sequence[str]) -> bool:
        """A report that cannot be read passes nothing, so it counts against a clean case."""
        return bool(self._findings(lineup) or set(lineup) & set(self.unreadable))

    def word(self, reviewer: str) -> str:
        if reviewer in self.unreadable:
            return "unreadable"
        if reviewer not in self.blocking:
            return "not asked"
        if self.caught([reviewer]):
            return "caught"
        if self.rejected([reviewer]):
            return "blocked elsewhere" if self.case.defect else "rejected"
        return "missed" if self.case.defect else "passed"

    def _findings(self, lineup: Sequence[str]) -> list[Json]:
        return [found for reviewer in lineup for found in self.blocking.get(reviewer, [])]


def outcome_of(case: Case, row: Json) -> Outcome:
    blocking, unreadable = {"checks": row["checks"]["blocking"]}, []
    for reviewer, text in row["reports"].items():
        role = reviewer if reviewer in GATES else "qa"
        try:
            report = convert(parse_report(role, text), GateReport)
            blocking[reviewer] = to_builtins(judge(report, role, Config()).blocking)
        except MsdError:
            unreadable.append(reviewer)
    return Outcome(case, blocking, unreadable, row["checks"]["leads"])


def tally(cases: list[Case], record: Json) -> Json:
    """The facts of templates/counts.md."""
    outcomes = [outcome_of(case, record["cases"][case.name]) for case in cases]
    defective = [each for each in outcomes if each.case.defect]
    clean = [each for each in outcomes if not each.case.defect]

    def row(lineup: Sequence[str]) -> Json:
        others = [reviewer for reviewer in MSD if reviewer not in lineup]
        caught = [each for each in defective if each.caught(lineup)]
        return {
            "caught": len(caught),
            "only": sum(not each.caught(others) for each in caught) if others else None,
            "elsewhere": sum(e.rejected(lineup) and not e.caught(lineup) for e in defective),
            "rejected": sum(each.rejected(lineup) for each in clean),
        }

    return {
        "model": record["model"],
        "definitions": record["definitions"],
        "defective": defective,
        "clean": clean,
        "rows": {label: row(lineup) for label, lineup in LINEUPS.items()},
        "misses": [each.case for each in defective if not each.caught(MSD)],
        "false_alarms": [each for each in clean if each.rejected(MSD)],
    }


def _points_at(finding: Json, place: Json) -> bool:
    first, last = place["lines"][0], place["lines"][-1]
    same_file = normalise(finding["file"]) == normalise(place["file"])
    return same_file and bool(first <= (finding.get("line") or 0) <= last)
