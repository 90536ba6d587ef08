"""Opening a run, resuming one, and taking one over from another session."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass, field, replace
from typing import Literal

from msd_tools.engine import actions, executors, sessions
from msd_tools.engine.checks.selection import choose_checks
from msd_tools.engine.context import RunContext
from msd_tools.engine.declared_files import require_one_repository
from msd_tools.engine.eager_saving import eager_saving
from msd_tools.engine.effects import landing, phase, questions, tickets
from msd_tools.engine.language import language_of
from msd_tools.engine.reconcile import branch_trouble, require_sound, take_in_plan
from msd_tools.engine.turns import advance
from msd_tools.errors import Json, MsdError
from msd_tools.machine.enums import RunState, TicketEnd
from msd_tools.machine.events.run import Note, Opened, paused
from msd_tools.machine.state import Run
from msd_tools.messages import listing, say, use_language
from msd_tools.plans.check import check_plan
from msd_tools.plans.model import AGENT_SPEC_FORMATS, Plan
from msd_tools.policy.waves import plan_waves
from msd_tools.store.config import Config, load_config
from msd_tools.store.files import write_atomic
from msd_tools.store.paths import open_plan

TAKEOVER = "takeover"


@dataclass
class Request:
    """The options of `run start`."""

    executor: str | None = None
    test_commands: list[str] = field(default_factory=list)
    yes: bool = False
    gates: bool = False
    schedule: Literal["plan", "eager"] | None = None
    max_tokens: int | None = None


def start_run(context: RunContext, request: Request, take_over: bool = False) -> Json:
    require_sound(context.plan)
    config = config_for(context, request)
    _require_usable_tree(context)
    holder = _holder(context)
    use_language(config.language, context.plan.format in AGENT_SPEC_FORMATS)
    if holder and not take_over and (refusal := _ask_before_taking(context, holder.run, request)):
        return refusal
    if holder and holder is not context:
        _interrupt(holder, everything=True)
        holder.record(paused("taken_over", plan=context.plan_path))
    _open(context, request, config, taken_over=take_over)
    saving = eager_saving(context)
    advance(context)
    answer = actions.after_command(context)
    if saving:
        answer["progress"] = [say("progress.eager", **saving), *answer.get("progress", [])]
    return answer


def answer_takeover(context: RunContext, option: str) -> Json:
    pending = context.file("takeover.json")
    if not pending.exists() or option not in ("take", "leave"):
        raise MsdError("unknown_question", "takeover takes `take` or `leave`, once asked", "")
    request = Request(**json.loads(pending.read_bytes()))
    pending.unlink()
    if option == "leave":
        return left_alone("left_alone")
    return start_run(context, request, take_over=True)


def left_alone(reason: str) -> Json:
    """What an orchestrator that does not hold the run is told. The run itself goes on."""
    return {"state": "paused", "actions": [], "under_way": [], "reason": say(f"reason.{reason}")}


def config_for(context: RunContext, request: Request) -> Config:
    config = load_config(context.top)
    schedule = request.schedule or config.schedule or context.writer.run_mode().schedule
    language = language_of(context.plan)
    return context.writer.limit(replace(config, schedule=schedule, language=language))


def opening(context: RunContext, request: Request, config: Config) -> Opened:
    """What a start settles whichever session makes it, so that a preview can show it."""
    run, plan, mode = context.run, context.plan, context.writer.run_mode()
    had_gates = run.mode.gates == "all" and run.state is not RunState.COMPLETED
    if mode.gates == "none" and (request.gates or had_gates):
        mode = replace(mode, gates="all")
    return Opened(
        context.plan_path,
        plan.format,
        plan.project,
        mode,
        config,
        executor=executors.choose(run, plan, mode, config, request.executor),
        checks=choose_checks(context, config, request.test_commands),
        verification=context.writer.verification(),
        grouping="merged" if config.schedule == "eager" and not run.events else run.grouping,
    )


def _require_usable_tree(context: RunContext) -> None:
    repo = context.repo
    repo.require_version()
    if (context.run.in_flight or repo.operation()) and (trouble := branch_trouble(context)):
        raise MsdError("git_busy" if repo.operation() else "wrong_branch", trouble, "")
    require_one_repository(context)


def _holder(context: RunContext) -> RunContext | None:
    """The run that is going on in this working tree, of whichever plan."""
    plan = open_plan(context.top) or context.plan_path
    holder = context if plan == context.plan_path else RunContext(context.top, plan)
    return holder if holder.run.events and holder.run.running else None


def _ask_before_taking(context: RunContext, other: Run, request: Request) -> Json | None:
    """A question or a refusal, if the run's session is or may be still at work."""
    if other.session.id in (None, sessions.current()):
        return None
    mine = sessions.client_of(context.top, sessions.current())
    theirs = sessions.client_of(context.top, other.session.id)
    alive = bool(mine and theirs and mine != theirs)
    has_agents = any(ticket.claimed for ticket in other.open.values())
    unknown = has_agents and not (mine and other.session.client)
    if not alive and (request.yes or not unknown):
        return None
    if request.yes or not sessions.attended():
        return left_alone("other_session")
    write_atomic(context.file("takeover.json"), json.dumps(asdict(request)))
    kind = TAKEOVER if alive else "takeover_unsure"
    text, options = questions.compose(kind, [], plan=other.plan, tickets=listing(other.open) or "-")
    action = actions.ask(TAKEOVER, text, options)
    return {"state": "running", "actions": [action], "under_way": [], "log": []}


def _interrupt(context: RunContext, everything: bool) -> None:
    """Void open tickets. Background agents outlive /clear, so in one client they keep theirs."""
    for ticket in list(context.run.open.values()):
        if everything or not ticket.background:
            tickets.void(context, ticket, TicketEnd.INTERRUPTED)


def _open(context: RunContext, request: Request, config: Config, taken_over: bool) -> None:
    run, session = context.run, sessions.current()
    client = sessions.client_of(context.top, session)
    if not run.in_flight and phase.switch_to_branch(context):
        require_sound(context.plan)
    same_client = bool(client) and client == run.session.client and not taken_over
    _interrupt(context, everything=not same_client)

    event = opening(context, request, config)
    event.resumed, event.notes = bool(run.events), _notes(context.plan, config)
    event.session, event.client, event.attended = session, client, sessions.attended()
    event.yes, event.max_tokens = request.yes, request.max_tokens
    event.branch, event.commit = context.repo.branch(), context.repo.head()
    event.log_size, event.tree_moved = context.writer.log_size(), landing.tree_moved(context)
    context.record(event)
    if event.grouping == "merged" and not event.resumed:
        context.forget_plan()

    take_in_plan(context, resuming=True)
    for task in run.in_flight:
        if not task.change.spans and not task.revert and not run.open_of(task.id):
            landing.rebuild_if_gone(context, task)


def _notes(plan: Plan, config: Config) -> list[Note]:
    """For the log: an SDD plan's order, and any plan's warnings, some under their phase."""
    notes = []
    if plan.format == "sdd" and (waves := plan_waves(plan.tasks, config)[0]):
        batches = [say("log.sdd_batch", tasks=", ".join(w)) if w[1:] else w[0] for w in waves]
        notes.append(Note("FASE 1", say("log.sdd_graph", waves=" → ".join(batches))))
    for problem in [each for each in check_plan(plan) if each.severity == "warning"][:20]:
        subjects = problem.message.split()[:2] if problem.code == "deps_differ" else []
        spec = next((spec for spec in plan.tasks if spec.id in subjects), None)
        scope = say("log.phase", phase=spec.phase or 1) if spec else "run"
        notes.append(Note(scope, problem.message))
    return notes
