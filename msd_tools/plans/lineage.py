"""Who comes before whom, as bit masks, so that 2,000 tasks do not cost 4 million set entries."""

from __future__ import annotations

from collections.abc import Sequence

from msd_tools.plans.graph import in_order
from msd_tools.plans.model import Task


class Ancestors:
    """Raises MsdError if the tasks wait for each other."""

    def __init__(self, tasks: Sequence[Task]) -> None:
        self.ordered = in_order(tasks)
        self.bit = {task.id: 1 << index for index, task in enumerate(self.ordered)}
        self.above = dict.fromkeys(self.bit, 0)
        """Each task's ancestors."""
        for task in self.ordered:
            for need in task.waits_for:
                if need in self.bit:
                    self.above[task.id] |= self.above[need] | self.bit[need]

    def last_of(self, mask: int) -> str:
        return self.ordered[mask.bit_length() - 1].id
