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

    def repeats(self, other: Finding) -> bool:
        """Whether it says the same again, or another gate has already raised this very line."""
        same_line = bool(self.line) and self.line == other.line and self.gate != other.gate
        return self.file == other.file and (same_line or self.problem == other.problem)


class Criterion(Struct, frozen=True):
    id: str
    met: bool
    evidence: str = ""
    needs_person: bool = False
    """No code can meet it, so it is owed to the user and neither passes nor blocks."""
