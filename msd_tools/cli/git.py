"""`msd-tools git`."""

from __future__ import annotations

import os
from pathlib import Path

import click

from msd_tools.cli import emit
from msd_tools.cli.docs_commit import commit_docs
from msd_tools.errors import MsdError
from msd_tools.messages import one_line

_MOST_FILES = 300


@click.group()
def git() -> None:
    """See, stage or commit one task's change, and nobody else's.

    \b
    Example:
      msd-tools git diff docs/specs/features/loans/v1 T2
    """


git.add_command(commit_docs, "commit-docs")


@git.command()
@click.argument("plan")
@click.argument("task")
def diff(plan: str, task: str) -> None:
    """List a task's files, and write its patch.

    \b
    Example:
      msd-tools git diff docs/specs/features/loans/v1 T2
    """
    from msd_tools.engine.briefs import write_patch
    from msd_tools.engine.context import open_run
    from msd_tools.engine.journal import run_key

    with open_run(plan, Path.cwd()) as context:
        found = context.find_task(task)
        if not found.change.base:
            hint = "It has not started here, or `clean` has dropped its snapshots."
            raise MsdError("no_change", f"{found.id} has no recorded change", hint)
        path = write_patch(context, run_key(found.id), found.change.base, found.change.head)
    files = list(found.change.files)
    emit({"files": files[:_MOST_FILES], "count": len(files), "patch_path": path})


@git.command()
@click.argument("plan")
@click.argument("task")
def stage(plan: str, task: str) -> None:
    """Stage a task that has passed. A run does so itself, unless your edits were in the way.

    \b
    Example:
      msd-tools git stage docs/specs/features/loans/v1 T2
    """
    from msd_tools.engine.effects.landing import stage_again
    from msd_tools.engine.turns import turn

    with turn(plan, Path.cwd()) as context:
        found = context.find_task(task)
        stage_again(context, found)
    emit({"staged": found.id, "files": list(found.change.files)[:_MOST_FILES]})


@git.command()
@click.argument("plan")
@click.argument("tasks", nargs=-1)
def commits(plan: str, tasks: tuple[str, ...]) -> None:
    """List the commits that `msd-check ship` would make, of the whole run or the named TASKS.

    \b
    Example:
      msd-tools git commits docs/specs/features/loans/v1
    """
    from msd_tools.engine.context import open_run
    from msd_tools.workflows.ship import commits_due

    with open_run(plan, Path.cwd()) as context:
        due = commits_due(context, tasks, squash=False)
    listed = []
    for each in due:
        built = [
            {"id": task.id, "title": task.spec.title, "summary": one_line(task.build.summary)}
            for task in each.tasks
        ]
        listed.append({"id": each.id, "tasks": built, "files": each.files[:20]})
    branch, default = context.repo.branch(), context.repo.default_branch()
    emit(
        {
            "commits": listed,
            "branch": branch,
            "base": default,
            "needs_branch": branch in (None, (default or "").removeprefix("origin/")),
            "remotes": context.repo.names_in_config("remote"),
        }
    )


@git.command()
@click.argument("plan")
@click.argument("task")
@click.argument("files", nargs=-1, required=True)
@click.option("-m", "--message", required=True)
def commit(plan: str, task: str, files: tuple[str, ...], message: str) -> None:
    """Commit a phase executor's work in the named files, without hooks.

    \b
    Example:
      msd-tools git commit 3 03-01 -m 'feat(03-01): add login' -- src/login.ts
    """
    from msd_tools.engine.effects.phase import commit_for
    from msd_tools.engine.turns import turn

    with turn(plan, Path.cwd()) as context:
        names = [Path(os.path.relpath(file, context.top)).as_posix() for file in files]
        answer = commit_for(context, context.find_task(task), names, message)
    emit(answer)
