"""Noticing uncommitted work that was removed while an agent was at work."""

from __future__ import annotations

from msd_tools.engine.context import RunContext
from msd_tools.machine.task_run import EditSpan, TaskRun
from msd_tools.machine.ticket import Ticket
from msd_tools.messages import listing, say
from msd_tools.repo import secret_files
from msd_tools.repo.apply import rewrite_files
from msd_tools.repo.changes import changed
from msd_tools.repo.snapshots import head_snapshot
from msd_tools.store.files import write_atomic
from msd_tools.store.paths import msd_dir

_MOST_COPIES = 200


def wiped(context: RunContext, task: TaskRun, span: EditSpan, paths: list[str]) -> list[str]:
    """Those of the paths that held uncommitted work before the span, and hold none after it."""
    if not paths:
        return []
    committed = task.change.started_on or head_snapshot(context.repo)
    before = changed(context.repo, committed, span.before)
    after = changed(context.repo, committed, span.after)
    return [path for path in paths if before.get(path) in ("A", "M") and path not in after]


def put_back(context: RunContext, task: TaskRun, before: str, after: str, paths: list[str]) -> None:
    """Undo what the executor did to these files by mistake, or name them if that fails."""
    if rewrite_files(context.repo, after, before, paths):
        name_with_copies(context, task, before, paths)
        return
    context.forget_now()
    context.warn(say("note.put_back", task=task.id, files=listing(paths), saved=after[:12]))


def name_with_copies(context: RunContext, task: TaskRun, before: str, paths: list[str]) -> None:
    """Tell the user of lost work, and keep plain copies of it, which `clean` leaves alone."""
    folder = msd_dir(context.top) / "saved" / before[:12]
    for path in paths[:_MOST_COPIES]:
        found = context.repo.attempt("cat-file", "blob", f"{before}:{path}")
        if not found.code:
            write_atomic(folder / path, found.output)
    place = context.shown(folder)
    context.warn(say("note.wiped", task=task.id, files=listing(paths, 6), folder=place))


def name_lost_secrets(context: RunContext, ticket: Ticket) -> None:
    """Tell the user of a secret file that has gone or lost lines since the ticket was claimed."""
    for path, version in ticket.secrets.items():
        copy, file = secret_files.copy_of(context.repo, version), context.top / path
        if not copy.is_file():
            continue
        lines = set(file.read_bytes().splitlines()) if file.is_file() else None
        if lines is None or not lines.issuperset(copy.read_bytes().splitlines()):
            place = context.shown(copy)
            context.warn(say("note.secret_changed", task=ticket.task, file=path, copy=place))
