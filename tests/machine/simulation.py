"""Plays the agents and the user against the state machine alone, with no git and no files."""

import json

from benchmarks.schedule.engine import TREE, SimulatedEngine
from msd_tools.engine.journal_format import decode, encode
from msd_tools.machine import effects
from msd_tools.machine.check_state import CheckResult
from msd_tools.machine.enums import TicketEnd, Verification
from msd_tools.machine.events.build import Built
from msd_tools.machine.events.checks import CheckRan
from msd_tools.machine.events.plan import PlanRead
from msd_tools.machine.events.revert import Reverted
from msd_tools.machine.events.review import Judged
from msd_tools.machine.events.run import CheckChoice, Concluded, ExecutorChoice, Opened
from msd_tools.machine.events.tickets import AgentIdentified, Claimed, Voided
from msd_tools.machine.topics import TaskInterrupted
from msd_tools.plans.findings import Finding
from msd_tools.plans.mode import RunMode
from msd_tools.plans.model import Task
from msd_tools.policy.report_types import ExecutorReport, GateReport
from msd_tools.policy.verdict import judge
from msd_tools.store.config import Check, Config
from tests.machine.step_changes import FROM_ANY_STEP, STEP_CHANGES

WRONG = Finding(category="logic", problem="It is wrong.")
VERIFIED = RunMode(signs_off=True, verifies=True, model_profile={})


def task(name, *deps, **more):
    return Task(name, **{"deps": list(deps), "paths_modify": [f"src/{name}.py"]} | more)


def opened(schedule="plan", **options):
    usual = {
        "mode": RunMode(),
        "config": Config(schedule=schedule),
        "executor": ExecutorChoice("builder"),
        "checks": CheckChoice([Check("suite")]),
    }
    return Opened("plan.md", "checklist", "", **usual | options)


class Simulation(SimulatedEngine):
    """Every event goes through the stored format, and must keep to the table of step changes."""

    def __init__(self, *tasks, **options):
        super().__init__()
        self.step_changes = set()
        tasks = list(tasks or [task("T1")])
        self.record(opened(**options))
        self.happen(PlanRead(tasks, [each.id for each in tasks]))

    def record(self, event):
        before, name = self.steps, type(event).__name__
        super().record(decode(json.loads(json.dumps(encode(event)))))
        for task_id, step in self.steps.items():
            if before.get(task_id, step) != step and name not in FROM_ANY_STEP:
                assert (before[task_id], step, name) in STEP_CHANGES
                self.step_changes.add((before[task_id], step, name))

    def carry_out(self, move):
        match move:
            case effects.Survey():
                topic = TaskInterrupted("files", unknown=[])
                super().carry_out(effects.Ask(topic, move.task))
            case effects.CarryOutRevert():
                self.record(Reverted(move.task, self.run.tasks[move.task].revert.kind, TREE))
            case effects.Conclude():
                self.record(Concluded(Verification.PASSED, []))
            case _:
                super().carry_out(move)

    def happen(self, event):
        self.record(event)
        self.advance()
        return self

    @property
    def steps(self):
        return {name: each.step for name, each in self.run.tasks.items()}

    @property
    def due(self):
        """What the run waits for, such as "T1 executor", "check" or "ask blocked"."""
        tickets = self.run.open.values()
        names = ["check" if t.role == "check" else f"{t.task} {t.role}" for t in tickets]
        return names + [f"ask {each.topic.kind}" for each in self.run.questions.values()]

    def ticket(self, name):
        assert name in self.due
        return list(self.run.open.values())[self.due.index(name)]

    def claim(self, name):
        ticket = self.ticket(name)
        self.record(Claimed(ticket.id, TREE))
        self.record(AgentIdentified(ticket.id, ticket.resume or f"agent of {ticket.id}"))
        return ticket

    def check(self, green=True):
        ticket = self.ticket("check")
        result = CheckResult(ticket.command, green, code=0 if green else 1)
        return self.happen(CheckRan(ticket.id, ticket.task, result))

    def checks(self):
        while "check" in self.due:
            self.check()
        return self

    def report(self, name, status="done", **fields):
        ticket = self.claim(f"{name} executor")
        return self.happen(Built(name, ticket.id, TREE, ExecutorReport(status, **fields)))

    def build(self, name):
        return self.checks().report(name).checks()

    def judge(self, name, *findings, **fields):
        ticket = self.claim(name)
        verdict = judge(GateReport(list(findings), **fields), ticket.role, self.run.config)
        return self.happen(Judged(ticket.task, ticket.id, verdict))

    def approve(self, name):
        return self.judge(f"{name} qa").judge(f"{name} tech_review")

    def block(self, name):
        for _ in range(3):
            self.build(name).judge(f"{name} qa", WRONG)
        return self

    def void(self, name, why=TicketEnd.LOST):
        ticket = self.claim(name)
        return self.happen(Voided(ticket.id, ticket.task, why, TREE))

    def ask(self, topic, task_id=""):
        """Put a question that the engine raises from what it finds in git."""
        self.carry_out(effects.Ask(topic, task_id))
        return self

    def answer(self, option, text=""):
        self.carry_out(effects.Answer(next(iter(self.run.questions)), option, "user", text))
        self.advance()
        return self
