"""What a run knows of its checks, which are the project's own test and lint commands."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import Literal

from msgspec import Struct

from msd_tools.policy.report_types import Cause
from msd_tools.store.config import Check

PRE_COMMIT = "git hook run pre-commit"
"""The check that follows each wave of a run that commits."""
CheckSource = Literal["", "flag", "config", "user", "project"]

_ESCAPE_CODE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\a\x1b\n]*|\(?.)|[\0-\b\v-\x1f\x7f]")


def plain_text(output: str) -> str:
    """A program's output without its colours and other control codes."""
    return _ESCAPE_CODE.sub("", output)


def portable_path(log: str) -> str:
    """A log's path from the git directory on, which says nothing of the machine."""
    found = re.search(r"(\.git/(.*/)?)?msd/runs/.*", log)
    return found[0] if found else log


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
    """Output may hold secrets, so this and the tests' names go into briefs and no other file."""
    failing: list[str] = []
    """The failing tests, where the runner names them."""
    stopped_early: bool = False
    no_tests: bool = False
    missing_tool: bool = False

    new_failures: list[str] = []
    """Those of `failing` that the baseline lacks. `baseline.compared` sets this and the next."""
    as_before: bool = False
    """It is not green, but provably no worse than before the tasks."""

    @property
    def plain_tail(self) -> str:
        return plain_text(self.tail).strip()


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
    work_confirmed: bool = False
    """No check or verifier has run since the tree was last compared with what passed."""
    seconds: dict[str, float] = field(default_factory=dict)
    lost: int = 0
    """How many checks in a row were started and never reported."""

    baseline_due: bool = True
    baseline: dict[str, CheckResult] = field(default_factory=dict)
    """By command, from before the present tasks."""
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
