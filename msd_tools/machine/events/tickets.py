"""Events in the life of a ticket, short of its result."""

from __future__ import annotations

from msd_tools.machine import transitions
from msd_tools.machine.enums import Fault, Step, TicketEnd
from msd_tools.machine.events.base import Event, TaskEvent
from msd_tools.machine.state import Run
from msd_tools.machine.task_run import TaskRun
from msd_tools.machine.ticket import Ticket
from msd_tools.policy.gates import GateChoice
from msd_tools.store.roles import CHECK, EXECUTOR


class Issued(Event, tag="issued"):
    ticket: str
    task: str
    role: str
    before: str
    attempt: int = 1
    agent: str | None = None
    model: str | None = None
    effort: str | None = None
    reason: str = ""
    """Why this model."""
    gates: GateChoice | None = None
    """For the log: the gates that an executor's task is expected to get."""
    command: str = ""
    resume: str | None = None

    def apply(self, run: Run) -> None:
        ticket = Ticket(self.ticket, self.task, self.role, self.attempt, self.agent)
        ticket.model, ticket.effort = self.model, self.effort
        ticket.command, ticket.before = self.command, self.before
        ticket.resume, ticket.client = self.resume, run.session.client
        ticket.concurrent = {other.id for other in run.open_for(EXECUTOR)}
        if self.role == EXECUTOR:
            run.tasks[self.task].build.model = self.model
            for other in run.open.values():
                other.concurrent.add(ticket.id)
        run.tickets[ticket.id] = run.open[ticket.id] = ticket

    def snapshots(self) -> list[str | None]:
        return [self.before]


class Claimed(Event, tag="claimed"):
    ticket: str
    before: str
    tool_use: str | None = None
    slot: int | None = None
    secrets: dict[str, str] = {}
    shows_in_plan = False

    def apply(self, run: Run) -> None:
        ticket = run.tickets[self.ticket]
        ticket.claimed_at, ticket.before, ticket.tool_use = self.at, self.before, self.tool_use
        ticket.link_count = run.link_count
        ticket.slot, ticket.secrets = self.slot, self.secrets
        if ticket.role == EXECUTOR and not run.tasks[ticket.task].build.to_claim:
            run.tasks[ticket.task].build.is_amended = False
        run.plan_files.agent_was_out |= ticket.role != CHECK
        run.session.user_has_floor, run.session.sent_back = False, 0

    def snapshots(self) -> list[str | None]:
        return [self.before]


class AgentIdentified(Event, tag="bound"):
    """The client has named the agent that holds a ticket."""

    ticket: str
    agent_id: str | None
    background: bool = False
    delivered: bool = False
    shows_in_plan = False

    def apply(self, run: Run) -> None:
        ticket = run.tickets[self.ticket]
        ticket.agent_id = self.agent_id
        ticket.background |= self.background
        ticket.delivered |= self.delivered


class UsedShell(Event, tag="used_shell"):
    ticket: str
    shows_in_plan = False

    def apply(self, run: Run) -> None:
        run.tickets[self.ticket].used_shell = True


class ReportMalformed(TaskEvent, tag="malformed"):
    why: str

    def apply_to(self, run: Run, task: TaskRun) -> None:
        task.count_fault(Fault.MALFORMED)


class Voided(Event, tag="voided"):
    """A ticket was closed with no result."""

    ticket: str
    task: str
    why: TicketEnd
    after: str = ""
    detail: str = ""

    def apply(self, run: Run) -> None:
        ticket = transitions.close(run, self.ticket, self.why, self.at)
        if ticket.role == CHECK:
            run.checks.lost += 1
            return
        task = run.tasks[ticket.task]
        interrupted = self.why is TicketEnd.INTERRUPTED
        if ticket.role == EXECUTOR:
            transitions.end_span(task, ticket, self.after, ticket.claimed and not interrupted)
            task.build.midway |= ticket.claimed
            if interrupted:
                task.step = Step.INTERRUPTED
        if self.why in (TicketEnd.LOST, TicketEnd.FAILED):
            task.count_fault(Fault.LOST)

    def snapshots(self) -> list[str | None]:
        return [self.after]
