"""Events of running the project's checks."""

from __future__ import annotations

from msgspec import field

from msd_tools.machine import transitions
from msd_tools.machine.check_state import CheckResult
from msd_tools.machine.enums import Step, TicketEnd
from msd_tools.machine.events.base import Event
from msd_tools.machine.state import Run
from msd_tools.store.config import Check


class ChecksFound(Event, tag="checks_found"):
    """A project that had no test command has gained one."""

    checks: list[Check]

    def apply(self, run: Run) -> None:
        run.checks.chosen, run.checks.baseline_due = self.checks, True


class CheckRan(Event, tag="check_ran"):
    ticket: str
    task: str
    result: CheckResult
    after: str = ""
    litter: list[str] = []
    rewritten: list[str] = []
    committed_rewrites: bool = field(default=False, name="rewrote")
    """The pre-commit hook changed files, so no other result holds."""

    def apply(self, run: Run) -> None:
        transitions.close(run, self.ticket, TicketEnd.FILED, self.at)
        checks, command = run.checks, self.result.command
        if self.committed_rewrites:
            checks.forget_results()
        checks.results[command] = self.result
        checks.seconds[command] = self.result.seconds
        checks.checked_tree, checks.lost = self.after, 0
        checks.work_confirmed = False
        checks.litter.update(self.litter)
        checks.rewritten.update(self.rewritten)
        if self.result.green:
            checks.known_red.pop(command, None)

    def snapshots(self) -> list[str | None]:
        return [self.after]


class BaselineTaken(Event, tag="baseline_taken"):
    red: list[str]

    def apply(self, run: Run) -> None:
        checks = run.checks
        checks.baseline_due = False
        kept: set[str] = set()
        for task in run.planned:
            if task.step is Step.DONE:  # Its failures must not come to count as older ones.
                kept.update(result.command for result in task.checks.red if result.new_failures)
            elif task.step is not Step.ASIDE and (task.change.files or task.change.spans):
                return  # The red may be this task's, and must not become its excuse.
        for command, result in checks.results.items():
            if result.green or command not in kept:
                checks.baseline[command] = result
        checks.baseline_logs = [checks.results[command].log for command in self.red]
        checks.known_red = {each: checks.known_red.get(each, "baseline") for each in self.red}


class BaselineOutdated(Event, tag="baseline_outdated"):
    def apply(self, run: Run) -> None:
        run.checks.baseline_due = True
        run.checks.forget_results()


class TreeConfirmed(Event, tag="tree_confirmed"):
    moved: bool = False

    def apply(self, run: Run) -> None:
        if self.moved:
            run.checks.results.clear()
        run.checks.tree_confirmed = run.checks.work_confirmed = True
