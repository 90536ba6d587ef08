"""What every reader produces, whatever the plan's format."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from msd_tools.errors import MsdError

Status = Literal["pending", "in_progress", "done", "blocked"]
Format = Literal[
    "sdd", "minispec", "taskcard", "planning", "spec-kit", "openspec", "kiro", "checklist"
]

AGENT_SPEC_FORMATS = ("sdd", "minispec", "taskcard")
ABSOLUTE_PATH = re.compile(r"/|~/|[A-Za-z]:/")
MAX_TASKS = 2000


def limit_tasks(count: int, file: str, unit: str = "tasks a plan") -> None:
    if count > MAX_TASKS:
        raise MsdError("too_large", f"is over the limit of {MAX_TASKS:,} {unit}", "Split it.", file)


@dataclass(frozen=True)
class Problem:
    """Something wrong with a plan. Only errors stop a run."""

    severity: Literal["error", "warning"]
    code: str
    message: str
    remedy: str
    file: str = ""
    line: int | None = None


@dataclass(frozen=True)
class Task:
    """One unit of work, as declared. Every field is plain JSON, so a journal can hold it."""

    id: str
    title: str = ""
    status: Status = "pending"
    file: str = ""
    """The file that describes it, from the repository's top."""
    line: int | None = None
    phase: int | None = None
    parallel: bool = False
    deps: list[str] = field(default_factory=list)
    after: list[str] = field(default_factory=list)
    """Tasks it also waits for without declaring so: a symbol's origin, or the plan's order."""
    model: str | None = None
    risk: str | None = None
    gates: list[str] | None = None
    symbols_created: list[str] = field(default_factory=list)
    symbols_consumed: list[str] = field(default_factory=list)
    declares_symbols: bool = True
    """False where the format has symbol fields and the task lacks them."""
    paths_create: list[str] = field(default_factory=list)
    paths_modify: list[str] = field(default_factory=list)
    has_integration_tests: bool = False
    has_e2e_tests: bool = False
    criteria: dict[str, str] = field(default_factory=dict)
    """Acceptance criteria by id. Those that the plan leaves unnamed are AC-1, AC-2..."""
    commands: list[str] = field(default_factory=list)
    """Checks that belong to this task alone."""
    test_first: bool = False
    """It is meant to end with failing tests that a later task makes pass."""
    checks_only: bool = False
    """Its steps only run the tests, so it needs no agent."""
    merged_ids: list[str] = field(default_factory=list)
    """In a checklist read with `merged`: the ids of the groups that it holds."""
    blocked_by_dependency: bool = False
    """Its `blocked` only mirrors a dependency's."""
    halted: bool = False
    """Finished, but its dependants must not start."""
    ticked_elsewhere: bool = False
    """A roadmap calls it done although its own record does not."""
    user_setup: list[str] = field(default_factory=list)
    checkpoints: list[dict[str, str]] = field(default_factory=list)
    """Each has `type` (human-verify, decision or human-action), `gate` and `text`."""
    text: str = ""
    """What agents are told to build. It does not change when a status or a box does."""

    @property
    def waits_for(self) -> list[str]:
        return list(dict.fromkeys([*self.deps, *self.after]))

    @property
    def paths(self) -> list[str]:
        return list(dict.fromkeys([*self.paths_create, *self.paths_modify]))


@dataclass(frozen=True)
class Plan:
    format: Format
    top: Path
    """The repository's top folder; outside git, the current one."""
    path: str
    """The plan file or phase folder, from `top`. It names the plan in commands and journals."""
    name: str
    tasks: list[Task]
    """What a run dispatches, in the plan's order."""
    steps: list[Task] = field(default_factory=list)
    """Where `tasks` group a checklist's boxes: the boxes themselves."""
    first_rules: bool = False
    """A checklist read by the rules of journal format 1, whose task ids a run still uses."""
    project: str = ""
    """The folder, from `top`, that tasks' paths start from and checks run in."""
    references: dict[str, str] = field(default_factory=dict)
    """Documents to read on demand: label to existing path, from `top`."""
    own_files: list[str] = field(default_factory=list)
    """Files, and folders ending in `/`, that record the plan and so belong to no task."""
    commands: list[str] = field(default_factory=list)
    """Checks that the plan names for every task."""
    problems: list[Problem] = field(default_factory=list)
    """What the reader noticed. `check.check_plan` adds what the graph shows."""
