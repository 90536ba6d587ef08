"""What the orchestrator is told. Nothing here grows with a task, its diff or its findings."""

from __future__ import annotations

import shlex

from msd_tools.errors import Json
from msd_tools.machine.state import Question, Run, Ticket
from msd_tools.messages import one_line, resume_command, say, shell_word

BASH_TIMEOUT_MS = 600_000
_LOG_LINES = 30


def due(run: Run, log: list[str] | None = None) -> Json:
    running = run.state == "running"
    free = [ticket for ticket in run.open.values() if not ticket.claimed]
    actions = [_shell(run, t) if t.role == "check" else _agent(run, t) for t in free]
    answer: Json = {
        "state": run.state,
        "actions": [*actions, *map(_ask, run.questions.values())] if running else [],
        "under_way": [ticket.id for ticket in run.open.values() if ticket.claimed],
    }
    if log is not None:
        # Findings are in the books; their lines start with a dash.
        answer["log"] = [one_line(line, 200) for line in log if line[0] != "-"][-_LOG_LINES:]
    return answer if running else answer | ending(run)


def ending(run: Run) -> Json:
    planned = run.planned
    facts = {
        "reason": run.reason,
        "done": run.done_count,
        "total": len(planned),
        "blocked": [work.id for work in planned if work.step in ("blocked", "aside")][:20],
        "overridden": [work.id for work in planned if work.overridden][:20],
        "unstaged": [work.id for work in planned if work.conflicts][:20],
        "debt": sum(len(work.debt) for work in planned),
        "never_ran": "" if run.checks else say("note.no_checks"),
        "accepted_red": sorted(run.accepted_red),
        "warnings": [one_line(text) for text in run.warnings[-8:]],
        "report": f"msd-tools report {shell_word(run.plan)}",
        "resume": "" if run.state == "completed" else resume_command(run.format, run.plan),
    }
    return {key: value for key, value in facts.items() if value or key == "done"}


def _agent(run: Run, ticket: Ticket) -> Json:
    action = {
        "do": "agent",
        "ticket": ticket.id,
        **{name: getattr(ticket, name) for name in ("task", "role", "agent", "model", "effort")},
        "prompt": say("prompt.ticket", plan=shell_word(run.plan), ticket=ticket.id),
    }
    return action | ({"note": say("note.liveness")} if run.is_phase else {})


def _shell(run: Run, ticket: Ticket) -> Json:
    return {
        "do": "shell",
        "command": f"msd-check {shell_word(run.plan)} {ticket.id} -- {shlex.quote(ticket.command)}",
        "timeout": BASH_TIMEOUT_MS,
        "run_in_background": run.seconds.get(ticket.command, 0) * 1000 > BASH_TIMEOUT_MS * 0.8,
    }


def _ask(question: Question) -> Json:
    return {"do": "ask", "id": question.id, "question": question.text, "options": question.options}


def progress_line(run: Run, ticket: Ticket) -> str:
    """For the user's eyes after each result."""
    filed = (e for e in reversed(run.events) if e["event"] in ("built", "judged"))
    event = next((each for each in filed if each["ticket"] == ticket.id), None)
    result = event.get("word") or event["report"]["status"] if event else ticket.outcome
    facts = {"task": ticket.task, "role": ticket.role, "attempt": ticket.attempt}
    return say("note.progress", done=run.done_count, total=len(run.planned), result=result, **facts)
