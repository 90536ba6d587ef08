"""The second half of the state machine: the next move of a run. Pure.

A move is a finished event (`event`), or something only the world can complete (`do`).
"""

from __future__ import annotations

from msd_tools.errors import Json
from msd_tools.machine import checking, pipeline
from msd_tools.machine.moves import ask, end
from msd_tools.machine.state import Run
from msd_tools.machine.task_run import TaskRun
from msd_tools.messages import listing, shell_word
from msd_tools.policy.waves import clash, next_wave


def next_move(run: Run) -> Json | None:
    """What to do now; None when the run has stopped, or waits for an agent, check or answer."""
    if move := _sort_out_changes(run) or _run_errands(run):
        return move
    if run.state != "running":
        return None
    return _answer_unasked(run) or _prepare(run) or _work(run) or _wait_for_user(run)


def _sort_out_changes(run: Run) -> Json | None:
    """A rival's report may name files, so an executor's are sorted once its rivals are back."""
    for work in run.tasks.values():
        rivals = (rival for spell in work.spells for rival in spell.rivals)
        if work.spells and work.step != "interrupted" and not any(r in run.open for r in rivals):
            return {"do": "absorb", "task": work.id}
    return None


def _run_errands(run: Run) -> Json | None:
    if run.open_for("executor", "check"):
        return None
    return next(({"do": "errand", "task": w.id} for w in run.tasks.values() if w.errand), None)


def _answer_unasked(run: Run) -> Json | None:
    for question in run.questions.values():
        skippable = question.kind == "human_verify" and not question.facts["needs_person"]
        if run.yes or (run.yolo and skippable):
            option = next(each["id"] for each in question.options if each.get("recommended"))
            by = "--yes" if run.yes else "mode: yolo"
            return {"do": "answer", "id": question.id, "option": option, "by": by}
    return None


def _prepare(run: Run) -> Json | None:
    """Everything that must be settled before a token is spent."""
    asking = {question.kind for question in run.questions.values()}
    left = run.left
    if run.executor is None and left and "executor" not in asking:
        options: list[Json] = [{"id": name, "label": name} for name in run.executors[:3]]
        return ask("executor", names=listing(run.executors, 30), options=options)
    if run.checks is None and "checks" not in asking:
        choices = {f"c{n}": each for n, each in enumerate(run.check_choices[:3], 1)}
        options = [
            {"id": key, "label": " ; ".join(commands), "recommended": key == "c1"}
            for key, commands in choices.items()
        ]
        return ask("checks", choices=choices, options=options)
    needy = [w.task for w in left if w.task.user_setup and w.id not in run.set_up]
    if needy and "setup" not in asking:
        steps = "; ".join(f"{task.id}: {step}" for task in needy for step in task.user_setup)
        return ask("setup", tasks=[task.id for task in needy], steps=steps)
    return None


def _work(run: Run) -> Json | None:
    if any(not question.task for question in run.questions.values()):
        return None
    asking = {question.task for question in run.questions.values()}
    for work in run.tasks.values():
        if work.id not in asking and not work.errand and (move := pipeline.next_step(run, work)):
            return move
    if any(work.errand for work in run.tasks.values()):
        return None
    busy = run.in_flight
    # A block is settled first: its change is still in the tree that new work would build on.
    undecided = any(run.tasks[task].step not in ("build", "gates") for task in asking)
    if undecided or (busy and (run.is_phase or not run.eager)):
        return None
    if run.unhooked_since is not None:
        return {"do": "close_wave"}
    if starters := _starters(run, busy):
        return _start(run, starters)
    return None if busy or run.open else _finish(run)


def ready_tasks(run: Run) -> list[TaskRun]:
    if any(work.chore and work.step != "done" for work in run.tasks.values()):
        return []
    held = run.held_back_by([w.id for w in run.planned if w.step != "done" or w.task.halted])
    return [work for work in run.planned if work.step == "waiting" and work.id not in held]


def _starters(run: Run, busy: list[TaskRun]) -> Json | None:
    ready = ready_tasks(run)
    if not ready:
        return None
    if run.is_phase or not run.eager:
        wave = next_wave([work.task for work in ready], run.config)
        return {"tasks": wave.tasks, "reasons": wave.reasons}
    if checking.holds_back_writers(run):
        return None
    chosen = [work.task for work in busy]
    chains = _chain_lengths(run)
    for work in sorted(ready, key=lambda work: -chains[work.id]):
        fits = len(chosen) < run.config.max_parallel
        if fits and not any(clash(work.task, other, run.config) for other in chosen):
            chosen.append(work.task)
    tasks = [task.id for task in chosen[len(busy) :]]
    return {"tasks": tasks, "reasons": {}} if tasks else None


def _chain_lengths(run: Run) -> dict[str, int]:
    """For each unfinished task, the longest line of tasks that wait for it."""
    from graphlib import TopologicalSorter

    parents = {work.id: work.task.waits_for for work in run.planned}
    lengths = dict.fromkeys(parents, 1)
    for task in reversed(list(TopologicalSorter(parents).static_order())):
        for parent in parents.get(task, []):
            lengths[parent] = max(lengths.get(parent, 1), lengths[task] + 1)
    return lengths


def _start(run: Run, starters: Json) -> Json | None:
    for task in starters["tasks"]:
        if run.tasks[task].task.ticked_elsewhere and f"ticked {task}" not in run.set_up:
            return ask("ticked", task)
    if run.baseline_due:
        if command := checking.first_unrun(run, checking.all_commands(run)):
            return checking.start(run, "baseline", command)
        red = [command for command, result in run.results.items() if not result["green"]]
        return {"event": "baseline_taken", "red": red}
    return {"do": "begin", **starters}


def _finish(run: Run) -> Json | None:
    if halted := [work.id for work in run.planned if work.task.halted and work.step == "done"]:
        return end("blocked", "halted", tasks=listing(halted))
    if left := [work.id for work in run.tasks.values() if work.step != "done"]:
        return end("blocked", "unfinished", tasks=listing(left))
    if not run.tree_confirmed:
        return {"do": "confirm_tree"}
    commands = checking.all_commands(run)
    if command := checking.first_unrun(run, commands):
        return checking.start(run, "final", command)
    red = [c for c in commands if not run.results[c]["green"] and c not in run.accepted_red]
    if broken := [command for command in red if run.known_red.get(command) != "baseline"]:
        return end("blocked", "red", command=broken[0], log=run.results[broken[0]]["log"])
    if red:
        return ask("baseline", red=red, commands=listing(red), log=run.results[red[0]]["log"])
    return _verify(run) if run.is_phase else {"event": "ended", "state": "completed"}


def _verify(run: Run) -> Json:
    if run.verification == "passed":
        return {"event": "ended", "state": "completed"}
    if run.verification == "gaps_found":
        return end("blocked", "gaps", phase=shell_word(run.plan.rpartition("/")[2]))
    if run.verification == "human_needed":
        return ask("human_checks", checks="; ".join(run.human_checks))
    if run.verification is None and run.verifies:
        return {"event": "verifying"}
    return {"do": "conclude"}


def _wait_for_user(run: Run) -> Json | None:
    if run.questions and not run.attended and not run.open:
        return end("paused", "nobody_to_ask")
    return None
