"""One command's hold on a run: its journal, plan, books and repository, under the lock."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, cast

from msd_tools.engine import journal
from msd_tools.errors import Json, MsdError
from msd_tools.machine.moves import end
from msd_tools.machine.state import Run
from msd_tools.machine.task_run import TaskRun
from msd_tools.messages import say
from msd_tools.plans.load import load_plan, open_writer
from msd_tools.plans.model import Plan, Task
from msd_tools.plans.writer import PlanWriter
from msd_tools.policy.paths import normalise
from msd_tools.repo import snapshots
from msd_tools.repo.changes import edited
from msd_tools.repo.git import Repo
from msd_tools.store.paths import find_top, has_git, open_plan

if TYPE_CHECKING:
    from msd_tools.plans.planning.writer import PhaseWriter

_SNAPSHOT_KEYS = ("base", "head", "before", "after", "mark", "saved", "started_on")


class RunContext:
    def __init__(self, top: Path, plan_path: str) -> None:
        self.top, self.plan_path = top, plan_path
        self.folder = journal.run_folder(top, plan_path)
        self.journal = journal.Journal(self.folder)
        self.off_branch = False
        """The working tree is not the one that the run was started in."""
        self.can_book = True
        self.log: list[str] = []
        self._now: str | None = None
        self._edits: dict[tuple[str, str], dict[str, str]] = {}
        self._kept = {event.get(key) for event in self.run.events for key in _SNAPSHOT_KEYS}

    @property
    def run(self) -> Run:
        return self.journal.run

    @cached_property
    def plan(self) -> Plan:
        return load_plan(f"./{self.plan_path}", self.top)

    @cached_property
    def books(self) -> PlanWriter:
        return open_writer(self.plan)

    @property
    def phase_writer(self) -> PhaseWriter:
        return cast("PhaseWriter", self.books)

    @cached_property
    def repo(self) -> Repo:
        return Repo(self.top)

    @property
    def namespace(self) -> str:
        """Linked worktrees share refs, so the name includes the working tree's."""
        return journal.run_key(f"{self.top}/{self.plan_path}")

    def file(self, name: str) -> Path:
        """Where a brief, patch or log of this run goes."""
        return self.folder / "files" / name

    def record(self, event: Json) -> None:
        self.keep(*(event[key] for key in _SNAPSHOT_KEYS if event.get(key)))
        self.journal.record(event)

    def keep(self, *commits: str) -> None:
        if new := set(commits) - self._kept:
            snapshots.keep(self.repo, self.namespace, *sorted(new))
            self._kept |= new

    def now(self) -> str:
        """A snapshot of the working tree, taken once unless MSD itself changes files."""
        self._now = self._now or snapshots.snapshot(self.repo)
        return self._now

    def forget_now(self) -> None:
        self._now = None

    def forget_plan(self) -> None:
        for name in ("plan", "books"):
            vars(self).pop(name, None)

    def warn(self, text: str) -> None:
        if text not in self.run.warnings:
            self.record({"event": "warned", "text": text})

    def pause(self, reason: str) -> None:
        if self.run.state == "running":
            self.record(end("paused", reason))

    def edits(self, old: str, new: str) -> dict[str, str]:
        """What somebody changed between two snapshots, apart from the books and checks' litter."""
        run = self.run
        if (old, new) not in self._edits:
            self._edits[old, new] = edited(self.repo, old, new) if old != new else {}
        changes = self._edits[old, new]
        litter = self.litter_among(changes)
        return {p: c for p, c in changes.items() if not run.is_book(p) and p not in litter}

    def litter_among(self, paths: Iterable[str]) -> set[str]:
        """Files that appeared under a check, and that nobody has added to git since."""
        found = self.run.litter.intersection(paths)
        return found and found.difference(self.repo.records("ls-files", "-z"))

    def from_top(self, path: str) -> str:
        """A path from a plan or a report, as git names it."""
        if Path(path).is_relative_to(self.top):
            return Path(path).relative_to(self.top).as_posix()
        prefix = f"{self.run.project}/" if self.run.project and not path.startswith("/") else ""
        return normalise(prefix + path)

    def task_of(self, work: TaskRun) -> Task:
        """With its text, of which the journal has only a digest."""
        return next((task for task in self.plan.tasks if task.id == work.id), work.task)

    def work(self, task_id: str) -> TaskRun:
        found = next((w for w in self.run.tasks.values() if w.id.lower() == task_id.lower()), None)
        if found is None:
            hint = "`msd-tools plan show` lists the tasks."
            raise MsdError("unknown_task", f"{self.plan_path} has no task {task_id}", hint)
        return found


@contextmanager
def open_run(argument: str, cwd: Path, must_exist: bool = True) -> Iterator[RunContext]:
    top = find_top(cwd)
    # The open run answers to its own name even while its plan cannot be read.
    if top is None or open_plan(top) != argument or not must_exist:
        plan = load_plan(argument, cwd)
        top, argument = plan.top, plan.path
    require_git(top)
    with journal.locked(top):
        context = RunContext(top, argument)
        if must_exist and not context.run.events:
            raise MsdError("no_run", f"{argument} has no run here", say("hint.no_run"))
        yield context


def require_git(top: Path) -> None:
    if not has_git(top):
        raise MsdError("no_git", f"{top} is not in a git repository", say("hint.no_git"))
