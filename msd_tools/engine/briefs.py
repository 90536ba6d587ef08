"""What an agent is given for its ticket. The wording is in references/briefs/."""

from __future__ import annotations

import json
from pathlib import Path
from typing import TYPE_CHECKING

from msd_tools.engine.context import RunContext
from msd_tools.engine.net_change import net_change, net_patch
from msd_tools.errors import Json
from msd_tools.machine import chains, warm_agents, whole_review
from msd_tools.machine.enums import Step, TicketEnd
from msd_tools.machine.state import Run
from msd_tools.machine.task_run import PHASE, Link, TaskRun
from msd_tools.machine.ticket import Ticket
from msd_tools.messages import listing, one_line, shell_word
from msd_tools.plans.agent_spec_reports import qa_summary
from msd_tools.policy.paths import critical_category
from msd_tools.repo import gate_copies
from msd_tools.repo.changes import patch
from msd_tools.repo.merge import merge_onto
from msd_tools.store.files import write_atomic
from msd_tools.store.paths import REFERENCES
from msd_tools.store.roles import GATES, QA

if TYPE_CHECKING:
    import jinja2

_MOST_FILES = 200


def templates() -> jinja2.Environment:
    import jinja2  # Slow to import, and most steps of a run write no brief.

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(REFERENCES),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"one_line": one_line, "word": shell_word}
    environment.filters["listing"] = lambda names: listing(names, _MOST_FILES)
    return environment


def render(context: RunContext, ticket: Ticket, slot: int | None, files_itself: bool) -> str:
    """The ticket's brief. Without hooks nobody takes the last message, so it `files_itself`."""
    run, task = context.run, context.run.tasks[ticket.task]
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
        "earlier_patch": "",
        "covered": [context.spec_of(run.tasks[name]) for name in task.review.covers],
    }
    if earlier := task.build.earlier_build:
        facts["earlier_patch"] = write_patch(context, f"{ticket.id}-earlier", *earlier)
    if slot is not None:
        facts |= _review_facts(context, task, ticket, slot)
    elif task.id == PHASE or not task.internal:
        facts |= context.writer.brief_facts(ticket.role, task.id)
    name = "gate" if ticket.role in GATES else "claim" if task.build.to_claim else ticket.role
    return templates().get_template(f"briefs/{name}.md").render(facts)


def write_patch(context: RunContext, name: str, old: str, new: str) -> str:
    path = context.file(f"{name}.patch")
    write_atomic(path, patch(context.repo, old, new))
    return str(path)


def _review_facts(context: RunContext, task: TaskRun, ticket: Ticket, slot: int) -> Json:
    run, repo, change = context.run, context.repo, task.change
    judged = [task, *(run.tasks[name] for name in task.review.covers)]
    reviews = whole_review.reviews_of(run, task)
    own = Link(task.id, change.base, change.head, list(change.files), [])
    links = chains.links_of(judged) or [own]
    net = net_change(repo, links)
    path = context.file(f"{ticket.id}.patch")
    write_atomic(path, net_patch(repo, links, net))
    # The last link's tree has all that was built beneath it, though not what was built beside it.
    after = merge_onto(repo, links[-1].after, net.base, net.head).commit
    if task.review.covers and not net.conflicts:  # That tree may hold work undone since.
        after = net.head
    files = list(dict.fromkeys(file for link in links for file in link.files))
    between = {name for link in links[1:] for name in link.on} - {
        *links[0].on,
        *(each.id for each in judged),
    }
    keeps_scratch = warm_agents.own_slot(run, ticket) is not None
    return {
        "patch": str(path),
        "patch_since": _patch_since(context, task, ticket),
        "files": files,
        "folders": gate_copies.prepare(repo, slot, net.base, after, keeps_scratch),
        "keeps_scratch": keeps_scratch,
        "built_between": [] if after == net.head else sorted(between),
        "neighbours": [context.spec_of(each) for each in _touched_by_fix(run, task)],
        "recorded": [
            finding for each in dict.fromkeys([*judged, *reviews]) for finding in each.review.debt
        ],
        "being_fixed": [
            finding
            for each in judged[1:]
            if each.step is Step.BUILD
            for finding in each.review.to_fix
        ],
        "baseline_logs": [log for log in run.checks.baseline_logs if Path(log).exists()],
        "qa_summary": _qa_summary(context, task),
    }


def _patch_since(context: RunContext, task: TaskRun, ticket: Ticket) -> str:
    """Write what has changed since this gate last looked, if it has."""
    repo, change = context.repo, task.change
    if links := _links_since(context.run, task, ticket.role):
        path = context.file(f"{ticket.id}-since.patch")
        write_atomic(path, net_patch(repo, links, net_change(repo, links)))
        return str(path)
    earlier = task.review.last_verdicts.get(ticket.role)
    if not earlier or not repo.has(earlier.head):
        return ""
    paths = {*earlier.files, *change.files}
    seen = merge_onto(repo, change.head, change.head, earlier.head, paths).commit
    return write_patch(context, f"{ticket.id}-since", seen, change.head)


def _links_since(run: Run, task: TaskRun, role: str) -> list[Link]:
    """The links built since this gate's last look; none if it has not looked yet."""
    if task.review.covers:
        seen = whole_review.links_seen(run, whole_review.reviews_of(run, task))
    elif role in task.review.last_verdicts:
        looks = [t for t in run.tickets.values() if (t.task, t.role) == (task.id, role)]
        seen = max(look.link_count for look in looks if look.outcome is TicketEnd.FILED)
    else:
        return []
    links = chains.links_of([task, *(run.tasks[name] for name in task.review.covers)])
    return [link for link in links if link.number > seen] if seen else []


def _touched_by_fix(run: Run, task: TaskRun) -> list[TaskRun]:
    """The tasks built after this one whose files its latest fix has edited."""
    links = task.change.links
    fixed = {file for link in links[1:] if link.attempt == task.attempt for file in link.files}
    found = []
    for other in run.planned if fixed else []:
        later = [link for link in other.change.links if link.number > links[0].number]
        if other is not task and any(fixed.intersection(link.files) for link in later):
            found.append(other)
    return found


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
