"""A run as the next command would find it, worked out in memory. Nothing is locked or written."""

from __future__ import annotations

import os
from dataclasses import asdict
from pathlib import Path

from msd_tools.engine import journal, sessions
from msd_tools.engine.context import RunContext
from msd_tools.engine.reconcile import branch_trouble, take_in_plan
from msd_tools.errors import Json, MsdError
from msd_tools.machine import events
from msd_tools.machine.state import Run
from msd_tools.plans.load import load_plan
from msd_tools.plans.model import Plan, Task
from msd_tools.store.config import load_config
from msd_tools.store.paths import find_top, has_git


class ReadOnlyRun(RunContext):
    """A context whose events never reach the journal."""

    def __init__(self, top: Path, plan_path: str) -> None:
        self.top, self.plan_path = top, plan_path
        in_git = has_git(top)
        self.folder = journal.run_folder(top, plan_path) if in_git else Path(os.devnull)
        self._seen = journal.size_in(self.folder)
        self.journal = journal.Journal(self.folder)
        self.was_run = bool(self.run.events)
        self.problem = ""
        """Why the plan's files could not be taken into account."""

    def record(self, event: Json) -> None:
        at = self.run.events[-1]["at"] if self.run.events else 0
        events.apply(self.run, {**event, "at": at})

    def warn(self, text: str) -> None:
        """A warning tells of something that the run did, and a view does nothing."""

    @property
    def is_stale(self) -> bool:
        return journal.size_in(self.folder) != self._seen

    @property
    def state(self) -> str:
        run = self.run
        if self.was_run and run.state == "running":
            return "interrupted" if _client_has_gone(self.top, run) else "running"
        if self.was_run and run.state != "completed":
            return run.state
        steps = {work.step for work in run.planned}
        if steps <= {"waiting"}:
            return "not started"
        unverified = run.is_phase and run.verifies and run.verification != "passed"
        return "completed" if steps == {"done"} and not unverified else "unfinished"

    def take_in(self, plan: Plan, resuming: bool) -> None:
        self.plan, run = plan, self.run
        if new := [task for task in plan.tasks if task.id not in run.tasks]:
            self._adopt(new)
        # Only a resumed run leaves half-written books alone.
        take_in_plan(self, resuming or bool(run.unbooked))

    def _adopt(self, new: list[Task]) -> None:
        """The run would snapshot the tree for a task begun elsewhere; a view has no use for one."""
        run, memory = self.run, {}
        for task in (task for task in new if task.status != "done"):
            known = self.books.recall(task.id)
            if task.status == "in_progress" or known.rejections:
                memory[task.id] = asdict(known) | {"base": "", "after": ""}
        verified = run.is_phase and not run.tasks and self.phase_writer.verification() == "passed"
        order = [work.id for work in run.planned] + [task.id for task in new]
        facts = {"order": order, "memory": memory, "verified": verified}
        self.record({"event": "planned", "tasks": [vars(task) for task in new], **facts})


def look(argument: str, cwd: Path) -> ReadOnlyRun:
    """A run is shown from its journal alone where its plan can no longer be read."""
    try:
        plan = load_plan(argument, cwd)
    except MsdError as error:
        view = _by_journal(argument, cwd)
        if view is None:
            raise
        view.problem = str(error)
        return view
    view = ReadOnlyRun(plan.top, plan.path)
    try:
        _bring_up_to_date(view, plan)
    except MsdError as error:
        view.problem = str(error)
    # Files read while the run was writing them would look like the user's edit.
    return ReadOnlyRun(plan.top, plan.path) if view.was_run and view.is_stale else view


def _bring_up_to_date(view: ReadOnlyRun, plan: Plan) -> None:
    run = view.run
    if view.was_run:
        view.problem = branch_trouble(view) if run.in_flight else ""
        # The plan is read again, since it must not be older than the journal.
        plan = view.plan if run.state == "running" else plan
    else:
        view.plan = plan
        run.plan, run.format, run.project = plan.path, plan.format, plan.project
        run.verifies = run.is_phase and view.phase_writer.settings.verifier
        run.config = load_config(plan.top)
    if not view.problem:
        view.take_in(plan, resuming=view.state != "running")


def _by_journal(argument: str, cwd: Path) -> ReadOnlyRun | None:
    top = find_top(cwd)
    if top is None:
        return None
    path = (cwd / argument.removeprefix("@")).resolve()
    names = [path.relative_to(top).as_posix()] if path.is_relative_to(top) else []
    names += [f"{name}/{file}" for name in names for file in ("task_plan.md", "tasks.md")]
    return next(
        (
            ReadOnlyRun(top, name)
            for name in names
            if journal.size_in(journal.run_folder(top, name))
        ),
        None,
    )


def _client_has_gone(top: Path, run: Run) -> bool:
    if not run.client:
        return False
    # The Bash sandbox hides every other process, so there the hooks' list has to do.
    if os.environ.get("SANDBOX_RUNTIME"):
        return all(each["client"] != run.client for each in sessions.known(top).values())
    return not sessions.is_alive(run.client)
