"""The states of a run, its tasks and its tickets. Each value is the name that a journal stores."""

from __future__ import annotations

from enum import Enum


class StrEnum(str, Enum):
    """Prints as its value, as Python 3.11's does."""

    __str__ = str.__str__


class RunState(StrEnum):
    RUNNING = "running"
    PAUSED = "paused"
    BLOCKED = "blocked"
    COMPLETED = "completed"


class Step(StrEnum):
    WAITING = "waiting"
    BUILD = "build"
    INTERRUPTED = "interrupted"
    INSPECT = "inspect"
    CHECK = "check"
    GATES = "gates"
    PASSED = "passed"
    DONE = "done"
    BLOCKED = "blocked"
    ASIDE = "aside"

    @property
    def in_flight(self) -> bool:
        return self not in (Step.WAITING, Step.DONE, Step.BLOCKED, Step.ASIDE)


class TicketEnd(StrEnum):
    """How a ticket was closed. None of these costs an attempt."""

    FILED = "filed"
    UNUSED = "unused"
    WITHDRAWN = "withdrawn"
    LOST = "lost"
    FAILED = "failed"
    MALFORMED = "malformed"
    LIMIT = "limit"
    INTERRUPTED = "interrupted"


class Fault(StrEnum):
    """A mishap that costs no attempt, and so is counted against a limit of its own."""

    LOST = "lost"
    MALFORMED = "malformed"
    QUESTION = "question"


class RevertKind(StrEnum):
    SET_ASIDE = "set_aside"
    BRING_BACK = "bring_back"
    RESTART = "restart"
    UNDO = "undo"


class Verification(StrEnum):
    PASSED = "passed"
    GAPS_FOUND = "gaps_found"
    HUMAN_NEEDED = "human_needed"
    CONFIRMED = "confirmed"
    """The user has done their checks, and that is still to be written down."""
