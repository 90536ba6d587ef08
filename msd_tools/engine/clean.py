"""Letting go of the snapshots, briefs and logs of completed runs."""

from __future__ import annotations

import shutil
from pathlib import Path

from msd_tools.engine import journal
from msd_tools.engine.context import RunContext, namespace
from msd_tools.errors import Json
from msd_tools.machine.enums import RunState
from msd_tools.machine.events.run import Cleaned
from msd_tools.repo import gate_copies, snapshots
from msd_tools.repo.apply import own_commits_file
from msd_tools.repo.filtered import whole_files_folder
from msd_tools.repo.secret_files import copies_folder
from msd_tools.store.paths import msd_dir


def clean_runs(top: Path) -> Json:
    """Clean every completed run. Its journal stays, so that a report can still be made."""
    cleaned, dropped = [], 0
    with journal.locked(top):
        runs = journal.all_runs(top)
        for run in runs:
            changes = [task.change for task in run.tasks.values()]
            if run.state is not RunState.COMPLETED or any(each.conflicts for each in changes):
                continue
            context = RunContext(top, run.plan)
            if any(each.base for each in changes) or run.checks.checked_tree:
                context.record(Cleaned())
                cleaned.append(run.plan)
            for name in _namespaces(context):
                dropped += snapshots.drop(context.repo, name)
            shutil.rmtree(context.folder / "files", ignore_errors=True)
        if not any(run.running for run in runs):
            shutil.rmtree(msd_dir(top) / "merged", ignore_errors=True)
            (msd_dir(top) / "untracked-index").unlink(missing_ok=True)
        if not any(run.running or run.open for run in runs):
            gate_copies.remove(top)
        if all(run.state is RunState.COMPLETED for run in runs):
            shutil.rmtree(copies_folder(top), ignore_errors=True)
            shutil.rmtree(whole_files_folder(top), ignore_errors=True)
            own_commits_file(top).unlink(missing_ok=True)
    return {"cleaned": cleaned, "snapshots_dropped": dropped}


def _namespaces(context: RunContext) -> set[str]:
    """The folders of the run's refs. It has gained one each time that the repository moved."""
    repo, plan = context.repo, context.plan_path
    found = set()
    for ref in repo.line("for-each-ref", "--format=%(refname)", "refs/msd/").split():
        name, _, snapshot = ref.removeprefix("refs/msd/").partition("/")
        is_this_plans = name.rpartition("-")[0].endswith(journal.readable_name(plan))
        if is_this_plans and snapshot in context.kept:
            found.add(name)
    for line in repo.records("worktree", "list", "--porcelain", "-z"):
        if line.startswith("worktree "):
            found.discard(namespace(Path(line.removeprefix("worktree ")), plan))
    return found | {namespace(context.top, plan)}
