"""Taking an agent's report into the run."""

from __future__ import annotations

from msd_tools.engine.context import RunContext
from msd_tools.engine.effects import tickets
from msd_tools.engine.effects.ownership import claims, is_by_product
from msd_tools.errors import Json, MsdError
from msd_tools.machine.checking import unexplained_red
from msd_tools.machine.pipeline import STRIKE_LIMITS
from msd_tools.machine.state import Ticket
from msd_tools.machine.task_run import TaskRun
from msd_tools.messages import say
from msd_tools.policy.paths import is_litter
from msd_tools.policy.reports import parse_report
from msd_tools.policy.verdict import judge

_KEPT_FROM_A_GATE = ("criteria", "security_flags", "rule_candidates", "human_checks", "failures")


def file_report(context: RunContext, ticket: Ticket, text: str) -> None:
    """A repeat changes nothing. A malformed report raises, and may be sent again a few times."""
    if ticket.outcome == "filed":
        return
    tickets.require_open(ticket)
    if ticket.role == "check":
        raise MsdError("not_a_report", f"{ticket.id} is a check's ticket", say("hint.next"))
    if context.off_branch:
        tickets.void(context, ticket, "interrupted")
        return
    work = context.run.tasks[ticket.task]
    try:
        report = parse_report(ticket.role, text)
    except MsdError as error:
        context.record({"event": "malformed", "task": work.id, "why": str(error)})
        if work.strikes["malformed"] >= STRIKE_LIMITS["malformed"]:
            tickets.void(context, ticket, "malformed")
        raise
    facts = {"ticket": ticket.id, "task": work.id, "after": context.now()}
    if ticket.role == "executor":
        paths = [context.from_top(path) for path in report.get("files", [])]
        context.record({"event": "built", **facts, "report": report, "paths": paths})
    else:
        context.record({"event": "judged", **facts, **_verdict(context, ticket, work, report)})


def _verdict(context: RunContext, ticket: Ticket, work: TaskRun, report: Json) -> Json:
    if ticket.role == "qa":
        report = {**report, "findings": [*report["findings"], *unexplained_red(work, report)]}
    verdict = judge(report, ticket.role, context.run.config)
    return {
        **{key: report.get(key, []) for key in _KEPT_FROM_A_GATE},
        "role": ticket.role,
        "attempt": ticket.attempt,
        "model": ticket.model,
        "word": verdict.word,
        "blocking": verdict.blocking,
        "debt": verdict.debt,
        "causes": [failure["cause"] for failure in report.get("failures", [])],
        "tests_run": report.get("tests_run", "none"),
        "files": list(work.files),
        "head": work.head,
        "before": ticket.before,
        "drift": _drift(context, ticket, work),
    }


def _drift(context: RunContext, ticket: Ticket, work: TaskRun) -> list[str]:
    """Files that changed under a gate, and that no executor or check accounts for."""
    run = context.run
    paths = [
        path
        for path, change in context.edits(ticket.before, context.now()).items()
        if path not in ticket.disturbed and not (change == "A" and is_litter(path, run.config))
        if not is_by_product(context, work, path)
    ]
    rivals = [run.tasks.get(run.tickets[rival].task) for rival in ticket.rivals]
    # Where hooks watched the gate and it never opened a shell, it cannot have written anything.
    harmless = ticket.tool_use and not ticket.used_shell
    if rivals or harmless or run.open_for("check"):
        paths = [path for path in paths if path in work.files]
    return [p for p in paths if not any(rival and claims(context, rival, p) for rival in rivals)]
