"""Approves reads of MSD's references and its safe commands, so that the user is not asked.

It sees tool calls while no run is open, so a review's guard is called from here too.
"""

from __future__ import annotations

import os
from pathlib import Path

from msd_tools.errors import Json
from msd_tools.hooks.event import Event
from msd_tools.store.paths import REFERENCES, find_top

# None of these runs project code or takes work away.
_SAFE_COMMANDS = {
    "budget", "git", "init", "plan", "preview", "report", "resolve-model", "review", "roadmap",
    "rules", "run", "show", "state", "status",
}  # fmt: skip


def approve(event: Event) -> Json | None:
    # Only this mode refuses without a permission request, whose answer opens the copies to Bash.
    if event.agent and event.mode == "dontAsk" and "file_path" in event.input:
        from msd_tools.hooks.gate_folders import permit_file

        if permission := permit_file(event):
            return permission
    if event.tool == "Read":
        path = (event.cwd / event.input.get("file_path", "")).resolve()
        return event.allow() if path.is_relative_to(Path(REFERENCES).resolve()) else None
    if event.agent and event.review_tickets():
        from msd_tools.hooks.guards import guard_review

        if refusal := guard_review(event):
            return refusal
    return _approve_command(event)


def _approve_command(event: Event) -> Json | None:
    from msd_tools.hooks import consent, gate_folders, permissions, shell

    for program, *arguments in shell.calls_of(event.command):
        is_msd = os.path.basename(program) == "msd-tools"
        if is_msd and arguments[:1] == ["allow"]:
            return permissions.put_to_user(event, arguments[1:])
        if is_msd and (objection := consent.objection(event, arguments)):
            return objection
    # Only bash's quoting is known well enough to approve anything.
    if event.tool != "Bash" or event.input.get("dangerouslyDisableSandbox"):
        return None
    words = shell.single_call(event.command.strip().removesuffix(" 2>&1")) or []
    if words[:1] != ["msd-tools"] or _SAFE_COMMANDS.isdisjoint(words[1:2]):
        return gate_folders.permit_command(event)
    needs_user = consent.needs_consent(words[1:]) and not consent.typed_in(event)
    if needs_user or _leaves_project(event, words[1:]):
        return None
    starts_run = words[1:3] in (["init", "run-tasks"], ["init", "execute-phase"])
    offer = permissions.offer(event, words[-1]) if starts_run else ""
    return event.allow(additionalContext=offer) if offer else event.allow()


def _leaves_project(event: Event, arguments: list[str]) -> bool:
    """Whether an argument names a file outside the project, which the user must permit."""
    project = Path(os.environ.get("CLAUDE_PROJECT_DIR", event.cwd))
    homes = ((find_top(event.cwd) or event.cwd).resolve(), project.resolve())
    for word in arguments:
        name = word.partition("=")[2] if word.startswith("--") else word
        path = event.cwd / name.removeprefix("@").replace("\\", "/")
        if os.path.exists(path) and not any(map(path.resolve().is_relative_to, homes)):
            return True
    return False
