"""What is wrong in the documents around a plan: those missing, the PRD, the state file."""

from __future__ import annotations

import re
from collections.abc import Iterator

from msd_tools.errors import MsdError
from msd_tools.plans.agent_spec import state
from msd_tools.plans.agent_spec.ids import KnownIds
from msd_tools.plans.agent_spec.layout import Layout
from msd_tools.plans.agent_spec.task_file import read_composed
from msd_tools.plans.agent_spec.values import STRUCK
from msd_tools.plans.markdown import Outline
from msd_tools.plans.model import Plan, Problem
from msd_tools.plans.writer import Progress
from msd_tools.store.files import read_text

_INPUTS = {"prd": "prd.md", "tech_spec": "tech_spec.md", "qa_context": ".qa_context.md"}
# An id that opens a bullet, a row or a heading. Elsewhere it may be another feature's.
_DEFINITION = re.compile(r"(?:[\W_]|\d+[.)]|\[[xX]\])*((?:CA|US)-?[0-9]{1,6})(?![^\W_])")


def document_problems(plan: Plan) -> Iterator[Problem]:
    if plan.format == "taskcard":
        return
    layout = Layout.around(plan.top / plan.path, plan.top)
    if layout.state.is_file():
        try:
            state.with_progress(read_text(layout.state), Progress("running", 0, 0, []))
            yield from _unapproved(plan, layout)
        except MsdError as error:
            name = layout.name_of(layout.state)
            message = f"{layout.state.name} {str(error).rpartition(': ')[2]}, so it is not updated"
            yield Problem("warning", "bad_state_file", message, error.hint, name, error.line)
    missing = [name for key, name in _INPUTS.items() if key not in plan.references]
    if missing and plan.format == "sdd" and any(task.status != "done" for task in plan.tasks):
        message = f"the feature has no {', '.join(missing)}, so agents go by the tasks alone"
        remedy = "Put each beside the plan, or name its place under `paths` in .msd/config.yaml."
        yield Problem("warning", "missing_input", message, remedy, plan.path)
    if prd := plan.references.get("prd"):
        try:
            yield from _uncovered(plan, prd)
        except MsdError as error:
            yield Problem("warning", error.code, str(error), error.hint, prd, error.line)


def _unapproved(plan: Plan, layout: Layout) -> Iterator[Problem]:
    step, status = state.approval(read_text(layout.state))
    is_new = all(task.status == "pending" for task in plan.tasks)
    if is_new and status in ("pending", "in_progress"):
        message = f"the plan is not approved: its step {step} is {status}"
        remedy = "Review and approve it with /msd:agent-spec-sdd-generate-task-plan."
        yield Problem("warning", "unapproved_plan", message, remedy, layout.name_of(layout.state))


def _uncovered(plan: Plan, prd: str) -> Iterator[Problem]:
    lines: dict[str, int] = {}
    for line, text in Outline(read_composed(plan.top / prd)).lines():
        if defined := _DEFINITION.match(STRUCK.sub("", text)[:200]):
            lines.setdefault(defined[1], line)
    known = KnownIds(lines)
    covered = {each for task in plan.tasks for each in known.mentions(task.text)}
    # Stories are traced to tasks in the plan's own table.
    for table in Outline(read_composed(plan.top / plan.path)).tables():
        for row in table.rows:
            if re.search(r"\bT\d", " ".join(row.cells[1:])):
                covered.update(known.mentions(row.cell(0)))
    for name, line in lines.items():
        if name not in covered:
            remedy = f"Name {name} in the task that delivers it, or add that task."
            yield Problem(
                "warning", "uncovered_criterion", f"no task covers {name}", remedy, prd, line
            )
