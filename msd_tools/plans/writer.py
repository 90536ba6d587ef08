"""Recording a run in the plan's own files. Each format overrides what it has a place for.

Every write is safe to repeat, since a resumed run repeats the last ones.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from msd_tools.errors import Json
from msd_tools.plans.findings import Finding
from msd_tools.plans.mode import RunMode
from msd_tools.plans.model import Plan, Status
from msd_tools.store.config import Config, Severity
from msd_tools.store.roles import MSD_ITSELF


@dataclass(frozen=True)
class StatusUpdate:
    status: Status
    blocked_by: str = ""
    """The dependency that blocks it, if it is not blocked itself."""
    owed: tuple[str, ...] = ()
    """Ids of the criteria of a done task that only a person can meet."""


@dataclass(frozen=True)
class Memory:
    """What a task needs in order to go on in a clone that has no journal."""

    rejections: int = 0
    bases: list[str] = field(default_factory=list)
    """Commits that the task may have started from, best first."""
    last_severity: Severity | None = None
    summary: str = ""
    findings: list[Finding] = field(default_factory=list)
    """Those still open."""


@dataclass(frozen=True)
class Outcome:
    """Where one task that this run worked on stands."""

    id: str
    title: str
    status: Status
    model: str
    created: int
    modified: int
    rejections: int
    verdicts: dict[str, str]
    """The latest verdict word of each gate that ran."""
    debt: list[Finding]
    findings: list[Finding]


@dataclass(frozen=True)
class Progress:
    state: str
    """running, completed, blocked or paused."""
    done: int
    total: int
    outcomes: list[Outcome]

    @property
    def debt(self) -> list[tuple[str, Finding]]:
        """Done tasks' debt, less MSD's own findings, which may quote a check's output."""
        done = [each for each in self.outcomes if each.status == "done"]
        return [
            (each.id, found) for each in done for found in each.debt if found.gate != MSD_ITSELF
        ]


class PlanWriter:
    recordable: frozenset[Status] = frozenset({"pending", "done"})
    """Statuses that the format has a mark for. Any other is written, and read, as pending."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan

    def run_mode(self) -> RunMode:
        return RunMode()

    def limit(self, config: Config) -> Config:
        """MSD's settings, within what the format's own settings allow."""
        return config

    def branch(self) -> str | None:
        """The branch that the plan is to be built on, if it names one."""
        return None

    def verification(self) -> str | None:
        """The recorded verdict on the whole plan."""
        return None

    def brief_facts(self, role: str, task_id: str) -> Json:
        """What the format adds to an executor's or the verifier's brief."""
        return {}

    def write_statuses(self, updates: Mapping[str, StatusUpdate]) -> None:
        """Record these tasks' statuses and change no other byte."""
        raise NotImplementedError

    def note_users_marks(self) -> None:
        """Keep what the user has marked in unfinished tasks, before an agent can mark the rest."""

    def reads_back(self, task_id: str, update: StatusUpdate) -> Status:
        """What the reader will say of the task once this update is written."""
        return update.status

    def write_progress(self, progress: Progress) -> None:
        """Bring the state file and other summaries in line."""

    def append_log(self, lines: Sequence[str], already_written: int | None = None) -> None:
        """Add lines to the log.

        `already_written` is `log_size()` from before a write that may have been cut short: lines
        found past it are not added twice.
        """

    def log_size(self) -> int:
        return 0

    def recall(self, task_id: str) -> Memory:
        """What the files remember of a task."""
        return Memory()

    def remember(self, task_id: str, memory: Memory | None) -> None:
        """Write a task's lazy memory, or with None remove it."""

    def opening_rule_candidates(self) -> list[Json]:
        """Signals that the plan's own documents hold before any agent runs."""
        return []

    def add_rule_candidates(self, candidates: Sequence[Json]) -> str | None:
        """Record signals not yet there; each has `signal`, `source`, `evidence`, `context` and
        maybe `topic` and `rule`. Returns the file's path, or None if the format keeps none."""
        return None
