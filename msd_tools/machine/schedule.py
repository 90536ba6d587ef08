"""The next move of a run."""

from __future__ import annotations

from graphlib import TopologicalSorter

from msd_tools.machine import chains, checking, ending, pipeline, topics, whole_review
from msd_tools.machine.effects import Absorb, Answer, Ask, Begin, CarryOutRevert, CloseWave, Move
from msd_tools.machine.enums import Step
from msd_tools.machine.events.run import paused
from msd_tools.machine.state import Option, Run
from msd_tools.machine.task_run import TaskRun
from msd_tools.messages import listing
from msd_tools.policy.waves import clash, next_wave
from msd_tools.store.roles import CHECK, EXECUTOR


def next_move(run: Run) -> Move | None:
    """What to do now; None when the run has stopped, or waits for an agent, check or answer."""
    if move := _sort_out_changes(run) or _revert(run):
        return move
    if not run.running:
        return None
    return _answer_unasked(run) or _prepare(run) or _work(run) or _pause_if_nobody_answers(run)


def _sort_out_changes(run: Run) -> Absorb | None:
    """Sort an executor's edits once those beside it are back, whose reports may claim files."""
    for task in run.tasks.values():
        if task.change.spans and task.step is not Step.INTERRUPTED:
            beside = {ticket for span in task.change.spans for ticket in span.concurrent}
            if beside.isdisjoint(run.open):
                return Absorb(task.id)
    return None


def _revert(run: Run) -> CarryOutRevert | None:
    if run.open_for(EXECUTOR, CHECK):
        return None
    # Edits that are not yet sorted into a link could lie on the change that is to go.
    if chains.records_links(run) and any(task.change.spans for task in run.in_flight):
        return None
    return next((CarryOutRevert(task.id) for task in run.tasks.values() if task.revert), None)


def _answer_unasked(run: Run) -> Answer | None:
    """Take the recommended answer where the user has said beforehand not to ask."""
    for question in run.questions.values():
        topic = question.topic
        can_wait = isinstance(topic, topics.HumanVerify) and not topic.needs_person
        if run.session.yes or (run.mode.defers_checkpoints and can_wait):
            option = next(each.id for each in question.options if each.recommended)
            if isinstance(topic, topics.ExecutorAsks) and topic.needs_person:
                option = "stop"
            return Answer(question.id, option, by="--yes" if run.session.yes else "mode: yolo")
    return None


def _prepare(run: Run) -> Ask | None:
    """Ask what must be settled before a token is spent."""
    asking = {type(question.topic) for question in run.questions.values()}
    left = run.left
    if run.executor is None and left and topics.WhichExecutor not in asking:
        options = [Option(name, name) for name in run.executor_choices[:3]]
        return Ask(topics.WhichExecutor(listing(run.executor_choices, 30)), options=options)
    if run.checks.chosen is None and topics.WhichChecks not in asking:
        choices = {f"c{number}": each for number, each in enumerate(run.checks.choices[:3], 1)}
        options = [Option(key, " ; ".join(each), key == "c1") for key, each in choices.items()]
        return Ask(topics.WhichChecks(choices), options=options)
    needy = [t.spec for t in left if t.spec.user_setup and f"setup {t.id}" not in run.settled]
    if needy and topics.UserSetup not in asking:
        steps = "; ".join(f"{spec.id}: {step}" for spec in needy for step in spec.user_setup)
        return Ask(topics.UserSetup([spec.id for spec in needy], steps))
    return None


def _work(run: Run) -> Move | None:
    """Move a task on, or else start new ones, or else finish."""
    asking = {question.task for question in run.questions.values()}
    if "" in asking:
        return None
    for task in run.tasks.values():
        if task.id not in asking and not task.revert and (move := pipeline.next_step(run, task)):
            return move
    if not _may_start_more(run, asking):
        return None
    if run.waves.unhooked_since is not None:
        return CloseWave()
    if begin := _starters(run):
        return _start(run, begin)
    if review := whole_review.next_review(run):
        return review
    if run.is_busy or run.open or run.questions:
        return None
    # An added task names no files, so it runs alone.
    added = [task.id for task in run.tasks.values() if task.added and task.step is Step.WAITING]
    return _start(run, Begin(added[:1])) if added else ending.next_move(run)


def _may_start_more(run: Run, asking: set[str]) -> bool:
    if any(task.revert for task in run.tasks.values()):
        return False
    # A block is settled first: its change is still in the tree that new work would build on.
    if any(run.tasks[task].step not in (Step.BUILD, Step.GATES) for task in asking):
        return False
    return not (run.in_waves and run.is_busy)


def ready_tasks(run: Run) -> list[TaskRun]:
    hooks = [task for task in run.tasks.values() if task.internal and not task.added]
    if run.mode.commits and any(task.step is not Step.DONE for task in hooks):
        return []
    unfinished = []
    for task in run.planned:
        is_usable = task.step is Step.DONE or (not run.in_waves and chains.can_be_built_on(task))
        if not is_usable or task.spec.halted:
            unfinished.append(task.id)
    held = run.held_back_by(unfinished)
    return [task for task in run.planned if task.step is Step.WAITING and task.id not in held]


def _starters(run: Run) -> Begin | None:
    ready = ready_tasks(run)
    if not ready:
        return None
    if run.in_waves:
        waiting = [task.spec for task in run.planned if task.step is Step.WAITING]
        wave = next_wave([task.spec for task in ready], run.config, waiting)
        return Begin(wave.tasks, wave.reasons)
    if checking.holds_back_executors(run):
        return None
    room = run.config.max_parallel - sum(task.step is not Step.PASSED for task in run.in_flight)
    chosen: list[TaskRun] = []
    lengths = _chain_lengths(run)
    for task in chains.with_room(run, sorted(ready, key=lambda task: -lengths[task.id])):
        if len(chosen) >= room:
            break
        if not any(clash(task.spec, each.spec, run.config) for each in chosen):
            chosen.append(task)
    return Begin([task.id for task in chosen]) if chosen else None


def _chain_lengths(run: Run) -> dict[str, int]:
    """For each task, the longest line of tasks that wait for it."""
    parents = {task.id: task.spec.waits_for for task in run.planned}
    lengths = dict.fromkeys(parents, 1)
    for task in reversed(list(TopologicalSorter(parents).static_order())):
        for parent in parents.get(task, []):
            lengths[parent] = max(lengths.get(parent, 1), lengths[task] + 1)
    return lengths


def _start(run: Run, begin: Begin) -> Move | None:
    for task in begin.tasks:
        if run.tasks[task].spec.ticked_elsewhere and f"ticked {task}" not in run.settled:
            return Ask(topics.TickedElsewhere(), task)
    return checking.take_baseline(run) if run.checks.baseline_due else begin


def _pause_if_nobody_answers(run: Run) -> Move | None:
    if run.questions and not run.session.attended and not run.open:
        return paused("nobody_to_ask")
    return None
