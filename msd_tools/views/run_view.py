"""A run as the next command would find it, worked out in memory. Nothing is locked or written."""

from __future__ import annotations

import os
from dataclasses import replace
from pathlib import Path

from msd_tools.engine import journal, sessions
from msd_tools.engine.context import RunContext
from msd_tools.engine.language import language_of, stated_language
from msd_tools.engine.reconcile import branch_trouble, require_sound, take_in_plan
from msd_tools.errors import MsdError
from msd_tools.machine.enums import RunState, Step, Verification
from msd_tools.machine.events.run import Ended, Opened
from msd_tools.messages import use_language
from msd_tools.plans.load import load_plan
from msd_tools.plans.model import Plan
from msd_tools.store.config import load_config
from msd_tools.store.paths import find_top, has_git
from msd_tools.views.stop_reason import cause_of, reason_now


class RunView:
    def __init__(self, top: Path, plan_path: str) -> None:
        self.top, self.plan_path = top, plan_path
        self._journal_size = _journal_size(top, plan_path)
        self._context = RunContext(top, plan_path, read_only=True)
        self.run = self._context.run
        self.was_run = bool(self.run.events)
        self._cause = cause_of(self.run.reason)  # While the language is still the run's.
        # The setting counts at once, although a run takes it in only when it is next started.
        self.language = stated_language(top, self.run.project) or self.run.config.language
        use_language(self.language)
        self.problem = ""
        """Why the plan's files could not be taken into account."""

    @property
    def is_stale(self) -> bool:
        return _journal_size(self.top, self.plan_path) != self._journal_size

    @property
    def state(self) -> str:
        run = self.run
        if self.was_run and run.running:
            return "interrupted" if self._client_has_gone() else "running"
        if self.was_run and run.state is not RunState.COMPLETED:
            return str(run.state)
        steps = {task.step for task in run.planned}
        if steps <= {Step.WAITING}:
            return "not started"
        unverified = run.mode.verifies and run.sign_off.status is not Verification.PASSED
        return "completed" if steps == {Step.DONE} and not unverified else "unfinished"

    def take_in(self, plan: Plan) -> None:
        """Follow the plan's files, as the next command would."""
        context, run = self._context, self.run
        # The plan of a running run is read again, since it must not be older than the journal.
        if not (self.was_run and run.running) and run.grouping == "groups":
            context.plan = plan
        if not self.was_run:
            config = load_config(plan.top)
            config = replace(config, language=language_of(plan))
            self.language = config.language
            mode = context.writer.run_mode()
            context.record(Opened(plan.path, plan.format, plan.project, mode, config))
        elif run.in_flight and (trouble := branch_trouble(context)):
            self.problem = trouble
            return
        take_in_plan(context, resuming=self.state != "running" or bool(run.plan_files.unwritten))
        if not self.was_run:
            require_sound(context.plan)
        elif self._cause:
            reason = reason_now(context, self._cause)
            context.record(Ended(run.state if reason else RunState.PAUSED, reason))

    def _client_has_gone(self) -> bool:
        client = self.run.session.client
        if not client:
            return False
        # The Bash sandbox hides every other process, so there the hooks' list has to do.
        if os.environ.get("SANDBOX_RUNTIME"):
            return all(each["client"] != client for each in sessions.known(self.top).values())
        return not sessions.is_alive(client)


def look(argument: str, cwd: Path) -> RunView:
    """The named plan's run. Where the plan can no longer be read, the journal alone is shown."""
    try:
        plan = load_plan(argument, cwd)
    except MsdError as error:
        view = _by_journal(argument, cwd)
        if view is None:
            raise
        view.problem = str(error)
        return view
    view = RunView(plan.top, plan.path)
    try:
        view.take_in(plan)
    except MsdError as error:
        view.problem = str(error)
    # Files read while the run was writing them would look like the user's edit.
    return RunView(plan.top, plan.path) if view.was_run and view.is_stale else view


def _by_journal(argument: str, cwd: Path) -> RunView | None:
    top, path = find_top(cwd), (cwd / argument.removeprefix("@")).resolve()
    if top is None or not path.is_relative_to(top):
        return None
    for candidate in (path, path / "task_plan.md", path / "tasks.md"):
        name = candidate.relative_to(top).as_posix()
        if _journal_size(top, name):
            return RunView(top, name)
    return None


def _journal_size(top: Path, plan_path: str) -> int:
    return journal.size_in(journal.run_folder(top, plan_path)) if has_git(top) else 0
