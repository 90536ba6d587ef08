"""A plan run by MSD's own state machine. Only the clock, the agents and git are simulated."""

from __future__ import annotations

from benchmarks.schedule.shapes import Job, Round, Span, Trial
from msd_tools.machine import effects
from msd_tools.machine.check_state import CheckResult
from msd_tools.machine.events.base import Event
from msd_tools.machine.events.build import Absorbed, Built
from msd_tools.machine.events.checks import CheckRan, TreeConfirmed
from msd_tools.machine.events.plan import PlanRead
from msd_tools.machine.events.review import Inspected, Judged, Landed
from msd_tools.machine.events.run import CheckChoice, ExecutorChoice, Opened, WaveBegan
from msd_tools.machine.events.tickets import Claimed, Issued
from msd_tools.machine.schedule import next_move
from msd_tools.machine.state import Run
from msd_tools.plans.findings import Finding
from msd_tools.plans.mode import RunMode
from msd_tools.plans.model import Task
from msd_tools.policy.gates import GateChoice
from msd_tools.policy.report_types import ExecutorReport
from msd_tools.policy.verdict import Verdict
from msd_tools.store.config import Check, Config

_FINDING = Finding(category="logic", problem="A behaviour is wrong.")


def msd(trial: Trial, schedule: str, max_parallel: int = 4, own_trees: bool = False) -> list[Span]:
    """`own_trees` imagines a working tree for each task, which MSD does not have."""
    return World(trial, schedule, max_parallel, own_trees).finish()


def as_task(job: Job) -> Task:
    """Each pair of tasks that share a file gets one path in common."""
    shared = ["-".join(sorted((job.id, other))) for other in job.shares_files_with]
    return Task(
        job.id,
        phase=job.phase,
        parallel=job.parallel,
        deps=job.waits_for,
        gates=job.gates,
        paths_modify=[f"src/{name}.py" for name in (job.id, *shared)],
    )


class World:
    """Answers each kind of move with the event that the real effect records."""

    def __init__(self, trial: Trial, schedule: str, max_parallel: int, own_trees: bool) -> None:
        self.own_trees = own_trees
        self.trial, self.jobs = trial, {job.id: job for job in trial.jobs}
        self.run, self.now = Run(), 0.0
        self.spans: dict[str, Span] = {}
        config = Config(
            schedule="eager" if schedule == "eager" else "plan",
            max_parallel=max_parallel,
            max_attempts=max(len(job.rounds) for job in trial.jobs),
        )
        checks = CheckChoice([] if own_trees else [Check("suite")])
        self.record(Opened("plan", "sdd", "", RunMode(), config, ExecutorChoice("any"), checks))
        self.record(PlanRead([as_task(job) for job in trial.jobs], list(self.jobs)))

    def record(self, event: Event) -> None:
        event.at = self.now
        self.run.apply(event)

    def finish(self) -> list[Span]:
        while self.run.running:
            if (move := next_move(self.run)) is None:
                self.report(min(self.run.open, key=lambda ticket: self.spans[ticket].end))
            else:
                self.carry_out(move)
        if self.run.state != "completed":
            raise RuntimeError(f"the run ended {self.run.state}: {self.run.reason}")
        return list(self.spans.values())

    def carry_out(self, move: effects.Move) -> None:
        match move:
            case Event():
                self.record(move)
            case effects.Begin():
                gates = {task: GateChoice(self.jobs[task].gates, "") for task in move.tasks}
                self.record(WaveBegan(move.tasks, "tree", gates))
            case effects.IssueAgent():
                self.issue(move.task, move.role)
            case effects.IssueCheck():
                self.issue(move.purpose, "check", move.command)
            case effects.Absorb():
                files = dict.fromkeys(self.run.tasks[move.task].spec.paths, "M")
                self.record(Absorbed(move.task, "tree", "tree", files))
            case effects.Inspect():
                self.record(Inspected(move.task, self.jobs[move.task].gates))
            case effects.Land():
                self.record(Landed(move.task))
            case effects.ConfirmTree():
                self.record(TreeConfirmed())
            case _:
                raise RuntimeError(f"{move} is not simulated")

    def attempt(self, task: str) -> Round:
        return self.jobs[task].rounds[self.run.tasks[task].rejections]

    def issue(self, task: str, role: str, command: str = "") -> None:
        ticket = str(len(self.spans))
        if task not in self.jobs:
            minutes = self.trial.first_suite
        else:
            minutes = getattr(self.attempt(task), "suite" if role == "check" else role)
        if self.own_trees and role == "executor":
            minutes += self.attempt(task).suite
        self.spans[ticket] = Span(task, role, self.now, self.now + minutes)
        self.record(Issued(ticket, task, role, "tree", command=command))
        self.record(Claimed(ticket, "tree"))

    def report(self, ticket: str) -> None:
        span = self.spans[ticket]
        self.now = span.end
        if span.role == "check":
            self.record(CheckRan(ticket, span.task, CheckResult("suite", green=True)))
        elif span.role == "executor":
            if self.own_trees:
                self.run.open[ticket].concurrent.clear()
            self.record(Built(span.task, ticket, "tree", ExecutorReport("done")))
        else:
            blocking = [_FINDING] if self.attempt(span.task).rejected_by == span.role else []
            self.record(Judged(span.task, ticket, Verdict(span.role, blocking=blocking)))
