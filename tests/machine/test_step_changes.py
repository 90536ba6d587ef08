"""The table of step changes is what the machine does, and the manual's diagram is that table."""

import random
from dataclasses import replace

import pytest

from benchmarks.schedule.engine import TREE
from msd_tools.machine import effects
from msd_tools.machine.enums import Step, TicketEnd
from msd_tools.machine.events.build import BuildResumed, ChangeVanished
from msd_tools.machine.events.plan import PlanRead
from msd_tools.machine.events.review import Inspected
from msd_tools.policy.report_types import Failure
from tests.machine.simulation import VERIFIED, WRONG, Simulation, opened, task
from tests.machine.step_changes import FROM_ANY_STEP, PAGE, STEP_CHANGES, diagram


class RandomWalk(Simulation):
    """Agents, checks and the user do anything, and the engine sometimes finds trouble in git."""

    def __init__(self, seed):
        self.luck = luck = random.Random(seed)
        self.options = {
            "schedule": luck.choice(["plan", "eager"]),
            "mode": VERIFIED,
        }
        oddity = luck.choice([{}, {"ticked_elsewhere": True}, {"checks_only": True}])
        status = luck.choice(["pending", "pending", "blocked"])
        first = task("T1", parallel=True, status=status, **oddity)
        super().__init__(first, task("T2", parallel=True), task("T3", "T2"), **self.options)

    def sometimes(self):
        return self.luck.random() < 0.15

    def absorbed(self, built):
        event = super().absorbed(built)
        if built.step is Step.INSPECT and not built.build.was_asked_to_claim and self.sometimes():
            event.to_claim = ["stray.txt"]
        return event

    def carry_out(self, move):
        match move:
            case effects.Survey() if self.sometimes():
                self.record(BuildResumed(move.task))
            case effects.Inspect() if (
                self.run.tasks[move.task].build.recovered and self.sometimes()
            ):
                self.record(BuildResumed(move.task, [WRONG]))
            case effects.Inspect() if self.sometimes():
                self.record(Inspected(move.task, ["qa"], proven=[WRONG]))
            case effects.Land() if self.sometimes():
                self.record(ChangeVanished(move.task, TREE))
            case _:
                super().carry_out(move)

    def act(self):
        if not self.run.running:
            self.happen(opened(**self.options))
        elif self.luck.random() < 0.05:
            edited = replace(self.luck.choice(self.run.planned).spec, text=str(self.luck.random()))
            self.happen(PlanRead([edited], ["T1", "T2", "T3"]))
        else:
            assert self.due, "a running run waits for nobody"
            self.take(self.luck.choice(self.due))

    def take(self, name):
        if name.startswith("ask "):
            self.answer(self.luck.choice(next(iter(self.run.questions.values())).options).id)
        elif name == "check":
            self.check(green=self.luck.random() < 0.7)
        elif self.sometimes():
            self.void(name, self.luck.choice([TicketEnd.LOST, TicketEnd.INTERRUPTED]))
        elif name.endswith(" executor"):
            self.report(name.split()[0])
        elif self.sometimes():
            self.judge(name, WRONG)
        else:
            causes = self.run.tasks[name.split()[0]].checks.possible_causes
            self.judge(name, failures=[Failure("test_x", cause) for cause in causes])


@pytest.mark.slow
def test_random_runs_make_every_change_in_the_table_and_no_other():
    made = set()
    for seed in range(200):
        walk = RandomWalk(seed)
        for _ in range(60):
            if walk.run.state != "completed":
                walk.act()
        made |= walk.step_changes
    assert made == set(STEP_CHANGES)


def test_the_table_leads_to_every_step():
    assert {after for _, after, _ in STEP_CHANGES} == set(Step)


def test_the_manuals_diagram_is_up_to_date():
    page = PAGE.read_text("utf-8")
    assert diagram() in page, "run `python -m tests.machine.step_changes`"
    assert [name for name in FROM_ANY_STEP if f"`{name}`" not in page] == []
