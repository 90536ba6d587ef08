"""What a run says to users and agents. The text is in references/messages.yaml."""

from __future__ import annotations

import shlex
from collections.abc import Iterable
from functools import cache

from msd_tools.errors import Json
from msd_tools.store.paths import REFERENCES

_RESUME_SKILLS = {"sdd": "agent-spec-sdd-run-tasks", "planning": "msd-execute-phase"}


@cache
def messages() -> Json:
    import yaml

    table: Json = yaml.load((REFERENCES / "messages.yaml").read_bytes(), yaml.CSafeLoader)
    return table


def say(key: str, **facts: object) -> str:
    """The message `section.name`, filled in."""
    section, name = key.split(".")
    return str(messages()[section][name]).format(**facts)


def finding(name: str, file: str = "", severity: str = "critical", **facts: object) -> Json:
    """A fault that MSD proved itself, in the shape of a gate's finding."""
    entry = messages()["proof"][name]
    texts = {key: text.format(file=file, **facts) for key, text in entry.items()}
    return {"severity": severity, "file": file, "gate": "checks", **texts}


def listing(items: Iterable[str], most: int = 12) -> str:
    names = list(items)
    rest = f" (+{len(names) - most})" if len(names) > most else ""
    return ", ".join(names[:most]) + rest


def one_line(text: object, most: int = 300) -> str:
    flat = " ".join(str(text).split())
    return flat if len(flat) <= most else flat[: most - 1] + "…"


def shell_word(path: str) -> str:
    """A path as one word of a command, which is never an option."""
    return shlex.quote(f"./{path}" if path.startswith("-") else path)


def place(found: Json) -> str:
    return f"{found.get('file') or '-'}" + (f":{found['line']}" if found.get("line") else "")


def resume_command(plan_format: str, plan: str) -> str:
    return f"/msd:{_RESUME_SKILLS.get(plan_format, 'msd-run')} {shell_word(plan)}"
