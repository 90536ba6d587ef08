"""Noticing uncommitted work that was removed while an agent or a check was at work."""

from __future__ import annotations

from msd_tools.engine.context import RunContext
from msd_tools.machine.task_run import EditSpan, TaskRun
from msd_tools.machine.ticket import Ticket
from msd_tools.messages import listing, say
from msd_tools.policy.paths import is_litter
from msd_tools.repo import secret_files
from msd_tools.repo.apply import rewrite_files
from msd_tools.repo.changes import changed
from msd_tools.repo.snapshots import head_snapshot
from msd_tools.store.files import write_atomic
from msd_tools.store.paths import msd_dir
from msd_tools.store.roles import EXECUTOR


def wiped(context: RunContext, task: TaskRun | None, span: EditSpan, paths: list[str]) -> list[str]:
    """Those of the paths that held uncommitted work before the span, and hold none after it."""
    if not paths:
        return []
    committed = (task and task.change.started_on) or head_snapshot(context.repo)
    before = changed(context.repo, committed, span.before)
    after = changed(context.repo, committed, span.after)
    return [path for path in paths if before.get(path) in ("A", "M") and path not in after]


def overwritten(context: RunContext, task: TaskRun, span: EditSpan, paths: list[str]) -> list[str]:
    """Those of a task's own files that have lost every line which the user had not committed."""
    committed = task.change.started_on or head_snapshot(context.repo)
    built = {path for each in context.run.tasks.values() for path in each.change.files}
    found = []
    for path in changed(context.repo, committed, span.before):
        if path in paths and path not in built:
            users = _lines(context, span.before, path) - _lines(context, committed, path)
            if users and users.isdisjoint(_lines(context, span.after, path)):
                found.append(path)
    return found


def _lines(context: RunContext, snapshot: str, path: str) -> set[bytes]:
    content = context.repo.attempt("cat-file", "blob", f"{snapshot}:{path}").output
    return {line.strip() for line in content.splitlines()} - {b""}


def name_work_lost_beside_gate(context: RunContext, ticket: Ticket) -> None:
    """Tell the user of their work that went while a gate, which may have had a shell, was out."""
    if not ticket.claimed or (ticket.tool_use and not ticket.used_shell):
        return
    run, span = context.run, EditSpan(ticket.before, context.now())
    paths = {p for p in context.edits(span.before, span.after) if not is_litter(p, run.config)}
    for task in run.tasks.values():
        paths -= {*task.change.files, *task.change.written}
    for other in run.tickets.values() if paths else []:
        ended_before = other.closed_at and other.closed_at < (ticket.claimed_at or 0)
        # What an executor made meanwhile is that executor's to remove.
        if other.role == EXECUTOR and other.claimed and not ended_before:
            paths -= context.edits(other.before, span.before).keys()
    task = run.tasks[ticket.task]
    if lost := wiped(context, task, span, sorted(paths)):
        name_with_copies(context, task, span.before, lost)


def name_work_lost_in_check(context: RunContext, ticket: Ticket, touched: list[str]) -> None:
    """Tell the user of their work that went while a check ran, as it does with `git clean`."""
    run = context.run
    built = {path for task in run.tasks.values() for path in task.change.files}
    paths = [path for path in touched if path not in built and not is_litter(path, run.config)]
    if lost := wiped(context, None, EditSpan(ticket.before, context.now()), paths):
        folder, files = _save(context, ticket.before, lost), listing(lost, 6)
        context.warn(say("note.wiped_in_check", command=ticket.command, files=files, folder=folder))


def put_back(context: RunContext, task: TaskRun, before: str, after: str, paths: list[str]) -> None:
    """Undo what the executor did to these files by mistake, or name them if that fails."""
    if rewrite_files(context.repo, after, before, paths):
        name_with_copies(context, task, before, paths)
        return
    context.forget_now()
    context.warn(say("note.put_back", task=task.id, files=listing(paths), saved=after[:12]))


def name_with_copies(context: RunContext, task: TaskRun, before: str, paths: list[str]) -> None:
    folder = _save(context, before, paths)
    context.warn(say("note.wiped", task=task.id, files=listing(paths, 6), folder=folder))


def _save(context: RunContext, snapshot: str, paths: list[str]) -> str:
    """Keep plain copies of lost work, which `clean` leaves alone. Returns their folder."""
    folder = msd_dir(context.top) / "saved" / snapshot[:12]
    for path in paths:
        found = context.repo.attempt("cat-file", "blob", f"{snapshot}:{path}")
        if not found.code:
            write_atomic(folder / path, found.output)
    return context.shown(folder)


def name_lost_secrets(context: RunContext, ticket: Ticket) -> None:
    """Tell the user of a secret file that has gone or lost lines since the ticket was claimed."""
    for path, version in ticket.secrets.items():
        if _has_lost_lines(context, path, version):
            place = context.shown(secret_files.copy_of(context.repo, version))
            context.warn(say("note.secret_changed", task=ticket.task, file=path, copy=place))


def put_back_secrets(context: RunContext, ticket: Ticket, mistakes: list[str]) -> None:
    """Restore the secret files that this executor says it damaged.

    It may say so only in a later report, so its task's earlier tickets are searched too.
    """
    tickets = [each for each in context.run.tickets.values() if each.task == ticket.task]
    for path in mistakes:
        versions = [each.secrets[path] for each in tickets if path in each.secrets]
        if lost := [each for each in versions if _has_lost_lines(context, path, each)]:
            secret_files.put_back(context.repo, path, lost[-1])
            folder = context.shown(secret_files.copies_folder(context.top))
            context.warn(say("note.secret_put_back", task=ticket.task, file=path, folder=folder))


def _has_lost_lines(context: RunContext, path: str, version: str) -> bool:
    copy, file = secret_files.copy_of(context.repo, version), context.top / path
    if not copy.is_file():
        return False
    if not file.is_file():
        return True
    return not set(file.read_bytes().splitlines()).issuperset(copy.read_bytes().splitlines())
