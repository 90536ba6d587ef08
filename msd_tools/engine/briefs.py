"""What an agent is given for its ticket. The wording is in references/briefs/."""

from __future__ import annotations

import json
from pathlib import Path

import jinja2

from msd_tools.engine.context import RunContext
from msd_tools.errors import Json
from msd_tools.machine.task_run import PHASE, TaskRun
from msd_tools.machine.ticket import Ticket
from msd_tools.messages import listing, one_line, shell_word
from msd_tools.plans.agent_spec_reports import qa_summary
from msd_tools.policy.paths import critical_category
from msd_tools.repo.changes import changed, patch
from msd_tools.repo.merge import merge_onto
from msd_tools.store.files import write_atomic
from msd_tools.store.paths import REFERENCES
from msd_tools.store.roles import GATES, QA

_MOST_FILES = 200


def render(context: RunContext, ticket: Ticket, files_itself: bool) -> str:
    """The ticket's brief. Without hooks nobody takes the last message, so it `files_itself`."""
    run, task = context.run, context.run.tasks[ticket.task]
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(REFERENCES),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"one_line": one_line, "word": shell_word}
    environment.filters["listing"] = lambda names: listing(names, _MOST_FILES)
    facts = {
        "run": run,
        "plan": context.plan,
        "task": task,
        "ticket": ticket,
        "spec": context.spec_of(task),
        "instructions": run.config.instructions.get(ticket.role, ""),
        "files_itself": files_itself,
        "documents": [],
        "summary_path": "",
    }
    if ticket.role in GATES:
        facts |= _review_facts(context, task, ticket)
    elif task.id == PHASE or not task.internal:
        facts |= context.writer.brief_facts(ticket.role, task.id)
    name = "gate" if ticket.role in GATES else ticket.role
    return environment.get_template(f"briefs/{name}.md").render(facts)


def write_patch(context: RunContext, name: str, old: str, new: str) -> str:
    path = context.file(f"{name}.patch")
    write_atomic(path, patch(context.repo, old, new))
    return str(path)


def _review_facts(context: RunContext, task: TaskRun, ticket: Ticket) -> Json:
    repo, change, since = context.repo, task.change, ""
    earlier = task.review.last_verdicts.get(ticket.role)
    if earlier and repo.has(earlier.head):
        paths = {*earlier.files, *change.files}
        seen = merge_onto(repo, change.head, change.head, earlier.head, paths).commit
        since = write_patch(context, f"{ticket.id}-since", seen, change.head)
    edited_since = change.files.keys() & changed(repo, change.head, context.now()).keys()
    return {
        "patch": write_patch(context, ticket.id, change.base, change.head),
        "patch_since": since,
        "baseline_logs": [log for log in context.run.checks.baseline_logs if Path(log).exists()],
        "edited_since": sorted(edited_since),
        "qa_summary": _qa_summary(context, task),
    }


def _qa_summary(context: RunContext, task: TaskRun) -> str:
    """What a later gate is told of QA's verdict, if there is one."""
    if not (qa := task.review.verdicts.get(QA)):
        return ""
    summary = qa_summary(
        qa.word,
        qa.report.security_flags,
        tests_run="full" if task.checks.results else qa.report.tests_run,
        is_critical=critical_category(task.change.files, context.run.config) is not None,
        declares_files=bool(task.spec.paths),
    )
    return json.dumps(summary, ensure_ascii=False)
