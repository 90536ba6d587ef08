"""What a run's orchestrator and agents may not do. This stops carelessness; it is no sandbox."""

from __future__ import annotations

import os
from functools import partial

from msd_tools.engine import journal
from msd_tools.errors import Json, MsdError
from msd_tools.hooks import places, shell
from msd_tools.hooks.event import Event
from msd_tools.machine.events.build import Wrote
from msd_tools.machine.events.tickets import AgentIdentified, UsedShell
from msd_tools.machine.state import Run
from msd_tools.machine.ticket import Ticket
from msd_tools.messages import say, shell_word
from msd_tools.policy.paths import is_litter
from msd_tools.store.config import Config
from msd_tools.store.roles import EXECUTOR, GATE_AGENTS

_PROGRAMS = ("msd-tools", "msd-check")
_ORCHESTRATORS_CALLS = (
    "run start",
    "run answer",
    "run pause",
    "run amend",
    "git stage",
    "ship",
    "undo",
    "clean",
)
_PLAN_WRITING_CALLS = ("state update", "state patch", "state advance-plan", "git commit-docs")


def guard(event: Event) -> Json | None:
    named = event.input.get("file_path") or event.input.get("notebook_path")
    try:
        run = event.read_run()
    except MsdError as error:
        # Nobody's role is known now, so everybody is kept from what could not be undone.
        if loss := _loss(event, Config()):
            return event.deny(f"{loss} {say('guard.damaged', error=error)}")
        raise
    ticket = event.ticket_in(run)
    in_the_run = event.session == run.session.id and run.running
    if not ticket and not in_the_run:
        return None
    paths = places.from_top(event, [named] if named else shell.written_paths(event.command))
    paths = [path for path in paths if named or not is_litter(path, run.config)]
    reason = _first_misuse(event, run, ticket)
    # While the user directs the session, what it does for them is not the run's.
    if ticket or not run.session.user_has_floor:
        reason = reason or _loss(event, run.config)
        reason = reason or _trespass(event, run, ticket, paths)
    if reason:
        return event.deny(reason)
    if ticket and not ticket.outcome:
        _note(event, ticket, run, paths)
    return None


def guard_review(event: Event) -> Json | None:
    """Keep a review's gates out of the real tree. A review has no run, so their type tells them."""
    if "msd:" + event.get("agent_type", "").removeprefix("msd:") not in GATE_AGENTS.values():
        return None
    named, config = event.input.get("file_path"), Config()
    changed = shell.written_paths(event.command) + shell.removed_paths(event.command)
    targets = [named] if named else changed
    if any(named or not is_litter(path, config) for path in places.from_top(event, targets)):
        return event.deny(say("guard.gate"))
    loss = _loss(event, config)
    return event.deny(loss) if loss else None


def _first_misuse(event: Event, run: Run, ticket: Ticket | None) -> str | None:
    for program, *words in shell.calls_of(event.command) if "msd-" in event.command else []:
        if os.path.basename(program) in _PROGRAMS and (why := _misuse(event, run, ticket, words)):
            return why
    return None


def _misuse(event: Event, run: Run, ticket: Ticket | None, words: list[str]) -> str | None:
    """A call of msd-tools that is not this caller's to make."""
    if "--help" in words:
        return None
    call = " ".join(words[: 2 if words[:1] in (["run"], ["git"], ["state"]) else 1])
    if call in ("run brief", "run report"):
        is_own = event.agent and not _names_others_ticket(run, ticket, words)
        return None if is_own else say("guard.not_yours")
    if event.agent and (call in _ORCHESTRATORS_CALLS or (call == "run next" and "--idle" in words)):
        return say("guard.not_orchestrator")
    if ticket and call in _PLAN_WRITING_CALLS:
        return say("guard.book", path=".planning/")
    if ticket and call == "git commit" and not _may_commit(run, ticket, words):
        return say("hint.commit")
    asked = (run.questions[word] for word in words if word in run.questions)
    if call == "run answer" and not all(question.heard for question in asked):
        return say("guard.unasked")
    return None


def _names_others_ticket(run: Run, ticket: Ticket | None, words: list[str]) -> bool:
    named = (run.tickets[word] for word in words if word in run.tickets)
    return any(each is not ticket and (ticket or each.tool_use) for each in named)


def _may_commit(run: Run, ticket: Ticket, words: list[str]) -> bool:
    named = next((word for word in words if word in run.tasks), ticket.task)
    return ticket.role == EXECUTOR and not ticket.outcome and named == ticket.task


def _loss(event: Event, config: Config) -> str | None:
    """What nobody may do during a run, since it takes uncommitted work or cannot be undone."""
    if call := shell.is_harmful_git(event.command, partial(places.is_scratch, event)):
        return say("guard.git", call=call)
    removed = shell.removed_paths(event.command)
    if any(places.takes(event, pattern, ".git") for pattern in removed):
        return say("guard.git_folder")
    is_write = event.tool == "Write" and "file_path" in event.input
    targets = [event.input["file_path"]] if is_write else shell.overwritten_paths(event.command)
    overwritten = places.from_top(event, set(targets) - set(removed))
    shown = shell.shown_paths(event.command)
    if restored := set(overwritten) & {*shown, *places.from_top(event, shown)}:
        return say("guard.git", call=f"git show > {min(restored)}")
    # A copy into a folder leaves the rest of it be.
    files = [path for path in overwritten if not os.path.isdir(event.top / path)]
    if secrets := places.untracked_secrets(event, files + places.from_top(event, removed), config):
        return say("guard.secret", path=secrets[0])
    return None


def _trespass(event: Event, run: Run, ticket: Ticket | None, paths: list[str]) -> str | None:
    """A write that is not this caller's to make."""
    removed = shell.removed_paths(event.command)
    deleted = [path for path in places.from_top(event, removed) if not is_litter(path, run.config)]
    paths = paths + deleted
    if not paths:
        return None
    if ticket and ticket.outcome:
        return say("guard.void", ticket=ticket.id)
    kept = next((path for path in paths if _is_kept_by_msd(run, ticket, path)), None)
    if kept or any(places.takes(event, pattern, run.plan) for pattern in removed):
        key = "guard.book" if event.agent else "guard.amend"
        return say(key, path=kept or run.plan, plan=shell_word(run.plan))
    if not event.agent:
        return say("guard.orchestrator")
    return say("guard.gate") if ticket and ticket.role != EXECUTOR else None


def _is_kept_by_msd(run: Run, ticket: Ticket | None, path: str) -> bool:
    if path.partition("/")[0] in (".git", ".msd"):
        return True
    if not run.mode.summaries:
        return path in run.plan_files
    # In .planning/, an executor writes its own summary, and any notes that its plan asks for.
    name = os.path.basename(path)
    if name.endswith("SUMMARY.md") and path.startswith(f"{run.plan}/"):
        return not (ticket and ticket.role == EXECUTOR and _is_summary_of(name, ticket.task))
    records = name in ("STATE.md", "ROADMAP.md", "REQUIREMENTS.md", "config.json")
    return path in run.plan_files and (records or name.endswith(("PLAN.md", "VERIFICATION.md")))


def _is_summary_of(name: str, plan_id: str) -> bool:
    stem = name.removesuffix("SUMMARY.md")
    return f"{plan_id}-".startswith(stem) or plan_id in stem


def _note(event: Event, ticket: Ticket, run: Run, paths: list[str]) -> None:
    """Record who wrote which file, and who could have, for sorting out the changes later."""
    notes: list[Wrote | UsedShell | AgentIdentified] = []
    if ticket.role == EXECUTOR:
        written = run.tasks[ticket.task].change.written
        if new := [path for path in paths if path not in written]:
            notes.append(Wrote(ticket.task, new))
    if event.command and not ticket.used_shell:
        notes.append(UsedShell(ticket.id))
    if not ticket.agent_id:
        notes.append(AgentIdentified(ticket.id, event.agent))
    if notes:
        with journal.locked(event.top):
            record = journal.Journal(journal.run_folder(event.top, event.plan))
            for note in notes if ticket.id in record.run.open else []:
                record.record(note)
