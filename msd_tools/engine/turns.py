"""Carries out the state machine's moves until the run waits for somebody."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from typing_extensions import assert_never

from msd_tools.engine import plan_files
from msd_tools.engine.context import RunContext, open_run
from msd_tools.engine.effects import (
    absorb,
    final_tree,
    landing,
    ownership,
    phase,
    questions,
    revert,
    static_checks,
    tickets,
)
from msd_tools.engine.reconcile import reconcile
from msd_tools.errors import MsdError
from msd_tools.machine import effects
from msd_tools.machine.events.base import Event
from msd_tools.machine.schedule import next_move


@contextmanager
def turn(plan: str, cwd: Path) -> Iterator[RunContext]:
    """Take in what the user changed, let the caller record what happened, then move on."""
    with open_run(plan, cwd) as context:
        reconcile(context)
        try:
            yield context
        except MsdError:
            advance(context)
            raise
        advance(context)


def advance(context: RunContext) -> None:
    while not context.off_branch and (move := next_move(context.run)) is not None:
        _carry_out(context, move)
    plan_files.sync(context)


def _carry_out(context: RunContext, move: effects.Move) -> None:
    tasks = context.run.tasks
    match move:
        case Event():
            context.record(move)
        case effects.Begin():
            tickets.begin(context, move)
        case effects.Issue():
            tickets.issue(context, move)
        case effects.Absorb():
            absorb.absorb(context, tasks[move.task])
        case effects.Survey():
            ownership.survey(context, tasks[move.task])
        case effects.Inspect():
            static_checks.inspect(context, tasks[move.task])
        case effects.Land():
            landing.land(context, tasks[move.task])
        case effects.CarryOutRevert():
            revert.carry_out(context, tasks[move.task])
        case effects.Ask():
            questions.ask(context, move)
        case effects.Answer():
            questions.answer(context, move)
        case effects.CloseWave():
            phase.close_wave(context)
        case effects.ConfirmTree():
            final_tree.confirm_tree(context)
        case effects.Conclude():
            phase.conclude(context)
        case _:
            assert_never(move)
