"""What a review says of a change, as a run and the plan's files both record it."""

from __future__ import annotations

from msgspec import Struct

from msd_tools.store.config import Severity
from msd_tools.store.roles import QA


class Finding(Struct, frozen=True, kw_only=True):
    severity: Severity = "high"
    category: str = "other"
    file: str = ""
    line: int | None = None
    problem: str
    fix: str = ""
    gate: str = QA

    @property
    def place(self) -> str:
        """`file:line`, with a dash for no file."""
        return (self.file or "-") + (f":{self.line}" if self.line else "")


class Criterion(Struct, frozen=True):
    id: str
    met: bool
    evidence: str = ""
