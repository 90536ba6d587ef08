"""Approves MSD's own bookkeeping, and nothing else."""

from __future__ import annotations

import os
from pathlib import Path

from msd_tools.errors import Json
from msd_tools.hooks.event import Event
from msd_tools.store.paths import REFERENCES, find_top

# None of these runs project code or takes work away.
BOOKKEEPING = {
    "git", "init", "plan", "preview", "report", "resolve-model", "rules", "run", "show", "state",
    "status",
}  # fmt: skip


def approve(event: Event) -> Json | None:
    if event.get("tool_name") == "Read":
        path = (event.cwd / event.input.get("file_path", "")).resolve()
        return event.allow() if path.is_relative_to(Path(REFERENCES).resolve()) else None
    from msd_tools.hooks import consent, shell

    command = event.input.get("command", "")
    for program, *arguments in shell.calls_of(command):
        if os.path.basename(program) == "msd-tools" and (
            objection := consent.vet(event, arguments)
        ):
            return objection
    words = shell.single_call(command) or []
    is_ours = words[:1] == ["msd-tools"] and BOOKKEEPING.intersection(words[1:2])
    if not is_ours or event.input.get("dangerouslyDisableSandbox"):
        return None
    needs_user = consent.is_the_users_call(words[1:]) and not consent.typed_in(event)
    return None if needs_user or _leaves_project(event, words[1:]) else event.allow()


def _leaves_project(event: Event, arguments: list[str]) -> bool:
    """A plan or a file elsewhere on the machine is for the user's own permissions to decide."""
    homes = (find_top(event.cwd) or event.cwd, os.environ.get("CLAUDE_PROJECT_DIR", event.cwd))
    names = (word.partition("=")[2] if word[:2] == "--" else word for word in arguments)
    paths = (event.cwd / name.removeprefix("@").replace("\\", "/") for name in names)
    return any(
        not any(path.resolve().is_relative_to(Path(home).resolve()) for home in homes)
        for path in paths
        if os.path.exists(path)
    )
