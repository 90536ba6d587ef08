"""What the user asks for while a run is under way."""

from __future__ import annotations

from msd_tools.machine import transitions
from msd_tools.machine.enums import RunState, Step
from msd_tools.machine.events.base import Event, TaskEvent
from msd_tools.machine.events.build import BuildResumed
from msd_tools.machine.state import Run
from msd_tools.machine.task_run import Guidance, TaskRun
from msd_tools.plans.model import Task


class Amended(TaskEvent, tag="amended"):
    """The user has added to a task. What was built without their words goes back, at no cost."""

    text: str

    def apply_to(self, run: Run, task: TaskRun) -> None:
        task.build.guidance.append(Guidance("", self.text))
        task.build.is_amended = True
        task.review.last_verdicts.clear()
        if task.step in (Step.CHECK, Step.GATES, Step.PASSED):
            found = [each for verdict in task.review.verdicts.values() for each in verdict.blocking]
            BuildResumed(task.id, found).apply_to(run, task)
            transitions.uncover(run, task)


class TaskAdded(Event, tag="task_added"):
    """The user has asked for work that no open task covers. It runs after the plan's tasks."""

    spec: Task
    pause_reason: str

    def apply(self, run: Run) -> None:
        run.tasks[self.spec.id] = TaskRun(self.spec, internal=True, added=True)
        transitions.drop_sign_off(run)
        if run.state is RunState.COMPLETED:
            transitions.halt(run, RunState.PAUSED, self.pause_reason)
