"""Running one of a run's own checks. This is the only place where project code runs."""

from __future__ import annotations

from contextlib import ExitStack
from pathlib import Path

from msd_tools.engine import actions, journal
from msd_tools.engine.checks.process import Exit, run_command
from msd_tools.engine.context import RunContext
from msd_tools.engine.effects import phase, tickets
from msd_tools.engine.turns import turn
from msd_tools.errors import Json, MsdError
from msd_tools.machine.state import PRE_COMMIT, Ticket
from msd_tools.messages import listing, say
from msd_tools.repo.apply import commit, rewrite_files
from msd_tools.repo.snapshots import head_snapshot


def run_check(plan: str, ticket_id: str, command: str, cwd: Path) -> Json:
    """The run's lock is let go while the command runs, so that gates can report meanwhile."""
    with ExitStack() as held:
        with turn(plan, cwd) as context:
            ticket = tickets.find(context.run, ticket_id)
            if ticket.role != "check" or command != ticket.command:
                message = f"ticket {ticket.id} is not for that command"
                raise MsdError("not_a_check", message, say("hint.not_a_check"))
            tickets.require_free(ticket)
            if not held.enter_context(tickets.check_slot(context)):
                raise MsdError("check_running", "another check is running", say("hint.wait"))
            tickets.claim(context, ticket)
        log = context.file(f"{ticket.id}.log")
        exits, rewrote = (
            _hook(context, ticket, log) if command == PRE_COMMIT else _plain(context, ticket)
        )
        with turn(context.plan_path, context.top) as context:
            held.close()
            _record(context, context.run.tickets[ticket.id], exits, rewrote)
    return actions.due(context.run, context.log)


def _plain(context: RunContext, ticket: Ticket) -> tuple[list[Exit], bool]:
    """A red check runs once more, to tell a fault from a flake. A hang is not waited for twice."""
    folder, timeout = context.top / context.run.project, context.run.config.check_timeout
    first = run_command(ticket.command, folder, context.file(f"{ticket.id}.log"), timeout)
    if not first.code or first.timed_out:
        return [first], False
    again = run_command(ticket.command, folder, context.file(f"{ticket.id}-again.log"), timeout)
    return [first, again], False


def _hook(context: RunContext, ticket: Ticket, log: Path) -> tuple[list[Exit], bool]:
    """What a formatter rewrites is committed, and the hook then looks at the result."""
    from msd_tools.repo.precommit_clone import wave_checkout

    repo, work = context.repo, context.run.tasks[ticket.task]
    timeout, rewrote = context.run.config.check_timeout, False
    with journal.locked(context.top):
        phase.commit_rest(context, work)
    while True:
        end = head_snapshot(repo)
        with wave_checkout(repo, work.started_on or end, end) as clone:
            done = run_command(ticket.command, clone.folder, log, timeout, clone.env)
            rewritten = clone.rewritten()
        if not rewritten:
            return [done], rewrote
        message = say("commit.hook", task=work.id)
        stuck = rewrote or rewrite_files(repo, end, rewritten)
        if stuck or commit(repo, end, rewritten, message).conflicts:
            tail = f"{done.tail}\n{say('note.hook_rewrites')}"
            return [done._replace(code=done.code or 1, tail=tail)], rewrote
        rewrote = True


def _record(context: RunContext, ticket: Ticket, exits: list[Exit], rewrote: bool) -> None:
    if context.off_branch:
        tickets.void(context, ticket, "interrupted")
    if ticket.outcome:
        return
    first, last = exits[0], exits[-1]
    touched = context.edits(ticket.before, context.now())
    rewritten = [] if ticket.command == PRE_COMMIT else _take_in_rewrites(context, ticket, touched)
    result = {
        "green": not last.code,
        "flaky": bool(first.code and not last.code),
        "code": last.code,
        "seconds": round(sum(each.seconds for each in exits), 2),
        "timed_out": last.timed_out,
        "log": str(context.file(f"{ticket.id}.log")),
        "tail": first.tail if first.code else "",
    }
    context.record(
        {
            "event": "check_ran",
            "ticket": ticket.id,
            "task": ticket.task,
            "command": ticket.command,
            "result": result,
            "after": context.now(),
            "touched": list(touched),
            "litter": [path for path, change in touched.items() if change == "A"],
            "rewritten": rewritten,
            "rewrote": rewrote,
        }
    )


def _take_in_rewrites(context: RunContext, ticket: Ticket, touched: dict[str, str]) -> list[str]:
    if not (paths := [path for path, change in touched.items() if change == "M"]):
        return []
    from msd_tools.engine.effects.ownership import absorb_rewrites

    others = absorb_rewrites(context, ticket.before, paths)
    if new := [path for path in others if path not in context.run.rewritten]:
        context.warn(say("note.rewritten", command=ticket.command, files=listing(new)))
    return others
