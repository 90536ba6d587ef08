"""What all events have in common."""

from __future__ import annotations

from typing import ClassVar

from msgspec import Struct

from msd_tools.machine.state import Run
from msd_tools.machine.task_run import TaskRun


class Event(Struct, tag_field="event", kw_only=True):
    """One line of a journal.

    The tag and the fields' names are the stored format. A class can be renamed freely, and a field
    through `field(name=...)`. A new field needs a default, which is what older journals mean.
    """

    at: float = 0
    shows_in_plan: ClassVar[bool] = True
    """Whether the plan's own files may have to be written after it."""

    def apply(self, run: Run) -> None:
        raise NotImplementedError

    def snapshots(self) -> list[str | None]:
        """The commits that it names, which must be kept from `git gc`."""
        return []


class TaskEvent(Event):
    task: str

    def apply(self, run: Run) -> None:
        self.apply_to(run, run.tasks[self.task])

    def apply_to(self, run: Run, task: TaskRun) -> None:
        raise NotImplementedError
