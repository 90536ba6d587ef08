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


class _OnTask(Struct, frozen=True):
    task: str


class Issue(_OnTask, frozen=True):
    """Issue a ticket for an agent or a check. A check's `task` may be `baseline` or `final`."""

    role: str
    attempt: int = 1
    agent: str | None = None
    choice: Choice = Choice(None, None, "")
    resume: str | None = None
    command: str = ""


class Absorb(_OnTask, frozen=True):
    """Work out which of the edits made while an executor worked are its task's."""


class Survey(_OnTask, frozen=True):
    """Find out what an interrupted executor left."""


class Inspect(_OnTask, frozen=True):
    """Look for faults in a task's change that take no model to see."""


class Land(_OnTask, frozen=True):
    """Stage or commit a task that has passed."""


class CarryOutRevert(_OnTask, frozen=True):
    """Take a task's change out of the tree, or put it back."""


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


TaskEffect = Issue | Absorb | Survey | Inspect | Land | CarryOutRevert
RunEffect = Begin | Ask | Answer | CloseWave | ConfirmTree | Conclude
Move = Event | TaskEffect | RunEffect
