"""What one command works on: a run's journal, its plan and its repository."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from msd_tools.engine import journal
from msd_tools.errors import MsdError
from msd_tools.machine.events.base import Event
from msd_tools.machine.events.run import Opened, Warned, paused
from msd_tools.machine.task_run import TaskRun
from msd_tools.messages import say, use_language
from msd_tools.plans.load import load_plan, open_writer
from msd_tools.plans.model import AGENT_SPEC_FORMATS, Plan, Task
from msd_tools.plans.writer import PlanWriter
from msd_tools.policy.paths import covers, is_litter, normalise
from msd_tools.repo import snapshots
from msd_tools.repo.changes import edited
from msd_tools.repo.git import Repo
from msd_tools.store.paths import find_top, has_git, open_plan


class RunContext:
    def __init__(self, top: Path, plan_path: str, read_only: bool = False) -> None:
        """A `read_only` context takes no snapshot and writes nothing, so it needs no lock."""
        self.top, self.plan_path, self.read_only = top, plan_path, read_only
        self.folder = journal.run_folder(top, plan_path) if has_git(top) else Path(os.devnull)
        self.journal = journal.Journal(self.folder)
        self.run = self.journal.run
        self.off_branch = False
        """The working tree is not the one that the run was started in."""
        self.can_write_plan = not read_only
        self.log: list[str] = []
        """The lines that this command has added to the plan's log."""
        self.earlier_events = len(self.run.events)
        self.kept = {sha for event in self.run.events for sha in event.snapshots() if sha}
        self.reported: set[str] = set()
        """The files in a report that is being filed."""
        self._now: str | None = None
        self._edits: dict[tuple[str, str], dict[str, str]] = {}
        if self.run.events:
            self._use_runs_language()

    def _use_runs_language(self) -> None:
        """A view writes no log, so it has no use for agent-spec's words."""
        keeps_log = self.run.format in AGENT_SPEC_FORMATS and not self.read_only
        use_language(self.run.config.language, keeps_log)

    @cached_property
    def plan(self) -> Plan:
        merged, first_rules = (self.run.grouping == each for each in ("merged", "first_rules"))
        begun = [task.spec for task in self.run.planned]
        return load_plan(f"./{self.plan_path}", self.top, merged, first_rules, begun)

    @cached_property
    def writer(self) -> PlanWriter:
        return open_writer(self.plan)

    @cached_property
    def repo(self) -> Repo:
        return Repo(self.top)

    def file(self, name: str) -> Path:
        """Where a brief, patch or log of this run goes."""
        return self.folder / "files" / name

    def record(self, event: Event) -> None:
        if self.read_only:  # Kept in memory, for showing what the next command would find.
            event.at = self.run.events[-1].at if self.run.events else 0
            self.run.apply(event)
        else:
            self.keep(*filter(None, event.snapshots()))
            self.journal.record(event)
        if isinstance(event, Opened):
            self._use_runs_language()

    def keep(self, *commits: str) -> None:
        """Save snapshots from `git gc`."""
        if not self.read_only and (new := set(commits) - self.kept):
            snapshots.keep(self.repo, namespace(self.top, self.plan_path), *sorted(new))
            self.kept |= new

    def now(self) -> str:
        """A snapshot of the working tree, taken once unless MSD itself changes files."""
        self._now = self._now or snapshots.snapshot(self.repo, self._matters)
        return self._now

    def _matters(self, path: str) -> bool:
        """Whether a large untracked file may be a task's, so that each version must be stored."""
        if not self.kept or path in self.reported:
            return True
        for task in self.run.tasks.values():
            is_declared = any(covers(self.from_top(each), path) for each in task.spec.paths)
            if is_declared or path in task.change.written or path in task.change.files:
                return True
        return False

    def forget_now(self) -> None:
        self._now = None

    def forget_plan(self) -> None:
        for name in ("plan", "writer"):
            vars(self).pop(name, None)

    def warn(self, text: str) -> None:
        if text not in self.run.warnings and not self.read_only:
            self.record(Warned(text))

    def pause(self, reason: str) -> None:
        if self.run.running:
            self.record(paused(reason))

    def edits(self, old: str, new: str) -> dict[str, str]:
        """What changed between two snapshots, apart from the plan's files and checks' litter."""
        if (old, new) not in self._edits:
            self._edits[old, new] = edited(self.repo, old, new) if old != new else {}
        changes = self._edits[old, new]
        litter = self.litter_among(changes)
        return {
            path: letter
            for path, letter in changes.items()
            if path not in self.run.plan_files and path not in litter
        }

    def litter_among(self, paths: Iterable[str]) -> set[str]:
        """Files that appeared under a check, and that nobody has added to git since."""
        found = self.run.checks.litter.intersection(paths)
        return found and found.difference(self.repo.records("ls-files", "-z"))

    def is_by_product(self, path: str) -> bool:
        """Whether it is a cache or a file that the checks rewrite, which running them changes."""
        return path in self.run.checks.rewritten or is_litter(path, self.run.config)

    def shown(self, path: Path) -> str:
        """A path as the user is told it, which names no machine."""
        return Path(os.path.relpath(path, self.top)).as_posix()

    def from_top(self, path: str) -> str:
        """A path from a plan or a report, as git names it."""
        if Path(path).is_relative_to(self.top):
            return Path(path).relative_to(self.top).as_posix()
        prefix = f"{self.run.project}/" if self.run.project and not path.startswith("/") else ""
        return normalise(prefix + path)

    def spec_of(self, task: TaskRun) -> Task:
        """The task as the plan has it, with its text, of which the journal has only a digest."""
        return next((spec for spec in self.plan.tasks if spec.id == task.id), task.spec)

    def find_task(self, task_id: str) -> TaskRun:
        for task in self.run.tasks.values():
            if task_id.lower() in map(str.lower, (task.id, *task.spec.merged_ids)):
                return task
        hint = "`msd-tools plan show` lists the tasks."
        raise MsdError("unknown_task", f"{self.plan_path} has no task {task_id}", hint)


def namespace(top: Path, plan_path: str) -> str:
    """The folder of a run's refs. Linked worktrees share refs, so it names the working tree too."""
    return journal.run_key(f"{top}/{plan_path}")


@contextmanager
def open_run(argument: str, cwd: Path, must_exist: bool = True) -> Iterator[RunContext]:
    """Lock the working tree, and load the run of the plan that `argument` names."""
    top = find_top(cwd)
    # The open run answers to its own name even while its plan cannot be read.
    if top is None or open_plan(top) != argument or not must_exist:
        plan = load_plan(argument, cwd)
        top, argument = plan.top, plan.path
        del plan  # It is read again under the lock, and may be large.
    require_git(top)
    with journal.locked(top):
        context = RunContext(top, argument)
        if must_exist and not context.run.events:
            raise MsdError("no_run", f"{argument} has no run here", say("hint.no_run"))
        yield context


def require_git(top: Path) -> None:
    if not has_git(top):
        raise MsdError("no_git", f"{top} is not in a git repository", say("hint.no_git"))
