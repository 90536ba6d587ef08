"""How many fresh agents `--schedule eager` would save on a plan that keeps agent-spec's order."""

from __future__ import annotations

from msd_tools.engine.context import RunContext
from msd_tools.errors import Json
from msd_tools.machine.dispatch import model_for
from msd_tools.machine.state import Run
from msd_tools.plans.graph import ancestors, in_order
from msd_tools.plans.model import AGENT_SPEC_FORMATS
from msd_tools.policy.gates import choose_gates, leave_to_whole_review
from msd_tools.store.roles import EXECUTOR


def eager_saving(context: RunContext) -> Json | None:
    """The agents of a run with no rejection, `now` and under `eager`, if it has yet to begin."""
    run = context.run
    if run.format not in AGENT_SPEC_FORMATS or run.eager or run.waves.count or len(run.left) < 2:
        return None
    now, eager, later = 0, _builders(run), set()
    for task in run.left:
        spec = context.spec_of(task)
        own = choose_gates(spec, run.config)
        fewer = leave_to_whole_review(own, spec, run.config, [])
        now += 1 + len(own.gates)
        eager += len(fewer.gates)
        later.update(fewer.later)
    eager += len(later)
    return {"now": now, "eager": eager} if eager < now else None


def _builders(run: Run) -> int:
    """One for each line of tasks that follow one another on the same model."""
    specs = [task.spec for task in run.planned]
    above, left = ancestors(specs), {task.id for task in run.left}
    last_built: dict[str, str | None] = {}
    for spec in in_order(specs):
        if spec.id in left:
            model = model_for(run, run.tasks[spec.id], EXECUTOR).model
            idle = (task for task in last_built if task in above[spec.id])
            last_built.pop(next((task for task in idle if last_built[task] == model), ""), None)
            last_built[spec.id] = model
    return len(last_built)
