"""What a run says to users and agents.

The key `note.gone` is the entry `gone` in references/messages/LANGUAGE/note.yaml. Braces in it are
filled in, and a literal brace is doubled. What only agents read is in `en/` alone.
"""

from __future__ import annotations

import shlex
from collections.abc import Iterable
from contextlib import suppress
from contextvars import ContextVar
from functools import cache
from typing import Any

from msd_tools.errors import MsdError
from msd_tools.store.paths import REFERENCES

_FOLDERS: ContextVar[tuple[str, ...]] = ContextVar("folders", default=("en",))


def use_language(language: str | None, agent_spec: bool = False) -> None:
    """Speak this language from here on. `agent_spec` keeps that format's words for its log."""
    _FOLDERS.set(("agent-spec",) * agent_spec + (language or "en", "en"))


@cache
def _section(folder: str, name: str) -> Any:
    import yaml  # Not needed by the commands that only use the helpers below.

    path = REFERENCES / f"messages/{folder}/{name}.yaml"
    return yaml.load(path.read_bytes(), yaml.CSafeLoader) if path.exists() else {}


def entry(key: str) -> Any:
    """The catalogue's entry at a dotted key, such as `question.blocked`."""
    section, *names = key.split(".")
    for folder in _FOLDERS.get():
        with suppress(KeyError):
            found = _section(folder, section)
            for name in names:
                found = found[name]
            return found
    raise KeyError(key)


def word(value: str) -> str:
    """A state, step or other value as a person reads it. A name stays as it is."""
    with suppress(KeyError):
        return str(entry(f"word.{value.replace('_', ' ')}"))
    return value


def say(key: str, /, **facts: object) -> str:
    """The message at a dotted key, filled in."""
    return str(entry(key)).format(**facts)


def refusal(key: str, /, **facts: object) -> MsdError:
    """The error at a dotted key, whose entry lists its code, its message and its hint."""
    code, message, hint = (text.format(**facts) for text in entry(key))
    return MsdError(code, message, hint)


def listing(items: Iterable[str], most: int = 12) -> str:
    """The first `most` names, and how many more there are."""
    names = list(items)
    rest = f" (+{len(names) - most})" if len(names) > most else ""
    return ", ".join(names[:most]) + rest


def one_line(text: object, most: int = 300) -> str:
    flat = " ".join(str(text).split())
    return flat if len(flat) <= most else flat[: most - 1] + "…"


def shell_word(path: str) -> str:
    """A path as one word of a command, which is never an option."""
    return shlex.quote(f"./{path}" if path.startswith("-") else path)
