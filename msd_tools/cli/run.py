"""`msd-tools run`."""

from __future__ import annotations

from pathlib import Path
from typing import Any, BinaryIO

import click

from msd_tools.cli import emit
from msd_tools.engine import actions, sessions
from msd_tools.engine.amend import amend
from msd_tools.engine.context import RunContext, open_run
from msd_tools.engine.effects import questions, tickets
from msd_tools.engine.start import TAKEOVER, Request, answer_takeover, left_alone, start_run
from msd_tools.engine.submit_report import file_report
from msd_tools.engine.turns import turn
from msd_tools.machine.effects import Answer
from msd_tools.machine.enums import TicketEnd
from msd_tools.policy.reports import MAX_REPORT_BYTES
from msd_tools.store.files import write_atomic


def _is_superseded(context: RunContext) -> bool:
    session = sessions.current()
    return bool(session and context.run.session.id and session != context.run.session.id)


def _emit_due(context: RunContext) -> None:
    if _is_superseded(context):
        emit(left_alone("superseded"))
    else:
        emit(actions.after_command(context))


@click.group()
def run() -> None:
    """Move a run. Skills call these; each prints what is due next.

    \b
    Example:
      msd-tools run next docs/specs/features/loans/v1
    """


@run.command()
@click.argument("plan")
@click.option("--executor", help="The agent that builds the tasks, or `default`.")
@click.option("--test-command", "test_commands", multiple=True, help="A check. May be repeated.")
@click.option("--yes", is_flag=True, help="Take the recommended answer to every question.")
@click.option("--gates", is_flag=True, help="Put each plan of a phase through both gates.")
@click.option("--schedule", type=click.Choice(["plan", "eager"]), help="When tasks may start.")
@click.option("--max-tokens", type=click.IntRange(1), help="Pause once this many are spent.")
def start(plan: str, test_commands: tuple[str, ...], **options: Any) -> None:
    """Open a run, or resume it.

    \b
    Example:
      msd-tools run start docs/specs/features/loans/v1 --test-command 'npm test'
    """
    request = Request(test_commands=list(filter(str.strip, test_commands)), **options)
    with open_run(plan, Path.cwd(), must_exist=False) as context:
        emit(start_run(context, request))


@run.command("next")
@click.argument("plan")
@click.option("--idle", is_flag=True, help="Reissue the open tickets, sparing live agents.")
def next_due(plan: str, idle: bool) -> None:
    """Say what is due now.

    \b
    Example:
      msd-tools run next docs/specs/features/loans/v1
    """
    with turn(plan, Path.cwd()) as context:
        if idle and not _is_superseded(context):
            # If the user broke in, the tree may hold their work too.
            end = TicketEnd.INTERRUPTED if context.run.session.user_has_floor else TicketEnd.LOST
            for ticket in list(context.run.open.values()):
                if not tickets.is_alive(context, ticket):
                    tickets.void(context, ticket, end)
    _emit_due(context)


@run.command()
@click.argument("plan")
@click.argument("ticket")
def brief(plan: str, ticket: str) -> None:
    """Claim an agent's ticket, and write its brief.

    \b
    Example:
      msd-tools run brief docs/specs/features/loans/v1 T2-qa-1-9f3c
    """
    with turn(plan, Path.cwd()) as context:
        path = context.file(f"{tickets.find(context.run, ticket).id}.md")
        write_atomic(path, tickets.hand_over(context, ticket))
    emit({"ticket": ticket, "brief_path": str(path)})


@run.command()
@click.argument("plan")
@click.argument("ticket")
@click.option("--file", type=click.File("rb"), default="-", help="Where the report is: stdin.")
def report(plan: str, ticket: str, file: BinaryIO) -> None:
    """File an agent's report. A repeat changes nothing.

    \b
    Example:
      msd-tools run report docs/specs/features/loans/v1 T2-qa-1-9f3c --file report.json
    """
    text = file.read(MAX_REPORT_BYTES + 1).decode(errors="replace")
    with turn(plan, Path.cwd()) as context:
        file_report(context, tickets.find(context.run, ticket), text)
    emit(actions.after_command(context))


@run.command()
@click.argument("plan")
@click.argument("question")
@click.argument("option")
@click.option("--text", default="", help="The user's own words.")
def answer(plan: str, question: str, option: str, text: str) -> None:
    """File the user's answer to a question.

    \b
    Example:
      msd-tools run answer docs/specs/features/loans/v1 q1 more --text 'Use the old parser'
    """
    if question == TAKEOVER:
        with open_run(plan, Path.cwd(), must_exist=False) as context:
            emit(answer_takeover(context, option))
        return
    with turn(plan, Path.cwd()) as context:
        asked = context.run.questions.get(question)
        by = "user" if asked and asked.heard else "caller"
        questions.answer(context, Answer(question, option, by, text))
    _emit_due(context)


@run.command("amend")
@click.argument("plan")
@click.argument("task")
@click.option("--text", required=True, help="The user's own words.")
def amend_task(plan: str, task: str, text: str) -> None:
    """Give the user's words to a task's executor and gates.

    With `new` for TASK, or a task that is done, they become a task of their own.

    \b
    Example:
      msd-tools run amend docs/specs/features/loans/v1 T2 --text 'Also refuse a negative amount'
    """
    with turn(plan, Path.cwd()) as context:
        if _is_superseded(context) and context.run.running:
            return emit(left_alone("superseded"))
        amended = amend(context, task, text.strip())
    return emit({"amended": amended} | actions.after_command(context))


@run.command()
@click.argument("plan")
@click.option("--limit", is_flag=True, help="The cause is the account's usage limit.")
def pause(plan: str, limit: bool) -> None:
    """Start nothing new. Agents at work may still report.

    \b
    Example:
      msd-tools run pause docs/specs/features/loans/v1
    """
    with turn(plan, Path.cwd()) as context:
        context.pause("usage_limit" if limit else "by_user")
    emit(actions.after_command(context))
