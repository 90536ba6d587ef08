"""A run's work as branches, for a machine that is about to be thrown away."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable

from msd_tools.engine.context import RunContext
from msd_tools.engine.effects.ownership import claims
from msd_tools.errors import Json
from msd_tools.machine.enums import Step
from msd_tools.machine.task_run import TaskRun
from msd_tools.repo.changes import changed
from msd_tools.repo.merge import merge_onto
from msd_tools.repo.snapshots import head_snapshot, index_snapshot
from msd_tools.repo.trees import compare, tree_with, within

_SECRET_VARIABLE = re.compile(r"(KEY|TOKEN|SECRET|PASSWORD)$", re.IGNORECASE)
_SHORTEST_SECRET = 12


class Export:
    """Commits on top of HEAD. The index, the files and the current branch stay as they are."""

    def __init__(self, context: RunContext) -> None:
        self.context, self.repo = context, context.repo
        self.tip = head_snapshot(self.repo)
        self.withheld: set[str] = set()
        self.secrets = [
            os.fsencode(value)
            for name, value in os.environ.items()
            if _SECRET_VARIABLE.search(name) and len(value) >= _SHORTEST_SECRET
        ]

    def to_branches(self, name: str) -> Json:
        run, now = self.context.run, self.context.now()
        self._commit(f"Build {run.plan}", index_snapshot(self.repo))
        records = [path for path in changed(self.repo, self.tip, now) if path in run.plan_files]
        self._commit("Record the plan's status", now, records)
        branches = {name: self.tip}
        for task in run.tasks.values():
            if task.change.base and task.step is not Step.ASIDE:
                self._commit_unfinished(task, now, self._still_in_tree(task))
        strays = set(self.context.edits(self.tip, now)) - self.withheld
        for task in run.tasks.values():
            if task.step is Step.ASIDE and task.change.files:
                change = task.change
                merged = merge_onto(self.repo, self.tip, change.base, change.head)
                whole_files = (merged.commit, merged.commit, change.head, merged.conflicts)
                self._commit_unfinished(task, merge_onto(self.repo, *whole_files).commit, None)
        if self.tip != branches[name]:
            branches[f"{name}-unfinished"] = self.tip
        for branch, commit in branches.items():
            self.repo.run("branch", "--", branch, commit)
        return {
            "branches": [*branches],
            "withheld": sorted(self.withheld),
            "strays": sorted(strays),
        }

    def _still_in_tree(self, task: TaskRun) -> list[str]:
        """The task's files that are not committed yet. Its executor may have been cut short."""
        edits = self.context.edits(self.tip, self.context.now())
        if task.step is Step.DONE:
            return [path for path in edits if path in task.change.files]
        since = self.context.edits(task.change.base, self.context.now())
        return [path for path in edits if path in since and claims(self.context, task, path)]

    def _commit_unfinished(self, task: TaskRun, source: str, paths: list[str] | None) -> None:
        self._commit(f"Unfinished: {task.id} {task.spec.title}", source, paths)

    def _commit(self, message: str, source: str, paths: Iterable[str] | None = None) -> None:
        """Commit these paths as `source` has them, unless one holds a secret of this process."""
        differences, changes = compare(self.repo, self.tip, source), {}
        for path in within(differences, paths):
            after = differences[path].after
            content = (
                self.repo.run("cat-file", "blob", after.sha) if after and after.is_file else b""
            )
            if any(secret in content for secret in self.secrets):
                self.withheld.add(path)
            else:
                changes[path] = differences[path]
        if changes:
            tree = tree_with(self.repo, self.tip, changes)
            self.tip = self.repo.line("commit-tree", "-p", self.tip, "-m", message, tree)
