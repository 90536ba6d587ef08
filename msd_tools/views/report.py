"""A run as Markdown for a pull request. Its layout is references/views/report.md."""

from __future__ import annotations

import re
from functools import partial

import jinja2

from msd_tools.engine.progress import name_of
from msd_tools.errors import MsdError
from msd_tools.machine.enums import Step
from msd_tools.machine.events.review import Landed
from msd_tools.machine.task_run import PHASE
from msd_tools.messages import listing, say, word
from msd_tools.plans.findings import Finding
from msd_tools.store.paths import REFERENCES
from msd_tools.store.roles import label_of
from msd_tools.text import amount, count, duration
from msd_tools.views import history, pictures
from msd_tools.views.cost import add_up
from msd_tools.views.markup import Escaper, Markup
from msd_tools.views.run_view import RunView
from msd_tools.views.status import cost_of, open_findings, standing, step_of

_RED_CHECK = re.compile(r"`(.+?)` ([^`]+?) (?:Its log is|O log está em) ", re.S)


def report(view: RunView) -> str:
    run = view.run
    if not view.was_run:
        raise MsdError("no_run", f"{view.plan_path} has no run here", say("hint.no_run"))
    escape, cost = Escaper(view.top), cost_of(view)
    # Every value is escaped on its way out, so the template cannot forget one.
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(REFERENCES / "views"),
        undefined=jinja2.StrictUndefined,
        finalize=escape.markdown,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    helpers = (add_up, amount, count, duration, listing, open_findings, step_of, word, escape.code)
    environment.filters |= {helper.__name__: helper for helper in helpers}
    environment.filters |= {"role": lambda role: word(label_of(role)), "markup": Markup}
    environment.filters["name"] = lambda task_id: name_of(run, task_id)
    environment.filters["problem"] = lambda found: _problem(found, escape)
    landed = {event.task: event for event in run.events if isinstance(event, Landed)}
    done = [task for task in run.planned if task.step is Step.DONE and not task.overridden]
    return environment.get_template("report.md").render(
        standing(view),
        say=partial(_say, escape),
        run=run,
        cost=cost,
        changed=[t for t in run.tasks.values() if t.step is Step.DONE and t.change.files],
        unfinished=[t for t in run.tasks.values() if t.step is not Step.DONE],
        gaps=open_findings(run.tasks[PHASE]) if PHASE in run.tasks else [],
        graph=Markup(pictures.task_graph(run, escape)),
        timeline=Markup(pictures.timeline(run, cost, escape)),
        detailed=pictures.is_detailed(cost),
        catches=history.catches(run),
        checks=history.checks(run),
        decisions=history.decisions(run),
        ungated=[task.id for task in done if task.id in landed and not landed[task.id].gates],
        done_before=[task.id for task in done if task.id not in landed],
    )


def _say(escape: Escaper, key: str, /, **facts: object) -> Markup:
    """The catalogue's Markdown, with what fills it in escaped."""
    return Markup(say(f"report.{key}", **{k: escape.markdown(v) for k, v in facts.items()}))


def _problem(found: Finding, escape: Escaper) -> str:
    """The finding's text, without a red check's log, which is of no use off this machine."""
    red = _RED_CHECK.match(found.problem)
    return Markup(f"{escape.code(red[1])} {escape.markdown(red[2])}") if red else found.problem
