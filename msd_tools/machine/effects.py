"""The moves that need the outside world. The engine carries each out, and records an event."""

from __future__ import annotations

from msgspec import Struct

from msd_tools.machine.events.base import Event
from msd_tools.machine.state import Option
from msd_tools.machine.topics import AnyTopic
from msd_tools.policy.models import Choice


class Begin(Struct, frozen=True):
    """Snapshot the tree and start these tasks."""

    tasks: list[str]
    reasons: dict[str, str] = {}
    """Why a task was kept out of this wave, or runs alone."""


class IssueAgent(Struct, frozen=True):
    task: str
    role: str
    attempt: int
    agent: str | None
    choice: Choice
    resume: str | None = None


class IssueCheck(Struct, frozen=True):
    purpose: str
    """A task's id, `baseline` or `final`."""
    command: str


class Absorb(Struct, frozen=True):
    """Work out which of the edits made while an executor worked are its task's."""

    task: str


class Survey(Struct, frozen=True):
    """Find out what an interrupted executor left."""

    task: str


class Inspect(Struct, frozen=True):
    """Look for faults in a task's change that take no model to see."""

    task: str


class Land(Struct, frozen=True):
    """Stage or commit a task that has passed."""

    task: str


class CarryOutRevert(Struct, frozen=True):
    task: str


class Ask(Struct, frozen=True):
    topic: AnyTopic
    task: str = ""
    options: list[Option] = []
    """These go ahead of the options that the topic always has."""


class Answer(Struct, frozen=True):
    question: str
    option: str
    by: str
    text: str = ""


class CloseWave(Struct, frozen=True):
    """Have the pre-commit hook look at the wave's commits."""


class ConfirmTree(Struct, frozen=True):
    """Compare the finished tree with what passed, and with the tree that was last checked."""


class Conclude(Struct, frozen=True):
    """Write down the verdict on the whole plan."""


Effect = (
    Begin
    | IssueAgent
    | IssueCheck
    | Absorb
    | Survey
    | Inspect
    | Land
    | CarryOutRevert
    | Ask
    | Answer
    | CloseWave
    | ConfirmTree
    | Conclude
)
Move = Event | Effect
