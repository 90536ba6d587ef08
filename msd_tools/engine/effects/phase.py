"""What only a phase does: commits, summaries, the hook after each wave, and the verdict."""

from __future__ import annotations

import os
import re
from typing import TYPE_CHECKING, cast

from msd_tools.engine.context import RunContext
from msd_tools.engine.effects import refused_commits
from msd_tools.engine.effects.ownership import claims
from msd_tools.engine.journal import Journal
from msd_tools.errors import Json, MsdError
from msd_tools.machine.check_state import PRE_COMMIT
from msd_tools.machine.enums import RevertKind, Step, Verification
from msd_tools.machine.events.base import TaskEvent
from msd_tools.machine.events.build import Committed
from msd_tools.machine.events.revert import Reverted
from msd_tools.machine.events.review import Landed
from msd_tools.machine.events.run import Concluded, WaveClosed
from msd_tools.machine.task_run import PHASE, TaskRun
from msd_tools.messages import listing, one_line, say
from msd_tools.plans.findings import Finding
from msd_tools.plans.model import Task
from msd_tools.policy.verdict import Verdict, proven
from msd_tools.repo.apply import commit, commit_files
from msd_tools.repo.changes import changed
from msd_tools.repo.merge import merge_onto
from msd_tools.repo.precommit_clone import has_pre_commit
from msd_tools.repo.snapshots import head_snapshot
from msd_tools.store.roles import EXECUTOR, VERIFIER

if TYPE_CHECKING:
    from msd_tools.plans.planning.writer import PhaseWriter

_TAG = re.compile(
    r"</?(name|what-built|how-to-verify|resume-signal|action|instructions|verification|verify"
    r"|decision|context|options?|pros|cons|files|done)( [^<>]*)?>"
)


def _writer(context: RunContext) -> PhaseWriter:
    return cast("PhaseWriter", context.writer)


def switch_to_branch(context: RunContext) -> bool:
    """Switch to the branch that the plan asks for. False if there was nothing to do."""
    name = context.writer.branch()
    if not name or name == context.repo.branch():
        return False
    _catch_up(context, name)
    context.repo.switch_branch(name)
    context.forget_plan()
    context.forget_now()
    return True


def _catch_up(context: RunContext, branch: str) -> None:
    """Move a branch left from an earlier run up to HEAD, or plans committed since would vanish."""
    repo, head = context.repo, context.repo.head()
    tip = repo.tip_of(branch)
    if not head or not tip:
        return
    if repo.is_ancestor(tip, head):
        repo.run("branch", "--force", "--", branch, head)
        return
    changes = changed(repo, head, tip)
    if lacking := [spec.id for spec in context.plan.tasks if changes.get(spec.file) == "D"]:
        message = f"the phase's branch {branch} lacks {listing(lacking)}"
        raise MsdError("old_branch", message, say("hint.old_branch"))


def commit_for(context: RunContext, task: TaskRun, names: list[str], message: str) -> Json:
    """Commit what this plan's executor changed in the named files, and nobody else's edits."""
    run, repo, change = context.run, context.repo, task.change
    ticket = next((each for each in run.open_of(task.id) if each.role == EXECUTOR), None)
    if not run.mode.commits or ticket is None or context.off_branch:
        raise MsdError("not_committing", f"{task.id} has no executor at work", say("hint.commit"))
    refused_commits.reinstate(context, task)
    start = change.committed or change.base
    # Others' edits since the plan's last recorded state count as already there.
    last = change.spans[-1].after if change.spans else change.head
    old = merge_onto(repo, start, last, ticket.before).commit
    works_alone = not (ticket.concurrent or change.spans)
    paths = []
    for path in context.edits(old, context.now()):
        in_folder = any(name in ("", ".") or path.startswith(f"{name}/") for name in names)
        if path in names or (in_folder and (works_alone or claims(context, task, path))):
            paths.append(path)
    if not paths:
        return {"commit": None, "files": [], "note": say("prompt.nothing_to_commit")}
    done = commit(repo, old, context.now(), message, paths)
    if done.conflicts:
        cause = f"{listing(done.conflicts)} also hold uncommitted edits that are not this plan's"
        raise MsdError("conflict", cause, say("hint.commit_conflict"))
    committed = merge_onto(repo, start, old, context.now(), paths).commit
    context.record(Committed(task.id, paths, committed))
    return {"commit": done.sha, "files": paths[:100]}


def commit_rest(context: RunContext, task: TaskRun) -> list[str]:
    """Commit what the executor left uncommitted, or return the paths that conflict."""
    change = task.change
    refused_commits.reinstate(context, task)
    start = change.committed or change.base
    if change.files or (task.internal and change.committed):
        message = say("commit.rest", task=task.id, title=one_line(task.spec.title, 60))
        paths = None if task.internal else change.files  # A fix may take back an earlier one.
        if conflicts := commit(context.repo, start, change.head, message, paths).conflicts:
            return conflicts
    if task.internal and task.step is Step.CHECK and start != change.head:
        # The hook may refuse, and the next fix then starts here. A check lets go of the run's lock
        # before it comes here, so the journal may have grown.
        context.journal = Journal(context.folder)
        context.record(Committed(task.id, [], change.head))
    if task.step is Step.PASSED:
        refused_commits.drop_refused_versions(context, task)
    return []


def missing_summary(context: RunContext, task: TaskRun) -> list[Finding]:
    built_here = task.build.report or not task.spec.ticked_elsewhere
    needs_one = context.run.mode.summaries and built_here and not task.internal
    if not needs_one or _writer(context).has_summary(task.id):
        return []
    return [proven("no_summary", _writer(context).summary_path(task.id), "high")]


def skipped_checkpoints(task: TaskRun) -> list[str]:
    """The checkpoints that the executor ran past, which are still owed to the user."""
    asked = [entry.checkpoint for entry in task.build.guidance]
    skipped = []
    for checkpoint in task.spec.checkpoints:
        if checkpoint["type"] in asked:
            asked.remove(checkpoint["type"])
        else:
            skipped.append(f"{task.id}: {one_line(_TAG.sub(' ', checkpoint['text']), 600)}")
    return skipped


def close_wave(context: RunContext) -> None:
    repo, waves = context.repo, context.run.waves
    if not has_pre_commit(repo) or head_snapshot(repo) == waves.unhooked_since:
        context.record(WaveClosed())
        return
    title = say("prompt.hook_task", tasks=listing(waves.latest))
    hook_task = Task(f"wave-{waves.count}", title, commands=[PRE_COMMIT], text=title)
    context.record(WaveClosed(hook_task, context.now()))


def conclude(context: RunContext) -> None:
    """Work out the phase's status from the verifier's verdict and what a person must check."""
    run, writer = context.run, _writer(context)
    if run.sign_off.failed_check:
        writer.record_failed_check(run.sign_off.failed_check)
        context.record(Concluded(Verification.GAPS_FOUND, []))
        return
    judged = run.tasks[PHASE].review.last_verdicts.get(VERIFIER) if PHASE in run.tasks else None
    verdict = judged or Verdict(VERIFIER)
    confirmed = run.sign_off.status is Verification.CONFIRMED
    human_checks = []
    if confirmed:
        for task in run.planned:
            writer.owe(task.id, [])
    else:
        owed = [*verdict.report.human_checks, *map(_flat, run.owed), *writer.owed()]
        human_checks = list(dict.fromkeys(owed))
    status = Verification.HUMAN_NEEDED if human_checks else Verification.PASSED
    if verdict.blocking:
        status = Verification.GAPS_FOUND
    if judged or confirmed or human_checks:
        findings = [*verdict.blocking, *verdict.debt]
        writer.write_verification(status.value, findings, verdict.report.criteria, human_checks)
    context.record(Concluded(status, human_checks))


def _flat(text: str) -> str:
    return " ".join(text.split())


def commit_plan_files(context: RunContext) -> None:
    """Make a docs commit for each plan that has landed or been undone, and for the verdict."""
    run, writer = context.run, _writer(context)
    for event in run.plan_files.unwritten:
        if isinstance(event, Concluded):
            paths = [writer.summary_path(task.id) for task in run.planned]
            message = say("commit.phase", phase=context.plan.name, status=event.status)
            _commit_docs(context, paths, message)
        elif isinstance(event, TaskEvent) and (task := run.tasks.get(event.task)):
            _commit_plans_docs(context, task, event)
    refused_commits.follow_run_state(context)


def _commit_plans_docs(context: RunContext, task: TaskRun, event: TaskEvent) -> None:
    run, writer = context.run, _writer(context)
    reverted = event.kind if isinstance(event, Reverted) and not event.conflicts else None
    is_back = reverted is RevertKind.BRING_BACK and task.step is Step.DONE
    is_undone = reverted is RevertKind.UNDO
    if task.internal or not (isinstance(event, Landed) or is_back or is_undone):
        return
    owed = [_flat(each) for each in run.owed if each.startswith(f"{task.id}: ")]
    writer.owe(task.id, owed)
    paths = [writer.summary_path(task.id)]
    for path in map(context.from_top, task.spec.paths):
        if path in run.plan_files and os.path.isfile(context.top / path):
            paths.append(path)
    _commit_docs(context, paths, say("commit.reopen" if is_undone else "commit.plan", task=task.id))


def _commit_docs(context: RunContext, paths: list[str], message: str) -> None:
    writer = _writer(context)
    if writer.settings.commit_docs:
        summaries = {writer.summary_path(task.id) for task in context.run.planned}
        shared = [path for path in writer.written_files() if path not in summaries]
        commit_files(context.repo, [*paths, *shared], message)
