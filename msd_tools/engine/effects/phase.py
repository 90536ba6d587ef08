"""What only a phase does: commits, summaries, the hook after each wave, and the verdict."""

from __future__ import annotations

import os
import re
from dataclasses import asdict

from msd_tools.engine.context import RunContext
from msd_tools.engine.effects.ownership import claims
from msd_tools.errors import Json, MsdError
from msd_tools.machine.state import PRE_COMMIT
from msd_tools.machine.task_run import PHASE, TaskRun
from msd_tools.messages import finding, listing, one_line, say
from msd_tools.plans.model import Task
from msd_tools.repo.apply import commit, commit_files
from msd_tools.repo.changes import changed
from msd_tools.repo.merge import merge_onto
from msd_tools.repo.snapshots import head_snapshot

_TAG = re.compile(
    r"</?(name|what-built|how-to-verify|resume-signal|action|instructions|verification|verify"
    r"|decision|context|options?|pros|cons|files|done)( [^<>]*)?>"
)


def catch_up(context: RunContext, branch: str) -> None:
    """On a branch left from an earlier run, plans that were committed since would vanish."""
    repo, head = context.repo, context.repo.head()
    tip = repo.tip_of(branch)
    if not head or not tip:
        return
    if repo.is_ancestor(tip, head):
        repo.run("branch", "--force", "--", branch, head)
        return
    changes = changed(repo, head, tip)
    if lacking := [task.id for task in context.plan.tasks if changes.get(task.file) == "D"]:
        message = f"the phase's branch {branch} lacks {listing(lacking)}"
        raise MsdError("old_branch", message, say("hint.old_branch"))


def commit_for(context: RunContext, work: TaskRun, names: list[str], message: str) -> Json:
    """Commit what this plan's executor changed in the named files, and nobody else's edits."""
    run, repo = context.run, context.repo
    ticket = next((t for t in run.open_of(work.id) if t.role == "executor"), None)
    if not run.is_phase or ticket is None or context.off_branch:
        raise MsdError("not_committing", f"{work.id} has no executor at work", say("hint.commit"))
    start = work.committed or work.base
    # Others' edits since the plan's last recorded state count as already there.
    last = work.spells[-1].after if work.spells else work.head
    old = merge_onto(repo, start, last, ticket.before).commit
    paths = [
        path
        for path in context.edits(old, context.now())
        if any(name in ("", ".", path) or path.startswith(f"{name}/") for name in names)
        if path in names or claims(context, work, path) or not (ticket.rivals or work.spells)
    ]
    if not paths:
        return {"commit": None, "files": [], "note": say("note.nothing_to_commit")}
    done = commit(repo, old, context.now(), message, paths)
    if done.conflicts:
        cause = f"{listing(done.conflicts)} also hold uncommitted edits that are not this plan's"
        raise MsdError("conflict", cause, say("hint.commit_conflict"))
    mark = merge_onto(repo, start, old, context.now(), paths).commit
    context.record({"event": "committed", "task": work.id, "paths": paths, "mark": mark})
    return {"commit": done.sha, "files": paths[:100]}


def commit_rest(context: RunContext, work: TaskRun) -> list[str]:
    """Commit what the executor left uncommitted, or return the paths that conflict."""
    if not work.files:
        return []
    message = say("commit.rest", task=work.id, title=one_line(work.task.title, 60))
    start = work.committed or work.base
    return commit(context.repo, start, work.head, message, list(work.files)).conflicts


def has_commits(context: RunContext, work: TaskRun) -> bool:
    """Whether another clone or tool has committed under this plan's scope."""
    scope = f"--grep=^(feat|fix|test|refactor|perf|style|chore)\\({re.escape(work.id)}\\)"
    return bool(context.repo.head() and context.repo.line("log", "-1", "-E", "--format=%h", scope))


def unfinished(context: RunContext, work: TaskRun) -> list[Json]:
    built_here = bool(work.report) or not work.task.ticked_elsewhere
    if work.chore or not built_here or context.phase_writer.has_summary(work.id):
        return []
    return [finding("no_summary", context.phase_writer.summary_path(work.id), severity="high")]


def skipped_checkpoints(work: TaskRun) -> list[str]:
    """A checkpoint that the executor ran past is still owed to the user."""
    put = [entry["checkpoint"] for entry in work.guidance if entry["checkpoint"]]
    skipped = []
    for checkpoint in work.task.checkpoints:
        if checkpoint["type"] in put:
            put.remove(checkpoint["type"])
        else:
            skipped.append(f"{work.id}: {one_line(_TAG.sub(' ', checkpoint['text']), 600)}")
    return skipped


def close_wave(context: RunContext, move: Json) -> None:
    from msd_tools.repo.precommit_clone import has_pre_commit

    run = context.run
    event: Json = {"event": "wave_closed"}
    if has_pre_commit(context.repo) and head_snapshot(context.repo) != run.unhooked_since:
        title = say("note.hook_chore", tasks=listing(run.wave))
        chore = Task(f"wave-{run.waves}", title, commands=[PRE_COMMIT], text=title)
        event |= {"chore": asdict(chore), "base": context.now()}
    context.record(event)


def conclude(context: RunContext, move: Json) -> None:
    run = context.run
    verdict = run.tasks[PHASE].last_verdicts.get("verifier") if PHASE in run.tasks else None
    confirmed = run.verification == "confirmed"
    asked = verdict["human_checks"] if verdict else []
    owed = [*asked, *map(_flat, run.deferred), *context.phase_writer.owed()]
    human_checks = [] if confirmed else list(dict.fromkeys(owed))
    for work in run.planned if confirmed else []:
        context.phase_writer.owe(work.id, [])
    status = "human_needed" if human_checks else "passed"
    report: Json = {"findings": [], "criteria": []}
    if verdict:
        status = "gaps_found" if verdict["blocking"] else status
        findings = [*verdict["blocking"], *verdict["debt"]]
        report = {"findings": findings, "criteria": verdict["criteria"]}
    if verdict or confirmed or human_checks:
        context.phase_writer.write_verification(status, report, human_checks)
    context.record({"event": "concluded", "status": status, "human_checks": human_checks})


def _flat(text: str) -> str:
    return " ".join(text.split())


def commit_books(context: RunContext) -> None:
    """One docs commit for each plan that has landed or been undone, and one for the verdict."""
    run, books = context.run, context.phase_writer
    for event in run.unbooked:
        work = run.tasks.get(event.get("task", ""))
        if event["event"] == "concluded":
            paths = [books.summary_path(each.id) for each in run.planned]
            _commit_docs(context, paths, say("commit.phase", phase=context.plan.name, **event))
        elif work and not work.chore and (kind := _docs_due(work, event)):
            own = (each for each in run.deferred if each.startswith(f"{work.id}: "))
            books.owe(work.id, list(map(_flat, own)))
            declared = filter(run.is_book, map(context.from_top, work.task.paths))
            paths = [path for path in declared if os.path.isfile(context.top / path)]
            message = say(f"commit.{kind}", task=work.id)
            _commit_docs(context, [books.summary_path(work.id), *paths], message)


def _docs_due(work: TaskRun, event: Json) -> str:
    errand = "" if event.get("conflicts") else event.get("errand")
    if event["event"] == "landed" or (errand == "bring_back" and work.step == "done"):
        return "plan"
    return "reopen" if errand == "undo" else ""


def _commit_docs(context: RunContext, paths: list[str], message: str) -> None:
    books = context.phase_writer
    if books.settings.commit_docs:
        summaries = {books.summary_path(work.id) for work in context.run.planned}
        shared = [path for path in books.written_files() if path not in summaries]
        commit_files(context.repo, [*paths, *shared], message)
