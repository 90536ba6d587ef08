"""Carries out the state machine's moves until the run waits for somebody."""

from __future__ import annotations

import importlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from msd_tools.engine import plan_files
from msd_tools.engine.context import RunContext, open_run
from msd_tools.engine.reconcile import reconcile
from msd_tools.errors import MsdError
from msd_tools.machine.schedule import next_move

# Most commands make one or two kinds of move, so each kind is imported when it comes up.
_EFFECTS = {
    "absorb": "ownership",
    "survey": "ownership",
    "inspect": "static_checks",
    "ask": "questions",
    "answer": "questions",
    "begin": "tickets",
    "issue": "tickets",
    "land": "landing",
    "confirm_tree": "landing",
    "errand": "revert",
    "close_wave": "phase",
    "conclude": "phase",
}


def advance(context: RunContext) -> None:
    while not context.off_branch and (move := next_move(context.run)):
        if "event" in move:
            context.record(move)
        else:
            effects = importlib.import_module(f"msd_tools.engine.effects.{_EFFECTS[move['do']]}")
            getattr(effects, move["do"])(context, move)
    plan_files.sync(context)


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
