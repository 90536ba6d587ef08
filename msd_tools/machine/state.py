"""What a run knows. Only events change it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from msd_tools.machine.check_state import CheckState
from msd_tools.machine.enums import RunState, Step, Verification
from msd_tools.machine.task_run import TaskRun
from msd_tools.machine.ticket import Ticket
from msd_tools.messages import shell_word
from msd_tools.plans.mode import RunMode
from msd_tools.store.config import Config
from msd_tools.store.roles import CHECK

if TYPE_CHECKING:
    from msd_tools.machine.events.base import Event
    from msd_tools.machine.events.session import TokensSpent
    from msd_tools.machine.topics import AnyTopic

DEFAULT_EXECUTOR = "__default__"
Grouping = Literal["groups", "merged", "first_rules"]


class Option(Struct, frozen=True):
    id: str
    label: str
    recommended: bool = False


@dataclass
class Question:
    id: str
    topic: AnyTopic
    task: str
    """Empty for a question about the whole run."""
    text: str
    options: list[Option]
    heard: bool = False
    """The user has said something since it was asked."""


@dataclass
class Session:
    """The Claude Code session that drives the run."""

    id: str | None = None
    client: int | None = None
    """The client's process, known only where hooks are on."""
    attended: bool = True
    yes: bool = False
    max_tokens: int | None = None
    user_has_floor: bool = False
    """The user has broken in, and the orchestrator has started nothing since."""
    sent_back: int = 0
    """How often the orchestrator has tried to stop since it last did something."""


@dataclass
class Waves:
    latest: list[str] = field(default_factory=list)
    count: int = 0
    unhooked_since: str | None = None
    """The commit after which the pre-commit hook has not run."""


@dataclass
class SignOff:
    """The verdict on the whole plan, and what is left for a person to check."""

    status: Verification | None = None
    deferred: list[str] = field(default_factory=list)
    human_checks: list[str] = field(default_factory=list)
    failed_check: str = ""
    """The user's account of a check that failed, until it is written down as a gap."""


@dataclass
class PlanFiles:
    """The user's own files that record the plan, and how far they lag behind the journal."""

    paths: set[str] = field(default_factory=set)
    """Files, and folders ending in `/`."""
    unwritten: list[Event] = field(default_factory=list)
    log_size: int = 0
    agent_was_out: bool = False
    """An agent has been at work since they were last written."""

    def __contains__(self, path: str) -> bool:
        folders = (path[: at + 1] for at, character in enumerate(path) if character == "/")
        return path in self.paths or not self.paths.isdisjoint(folders)


@dataclass
class Run:
    plan: str = ""
    format: str = ""
    """Only for showing. What a format changes is in `mode`."""
    project: str = ""
    mode: RunMode = field(default_factory=RunMode)
    grouping: Grouping = "groups"
    """How a checklist's steps become tasks, which is settled when the run first opens."""
    config: Config = field(default_factory=Config)
    state: RunState = RunState.RUNNING
    reason: str = ""
    branch: str | None = None
    commit: str | None = None
    executor: str | None = None
    executor_choices: list[str] = field(default_factory=list)

    tasks: dict[str, TaskRun] = field(default_factory=dict)
    undone: dict[str, TaskRun] = field(default_factory=dict)
    """Each undone task as it was before, for a redo."""
    tickets: dict[str, Ticket] = field(default_factory=dict)
    open: dict[str, Ticket] = field(default_factory=dict)
    questions: dict[str, Question] = field(default_factory=dict)
    answers: dict[str, str] = field(default_factory=dict)
    asked_count: int = 0
    link_count: int = 0
    settled: set[str] = field(default_factory=set)
    """Matters that are asked about only once, such as a task's setup."""

    session: Session = field(default_factory=Session)
    checks: CheckState = field(default_factory=CheckState)
    waves: Waves = field(default_factory=Waves)
    sign_off: SignOff = field(default_factory=SignOff)
    plan_files: PlanFiles = field(default_factory=PlanFiles)
    finished_tree: str = ""
    gone: dict[str, list[str]] = field(default_factory=dict)
    """By task, the files whose passed change the finished tree lacks."""
    users_edits: list[str] = field(default_factory=list)
    """Files of no task that changed during the run."""
    usage: dict[str, TokensSpent] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)

    def apply(self, event: Event) -> None:
        event.apply(self)
        self.events.append(event)
        if event.shows_in_plan:
            self.plan_files.unwritten.append(event)

    @property
    def running(self) -> bool:
        return self.state is RunState.RUNNING

    @property
    def eager(self) -> bool:
        return self.config.schedule == "eager"

    @property
    def in_waves(self) -> bool:
        return self.mode.strict_waves or not self.eager

    @property
    def planned(self) -> list[TaskRun]:
        return [task for task in self.tasks.values() if not task.internal]

    @property
    def left(self) -> list[TaskRun]:
        return [task for task in self.planned if task.step is not Step.DONE]

    @property
    def done_count(self) -> int:
        return len(self.planned) - len(self.left)

    @property
    def in_flight(self) -> list[TaskRun]:
        return [task for task in self.tasks.values() if task.step.in_flight]

    @property
    def is_busy(self) -> bool:
        """Whether a task is under way, other than one that only waits for another to land."""
        return any(task.step is not Step.PASSED for task in self.in_flight)

    @property
    def owed(self) -> list[str]:
        """What only a person can do or check, in words."""
        found = list(self.sign_off.deferred)
        for task in self.planned:
            was_deferred = any(each.startswith(f"{task.id}: ") for each in found)
            for name in [] if was_deferred else task.review.owed:
                found.append(f"{task.id}: {task.spec.criteria.get(name, name)}")
        return found

    @property
    def builder(self) -> str | None:
        """The type of agent that builds; None for the client's own."""
        return None if self.executor == DEFAULT_EXECUTOR else self.executor

    @property
    def tokens(self) -> int:
        return sum(sum(record.tokens.values()) for record in self.usage.values())

    @property
    def resume_command(self) -> str:
        return f"/msd:{self.mode.skill} {shell_word(self.plan)}"

    def open_for(self, *roles: str) -> list[Ticket]:
        return [ticket for ticket in self.open.values() if ticket.role in roles]

    def open_of(self, task: str) -> list[Ticket]:
        """The agents' open tickets of one task. A check serves every task that waits for it."""
        return [t for t in self.open.values() if t.task == task and t.role != CHECK]

    def tickets_of(self, agent: str | None) -> list[Ticket]:
        """The tickets that one agent has held, oldest first."""
        return [ticket for ticket in self.tickets.values() if agent and ticket.agent_id == agent]

    def attempts_allowed(self, task: TaskRun) -> int:
        return self.config.max_attempts + task.extra_attempts

    def held_back_by(self, roots: list[str]) -> dict[str, str]:
        """Every descendant of `roots`, with the root that holds it back."""
        children: dict[str, list[str]] = {}
        for task in self.tasks.values():
            for parent in task.spec.waits_for:
                children.setdefault(parent, []).append(task.id)
        held: dict[str, str] = {}
        pending = [(root, root) for root in reversed(roots)]
        while pending:
            parent, root = pending.pop()
            for child in children.get(parent, []):
                if child not in held:
                    held[child] = root
                    pending.append((child, root))
        return held
