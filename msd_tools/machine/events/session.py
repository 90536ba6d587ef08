"""Events of the conversation: questions, the user's words and the tokens spent."""

from __future__ import annotations

from msd_tools.machine.events.base import Event
from msd_tools.machine.state import Option, Question, Run
from msd_tools.machine.topics import AnyTopic
from msd_tools.machine.transitions import halt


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
            halt(run, question.topic.stops_as, self.reason)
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
