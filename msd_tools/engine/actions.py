"""What the orchestrator is told. Nothing here grows with a task, its diff or its findings."""

from __future__ import annotations

import shlex
import time

from msgspec import to_builtins

from msd_tools.engine import progress
from msd_tools.engine.context import RunContext
from msd_tools.errors import Json
from msd_tools.machine.enums import RunState, Step, TicketEnd
from msd_tools.machine.state import Option, Run
from msd_tools.machine.ticket import Ticket
from msd_tools.messages import one_line, say, shell_word
from msd_tools.store.roles import CHECK

_LOG_LINES = 30
_MOST_WARNINGS = 8
_DELIVERY_SECONDS = 30
# The limits of Claude Code's Bash tool. In the background, it kills a command at its timeout.
FOREGROUND_SECONDS = 600
BACKGROUND_SECONDS = 7200
_BOOKKEEPING_SECONDS = 300


def after_command(context: RunContext) -> Json:
    """What is due, with what the command added to the `log` and its `progress` for the user."""
    run = context.run
    answer = due(run)
    # Findings stay in the plan's files; their lines start with a dash.
    answer["log"] = [one_line(line, 200) for line in context.log if line[0] != "-"][-_LOG_LINES:]
    if lines := progress.lines(run, run.events[context.earlier_events :]):
        answer["progress"] = lines[-_LOG_LINES:]
    return answer


def due(run: Run) -> Json:
    """The run's state, and what is to be done now."""
    # An agent is resumed only once it has ended, or its last words would pass for a new report.
    still_ending = {ticket.agent_id for ticket in results_on_their_way(run)}
    held = [t.id for t in run.open.values() if t.resume in still_ending and not t.claimed]
    actions = []
    for ticket in run.open.values():
        if not ticket.claimed and ticket.id not in held:
            actions.append(_shell(run, ticket) if ticket.role == CHECK else _agent(run, ticket))
    actions += [ask(each.id, each.text, each.options) for each in run.questions.values()]
    answer: Json = {
        "state": run.state,
        "actions": actions if run.running else [],
        "under_way": [ticket.id for ticket in run.open.values() if ticket.claimed] + held,
    }
    if alive := [ticket.id for ticket in run.open.values() if ticket.background] + held:
        answer["at_work"] = alive
    if run.eager and not any(ticket.claimed for ticket in run.tickets.values()):
        answer["schedule"] = "eager"
    return answer if run.running else answer | ending(run)


def results_on_their_way(run: Run) -> list[Ticket]:
    """Tickets just filed in the background, of which the orchestrator has yet to hear."""
    # A result that never comes must not be waited for.
    recent = max(progress.opened_at(run), time.time() - _DELIVERY_SECONDS)
    filed = (ticket for ticket in run.tickets.values() if ticket.outcome is TicketEnd.FILED)
    return [t for t in filed if t.background and not t.delivered and (t.closed_at or 0) > recent]


def ending(run: Run) -> Json:
    planned, tasks = run.planned, run.tasks.values()
    facts = {
        "reason": run.reason,
        "done": run.done_count,
        "total": len(planned),
        "blocked": [task.id for task in tasks if task.step in (Step.BLOCKED, Step.ASIDE)][:20],
        "overridden": [task.id for task in tasks if task.overridden][:20],
        "unstaged": [task.id for task in tasks if task.change.conflicts][:20],
        "debt": sum(len(task.review.debt) for task in tasks),
        "owed": [one_line(text) for text in run.owed[:20]],
        "yours": _users_edits(run)[:40],
        "removed_by_user": [task for task in run.gone if f"gone {task}" in run.settled][:20],
        "never_ran": "" if run.checks.chosen else say("note.no_checks"),
        "accepted_red": sorted(run.checks.accepted_red),
        "warnings": _latest_warnings(run),
        "report": f"msd-tools report {shell_word(run.plan)}",
        "resume": "" if run.state is RunState.COMPLETED else run.resume_command,
        "ship": f"/msd:msd-ship {shell_word(run.plan)}" if run.state is RunState.COMPLETED else "",
    }
    found = {key: value for key, value in facts.items() if value or key == "done"}
    return found | {"summary": progress.summary(run, found)}


def _latest_warnings(run: Run) -> list[str]:
    """As many as fit in an answer, after a pointer to the rest: one may say where lost work is."""
    shown = [one_line(text, 600) for text in run.warnings[-_MOST_WARNINGS:]]
    if left_out := len(run.warnings) - len(shown):
        shown.insert(0, say("note.more_warnings", count=left_out, plan=shell_word(run.plan)))
    return shown


def _users_edits(run: Run) -> list[str]:
    """Files of no task that changed during the run, which MSD has left as they are."""
    if run.state is RunState.COMPLETED:
        return run.users_edits
    unclaimed = {path for task in run.tasks.values() for path in task.change.unclaimed}
    return sorted(unclaimed.difference(*(task.change.files for task in run.tasks.values())))


def _agent(run: Run, ticket: Ticket) -> Json:
    action = {
        "do": "agent",
        "ticket": ticket.id,
        "task": ticket.task,
        "role": ticket.role,
        "agent": ticket.agent,
        "model": ticket.model,
        "effort": ticket.effort,
        "prompt": say("prompt.ticket", plan=shell_word(run.plan), ticket=ticket.id),
    }
    if ticket.resume and not _would_hold_others_up(run, ticket):
        action["resume"] = ticket.resume
    if run.mode.liveness_note:
        action["note"] = say("note.liveness")
    return action


def _would_hold_others_up(run: Run, ticket: Ticket) -> bool:
    """In the foreground the client runs a resumed agent alone, and fresh ones side by side."""
    earlier = run.tickets_of(ticket.resume)[:1]
    in_foreground = any(each.tool_use and not each.background for each in earlier)
    has_company = any(each is not ticket and each.role != CHECK for each in run.open.values())
    # Only the agent that built a task knows which files are its own.
    return in_foreground and has_company and not run.tasks[ticket.task].build.to_claim


def _shell(run: Run, ticket: Ticket) -> Json:
    timeout, in_background = bash_timeout(run, ticket.command)
    return {
        "do": "shell",
        "command": f"msd-check {shell_word(run.plan)} {ticket.id} -- {shlex.quote(ticket.command)}",
        "timeout": timeout,
        "run_in_background": in_background,
    }


def bash_timeout(run: Run, command: str) -> tuple[int, bool]:
    """The tool's timeout in milliseconds, and whether to run in the background.

    The background costs the orchestrator turns, so it is for a check that has proved slow, or
    that was cut off in the foreground. There it has time for both runs of a red check.
    """
    is_slow = run.checks.seconds.get(command, 0) > FOREGROUND_SECONDS * 0.8
    if not is_slow and not run.checks.lost:
        return FOREGROUND_SECONDS * 1000, False
    return min(2 * run.config.check_timeout + _BOOKKEEPING_SECONDS, BACKGROUND_SECONDS) * 1000, True


def ask(question_id: str, text: str, options: list[Option]) -> Json:
    return {"do": "ask", "id": question_id, "question": text, "options": to_builtins(options)}
