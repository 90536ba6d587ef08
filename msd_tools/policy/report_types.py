"""Agents' reports as typed values. `reports.parse_report` has checked them against a schema."""

from __future__ import annotations

from typing import Literal

from msgspec import Struct

from msd_tools.plans.findings import Criterion, Finding

Cause = Literal["task", "baseline", "sibling", "test_first", "command"]
"""Why a test fails."""
TestsRun = Literal["none", "partial", "full"]


class ExecutorReport(Struct, frozen=True):
    status: Literal["done", "needs_input", "failed"] | None = None
    """None once its question is answered, or where only a summary is known."""
    summary: str = ""
    files: list[str] = []
    not_mine: list[str] = []
    by_mistake: list[str] = []
    question: str = ""
    options: list[str] = []
    checkpoint: str | None = None
    exemplars_read: list[str] = []
    faulty_checks: str = ""
    not_created: dict[str, str] = {}


class Failure(Struct, frozen=True):
    test: str
    cause: Cause
    evidence: str = ""


class RuleCandidate(Struct, frozen=True, omit_defaults=True):
    signal: str
    evidence: str
    topic: str = ""
    rule: str = ""


class GateReport(Struct, frozen=True):
    findings: list[Finding] = []
    criteria: list[Criterion] = []
    failures: list[Failure] = []
    security_flags: list[str] = []
    rule_candidates: list[RuleCandidate] = []
    human_checks: list[str] = []
    tests_run: TestsRun = "none"
