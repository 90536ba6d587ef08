"""A stand-in for the engine, which runs MSD's own state machine with no git and no agents."""

from __future__ import annotations

from typing import cast

from msd_tools.engine.context import RunContext
from msd_tools.engine.effects import questions
from msd_tools.engine.effects.static_checks import gates_for, is_checks_only
from msd_tools.machine import chains, effects
from msd_tools.machine.events.base import Event
from msd_tools.machine.events.build import Absorbed
from msd_tools.machine.events.checks import TreeConfirmed
from msd_tools.machine.events.review import Inspected, Landed, StagedTogether
from msd_tools.machine.events.run import WaveBegan
from msd_tools.machine.events.tickets import Issued
from msd_tools.machine.schedule import next_move
from msd_tools.machine.state import Run
from msd_tools.machine.task_run import Link, TaskRun
from msd_tools.plans.model import Task

TREE = "tree"
"""Stands for every snapshot."""


class SimulatedEngine:
    """Answers each move with the event that the real effect records when nothing is in the way.

    Each build or fix edits exactly the files that its task declares.
    """

    def __init__(self) -> None:
        self.run = Run()
        # Choosing gates and asking questions need only `run`, `record` and `spec_of`.
        self.context = cast(RunContext, self)

    def record(self, event: Event) -> None:
        self.run.apply(event)

    def spec_of(self, task: TaskRun) -> Task:
        return task.spec

    def advance(self) -> None:
        while (move := next_move(self.run)) is not None:
            self.carry_out(move)

    def carry_out(self, move: effects.Move) -> None:
        tasks = self.run.tasks
        ticket = f"ticket-{len(self.run.tickets) + 1}"
        match move:
            case Event():
                self.record(move)
            case effects.Begin():
                gates = {name: gates_for(self.context, tasks[name]) for name in move.tasks}
                no_agent = [name for name in move.tasks if is_checks_only(self.run, tasks[name])]
                self.record(WaveBegan(move.tasks, TREE, gates, checks_only=no_agent))
            case effects.Issue():
                event = Issued(ticket, move.task, move.role, TREE, move.attempt, move.agent)
                event.model, event.effort = move.choice.model, move.choice.effort
                event.resume, event.command = move.resume, move.command
                self.record(event)
            case effects.Absorb():
                self.record(self.absorbed(tasks[move.task]))
            case effects.Inspect():
                choice = gates_for(self.context, tasks[move.task])
                self.record(Inspected(move.task, choice.gates, choice.later))
            case effects.Land():
                self.land(tasks[move.task])
            case effects.Ask():
                questions.ask(self.context, move)
            case effects.Answer():
                questions.answer(self.context, move)
            case effects.ConfirmTree():
                self.record(TreeConfirmed())
            case _:
                raise NotImplementedError(f"{move} is not simulated")

    def absorbed(self, task: TaskRun) -> Absorbed:
        """A fix for the review of the whole change edits the last task that it covers."""
        covers = task.review.covers
        paths = (self.run.tasks[covers[-1]] if covers else task).spec.paths
        event = Absorbed(task.id, TREE, TREE, dict.fromkeys(paths, "M"))
        if chains.records_links(self.run):
            beneath = [other.id for other in chains.chain_of(self.run, task) if other.is_unlanded]
            event.links = [Link(task.id, TREE, TREE, paths, beneath)]
        return event

    def land(self, task: TaskRun) -> None:
        group = chains.landing_group(self.run, task)
        if not task.change.is_staged and (len(group) > 1 or len(task.change.links) > 1):
            self.record(StagedTogether([each.id for each in group], []))
        else:
            self.record(Landed(task.id, list(task.change.files)))
