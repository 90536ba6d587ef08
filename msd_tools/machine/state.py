"""What a run knows. `events.apply` is the only code that changes it."""

from __future__ import annotations

from dataclasses import dataclass, field

from msd_tools.errors import Json
from msd_tools.machine.task_run import IN_FLIGHT, TaskRun
from msd_tools.store.config import Config

PRE_COMMIT = "git hook run pre-commit"
"""The check that follows each wave of a phase."""


@dataclass
class Ticket:
    """Leave for one agent or one check to run, once."""

    id: str
    task: str
    role: str
    """executor, qa, tech_review, verifier or check."""
    attempt: int = 1
    agent: str | None = None
    model: str | None = None
    effort: str | None = None
    command: str = ""
    before: str = ""
    """The working tree when it started."""
    after: str = ""
    """And when an executor ended."""
    claimed_at: float | None = None
    closed_at: float | None = None
    outcome: str = ""
    """Empty while open, then `filed` or why it was voided."""
    tool_use: str | None = None
    agent_id: str | None = None
    background: bool = False
    delivered: bool = False
    """The client has told the orchestrator that this background agent ended."""
    used_shell: bool = False
    rivals: set[str] = field(default_factory=set)
    """Executors' tickets that were open at the same time."""
    disturbed: set[str] = field(default_factory=set)
    """Paths that MSD or a check changed while it was open."""

    @property
    def claimed(self) -> bool:
        return self.claimed_at is not None


@dataclass
class Question:
    id: str
    kind: str
    task: str
    text: str
    options: list[Json]
    facts: Json
    heard: bool = False
    """The user has said something since it was asked."""


@dataclass
class Run:
    plan: str = ""
    format: str = "sdd"
    project: str = ""
    books: list[str] = field(default_factory=list)
    config: Config = field(default_factory=Config)
    state: str = "running"
    reason: str = ""
    tasks: dict[str, TaskRun] = field(default_factory=dict)
    tickets: dict[str, Ticket] = field(default_factory=dict)
    open: dict[str, Ticket] = field(default_factory=dict)
    questions: dict[str, Question] = field(default_factory=dict)
    answered: dict[str, str] = field(default_factory=dict)
    asked_count: int = 0

    session: str | None = None
    client: int | None = None
    """The client's process, known only where hooks are on."""
    attended: bool = True
    yes: bool = False
    yolo: bool = False
    user_has_floor: bool = False
    sent_back: int = 0
    """How often the orchestrator has tried to stop since it last did something."""
    branch: str | None = None
    commit: str | None = None
    max_tokens: int | None = None
    usage: dict[str, Json] = field(default_factory=dict)

    executor: str | None = None
    executors: list[str] = field(default_factory=list)
    gated: bool = True
    verifies: bool = True
    settings: Json = field(default_factory=dict)
    """A phase's config.json."""
    set_up: set[str] = field(default_factory=set)

    checks: list[Json] | None = None
    checks_from: str = ""
    """flag, config, user or project."""
    check_choices: list[list[str]] = field(default_factory=list)
    results: dict[str, Json] = field(default_factory=dict)
    """By command, for the tree as it is now."""
    checked_tree: str = ""
    seconds: dict[str, float] = field(default_factory=dict)
    lost_checks: int = 0
    baseline_due: bool = True
    known_red: dict[str, str] = field(default_factory=dict)
    """Commands that were red before the present tasks: `baseline` or `test_first`."""
    baseline_logs: list[str] = field(default_factory=list)
    accepted_red: set[str] = field(default_factory=set)
    litter: set[str] = field(default_factory=set)
    rewritten: set[str] = field(default_factory=set)
    """Tracked files of no task that changed under a check."""
    tree_confirmed: bool = False

    wave: list[str] = field(default_factory=list)
    waves: int = 0
    unhooked_since: str | None = None
    deferred: list[str] = field(default_factory=list)
    verification: str | None = None
    human_checks: list[str] = field(default_factory=list)

    agent_was_out: bool = False
    unbooked: list[Json] = field(default_factory=list)
    log_size: int = 0
    warnings: list[str] = field(default_factory=list)
    events: list[Json] = field(default_factory=list)

    @property
    def is_phase(self) -> bool:
        return self.format == "planning"

    @property
    def eager(self) -> bool:
        return self.config.schedule == "eager"

    @property
    def planned(self) -> list[TaskRun]:
        return [work for work in self.tasks.values() if not work.chore]

    @property
    def left(self) -> list[TaskRun]:
        return [work for work in self.planned if work.step != "done"]

    @property
    def done_count(self) -> int:
        return len(self.planned) - len(self.left)

    @property
    def in_flight(self) -> list[TaskRun]:
        return [work for work in self.tasks.values() if work.step in IN_FLIGHT]

    @property
    def tokens(self) -> int:
        return sum(sum(record["tokens"].values()) for record in self.usage.values())

    def open_for(self, *roles: str) -> list[Ticket]:
        return [ticket for ticket in self.open.values() if ticket.role in roles]

    def open_of(self, task: str) -> list[Ticket]:
        """The agents' tickets of one task; a check serves every task that waits for it."""
        return [t for t in self.open.values() if t.task == task and t.role != "check"]

    def attempts_allowed(self, work: TaskRun) -> int:
        return self.config.max_attempts + work.granted

    def is_book(self, path: str) -> bool:
        return any(
            path == book or (book.endswith("/") and path.startswith(book)) for book in self.books
        )

    def held_back_by(self, roots: list[str]) -> dict[str, str]:
        """Every descendant of `roots`, with the root that holds it back."""
        children: dict[str, list[str]] = {}
        for work in self.tasks.values():
            for parent in work.task.waits_for:
                children.setdefault(parent, []).append(work.id)
        held: dict[str, str] = {}
        pending = [(root, root) for root in reversed(roots)]
        while pending:
            parent, root = pending.pop()
            for child in children.get(parent, []):
                if child not in held:
                    held[child] = root
                    pending.append((child, root))
        return held
