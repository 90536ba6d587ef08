"""A gate's verdict, computed from its findings and never taken from its own word."""

from __future__ import annotations

import re

from msgspec import Struct
from msgspec.structs import replace

from msd_tools.messages import say
from msd_tools.plans.findings import Finding
from msd_tools.policy.report_types import GateReport
from msd_tools.store.config import SEVERITIES, Config, Severity
from msd_tools.store.roles import JUDGES, MSD_ITSELF, VERIFIER


class Verdict(Struct, frozen=True):
    role: str
    word: str = ""
    blocking: list[Finding] = []
    """Worst first. The gate passes if there is none."""
    debt: list[Finding] = []
    report: GateReport = GateReport()
    """The rest of what the gate said."""
    head: str = ""
    """The snapshot that it judged, and the task's files in it."""
    files: list[str] = []


def judge(report: GateReport, role: str, config: Config) -> Verdict:
    """Sort a report's findings into those that block and those that become debt."""
    mildest = max(map(SEVERITIES.index, config.blocking_severities))
    categories = set(map(_slug, config.blocking_categories))
    blocking, debt = [], []
    for finding in report.findings:
        if mildness(finding) <= mildest or category_of(finding) in categories:
            blocking.append(replace(finding, gate=role))
        else:
            debt.append(replace(finding, gate=role))
    blocking += [replace(finding, gate=role) for finding in _implied(report)]
    blocking.sort(key=mildness)

    words = JUDGES[role].words
    if blocking:
        word = words.rejected_critical if blocking[0].severity == "critical" else words.rejected
    elif role == VERIFIER and report.human_checks:
        word = "human_needed"
    else:
        word = words.with_debt if debt else words.clean
    return Verdict(role, word, blocking, debt, replace(report, findings=[]))


def proven(name: str, file: str = "", severity: Severity = "critical", **facts: object) -> Finding:
    """A fault that MSD proved itself, worded by the message `proof.NAME`."""
    category, problem, fix = (
        say(f"proof.{name}.{part}", file=file, **facts) for part in ("category", "problem", "fix")
    )
    return Finding(
        severity=severity, category=category, file=file, problem=problem, fix=fix, gate=MSD_ITSELF
    )


def category_of(finding: Finding) -> str:
    return _slug(finding.category or "other")


def mildness(finding: Finding) -> int:
    """A sort key that puts the worst finding first."""
    return SEVERITIES.index(finding.severity)


def _slug(name: str) -> str:
    return re.sub(r"[\s-]+", "_", name.strip().lower())


def _implied(report: GateReport) -> list[Finding]:
    """What blocks whatever the settings: an unmet criterion, and a test that the task broke."""
    findings = []
    for criterion in report.criteria:
        if not criterion.met and not criterion.needs_person:
            evidence = f": {criterion.evidence}" if criterion.evidence else ""
            findings.append(proven("unmet", "", "high", id=criterion.id, evidence=evidence))
    for failure in report.failures:
        if failure.cause == "task":
            evidence = f": {failure.evidence}" if failure.evidence else ""
            findings.append(proven("broken", test=failure.test, evidence=evidence))
    return findings
