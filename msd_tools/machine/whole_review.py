"""When the later gates judge the whole change at once, in place of each task."""

from __future__ import annotations

from msd_tools.machine.chains import can_be_built_on
from msd_tools.machine.enums import Step, TicketEnd
from msd_tools.machine.events.run import WholeReviewBegan
from msd_tools.machine.state import Run
from msd_tools.machine.task_run import TaskRun
from msd_tools.messages import listing, say
from msd_tools.plans.model import Task
from msd_tools.store.roles import GATES, QA

MOST_FILES_A_PART = 60


def next_review(run: Run) -> WholeReviewBegan | None:
    """The next part's review, once each of the plan's tasks has been built."""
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


def reviews_of(run: Run, task: TaskRun) -> list[TaskRun]:
    """The reviews that cover a task which this review covers, itself included."""
    covers = set(task.review.covers)
    return [other for other in run.tasks.values() if covers.intersection(other.review.covers)]


def links_seen(run: Run, reviews: list[TaskRun]) -> int:
    """How many links had been built at the last look that a gate took for these reviews."""
    names = {review.id for review in reviews}
    looks = [t for t in run.tickets.values() if t.task in names and t.role in GATES.keys() - {QA}]
    return max((look.link_count for look in looks if look.outcome is TicketEnd.FILED), default=0)


def _uncovered(run: Run) -> list[TaskRun]:
    """The tasks built or fixed since a review saw them, if any has left a gate to it."""
    covered = set()
    for review in run.tasks.values():
        is_over = review.step in (Step.PASSED, Step.DONE) and not review.overridden
        seen = links_seen(run, [review]) if is_over and review.review.covers else run.link_count
        for name in review.review.covers:
            if all(link.number <= seen for link in run.tasks[name].change.links):
                covered.add(name)
    built = [
        task
        for task in run.planned
        if task.step in (Step.GATES, Step.PASSED, Step.DONE) or _awaits_fix(task)
        if task.change.links and task.id not in covered
    ]
    return built if any(task.review.later_gates for task in built) else []


def _awaits_fix(task: TaskRun) -> bool:
    """Whether QA has sent back a build that passed its checks."""
    was_judged = QA in task.review.last_verdicts and bool(task.change.links)
    return task.step is Step.BUILD and was_judged and not task.checks.red and not task.revert


def _building_is_over(run: Run) -> bool:
    """The first look is long, so it does not wait for fixes. A later one takes them in."""
    is_first = not any(task.review.covers for task in run.tasks.values())
    stuck = [t.id for t in run.planned if t.step in (Step.BLOCKED, Step.ASIDE) or t.spec.halted]
    cannot_start = run.held_back_by(stuck)
    for task in run.planned:
        will_be_built = task.id not in cannot_start and not task.spec.checks_only
        if task.step is Step.WAITING and will_be_built:
            return False
        is_built = can_be_built_on(task) or (is_first and _awaits_fix(task))
        if task.step.in_flight and not is_built:
            return False
    return True
