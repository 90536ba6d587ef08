"""Putting a question to the user, and filing the answer."""

from __future__ import annotations

from msgspec.structs import asdict

from msd_tools.engine.context import RunContext
from msd_tools.errors import MsdError
from msd_tools.machine.effects import Answer, Ask
from msd_tools.machine.events.session import Answered, Asked
from msd_tools.machine.state import Option
from msd_tools.machine.topics import FREE_TEXT
from msd_tools.messages import entry, one_line

_LONGEST_QUESTION = 2000
_MOST_OPTIONS = 4  # What Claude Code's dialog can show.


def compose(kind: str, first_options: list[Option], **facts: object) -> tuple[str, list[Option]]:
    """A question's text and its options, of which one is recommended."""
    wording = entry(f"question.{kind}")
    usual = [Option(key, label) for key, label in wording["options"].items()]
    while len(first_options) + len(usual) > _MOST_OPTIONS:
        usual.remove(next(each for each in usual if each.id != wording["recommended"]))
    best = next((each.id for each in first_options if each.recommended), wording["recommended"])
    options = [Option(each.id, each.label, each.id == best) for each in [*first_options, *usual]]
    return one_line(wording["text"].format(**facts), _LONGEST_QUESTION), options


def ask(context: RunContext, move: Ask) -> None:
    text, options = compose(move.topic.kind, move.options, task=move.task, **asdict(move.topic))
    context.record(Asked(f"q{context.run.asked_count + 1}", move.task, move.topic, text, options))


def answer(context: RunContext, move: Answer) -> None:
    """Record an answer. A repeat changes nothing."""
    run, option = context.run, move.option
    if run.answers.get(move.question) == option:
        return
    question = run.questions.get(move.question)
    if question is None:
        hint = "`msd-tools run next` shows what is open."
        raise MsdError("unknown_question", f"{move.question} is not an open question", hint)
    wording = entry(f"question.{question.topic.kind}")
    offered = [each.id for each in question.options]
    known = [*offered, FREE_TEXT] if wording.get("free_text") else offered
    if option not in known:
        raise MsdError("unknown_option", f"{option} is not an option", f"Use {', '.join(known)}.")
    if option not in offered and not move.text.strip():
        raise MsdError("no_text", f"option {option} needs the user's words", "Add --text.")
    kind, task = question.topic.kind, question.task
    reason = wording.get("stopped", "").format(task=task, **asdict(question.topic))
    context.record(Answered(question.id, kind, task, option, move.text, move.by, reason))
