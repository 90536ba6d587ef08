"""Which event may move a task from which step to which. The machine's tests hold it to this.

`python -m tests.machine.step_changes` draws the table into docs/architecture.md.
"""

import re

from msd_tools.machine.enums import Step
from tests.support import ROOT

PAGE = ROOT / "docs/architecture.md"

STEP_CHANGES = [
    (Step.WAITING, Step.BUILD, "WaveBegan"),
    (Step.WAITING, Step.INSPECT, "WaveBegan"),
    (Step.WAITING, Step.CHECK, "WaveBegan"),
    (Step.BUILD, Step.INSPECT, "Built"),
    (Step.BUILD, Step.INTERRUPTED, "Voided"),
    (Step.INTERRUPTED, Step.BUILD, "BuildResumed"),
    (Step.INTERRUPTED, Step.BUILD, "Restarting"),
    (Step.INTERRUPTED, Step.INSPECT, "Recovering"),
    (Step.INSPECT, Step.BUILD, "Absorbed"),
    (Step.INSPECT, Step.BUILD, "BuildResumed"),
    (Step.INSPECT, Step.CHECK, "Inspected"),
    (Step.INSPECT, Step.GATES, "Inspected"),
    (Step.CHECK, Step.GATES, "Checked"),
    (Step.CHECK, Step.INSPECT, "PlanRead"),
    (Step.GATES, Step.PASSED, "Passed"),
    (Step.GATES, Step.BUILD, "Rejected"),
    (Step.GATES, Step.BLOCKED, "Rejected"),
    (Step.GATES, Step.INSPECT, "PlanRead"),
    (Step.GATES, Step.DONE, "Concluded"),
    (Step.PASSED, Step.DONE, "Landed"),
    (Step.PASSED, Step.GATES, "Checked"),
    (Step.PASSED, Step.BUILD, "ChangeVanished"),
    (Step.PASSED, Step.INSPECT, "PlanRead"),
    (Step.BLOCKED, Step.ASIDE, "Answered"),
    (Step.BLOCKED, Step.BUILD, "Answered"),
    (Step.BLOCKED, Step.PASSED, "Answered"),
    (Step.BLOCKED, Step.WAITING, "Answered"),
    (Step.ASIDE, Step.BUILD, "Answered"),
    (Step.ASIDE, Step.PASSED, "Answered"),
    (Step.ASIDE, Step.WAITING, "Answered"),
]
FROM_ANY_STEP = ("StatusEdited", "Reverted", "Redoing")
"""The user's edit of a status, and taking a change out or putting it back."""


def diagram():
    events = {}
    for before, after, event in STEP_CHANGES:
        events.setdefault((before, after), []).append(event)
    lines = ["```mermaid", "stateDiagram-v2", f"    [*] --> {Step.WAITING}"]
    for (before, after), names in events.items():
        lines.append(f"    {before} --> {after}: {', '.join(names)}")
    return "\n".join([*lines, f"    {Step.DONE} --> [*]", "```"])


def with_diagram(page):
    return re.sub(r"(?s)```mermaid\n.*?```", diagram(), page, count=1)


if __name__ == "__main__":
    PAGE.write_text(with_diagram(PAGE.read_text("utf-8")), "utf-8")
