"""Events of the conversation: questions, the user's words and the tokens spent."""

from __future__ import annotations

from msd_tools.machine import transitions
from msd_tools.machine.enums import RunState, Step
from msd_tools.machine.events.base import Event, TaskEvent
from msd_tools.machine.events.build import BuildResumed
from msd_tools.machine.state import Option, Question, Run
from msd_tools.machine.task_run import Guidance, TaskRun
from msd_tools.machine.topics import AnyTopic
from msd_tools.plans.model import Task


class Asked(Event, tag="asked"):
    id: str
    task: str
    topic: AnyTopic
    text: str
    options: list[Option]

    def apply(self, run: Run) -> None:
        run.asked_count = int(self.id.removeprefix("q"))
        run.questions[self.id] = Question(self.id, self.topic, self.task, self.text, self.options)


class Answered(Event, tag="answered"):
    id: str
    kind: str
    task: str
    option: str
    text: str = ""
    by: str = ""
    reason: str = ""
    """Why the run stops, if this option stops it."""

    def apply(self, run: Run) -> None:
        question = run.questions[self.id]
        if self.option == question.topic.stopping_option:
            # Left open, the question is put again when the run resumes.
            question.heard = False
            transitions.halt(run, question.topic.stops_as, self.reason)
            return
        del run.questions[self.id]
        run.answers[self.id] = self.option
        question.topic.settle(run, question, self.option, self.text)


class UserSpoke(Event, tag="user_spoke"):
    takes_floor: bool
    """They typed a message, as opposed to answering a question."""
    shows_in_plan = False

    def apply(self, run: Run) -> None:
        run.session.user_has_floor, run.session.sent_back = self.takes_floor, 0
        for question in run.questions.values():
            question.heard = True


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


class SentBack(Event, tag="sent_back"):
    """The orchestrator tried to stop while something was due."""

    shows_in_plan = False

    def apply(self, run: Run) -> None:
        run.session.sent_back += 1


class TokensSpent(Event, tag="usage"):
    """What one ticket or session has cost so far. It replaces that source's earlier record."""

    source: str
    ticket: str | None
    """None for the orchestrator."""
    tokens: dict[str, int]
    requests: int = 0
    since: float = 0
    context: int = 0
    """The size of its last request."""
    model: str = ""
    """The model that answered it, which the client may have chosen in place of the ticket's."""
    shows_in_plan = False

    def apply(self, run: Run) -> None:
        run.usage[self.source] = self
