"""What can be told from a task's change without a model: proofs reject it, leads go to QA."""

from __future__ import annotations

import os
from collections import Counter

from msd_tools.engine.context import RunContext
from msd_tools.engine.effects import phase
from msd_tools.engine.effects.ownership import declares
from msd_tools.errors import Json
from msd_tools.machine.state import Run
from msd_tools.machine.task_run import TaskRun
from msd_tools.messages import finding, listing, place, say
from msd_tools.plans.model import AGENT_SPEC_FORMATS
from msd_tools.policy.gates import BOTH, GateChoice, choose_gates, qa_must_repeat
from msd_tools.policy.paths import is_exact
from msd_tools.policy.weakened import find_weakened
from msd_tools.repo.changes import dirty_submodules, patch


def gates_for(context: RunContext, work: TaskRun) -> GateChoice:
    run = context.run
    if not run.gated:
        return GateChoice([], "sem --gates")
    if run.is_phase:
        return GateChoice(list(BOTH), "--gates")
    return choose_gates(context.task_of(work), run.config, list(work.files))


def inspect(context: RunContext, move: Json) -> None:
    run = context.run
    work = run.tasks[move["task"]]
    proofs, leads = _unfinished(context, work)
    if proofs and work.recovered:
        context.record({"event": "resumed", "task": work.id, "findings": proofs})
        return
    weakened, suspected = _weakened_tests(context, work)
    choice = gates_for(context, work)
    # What only judgement can clear needs QA, even on a fast path.
    doubtful = suspected + leads + _submodule_edits(context, work)
    gates = list(dict.fromkeys(["qa", *choice.gates])) if doubtful else choice.gates
    event = {
        "event": "inspected",
        "task": work.id,
        "attempt": work.attempt,
        "proofs": proofs + (weakened if work.rejections else []),
        "unjustified": weakened,
        "leads": doubtful + _scope_leads(context, work),
        "gates": gates,
        "deferred": phase.skipped_checkpoints(work),
    }
    if gates != work.gates:
        event["reason"] = "indícios para o QA" if gates != choice.gates else choice.reason
    context.record(event | _qa_standing(work, run, bool(doubtful)))


def _unfinished(context: RunContext, work: TaskRun) -> tuple[list[Json], list[str]]:
    run, proofs, leads = context.run, [], []
    if work.report.get("status") == "failed":
        proofs.append(finding("gave_up", severity="high", summary=work.report.get("summary", "")))
    explained = work.report.get("not_created", {})
    for declared in filter(is_exact, work.task.paths_create):
        path = context.from_top(declared)
        if os.path.lexists(context.top / path) or any(f.endswith(f"/{path}") for f in work.files):
            continue
        if why := explained.get(declared) or explained.get(path):
            leads.append(say("lead.not_created", file=path, why=why))
        else:
            proofs.append(finding("missing", path))
    if not work.files and not work.chore:
        names_code = any(not run.is_book(context.from_top(path)) for path in work.task.paths)
        declares_every_file = run.format in AGENT_SPEC_FORMATS
        may_be_empty = work.may_be_empty or not (names_code or declares_every_file)
        if may_be_empty or (run.is_phase and phase.has_commits(context, work)):
            leads.append(say("lead.empty"))
        else:
            proofs.append(finding("empty"))
    return proofs + (phase.unfinished(context, work) if run.is_phase else []), leads


def _weakened_tests(context: RunContext, work: TaskRun) -> tuple[list[Json], list[str]]:
    """The findings that a retry would get, and the leads. A first attempt gets only leads."""

    def between(old: str, new: str) -> list[Json]:
        text = patch(context.repo, old, new).decode(errors="replace")
        return find_weakened(text, context.run.config)

    signs = between(work.base, work.head)
    # Tests that the task itself added and then loosened do not show against its base.
    if work.rejected_head:
        signs += [s for s in between(work.rejected_head, work.head) if s["file"] in work.files]
    excused = {sign["file"] for sign in signs if sign["justified"]}
    proofs, leads = [], []
    for sign in {(s["file"], s["kind"], s["text"]): s for s in signs}.values():
        facts = {"kind": sign["kind"], "text": sign["text"]}
        leads.append(say("lead.weakened", place=place(sign), **facts))
        if sign["file"] not in excused:
            proofs.append(finding("weakened", sign["file"], **facts) | {"line": sign["line"]})
    return proofs, leads


def _submodule_edits(context: RunContext, work: TaskRun) -> list[str]:
    now = dirty_submodules(context.repo)
    names = [path for path, state in now.items() if work.submodules.get(path) != state]
    if not names:
        return []
    text = say("lead.submodule", files=listing(names))
    context.warn(f"{work.id}: {text}")
    return [text]


def _scope_leads(context: RunContext, work: TaskRun) -> list[str]:
    to_modify = map(context.from_top, filter(is_exact, work.task.paths_modify))
    groups = {
        "untouched": [p for p in to_modify if p not in work.files and not context.run.is_book(p)],
        "undeclared": [p for p in work.files if work.task.paths and not declares(context, work, p)],
        "shared": sorted(work.shared & work.files.keys()),
    }
    return [say(f"lead.{name}", files=listing(paths)) for name, paths in groups.items() if paths]


def _qa_standing(work: TaskRun, run: Run, doubtful: bool) -> Json:
    """After a rejection by the review alone, QA's approval may still stand."""
    qa = work.last_verdicts.get("qa")
    if not qa or qa["blocking"] or {found["gate"] for found in work.to_fix} != {"tech_review"}:
        return {}
    if not work.rejected_head:  # What QA approved is gone, and this was built afresh.
        return {}
    repeat, why = qa_must_repeat(
        work.to_fix,
        work.task,
        run.config,
        touched=list(work.files),
        security_flags=qa["security_flags"],
        files_changed=set(qa["files"]) != set(work.files),
    )
    if doubtful and not repeat:
        repeat, why = True, "indícios para o QA"
    categories = Counter(found["category"] for found in work.to_fix)
    return {"qa_stands": not repeat, "retry": {"why": why, "categories": categories}}
