"""Putting a question to the user, and filing the answer."""

from __future__ import annotations

from msd_tools.engine.context import RunContext
from msd_tools.errors import Json, MsdError
from msd_tools.machine.answers import FREE_TEXT
from msd_tools.messages import messages, one_line

_LONGEST_QUESTION = 2000


def compose(kind: str, first_options: list[Json], **facts: object) -> tuple[str, list[Json]]:
    entry = messages()["question"][kind]
    usual = [{"id": key, "label": label} for key, label in entry["options"].items()]
    options = [*first_options, *usual]
    while len(options) > 4:
        options.remove(next(each for each in usual if each["id"] != entry["recommended"]))
    recommended = next((o["id"] for o in options if o.get("recommended")), entry["recommended"])
    marked = [{**option, "recommended": option["id"] == recommended} for option in options]
    return one_line(entry["text"].format(**facts), _LONGEST_QUESTION), marked


def ask(context: RunContext, move: Json) -> None:
    text, options = compose(move["kind"], move["options"], task=move["task"], **move["facts"])
    asked = {key: move[key] for key in ("kind", "task", "facts")}
    number = context.run.asked_count + 1
    context.record(
        {"event": "asked", "id": f"q{number}", **asked, "text": text, "options": options}
    )


def answer(context: RunContext, move: Json) -> None:
    run, option, text = context.run, move["option"], move.get("text") or ""
    if run.answered.get(move["id"]) == option:
        return
    question = run.questions.get(move["id"])
    if question is None:
        hint = "`msd-tools run next` shows what is open."
        raise MsdError("unknown_question", f"{move['id']} is not an open question", hint)
    entry = messages()["question"][question.kind]
    known = [each["id"] for each in question.options]
    known += [FREE_TEXT] if entry.get("free_text") else []
    if option not in known:
        raise MsdError("unknown_option", f"{option} is not an option", f"Use {', '.join(known)}.")
    if option == FREE_TEXT and not text.strip():
        raise MsdError("no_text", f"option {option} needs the user's words", "Add --text.")
    event = {"event": "answered", "id": question.id, "kind": question.kind, "task": question.task}
    reason = entry.get("stopped", "").format(task=question.task, **question.facts)
    context.record({**event, "option": option, "text": text, "by": move["by"], "reason": reason})
