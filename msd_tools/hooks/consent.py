"""What the user typed and whether they have spoken since, so that no model decides for them."""

from __future__ import annotations

import json
import re

from msd_tools.errors import Json
from msd_tools.hooks.event import Event
from msd_tools.messages import say
from msd_tools.store.files import write_atomic
from msd_tools.store.paths import msd_dir

_FILE = "typed.json"


def typed_in(event: Event) -> Json | None:
    """The last MSD command typed in this tree, if this session's user typed it."""
    if not event.in_git or not (path := msd_dir(event.top) / _FILE).exists():
        return None
    typed: Json = json.loads(path.read_bytes())
    return typed if typed["session"] == event.session else None


def note(event: Event, **facts: object) -> None:
    typed = (typed_in(event) or {}) | {"session": event.session, **facts}
    write_atomic(msd_dir(event.top) / _FILE, json.dumps(typed))


def note_heard(event: Event) -> None:
    if (typed := typed_in(event)) and not typed["heard"]:
        note(event, heard=True)


def needs_consent(words: list[str]) -> bool:
    return bool(_choices(words)) or _takes_over(words)


def objection(event: Event, words: list[str]) -> Json | None:
    """An objection to these arguments of msd-tools, if they decide what the user has not."""
    if words[:1] != ["run"] or not (typed := typed_in(event)):
        return None
    if words[1:2] == ["start"] and typed["heard"]:
        # It may ask about a takeover, which nothing said before it answers.
        note(event, heard=False)
    if _takes_over(words) and not typed["heard"]:
        return event.deny(say("guard.unasked"))
    arguments = _unquoted(typed["arguments"])
    if untyped := [choice for choice in _choices(words) if _unquoted(choice) not in arguments]:
        # Not refused, since the user may have asked for it in words.
        reason = say("guard.untyped", choices=", ".join(untyped))
        return event.answer(permissionDecision="ask", permissionDecisionReason=reason)
    return None


def _choices(words: list[str]) -> list[str]:
    """The `--yes` and test commands given to `run start`, which only the user may choose."""
    if words[:2] != ["run", "start"]:
        return []
    pairs = zip(words, words[1:], strict=False)
    return [
        *(word for word in words if word == "--yes"),
        *(word for option, word in pairs if option == "--test-command"),
        *(word.partition("=")[2] for word in words if word.startswith("--test-command=")),
    ]


def _takes_over(words: list[str]) -> bool:
    return words[:2] == ["run", "answer"] and {"takeover", "take"} <= set(words)


def _unquoted(text: str) -> str:
    return re.sub(r"""["'`\\]""", "", text)
