"""What events do to one task, on its way from `waiting` to `done`."""

from __future__ import annotations

from collections.abc import Callable

from msd_tools.errors import Json
from msd_tools.machine.state import Run
from msd_tools.machine.task_run import TaskRun
from msd_tools.machine.transitions import (
    close,
    end_spell,
    halt,
    reopen,
    start_over,
    strike,
    take_verdict,
    tree_changed,
    withdraw,
)


def wrote(run: Run, work: TaskRun, event: Json) -> None:
    work.written.update(event["paths"])


def committed(run: Run, work: TaskRun, event: Json) -> None:
    work.written.update(event["paths"])
    work.committed = event["mark"]


def built(run: Run, work: TaskRun, event: Json) -> None:
    ticket = close(run, event["ticket"], "filed", event["at"])
    end_spell(work, ticket, event, watched=True)
    work.written.update(event.get("paths", []))
    work.report = event["report"]
    work.midway = work.report["status"] == "needs_input"
    asked_so_far = work.strikes.get("question", 0)
    work.strikes = {"question": asked_so_far + 1} if work.midway else {}
    if not work.midway:
        work.step = "inspect"


def malformed(run: Run, work: TaskRun, event: Json) -> None:
    strike(work, "malformed")


def absorbed(run: Run, work: TaskRun, event: Json) -> None:
    work.spells.clear()
    work.base, work.head, work.files = event["base"], event["head"], event["files"]
    work.shared.update(event.get("shared", []))
    work.checks, work.committed = [], event.get("mark", "")
    work.doubts.extend(event.get("doubts", []))
    if event.get("tree_moved", True):
        tree_changed(run)


def resumed(run: Run, work: TaskRun, event: Json) -> None:
    """There is nothing to judge, so an executor takes the task up again at no cost."""
    withdraw(run, work)
    work.step, work.recovered, work.recovery = "build", False, {}
    work.to_fix = [*work.to_fix, *event.get("findings", [])]


def vanished(run: Run, work: TaskRun, event: Json) -> None:
    work.base = work.head = event["base"]
    work.files, work.committed, work.rejected_head, work.overridden = {}, "", "", False
    tree_changed(run)
    resumed(run, work, event)


def surveyed(run: Run, work: TaskRun, event: Json) -> None:
    work.spells[-1].after = event["after"]


def recovering(run: Run, work: TaskRun, event: Json) -> None:
    work.step, work.recovered, work.recovery = "inspect", True, {}
    work.report = {"summary": work.report.get("summary", "")}


def restarting(run: Run, work: TaskRun, event: Json) -> None:
    work.errand, work.errand_facts = "restart", {**work.recovery, "otherwise": "build"}
    work.step, work.midway, work.recovery = "build", False, {}


def inspected(run: Run, work: TaskRun, event: Json) -> None:
    work.gates, work.leads = event["gates"], event.get("leads", [])
    work.unjustified = event.get("unjustified", [])
    work.checks, work.excuses, work.suspects = [], [], []
    work.recovered = work.midway = work.blames_sibling = False
    qa = event.get("qa_stands") and work.last_verdicts.get("qa")
    work.verdicts = {"qa": qa} if qa else {}
    run.deferred.extend(item for item in event.get("deferred", []) if item not in run.deferred)
    work.step = "check"
    _reject_on(work, event.get("proofs", []))


def checked(run: Run, work: TaskRun, event: Json) -> None:
    work.checks, work.excuses, work.suspects = event["results"], event["excuses"], event["suspects"]
    work.blames_sibling = work.owns_red = False
    if work.excuses:  # Only QA can tell whose fault the red is.
        work.verdicts.pop("qa", None)
        work.gates = list(dict.fromkeys(["qa", *work.gates]))
    work.step = "gates"
    _reject_on(work, event["proofs"])


def _reject_on(work: TaskRun, proofs: list[Json]) -> None:
    """A proof stands as a gate's verdict, so no gate is asked."""
    if proofs:
        work.step, work.verdicts["checks"] = "gates", {"blocking": proofs}


def judged(run: Run, work: TaskRun, event: Json) -> None:
    ticket = close(run, event["ticket"], "filed", event["at"])
    work.strikes.pop("lost", None)
    work.strikes.pop("malformed", None)
    if event.get("drift"):
        work.withheld[ticket.role] = event
    else:
        take_verdict(run, work, event)


def rejected(run: Run, work: TaskRun, event: Json) -> None:
    work.rejections, work.rejected_head = work.rejections + 1, work.head
    work.to_fix, work.last_severity = event["findings"], event["severity"]
    work.verdicts = {}
    work.held = False
    work.step = "blocked" if event["blocks"] else "build"


def passed(run: Run, work: TaskRun, event: Json) -> None:
    work.step = "passed"


def landed(run: Run, work: TaskRun, event: Json) -> None:
    work.step, work.conflicts = "done", event.get("conflicts", [])
    run.warnings = [text for text in run.warnings if text != event.get("settles")]
    cause = "test_first" if work.task.test_first else "baseline"
    for result in work.checks:
        if not result["green"] and (work.task.test_first or work.overridden):
            run.known_red.setdefault(result["command"], cause)
    if not work.overridden:
        work.to_fix = []


def errand_done(run: Run, work: TaskRun, event: Json) -> None:
    errand, work.errand = work.errand, ""
    tree_changed(run)
    for ticket in run.open.values():
        ticket.disturbed.update(event["touched"])
    if event.get("conflicts"):
        halt(run, "blocked", event["reason"])
        work.step = work.errand_facts["otherwise"]
        work.overridden &= work.step == "done"
    elif "base" in event:
        vanished(run, work, event)
    elif errand == "restart":
        work.head, work.files = event["head"], event["files"]
        work.committed = work.rejected_head = ""
    elif errand == "set_aside":
        work.committed = ""
    elif errand == "undo":
        start_over(run, work)


def undoing(run: Run, work: TaskRun, event: Json) -> None:
    work.errand, work.errand_facts = "undo", {"otherwise": work.step}


def status_edited(run: Run, work: TaskRun, event: Json) -> None:
    work.booked = status = event["status"]
    withdraw(run, work)
    if status == "done":
        work.step, work.overridden = "done", True
    elif status == "blocked":
        work.step, work.held = "aside" if work.step == "aside" else "blocked", True
        reopen(run)
    else:
        fresh = start_over(run, work)
        if work.step == "done":
            fresh.may_be_empty = True
        elif work.step != "aside":  # What it wrote so far must still pass the gates.
            fresh.base, fresh.head, fresh.files = work.base, work.head, work.files
            fresh.spells, fresh.written = work.spells, work.written
            fresh.committed = work.committed


def status_overruled(run: Run, work: TaskRun, event: Json) -> None:
    work.booked = event["status"]


HANDLERS: dict[str, Callable[[Run, TaskRun, Json], None]] = {
    handler.__name__: handler
    for handler in (
        wrote, committed, built, malformed, absorbed, resumed, inspected, checked, judged, rejected,
        passed, landed, errand_done, undoing, status_edited, status_overruled, surveyed, recovering,
        restarting, vanished,
    )
}  # fmt: skip
