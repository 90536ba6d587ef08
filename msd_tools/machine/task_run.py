"""What a run knows of one task."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from msd_tools.errors import Json
from msd_tools.plans.model import Task

Step = Literal[
    "waiting", "build", "interrupted", "inspect", "check", "gates", "passed",
    "done", "blocked", "aside",
]  # fmt: skip
IN_FLIGHT = frozenset({"build", "interrupted", "inspect", "check", "gates", "passed"})
PHASE = "phase"
"""The chore that holds the verifier's ticket."""
WAITS = "waits"
"""The status of a task that the books call blocked only because a dependency is."""


def status_in_books(task: Task) -> str:
    return WAITS if task.blocked_by_dependency else task.status


@dataclass
class EditSpan:
    """One stretch of an executor's writing, not yet sorted into its own files and others'."""

    before: str
    after: str
    rivals: set[str] = field(default_factory=set)
    watched: bool = True
    """False after an interruption, when the user may have worked in the tree too."""
    ended: float = 0


@dataclass(eq=False)
class TaskRun:
    task: Task
    """As declared, with a digest in place of its text."""
    step: Step = "waiting"
    chore: bool = False
    """Work that the run adds to the plan's: a wave's hook, or the phase's verification."""
    booked: str = "pending"
    """The status last written to the books. Any other found there is somebody's edit."""
    held: bool = False
    """The user has had their say on this block."""
    errand: str = ""
    """A change to the tree that an answer ordered and that is still to be made."""
    errand_facts: Json = field(default_factory=dict)

    base: str = ""
    head: str = ""
    """Snapshots whose difference is this task's change and nothing else."""
    rejected_head: str = ""
    committed: str = ""
    started_on: str | None = None
    submodules: Json = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)
    shared: set[str] = field(default_factory=set)
    written: set[str] = field(default_factory=set)
    """Paths that a hook saw it write, or that it reported."""
    spells: list[EditSpan] = field(default_factory=list)
    midway: bool = False
    """An executor began this attempt and has not finished it."""
    recovery: Json = field(default_factory=dict)
    """The user's answers on what to do with an interrupted attempt."""
    recovered: bool = False
    may_be_empty: bool = False
    report: Json = field(default_factory=dict)
    model: str | None = None

    rejections: int = 0
    granted: int = 0
    last_severity: str | None = None
    to_fix: list[Json] = field(default_factory=list)
    unconfirmed: dict[str, list[Json]] = field(default_factory=dict)
    """Each gate's blocking findings, until that gate looks again."""
    debt: list[Json] = field(default_factory=list)
    guidance: list[Json] = field(default_factory=list)
    strikes: dict[str, int] = field(default_factory=dict)

    gates: list[str] = field(default_factory=list)
    leads: list[str] = field(default_factory=list)
    unjustified: list[Json] = field(default_factory=list)
    """Weakened tests that will reject a retry, of which its executor is therefore told."""
    doubts: list[str] = field(default_factory=list)
    """Leads that outlast an attempt."""
    checks: list[Json] = field(default_factory=list)
    excuses: list[str] = field(default_factory=list)
    """Whose fault a red check may be, other than this task's."""
    suspects: list[str] = field(default_factory=list)
    verdicts: dict[str, Json] = field(default_factory=dict)
    """On the present content."""
    last_verdicts: dict[str, Json] = field(default_factory=dict)
    withheld: dict[str, Json] = field(default_factory=dict)
    """Verdicts given while the tree changed, until the user says who changed it."""
    blames_sibling: bool = False
    owns_red: bool = False
    overridden: bool = False
    conflicts: list[str] = field(default_factory=list)
    """Why an approved change is not staged."""

    @property
    def id(self) -> str:
        return self.task.id

    @property
    def attempt(self) -> int:
        return self.rejections + 1
