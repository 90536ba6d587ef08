"""Running one of a run's own checks. This is the only place where project code runs."""

from __future__ import annotations

from contextlib import ExitStack
from pathlib import Path

from msd_tools.engine import actions, journal, lost_work
from msd_tools.engine.checks.output import read_output, with_strict_pipes
from msd_tools.engine.checks.process import Exit, run_command
from msd_tools.engine.context import RunContext
from msd_tools.engine.effects import absorb, phase, tickets
from msd_tools.engine.turns import turn
from msd_tools.errors import Json, MsdError
from msd_tools.machine.check_state import PRE_COMMIT, CheckResult
from msd_tools.machine.enums import TicketEnd
from msd_tools.machine.events.checks import CheckRan
from msd_tools.machine.ticket import Ticket
from msd_tools.messages import listing, say
from msd_tools.repo.apply import commit, rewrite_files
from msd_tools.repo.precommit_clone import wave_checkout
from msd_tools.repo.snapshots import head_snapshot
from msd_tools.store.roles import CHECK


def run_check(plan: str, ticket_id: str, command: str, cwd: Path) -> Json:
    """Run a check and record it. The lock is let go meanwhile, so that gates can report."""
    with ExitStack() as held:
        with turn(plan, cwd) as context:
            ticket = tickets.find(context.run, ticket_id)
            if ticket.role != CHECK or command != ticket.command:
                message = f"ticket {ticket.id} is not for that command"
                raise MsdError("not_a_check", message, say("hint.not_a_check"))
            tickets.require_free(ticket)
            if not held.enter_context(tickets.check_slot(context)):
                raise MsdError("check_running", "another check is running", say("hint.wait"))
            tickets.claim(context, ticket)
        if command == PRE_COMMIT:
            exits, committed_rewrites = _run_hook(context, ticket)
        else:
            exits, committed_rewrites = _run_twice_if_red(context, ticket), False
        context.forget_plan()  # The next turn reads it again, and it may be large.
        with turn(context.plan_path, context.top) as context:
            held.close()
            _record(context, context.run.tickets[ticket.id], exits, committed_rewrites)
    return actions.after_command(context)


def _run_twice_if_red(context: RunContext, ticket: Ticket) -> list[Exit]:
    """Run a red check once more, to tell a fault from a flake. A hang is waited for only once."""
    run = context.run
    folder, timeout = context.top / run.project, run.config.check_timeout
    is_tasks_own = ticket.command not in run.checks.commands
    command = with_strict_pipes(ticket.command, run.config.table("check_output"), is_tasks_own)
    first_log, second_log = _logs(context, ticket)
    first = run_command(command, folder, first_log, timeout)
    if not first.code or first.timed_out or 2 * first.seconds > actions.BACKGROUND_SECONDS:
        return [first]
    return [first, run_command(command, folder, second_log, timeout)]


def _logs(context: RunContext, ticket: Ticket) -> list[Path]:
    return [context.file(f"{ticket.id}.log"), context.file(f"{ticket.id}-again.log")]


def _run_hook(context: RunContext, ticket: Ticket) -> tuple[list[Exit], bool]:
    """Run the pre-commit hook. What it rewrites is committed, and it then looks at the result."""
    repo, task = context.repo, context.run.tasks[ticket.task]
    log, timeout = _logs(context, ticket)[0], context.run.config.check_timeout
    with journal.locked(context.top):
        phase.commit_rest(context, task)
    rewrote = False
    while True:
        end = head_snapshot(repo)
        with wave_checkout(repo, task.change.started_on or end, end) as clone:
            done = run_command(ticket.command, clone.folder, log, timeout, clone.env)
            rewritten = clone.rewritten()
        if not rewritten:
            return [done], rewrote
        stuck = rewrote or rewrite_files(repo, end, rewritten)
        if stuck or commit(repo, end, rewritten, say("commit.hook", task=task.id)).conflicts:
            tail = f"{done.tail}\n{say('prompt.hook_rewrites')}"
            return [done._replace(code=done.code or 1, tail=tail)], rewrote
        rewrote = True


def _record(
    context: RunContext, ticket: Ticket, exits: list[Exit], committed_rewrites: bool
) -> None:
    if context.off_branch:
        tickets.void(context, ticket, TicketEnd.INTERRUPTED)
    if ticket.outcome:
        return
    touched = context.edits(ticket.before, context.now())
    lost_work.name_work_lost_in_check(context, ticket, list(touched))
    rewritten = [] if ticket.command == PRE_COMMIT else _take_in_rewrites(context, ticket, touched)
    context.record(
        CheckRan(
            ticket.id,
            ticket.task,
            _result(context, ticket, exits),
            after=context.now(),
            litter=[path for path, letter in touched.items() if letter == "A"],
            rewritten=rewritten,
            committed_rewrites=committed_rewrites,
        )
    )


def _result(context: RunContext, ticket: Ticket, exits: list[Exit]) -> CheckResult:
    table, logs = context.run.config.table("check_output"), _logs(context, ticket)
    outputs = [read_output(log, each.code, table) for log, each in zip(logs, exits, strict=False)]
    first, last, output = exits[0], exits[-1], outputs[-1]
    no_tests = output.no_tests and not last.timed_out and ticket.command != PRE_COMMIT
    green = not last.code and not no_tests
    return CheckResult(
        ticket.command,
        green,
        flaky=bool(first.code) and green,
        code=last.code,
        seconds=round(sum(each.seconds for each in exits), 2),
        timed_out=last.timed_out,
        log=str(logs[0]),
        tail=first.tail if first.code or no_tests else "",
        # A test that failed in only one of two runs is flaky.
        failing=[] if last.timed_out else sorted(outputs[0].failing & output.failing),
        stopped_early=output.stopped_early,
        no_tests=no_tests,
        missing_tool=output.missing_tool,
    )


def _take_in_rewrites(context: RunContext, ticket: Ticket, touched: dict[str, str]) -> list[str]:
    """Add what the check rewrote in a task's files to its patch. Returns the other files."""
    paths = [path for path, letter in touched.items() if letter == "M"]
    others = absorb.absorb_rewrites(context, ticket.before, paths)
    if new := [path for path in others if path not in context.run.checks.rewritten]:
        context.warn(say("note.rewritten", command=ticket.command, files=listing(new)))
    return others
