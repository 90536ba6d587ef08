"""Taking an agent's report into the run."""

from __future__ import annotations

from msgspec import convert
from msgspec.structs import replace

from msd_tools.engine import lost_work
from msd_tools.engine.context import RunContext
from msd_tools.engine.effects import tickets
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
        parsed = parse_report(ticket.role, text, task.spec.criteria if ticket.role == QA else ())
    except MsdError as error:
        context.record(ReportMalformed(task.id, str(error)))
        if task.fault_counts[Fault.MALFORMED] >= FAULT_LIMITS[Fault.MALFORMED]:
            tickets.void(context, ticket, TicketEnd.MALFORMED)
        raise
    event: Built | Judged
    if ticket.role == EXECUTOR:
        event = _built(context, ticket, convert(parsed, ExecutorReport))
        lost_work.put_back_secrets(context, ticket, event.by_mistake)
    else:
        event = _judged(context, ticket, task, convert(parsed, GateReport))
        lost_work.name_work_lost_beside_gate(context, ticket)
    lost_work.name_lost_secrets(context, ticket)
    context.record(event)


def _built(context: RunContext, ticket: Ticket, report: ExecutorReport) -> Built:
    files, not_mine, by_mistake = (
        [context.from_top(path) for path in paths]
        for paths in (report.files, report.not_mine, report.by_mistake)
    )
    context.reported.update(files)
    return Built(ticket.task, ticket.id, context.now(), report, files, not_mine, by_mistake)


def _judged(context: RunContext, ticket: Ticket, task: TaskRun, report: GateReport) -> Judged:
    if ticket.role == QA:
        report = replace(report, findings=[*report.findings, *unexplained_red(task, report)])
    verdict = judge(report, ticket.role, context.run.config)
    verdict = replace(verdict, head=task.change.head, files=list(task.change.files))
    return Judged(task.id, ticket.id, verdict, ticket.attempt, ticket.model)
