"""Opening a run, resuming one, and taking one over from another session."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass, field, fields, replace

from msd_tools.engine import actions, executors, sessions
from msd_tools.engine.checks.selection import choose_checks
from msd_tools.engine.context import RunContext
from msd_tools.engine.effects import questions, tickets
from msd_tools.engine.effects.landing import rebuild_if_gone, tree_moved
from msd_tools.engine.effects.phase import catch_up
from msd_tools.engine.reconcile import branch_trouble, require_sound, take_in_plan
from msd_tools.engine.turns import advance
from msd_tools.errors import Json, MsdError
from msd_tools.machine.moves import end
from msd_tools.machine.state import Run
from msd_tools.messages import listing, say
from msd_tools.plans.check import check_plan
from msd_tools.policy.paths import covers
from msd_tools.store.config import Config, load_config
from msd_tools.store.files import write_atomic
from msd_tools.store.paths import open_plan

TAKEOVER = "takeover"


@dataclass
class Request:
    executor: str | None = None
    test_commands: list[str] = field(default_factory=list)
    yes: bool = False
    gates: bool = False
    schedule: str | None = None
    max_tokens: int | None = None


def start(context: RunContext, request: Request, take_over: bool = False) -> Json:
    require_sound(context.plan)
    config = settings_for(context, request)
    _require_usable_tree(context)
    holder = _holder(context)
    if holder and not take_over and (refusal := _tell_of(context, holder.run, request)):
        return refusal
    if holder and holder is not context:
        _interrupt(holder, everything=True)
        holder.record(end("paused", "taken_over", plan=context.plan_path))
    _open(context, request, config, taken_over=take_over)
    return actions.due(context.run, context.log)


def answer_takeover(context: RunContext, option: str) -> Json:
    pending = context.file("takeover.json")
    if not pending.exists() or option not in ("take", "leave"):
        raise MsdError("unknown_question", "takeover takes `take` or `leave`, once asked", "")
    request = Request(**json.loads(pending.read_bytes()))
    pending.unlink()
    return start(context, request, take_over=True) if option == "take" else left_alone("left_alone")


def left_alone(reason: str) -> Json:
    """What an orchestrator that does not hold the run is told. The run itself goes on."""
    return {"state": "paused", "actions": [], "under_way": [], "reason": say(f"reason.{reason}")}


def settings_for(context: RunContext, request: Request) -> Config:
    config = load_config(context.top)
    if request.schedule:
        config = replace(config, schedule="eager" if request.schedule == "eager" else "plan")
    return (
        context.phase_writer.settings.capping(config)
        if context.plan.format == "planning"
        else config
    )


def _require_usable_tree(context: RunContext) -> None:
    run, repo, plan = context.run, context.repo, context.plan
    trouble = branch_trouble(context) if run.in_flight or repo.operation() else ""
    if trouble:
        raise MsdError("git_busy" if repo.operation() else "wrong_branch", trouble, "")
    submodules = repo.submodules()
    for task in plan.tasks if submodules else []:
        paths = [f"{plan.project}/{path}".lstrip("/") for path in task.paths]
        inside = [p for p in paths for name in submodules if p != name and covers(f"{name}/", p)]
        if inside and task.status != "done":
            message = f"{task.id} changes {listing(inside)}, inside a submodule"
            raise MsdError("submodule", message, say("hint.submodule"), task.file)


def _holder(context: RunContext) -> RunContext | None:
    """The run that is going on in this working tree, of whichever plan."""
    plan = open_plan(context.top)
    holder = context if plan in (None, context.plan_path) else RunContext(context.top, str(plan))
    return holder if holder.run.events and holder.run.state == "running" else None


def _tell_of(context: RunContext, other: Run, request: Request) -> Json | None:
    """Ask before taking a run from a session that is, or may be, still at work."""
    session, live = sessions.current(), sessions.known(context.top)
    if other.session in (None, session):
        return None
    mine, theirs = (live.get(name or "", {}).get("client") for name in (session, other.session))
    alive = bool(mine and theirs and mine != theirs)
    unknown = not (mine and other.client) and any(t.claimed for t in other.open.values())
    if not alive and (request.yes or not unknown):
        return None
    if request.yes or not sessions.attended():
        return left_alone("other_session")
    write_atomic(context.file("takeover.json"), json.dumps(asdict(request)))
    kind = TAKEOVER if alive else "takeover_unsure"
    text, options = questions.compose(kind, [], plan=other.plan, tickets=listing(other.open) or "-")
    action = {"do": "ask", "id": TAKEOVER, "question": text, "options": options}
    return {"state": "running", "actions": [action], "under_way": [], "log": []}


def _interrupt(context: RunContext, everything: bool) -> None:
    """Background agents outlive /clear, so in the same client they keep their tickets."""
    for ticket in list(context.run.open.values()):
        if everything or not ticket.background:
            tickets.void(context, ticket, "interrupted")


def _open(context: RunContext, request: Request, config: Config, taken_over: bool) -> None:
    run, session = context.run, sessions.current()
    client = sessions.known(context.top).get(session or "", {}).get("client")
    if context.plan.format == "planning" and not run.in_flight:
        _switch_to_phase_branch(context)
    same_client = bool(client) and client == run.client and not taken_over
    _interrupt(context, everything=not same_client)
    notes = [p for p in check_plan(context.plan) if p.severity == "warning"][:20]
    context.record(
        {
            "event": "opened",
            "resumed": bool(run.events),
            "session": session,
            "client": client,
            "attended": sessions.attended(),
            "yes": request.yes,
            "max_tokens": request.max_tokens,
            "branch": context.repo.branch(),
            "commit": context.repo.head(),
            "log_size": context.books.log_size(),
            "tree_moved": tree_moved(context),
            "notes": [_note(context, problem.code, problem.message) for problem in notes],
            **terms(context, request, config),
        }
    )
    take_in_plan(context, resuming=True)
    for work in run.in_flight:
        if not work.spells and not work.errand and not run.open_of(work.id):
            rebuild_if_gone(context, work)
    advance(context)


def _note(context: RunContext, code: str, message: str) -> Json:
    """agent-spec files a reconciliation under the task's phase."""
    words = message.split()
    task = next(
        (t for t in context.plan.tasks if code == "deps_differ" and t.id in words[:2]), None
    )
    return {"scope": f"Fase {task.phase or 1}" if task else "run", "text": message}


def _switch_to_phase_branch(context: RunContext) -> None:
    name = context.phase_writer.branch()
    if name and name != context.repo.branch():
        catch_up(context, name)
        context.repo.switch_branch(name)
        context.forget_plan()
        context.forget_now()
        require_sound(context.plan)


def terms(context: RunContext, request: Request, config: Config) -> Json:
    """What an opening settles whichever session makes it, so that a preview can show it."""
    return {
        "plan": context.plan_path,
        "format": context.plan.format,
        "project": context.plan.project,
        "config": {each.name: getattr(config, each.name) for each in fields(config)},
        **executors.choose(context.run, context.plan, config, request.executor),
        **choose_checks(context, config, request.test_commands),
        **_phase_terms(context, request),
    }


def _phase_terms(context: RunContext, request: Request) -> Json:
    if context.plan.format != "planning":
        return {}
    run, settings = context.run, context.phase_writer.settings
    return {
        "gated": request.gates or (run.is_phase and run.gated and run.state != "completed"),
        "verifies": settings.verifier,
        "verification": context.phase_writer.verification(),
        "yolo": settings.yolo,
        "settings": settings.raw,
    }
