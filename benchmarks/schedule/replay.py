"""A plan run by MSD's own state machine, on a simulated clock."""

from __future__ import annotations

from dataclasses import replace
from typing import Literal

from benchmarks.schedule.engine import TREE, SimulatedEngine
from benchmarks.schedule.shapes import Job, Round, Span, Trial
from msd_tools.machine import whole_review
from msd_tools.machine.check_state import CheckResult
from msd_tools.machine.events.base import Event
from msd_tools.machine.events.build import Built
from msd_tools.machine.events.checks import CheckRan
from msd_tools.machine.events.plan import PlanRead
from msd_tools.machine.events.review import Judged
from msd_tools.machine.events.run import CheckChoice, ExecutorChoice, Opened
from msd_tools.machine.events.tickets import Claimed, Issued
from msd_tools.plans.findings import Finding
from msd_tools.plans.mode import RunMode
from msd_tools.plans.model import Task
from msd_tools.policy.report_types import ExecutorReport
from msd_tools.policy.verdict import Verdict
from msd_tools.store.config import Check, Config

Schedule = Literal["plan", "eager"]
_FINDING = Finding(category="logic", problem="A behaviour is wrong.")


def msd(trial: Trial, schedule: Schedule) -> list[Span]:
    return TimedRun(trial, schedule).finish()


def as_task(job: Job) -> Task:
    """Each pair of tasks that share a file gets one path in common."""
    shared = ["-".join(sorted((job.id, other))) for other in job.shares_files_with]
    return Task(
        job.id,
        phase=job.phase,
        parallel=job.parallel,
        deps=job.waits_for,
        gates=job.gates if job.declares_gates else None,
        paths_modify=[f"src/{name}.py" for name in (job.id, *shared)],
    )


class TimedRun(SimulatedEngine):
    """Each agent and check takes the time that the trial gives it, warm or not."""

    def __init__(self, trial: Trial, schedule: Schedule) -> None:
        super().__init__()
        self.trial, self.now = trial, 0.0
        self.rounds = {job.id: job.rounds for job in trial.jobs}
        self.spans: dict[str, Span] = {}
        attempts = max(map(len, [*self.rounds.values(), trial.whole_review]))
        config = Config(schedule=schedule, max_attempts=attempts)
        checks = CheckChoice([Check("suite")])
        self.record(Opened("plan", "sdd", "", RunMode(), config, ExecutorChoice("any"), checks))
        self.record(PlanRead([as_task(job) for job in trial.jobs], list(self.rounds)))

    def record(self, event: Event) -> None:
        event.at = self.now
        super().record(event)
        if isinstance(event, Issued):
            end = self.now + self.duration(event.task, event.role)
            self.spans[event.ticket] = Span(event.task, event.role, self.now, end)
            self.record(Claimed(event.ticket, TREE))

    def finish(self) -> list[Span]:
        self.advance()
        while self.run.open:
            self.report(min(self.run.open, key=lambda ticket: self.spans[ticket].end))
            self.advance()
        if self.run.state != "completed":
            raise RuntimeError(f"the run ended {self.run.state}: {self.run.reason}")
        return list(self.spans.values())

    def attempt(self, name: str) -> Round:
        task = self.run.tasks[name]
        if not task.review.covers:
            return self.rounds[name][task.rejections]
        if whole_review.reviews_of(self.run, task)[0] is task:
            return self.trial.whole_review[task.rejections]
        # A look at fixes made since then takes as long as those tasks' own Gate 2.
        length = sum(self.rounds[each][-1].tech_review for each in task.review.covers)
        return replace(self.trial.whole_review[-1], tech_review=length)

    def duration(self, task: str, role: str) -> float:
        if task not in self.run.tasks:
            return self.trial.first_suite
        return float(getattr(self.attempt(task), "suite" if role == "check" else role))

    def report(self, ticket: str) -> None:
        span = self.spans[ticket]
        self.now = span.end
        if span.role == "check":
            self.record(CheckRan(ticket, span.task, CheckResult("suite", green=True)))
        elif span.role == "executor":
            self.record(Built(span.task, ticket, TREE, ExecutorReport("done")))
        else:
            blocking = [_FINDING] if self.attempt(span.task).rejected_by == span.role else []
            self.record(Judged(span.task, ticket, Verdict(span.role, blocking=blocking)))
