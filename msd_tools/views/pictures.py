"""The report's two Mermaid pictures."""

from __future__ import annotations

from collections import Counter
from datetime import datetime, timedelta

from msd_tools.engine.progress import name_of
from msd_tools.machine.state import Run
from msd_tools.machine.task_run import TaskRun
from msd_tools.messages import say, word
from msd_tools.plans.graph import ancestors
from msd_tools.store.roles import label_of
from msd_tools.views.cost import Call, Cost
from msd_tools.views.markup import Escaper
from msd_tools.views.status import step_of

MOST_TASKS = 100
# Mermaid draws nothing past these.
_MOST_EDGES = 500
_MOST_CHARACTERS = 50_000
_MOST_BARS = 40
_FEW_COLUMNS = 5
_STYLES = {
    "done": "fill:#dafbe1,stroke:#1a7f37,color:#1f2328",
    "fixed": "fill:#fff8c5,stroke:#9a6700,color:#1f2328",
    "trouble": "fill:#ffebe9,stroke:#cf222e,color:#1f2328",
    "left": "fill:#f6f8fa,stroke:#8c959f,color:#1f2328",
}
_TAGS = {"done": "done, ", "fixed": "active, ", "trouble": "crit, ", "left": ""}
_GANTT = (
    '%%{init: {"gantt": {"useWidth": 900}}}%%',
    "gantt",
    "dateFormat YYYY-MM-DD HH:mm:ss.SSS",
    "todayMarker off",
)
_MIDNIGHT = datetime(2000, 1, 1)


def task_graph(run: Run, escape: Escaper) -> str:
    """Empty where the plan is too large to draw. An arrow that others imply is left out."""
    planned = run.planned
    if len(planned) > MOST_TASKS:
        return ""
    above = ancestors([task.spec for task in planned])
    node = {task.id: f"t{number}" for number, task in enumerate(planned)}
    nodes, edges = [], []
    for task in planned:
        label = f"{escape.mermaid(task.id, 30)}<br>{escape.mermaid(task.spec.title, 40)}"
        nodes.append(f'{node[task.id]}["{label}"]:::{_standing(task)}')
        needs = [need for need in task.spec.waits_for if need in node]
        implied = set().union(*(above[need] for need in needs))
        edges += [f"{node[need]} --> {node[task.id]}" for need in needs if need not in implied]
    styles = [f"classDef {name} {style}" for name, style in _STYLES.items()]
    lines = [f"flowchart {_direction(planned, above)}", *nodes, *edges, *styles]
    return _picture(lines) if len(edges) <= _MOST_EDGES else ""


def _direction(planned: list[TaskRun], above: dict[str, set[str]]) -> str:
    """The longer side goes down the page, where there is room."""
    depth: dict[str, int] = {}
    for task in sorted(planned, key=lambda task: len(above[task.id])):
        depth[task.id] = 1 + max((depth.get(need, 0) for need in above[task.id]), default=0)
    layers = Counter(depth.values())
    return "LR" if len(layers) <= max([_FEW_COLUMNS, *layers.values()]) else "TD"


def _standing(task: TaskRun) -> str:
    step = step_of(task)
    if step == "done":
        return "fixed" if task.rejections else "done"
    return "trouble" if step in ("blocked", "aside", "overridden", "unstaged") else "left"


def timeline(run: Run, cost: Cost, escape: Escaper) -> str:
    """A bar for each call, or where those are many, for each task."""
    if not cost.calls or len(cost.by_task) > MOST_TASKS + 2:
        return ""
    axis = (
        "%M:%S" if cost.seconds < 3600 else "%-Hh%M" if cost.seconds < 86400 else say("report.days")
    )
    lines = [*_GANTT, f"axisFormat {axis}"]
    for task_id, calls in cost.by_task.items():
        task = run.tasks.get(task_id)
        if is_detailed(cost):
            lines.append(f"section {escape.mermaid(name_of(run, task_id), 24)}")
            lines += [_bar(_label(call), _tag(call), [call]) for call in calls]
        else:
            label = escape.mermaid(f"{name_of(run, task_id)} {task.spec.title if task else ''}", 40)
            # A line that starts with one of Mermaid's keywords, or a date, would be no bar.
            label = label if label[0] == "#" else f"#{ord(label[0])};{label[1:]}"
            lines.append(_bar(label, _TAGS[_standing(task) if task else "done"], calls))
    return _picture(lines)


def is_detailed(cost: Cost) -> bool:
    return len(cost.calls) <= _MOST_BARS


def _label(call: Call) -> str:
    again = f" {call.attempt}" if call.attempt > 1 else ""
    result = "" if call.result in ("done", "passed") else f", {word(call.result)}"
    return f"{word(label_of(call.role))}{again}{result}"


def _tag(call: Call) -> str:
    if call.result in ("rejected", "failed"):
        return _TAGS["trouble"]
    return _TAGS["fixed" if call.role == "executor" else "done"]


def _bar(label: str, tag: str, calls: list[Call]) -> str:
    span = (calls[0].start, max(call.start + (call.seconds or 0) for call in calls))
    times = ((_MIDNIGHT + timedelta(seconds=at)).isoformat(" ", "milliseconds") for at in span)
    return f"{label} :{tag}{', '.join(times)}"


def _picture(lines: list[str]) -> str:
    text = "\n  ".join(lines)
    return text if len(text) <= _MOST_CHARACTERS else ""
