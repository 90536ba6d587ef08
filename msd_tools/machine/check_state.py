"""What a run knows of its checks, which are the project's own test and lint commands."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from msgspec import Struct

from msd_tools.policy.report_types import Cause
from msd_tools.store.config import Check

PRE_COMMIT = "git hook run pre-commit"
"""The check that follows each wave of a run that commits."""
CheckSource = Literal["", "flag", "config", "user", "project"]


class CheckResult(Struct, frozen=True):
    command: str
    green: bool
    flaky: bool = False
    """It failed, then passed on the same files."""
    code: int = 0
    seconds: float = 0
    timed_out: bool = False
    log: str = ""
    tail: str = ""


@dataclass
class CheckState:
    chosen: list[Check] | None = None
    """None until the user has picked one of `choices`."""
    source: CheckSource = ""
    choices: list[list[str]] = field(default_factory=list)

    results: dict[str, CheckResult] = field(default_factory=dict)
    """By command, for the tree as it is now."""
    checked_tree: str = ""
    tree_confirmed: bool = False
    """The finished tree has been compared with `checked_tree`."""
    seconds: dict[str, float] = field(default_factory=dict)
    lost: int = 0
    """How many checks in a row were started and never reported."""

    baseline_due: bool = True
    baseline_logs: list[str] = field(default_factory=list)
    known_red: dict[str, Cause] = field(default_factory=dict)
    """Commands that were red before the present tasks."""
    accepted_red: set[str] = field(default_factory=set)

    litter: set[str] = field(default_factory=set)
    """Files that appeared under a check."""
    rewritten: set[str] = field(default_factory=set)
    """Tracked files of no task that changed under a check."""

    @property
    def commands(self) -> list[str]:
        return [check.command for check in self.chosen or []]

    def first_unrun(self, commands: list[str]) -> str | None:
        return next((command for command in commands if command not in self.results), None)

    def forget_results(self) -> None:
        """Drop the results, since the tree has changed."""
        self.results.clear()
        self.tree_confirmed = False
