"""What events do to the run as a whole, and to its tickets."""

from __future__ import annotations

from collections.abc import Callable

from msd_tools.errors import Json
from msd_tools.machine import answers, transitions
from msd_tools.machine.state import PRE_COMMIT, Question, Run, Ticket
from msd_tools.machine.task_run import PHASE, TaskRun
from msd_tools.plans.model import Task
from msd_tools.store.config import Config

_OPENING_FACTS = (
    "plan", "format", "project", "session", "client", "attended", "yes", "yolo", "branch",
    "commit", "max_tokens", "executor", "executors", "gated", "verifies", "settings", "checks",
    "checks_from", "check_choices",
)  # fmt: skip
_ASKED_AFRESH = {"executor", "checks", "interrupted", "whose_files", "blocked", "baseline"}


def opened(run: Run, event: Json) -> None:
    for name in _OPENING_FACTS:
        setattr(run, name, event.get(name, getattr(run, name)))
    run.config = Config(**event.get("config", {}))
    run.state, run.reason, run.user_has_floor = "running", "", False
    run.baseline_due = not run.in_flight
    run.tree_confirmed, run.lost_checks, run.sent_back = False, 0, 0
    run.log_size = run.log_size or event.get("log_size", 0)
    # A red check may have been the machine's fault, which the user has since mended.
    run.results = {command: result for command, result in run.results.items() if result["green"]}
    if event.get("tree_moved"):
        transitions.tree_changed(run)
    on_disk = event.get("verification", run.verification)
    if run.verification not in (None, "confirmed", on_disk):
        transitions.reopen(run)
        run.verification = "passed" if on_disk == "passed" else None
    if run.verification == "gaps_found":
        run.verification = None
    for work in run.tasks.values():
        work.strikes.clear()
        work.held = work.held and run.yes and work.step == "aside"
        if work.spells:
            work.recovery = {}
    for question in list(run.questions.values()):
        question.heard = False
        if question.kind in _ASKED_AFRESH:
            del run.questions[question.id]


def planned(run: Run, event: Json) -> None:
    run.books = event.get("books", run.books)
    for fields in event["tasks"]:
        task = Task(**fields)
        if task.id in run.tasks:
            transitions.redefine(run, run.tasks[task.id], task)
        else:
            run.tasks[task.id] = transitions.adopt(run, task, event.get("memory", {}).get(task.id))
    for task_id in event.get("removed", []):
        transitions.withdraw(run, run.tasks[task_id])
        del run.tasks[task_id]
    if run.left:
        transitions.reopen(run)
    elif event.get("verified"):
        run.verification = "passed"
    chores = [work.id for work in run.tasks.values() if work.chore]
    run.tasks = {task_id: run.tasks[task_id] for task_id in [*event["order"], *chores]}


def began(run: Run, event: Json) -> None:
    run.wave, run.waves = event["tasks"], run.waves + 1
    if run.is_phase and run.unhooked_since is None:
        run.unhooked_since = event["started_on"]
    for task_id in run.wave:
        work = run.tasks[task_id]
        work.step = "inspect" if work.task.ticked_elsewhere and work.may_be_empty else "build"
        work.base, work.head = work.base or event["base"], work.head or event["base"]
        work.gates = event.get("gates", {}).get(task_id, {}).get("gates", [])
        work.started_on, work.submodules = event.get("commit"), event.get("submodules", {})


def issued(run: Run, event: Json) -> None:
    fields = ("task", "role", "attempt", "agent", "model", "effort", "command", "before")
    ticket = Ticket(event["ticket"], **{name: event[name] for name in fields if name in event})
    ticket.rivals = {rival.id for rival in run.open_for("executor")}
    if ticket.role == "executor":
        run.tasks[ticket.task].model = ticket.model
        for other in run.open.values():
            other.rivals.add(ticket.id)
    run.tickets[ticket.id] = run.open[ticket.id] = ticket


def claimed(run: Run, event: Json) -> None:
    ticket = run.tickets[event["ticket"]]
    ticket.claimed_at, ticket.before = event["at"], event["before"]
    ticket.tool_use = event.get("tool_use")
    run.agent_was_out |= ticket.role != "check"
    run.user_has_floor, run.sent_back = False, 0


def bound(run: Run, event: Json) -> None:
    ticket = run.tickets[event["ticket"]]
    ticket.agent_id = event["agent_id"]
    ticket.background |= event.get("background", False)
    ticket.delivered |= event.get("delivered", False)


def used_shell(run: Run, event: Json) -> None:
    run.tickets[event["ticket"]].used_shell = True


def voided(run: Run, event: Json) -> None:
    ticket = transitions.close(run, event["ticket"], event["why"], event["at"])
    if ticket.role == "check":
        run.lost_checks += 1
        return
    work = run.tasks[ticket.task]
    if ticket.role == "executor":
        watched = ticket.claimed and event["why"] != "interrupted"
        transitions.end_spell(work, ticket, event, watched)
        work.midway |= ticket.claimed
        if event["why"] == "interrupted":
            work.step = "interrupted"
    if event["why"] in ("lost", "failed"):
        transitions.strike(work, "lost")


def check_ran(run: Run, event: Json) -> None:
    ticket = transitions.close(run, event["ticket"], "filed", event["at"])
    result, run.lost_checks = event["result"], 0
    if event.get("rewrote"):
        transitions.tree_changed(run)
    run.results[ticket.command] = {**result, "command": ticket.command}
    run.seconds[ticket.command] = result.get("seconds", 0)
    run.checked_tree = event.get("after", "")
    run.litter.update(event.get("litter", []))
    run.rewritten.update(event.get("rewritten", []))
    if result["green"]:
        run.known_red.pop(ticket.command, None)
    for other in run.open.values():
        other.disturbed.update(event.get("touched", []))


def checks_found(run: Run, event: Json) -> None:
    run.checks, run.baseline_due = event["checks"], True


def baseline_taken(run: Run, event: Json) -> None:
    run.baseline_due = False
    unfinished = (work for work in run.planned if work.step not in ("done", "aside"))
    if any(work.files or work.spells for work in unfinished):
        return  # The red may be theirs, and must not become their excuse.
    run.baseline_logs = [run.results[command]["log"] for command in event["red"]]
    run.known_red = {command: run.known_red.get(command, "baseline") for command in event["red"]}


def baseline_outdated(run: Run, event: Json) -> None:
    run.baseline_due = True
    transitions.tree_changed(run)


def tree_confirmed(run: Run, event: Json) -> None:
    if event.get("moved"):
        run.results.clear()
    run.tree_confirmed = True


def wave_closed(run: Run, event: Json) -> None:
    if "chore" in event:
        task = Task(**event["chore"])
        work = TaskRun(task, "check", chore=True, base=event["base"], head=event["base"])
        work.started_on = run.unhooked_since
        run.tasks[task.id] = work
        run.results.pop(PRE_COMMIT, None)
    run.unhooked_since = None


def verifying(run: Run, event: Json) -> None:
    run.tasks[PHASE] = TaskRun(Task(PHASE), "gates", chore=True, gates=["verifier"])


def concluded(run: Run, event: Json) -> None:
    run.verification, run.human_checks = event["status"], event["human_checks"]
    if PHASE in run.tasks:
        run.tasks[PHASE].step = "done"


def asked(run: Run, event: Json) -> None:
    run.asked_count += 1
    run.questions[event["id"]] = Question(
        event["id"], event["kind"], event["task"], event["text"], event["options"], event["facts"]
    )


def user_spoke(run: Run, event: Json) -> None:
    run.user_has_floor, run.sent_back = event["takes_floor"], 0
    for question in run.questions.values():
        question.heard = True


def sent_back(run: Run, event: Json) -> None:
    run.sent_back += 1


def seen(run: Run, event: Json) -> None:
    run.branch, run.commit = event["branch"], event["commit"]


def usage(run: Run, event: Json) -> None:
    run.usage[event["source"]] = event


def warned(run: Run, event: Json) -> None:
    run.warnings.append(event["text"])


def ended(run: Run, event: Json) -> None:
    transitions.halt(run, event["state"], event.get("reason", ""))


def cleaned(run: Run, event: Json) -> None:
    run.checked_tree = ""
    run.results.clear()
    for work in run.tasks.values():
        work.base = work.head = work.rejected_head = work.committed = ""


def booked(run: Run, event: Json) -> None:
    for task_id, status in event["statuses"].items():
        run.tasks[task_id].booked = status
    run.log_size = event["log_size"]
    run.unbooked = []
    run.agent_was_out = any(t.claimed and t.role != "check" for t in run.open.values())


HANDLERS: dict[str, Callable[[Run, Json], None]] = {
    handler.__name__: handler
    for handler in (
        opened, planned, began, issued, claimed, bound, used_shell, voided, check_ran,
        baseline_taken, tree_confirmed, wave_closed, verifying, concluded, asked, answers.answered,
        user_spoke, seen, usage, warned, ended, cleaned, booked, sent_back, checks_found,
        baseline_outdated,
    )
}  # fmt: skip
