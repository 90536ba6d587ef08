"""What can be told from a task's change without a model.

A fault that is proven rejects the task. One that is only suspected goes to QA.
"""

from __future__ import annotations

import os
from collections import Counter

from msgspec.structs import replace

from msd_tools.engine.context import RunContext
from msd_tools.engine.declared_files import unseen
from msd_tools.engine.effects import phase
from msd_tools.engine.effects.ownership import declares, named_files
from msd_tools.engine.net_change import own_patch
from msd_tools.machine.events.build import BuildResumed
from msd_tools.machine.events.review import Inspected, Retry
from msd_tools.machine.state import Run
from msd_tools.machine.task_run import TaskRun
from msd_tools.messages import listing, say
from msd_tools.plans.findings import Finding
from msd_tools.policy.gates import GateChoice, choose_gates, leave_to_whole_review, qa_must_repeat
from msd_tools.policy.paths import is_exact
from msd_tools.policy.report_types import ExecutorReport
from msd_tools.policy.secrets import risky_lines
from msd_tools.policy.verdict import proven
from msd_tools.policy.weakened import find_weakened
from msd_tools.repo.changes import dirty_submodules
from msd_tools.store.roles import GATES, QA

_MOST_RISKY_LINES = 20


def is_checks_only(run: Run, task: TaskRun) -> bool:
    return task.spec.checks_only and bool(run.checks.chosen) and not task.rejections


def gates_for(context: RunContext, task: TaskRun) -> GateChoice:
    run, files = context.run, task.change.files
    if task.added:
        return GateChoice(list(GATES), say("amend.gates"))
    if run.mode.gates == "none":
        return GateChoice([], say("why.gates_off"))
    if run.mode.gates == "all":
        return GateChoice(list(GATES), say("why.gates_on"))
    if task.review.covers:
        return GateChoice([gate for gate in GATES if gate != QA], say("why.review_fix"))
    if is_checks_only(run, task):
        return GateChoice([], say("why.checks_only"))
    spec = context.spec_of(task)
    choice = choose_gates(spec, run.config, files)
    if run.in_waves or task.internal or len(run.planned) == 1:
        return choice
    return leave_to_whole_review(choice, spec, run.config, files)


def inspect(context: RunContext, task: TaskRun) -> None:
    faults, doubts = _unfinished(context, task)
    if faults and task.build.recovered:
        context.record(BuildResumed(task.id, faults))
        return
    text = own_patch(context.repo, task.change.links, task.change.base, task.change.head)
    weakened, suspected = _weakened_tests(context, task, text)
    # What only judgement can clear needs QA, even for a task that would have no gate.
    doubts += suspected + _out_of_sight(context, task) + _risky_lines(context, text)
    choice = gates_for(context, task)
    if not task.change.files and not task.internal:
        choice = GateChoice([QA], say("why.empty"))
    if doubts and QA not in choice.gates:
        choice = GateChoice([QA, *choice.gates], say("why.suspicions"))
    event = Inspected(
        task.id,
        choice.gates,
        choice.later,
        task.attempt,
        reason=choice.reason if choice.gates != task.review.gates else None,
        proven=faults + (weakened if task.rejections else []),
        unjustified=weakened,
        suspicions=doubts + _scope_suspicions(context, task),
        deferred=phase.skipped_checkpoints(task),
    )
    event.qa_stands, event.retry = _qa_standing(context.run, task, bool(doubts))
    context.record(event)


def _unfinished(context: RunContext, task: TaskRun) -> tuple[list[Finding], list[str]]:
    """Proofs and suspicions that the executor has not done all of the task."""
    report, files = task.build.report or ExecutorReport(), task.change.files
    faults, doubts = [], []
    if report.status == "failed":
        faults.append(proven("gave_up", severity="high", summary=report.summary))
    for declared in filter(is_exact, task.spec.paths_create):
        path = context.from_top(declared)
        if os.path.lexists(context.top / path) or any(f.endswith(f"/{path}") for f in files):
            continue
        if why := report.not_created.get(declared) or report.not_created.get(path):
            doubts.append(say("suspicion.not_created", file=path, why=why))
        else:
            faults.append(proven("missing", path))
    if not files and not task.internal:
        if task.build.recovered:
            faults.append(proven("empty"))
        else:
            doubts.append(say("suspicion.empty"))
    return faults + phase.missing_summary(context, task), doubts


def _out_of_sight(context: RunContext, task: TaskRun) -> list[str]:
    """Warn of edits that git will not see: in a submodule, or in a file that it leaves out."""
    now = dirty_submodules(context.repo)
    nested = [path for path, state in now.items() if task.change.submodules.get(path) != state]
    named = sorted(named_files(context, task) - task.change.files.keys())
    hidden = unseen(context, [path for path in named if os.path.isfile(context.top / path)])
    found = _suspicions(submodule=nested, unseen=list(hidden))
    for text in found:
        context.warn(f"{task.id}: {text}")
    return found


def _suspicions(**files: list[str]) -> list[str]:
    """The message `suspicion.NAME` for each name that has any files."""
    return [say(f"suspicion.{name}", files=listing(each)) for name, each in files.items() if each]


def _risky_lines(context: RunContext, text: str) -> list[str]:
    """Added lines that look like a secret or turn off a protection. The value is never shown."""
    found = risky_lines(text, context.run.config)[:_MOST_RISKY_LINES]
    return [
        say("suspicion.risky", file=file, line=line or 1, kind=kind) for file, line, kind in found
    ]


def _weakened_tests(
    context: RunContext, task: TaskRun, text: str
) -> tuple[list[Finding], list[str]]:
    """The findings that a retry would get, and the suspicions that any attempt gets."""
    change, config = task.change, context.run.config
    signs = find_weakened(text, config)
    # Tests that the task itself added and then loosened do not show against its base.
    if change.rejected_head:
        fixes = [link for link in change.links if link.attempt == task.attempt]
        since = change.head if change.links else change.rejected_head
        text = own_patch(context.repo, fixes, since, change.head)
        signs += [sign for sign in find_weakened(text, config) if sign["file"] in change.files]
    justified = {sign["file"] for sign in signs if sign["justified"]}
    findings, suspicions = [], []
    for sign in {(each["file"], each["kind"], each["text"]): each for each in signs}.values():
        kind, text = sign["kind"], sign["text"]
        finding = replace(proven("weakened", sign["file"], kind=kind, text=text), line=sign["line"])
        suspicions.append(say("suspicion.weakened", place=finding.place, kind=kind, text=text))
        if finding.file not in justified:
            findings.append(finding)
    return findings, suspicions


def _scope_suspicions(context: RunContext, task: TaskRun) -> list[str]:
    """How the files that changed differ from those that the task declares."""
    files, plan_files = task.change.files, context.run.plan_files
    to_modify = map(context.from_top, filter(is_exact, task.spec.paths_modify))
    return _suspicions(
        untouched=[path for path in to_modify if path not in files and path not in plan_files],
        undeclared=[p for p in files if task.spec.paths and not declares(context, task, p)],
        shared=sorted(task.change.shared & files.keys()),
    )


def _qa_standing(run: Run, task: TaskRun, doubtful: bool) -> tuple[bool, Retry | None]:
    """Whether QA's approval still stands after a rejection by later gates alone, and why."""
    qa, to_fix = task.review.last_verdicts.get(QA), task.review.to_fix
    by_later_gates = to_fix and all(each.gate in GATES.keys() - {QA} for each in to_fix)
    is_afresh = not task.change.rejected_head  # What QA approved is then gone.
    if not qa or qa.blocking or not by_later_gates or is_afresh or task.review.covers:
        return False, None
    repeat, why = qa_must_repeat(
        to_fix,
        task.spec,
        run.config,
        touched=list(task.change.files),
        security_flags=qa.report.security_flags,
        files_changed=set(qa.files) != set(task.change.files),
    )
    if doubtful and not repeat:
        repeat, why = True, say("why.suspicions")
    return not repeat, Retry(why, dict(Counter(each.category for each in to_fix)))
