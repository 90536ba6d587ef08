"""A plan run by MSD's own state machine. Only the clock, the agents and git are simulated."""

from __future__ import annotations

from dataclasses import asdict

from benchmarks.schedule.shapes import Job, Round, Span, Trial
from msd_tools.errors import Json
from msd_tools.machine import events
from msd_tools.machine.schedule import next_move
from msd_tools.machine.state import Run
from msd_tools.plans.model import Task

_FINDING = {"severity": "high", "category": "logic", "problem": "A behaviour is wrong."}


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
        attempts = max(len(job.rounds) for job in trial.jobs)
        config = {"schedule": schedule, "max_parallel": max_parallel, "max_attempts": attempts}
        checks = [] if own_trees else [{"command": "suite", "paths": []}]
        self.record("opened", config=config, executor="executor", checks=checks)
        tasks = [asdict(as_task(job)) for job in trial.jobs]
        self.record("planned", tasks=tasks, order=list(self.jobs))

    def record(self, kind: str, **facts: object) -> None:
        events.apply(self.run, {"event": kind, "at": self.now, **facts})

    def finish(self) -> list[Span]:
        while self.run.state == "running":
            if (move := next_move(self.run)) is None:
                self.report(min(self.run.open, key=lambda ticket: self.spans[ticket].end))
            elif "event" in move:
                events.apply(self.run, move)
            else:
                getattr(self, move["do"])(move)
        if self.run.state != "completed":
            raise RuntimeError(f"the run ended {self.run.state}: {self.run.reason}")
        return list(self.spans.values())

    def attempt(self, task: str) -> Round:
        return self.jobs[task].rounds[self.run.tasks[task].rejections]

    def begin(self, move: Json) -> None:
        gates = {task: {"gates": self.jobs[task].gates} for task in move["tasks"]}
        self.record("began", tasks=move["tasks"], base="tree", gates=gates)

    def issue(self, move: Json) -> None:
        ticket, task, role = str(len(self.spans)), move["task"], move["role"]
        if task not in self.jobs:
            minutes = self.trial.first_suite
        else:
            minutes = getattr(self.attempt(task), "suite" if role == "check" else role)
        if self.own_trees and role == "executor":
            minutes += self.attempt(task).suite
        self.spans[ticket] = Span(task, role, self.now, self.now + minutes)
        self.record("issued", ticket=ticket, **move)
        self.record("claimed", ticket=ticket, before="tree")

    def report(self, ticket: str) -> None:
        span = self.spans[ticket]
        self.now = span.end
        facts = {"ticket": ticket, "task": span.task}
        if span.role == "check":
            self.record("check_ran", **facts, result={"green": True})
        elif span.role == "executor":
            if self.own_trees:
                self.run.open[ticket].rivals.clear()
            self.record("built", **facts, after="tree", report={"status": "done"})
        else:
            blocking = [_FINDING] if self.attempt(span.task).rejected_by == span.role else []
            self.record("judged", **facts, role=span.role, blocking=blocking, debt=[])

    def absorb(self, move: Json) -> None:
        files = dict.fromkeys(self.run.tasks[move["task"]].task.paths, "M")
        self.record("absorbed", task=move["task"], base="tree", head="tree", files=files)

    def inspect(self, move: Json) -> None:
        self.record("inspected", task=move["task"], gates=self.jobs[move["task"]].gates)

    def land(self, move: Json) -> None:
        self.record("landed", task=move["task"])

    def confirm_tree(self, move: Json) -> None:
        self.record("tree_confirmed")
