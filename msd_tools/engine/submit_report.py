"""Taking an agent's report into the run."""

from __future__ import annotations

from msgspec import convert
from msgspec.structs import replace

from msd_tools.engine.context import RunContext
from msd_tools.engine.effects import tickets
from msd_tools.engine.effects.ownership import claims, is_by_product
from msd_tools.errors import MsdError
from msd_tools.machine.checking import unexplained_red
from msd_tools.machine.dispatch import FAULT_LIMITS
from msd_tools.machine.enums import Fault, TicketEnd
from msd_tools.machine.events.build import Built
from msd_tools.machine.events.review import Judged
from msd_tools.machine.events.tickets import ReportMalformed
from msd_tools.machine.task_run import TaskRun
from msd_tools.machine.ticket import Ticket
from msd_tools.messages import say
from msd_tools.policy.paths import is_litter
from msd_tools.policy.report_types import ExecutorReport, GateReport
from msd_tools.policy.reports import parse_report
from msd_tools.policy.verdict import judge
from msd_tools.store.roles import CHECK, EXECUTOR, QA


def file_report(context: RunContext, ticket: Ticket, text: str) -> None:
    """Record a report. A repeat changes nothing; a malformed one raises, and may be sent again."""
    if ticket.outcome is TicketEnd.FILED:
        return
    tickets.require_open(ticket)
    if ticket.role == CHECK:
        raise MsdError("not_a_report", f"{ticket.id} is a check's ticket", say("hint.next"))
    if context.off_branch:
        tickets.void(context, ticket, TicketEnd.INTERRUPTED)
        return
    task = context.run.tasks[ticket.task]
    try:
        parsed = parse_report(ticket.role, text)
    except MsdError as error:
        context.record(ReportMalformed(task.id, str(error)))
        if task.fault_counts[Fault.MALFORMED] >= FAULT_LIMITS[Fault.MALFORMED]:
            tickets.void(context, ticket, TicketEnd.MALFORMED)
        raise
    if ticket.role == EXECUTOR:
        report = convert(parsed, ExecutorReport)
        paths = [context.from_top(path) for path in report.files]
        context.record(Built(task.id, ticket.id, context.now(), report, paths))
    else:
        context.record(_judged(context, ticket, task, convert(parsed, GateReport)))


def _judged(context: RunContext, ticket: Ticket, task: TaskRun, report: GateReport) -> Judged:
    if ticket.role == QA:
        report = replace(report, findings=[*report.findings, *unexplained_red(task, report)])
    verdict = judge(report, ticket.role, context.run.config)
    return Judged(
        task.id,
        ticket.id,
        replace(verdict, head=task.change.head, files=list(task.change.files)),
        ticket.attempt,
        ticket.model,
        before=ticket.before,
        after=context.now(),
        drift=_drift(context, ticket, task),
    )


def _drift(context: RunContext, ticket: Ticket, task: TaskRun) -> list[str]:
    """Files that changed under a gate, and that no executor or check accounts for."""
    run = context.run
    beside = [run.tasks.get(run.tickets[other].task) for other in ticket.concurrent]
    # Where hooks watched the gate and it never opened a shell, it cannot have written anything.
    harmless = ticket.tool_use and not ticket.used_shell
    own_files_only = beside or harmless or run.open_for(CHECK)
    paths = []
    for path, letter in context.edits(ticket.before, context.now()).items():
        if path in ticket.disturbed or is_by_product(context, task, path):
            continue
        if letter == "A" and is_litter(path, run.config):
            continue
        if own_files_only and path not in task.change.files:
            continue
        if not any(other and claims(context, other, path) for other in beside):
            paths.append(path)
    return paths
