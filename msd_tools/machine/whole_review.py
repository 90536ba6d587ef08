"""When the later gates judge the whole change at once, in place of each task."""

from __future__ import annotations

from msd_tools.machine.chains import can_be_built_on
from msd_tools.machine.enums import Step
from msd_tools.machine.events.run import WholeReviewBegan
from msd_tools.machine.state import Run
from msd_tools.machine.task_run import TaskRun
from msd_tools.messages import listing, say
from msd_tools.plans.model import Task

MOST_FILES_A_PART = 60


def next_review(run: Run) -> WholeReviewBegan | None:
    """The next part's review, once all that is left for the plan's tasks is to be judged."""
    uncovered = _uncovered(run)
    if not uncovered or not _building_is_over(run):
        return None
    part: list[TaskRun] = []
    files: set[str] = set()
    for task in uncovered:
        files.update(task.change.files)
        if part and len(files) > MOST_FILES_A_PART:
            break
        part.append(task)
    covers = [task.id for task in part]
    gates = list(dict.fromkeys(gate for task in uncovered for gate in task.review.later_gates))
    number, task_id = 1, "review"
    while task_id in run.tasks:
        number += 1
        task_id = f"review-{number}"
    title = say("note.whole_review", tasks=listing(covers))
    return WholeReviewBegan(Task(task_id, title, text=title), covers, gates)


def is_owed(run: Run) -> bool:
    """Whether some of the change has yet to pass that review."""
    reviews = [task for task in run.tasks.values() if task.review.covers]
    return bool(_uncovered(run)) or any(task.step is not Step.DONE for task in reviews)


def _uncovered(run: Run) -> list[TaskRun]:
    """The built tasks that no review covers, if any of them has left a gate to it."""
    covered = {name for task in run.tasks.values() for name in task.review.covers}
    built = [
        task
        for task in run.planned
        if task.step in (Step.GATES, Step.PASSED, Step.DONE)
        if task.change.links and task.id not in covered
    ]
    return built if any(task.review.later_gates for task in built) else []


def _building_is_over(run: Run) -> bool:
    stuck = [t.id for t in run.planned if t.step in (Step.BLOCKED, Step.ASIDE) or t.spec.halted]
    cannot_start = run.held_back_by(stuck)
    for task in run.planned:
        will_be_built = task.id not in cannot_start and not task.spec.checks_only
        if task.step is Step.WAITING and will_be_built:
            return False
        if task.step.in_flight and not can_be_built_on(task):
            return False
    return True
