"""What an agent is given for its ticket. The wording is in references/briefs/."""

from __future__ import annotations

import json
from pathlib import Path

import jinja2

from msd_tools.engine.context import RunContext
from msd_tools.errors import Json
from msd_tools.machine.checking import all_commands
from msd_tools.machine.state import Ticket
from msd_tools.machine.task_run import PHASE, TaskRun
from msd_tools.messages import listing, one_line, place, shell_word
from msd_tools.policy.paths import critical_category
from msd_tools.repo.changes import changed, patch
from msd_tools.repo.merge import merge_onto
from msd_tools.store.files import write_atomic
from msd_tools.store.paths import REFERENCES

_TEMPLATES = {"executor": "executor.md", "verifier": "verifier.md"}
_MOST_FILES = 200


def render(context: RunContext, ticket: Ticket, files_itself: bool) -> str:
    """Without hooks nobody takes the agent's last message, so it `files_itself`."""
    run, plan = context.run, context.plan
    work = run.tasks[ticket.task]
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(REFERENCES),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"place": place, "one_line": one_line, "word": shell_word}
    environment.filters["listing"] = lambda names: listing(names, _MOST_FILES)
    facts = {
        "run": run,
        "plan": plan,
        "work": work,
        "ticket": ticket,
        "task": context.task_of(work),
        "checks": all_commands(run),
        "instructions": run.config.instructions.get(ticket.role, ""),
        "files_itself": files_itself,
        **_phase_facts(context, work, ticket.role),
        **(_review_facts(context, work, ticket) if ticket.role in ("qa", "tech_review") else {}),
    }
    name = _TEMPLATES.get(ticket.role, "gate.md")
    return environment.get_template(f"briefs/{name}").render(facts)


def write_patch(context: RunContext, name: str, old: str, new: str) -> str:
    path = context.file(f"{name}.patch")
    write_atomic(path, patch(context.repo, old, new))
    return str(path)


def _phase_facts(context: RunContext, work: TaskRun, role: str) -> Json:
    if not context.run.is_phase or role not in _TEMPLATES:
        return {"documents": [], "summary_path": ""}
    from msd_tools.plans.planning.documents import documents

    planned = not work.chore
    return {
        "documents": documents(context.plan, role, work.id) if planned or work.id == PHASE else [],
        "summary_path": context.phase_writer.summary_path(work.id) if planned else "",
        "goal": context.phase_writer.goal(),
        "criteria": context.phase_writer.criteria() if role == "verifier" else {},
    }


def _review_facts(context: RunContext, work: TaskRun, ticket: Ticket) -> Json:
    repo, since = context.repo, ""
    earlier = work.last_verdicts.get(ticket.role)
    if earlier and repo.has(earlier["head"]):
        paths = {*earlier["files"], *work.files}
        seen = merge_onto(repo, work.head, work.head, earlier["head"], paths).commit
        since = write_patch(context, f"{ticket.id}-since", seen, work.head)
    return {
        "patch": write_patch(context, ticket.id, work.base, work.head),
        "patch_since": since,
        "baseline_logs": [log for log in context.run.baseline_logs if Path(log).exists()],
        "edited_since": sorted(work.files.keys() & changed(repo, work.head, context.now()).keys()),
        "qa_summary": json.dumps(_qa_summary(context, work), ensure_ascii=False),
    }


def _qa_summary(context: RunContext, work: TaskRun) -> Json | None:
    """The six fields that agent-spec hands from Gate 1 to Gate 2."""
    if not (qa := work.verdicts.get("qa")):
        return None
    ran = "full" if work.checks else qa["tests_run"]
    scopes = {"full": "SUITE_COMPLETA", "partial": "PARCIAL", "none": "NAO_EXECUTADO"}
    return {
        "veredito": qa["word"],
        "security_flags": qa["security_flags"],
        "executou_testes": ran != "none",
        "escopo_testes": scopes[ran],
        "tocou_area_critica": critical_category(list(work.files), context.run.config) is not None,
        "escopo_declarado": "task_secao_arquivos" if work.task.paths else "ausente",
    }
