"""The next step of one task: executor, checks, gates, landing."""

from __future__ import annotations

from msd_tools.machine import chains, checking, topics
from msd_tools.machine.dispatch import dispatch, over_fault_limit
from msd_tools.machine.effects import Absorb, Ask, Conclude, Inspect, Land, Move, Survey
from msd_tools.machine.enums import Step
from msd_tools.machine.events.build import BuildResumed, Recovering, Restarting
from msd_tools.machine.events.review import Passed, Rejected
from msd_tools.machine.state import Option, Run
from msd_tools.machine.task_run import PHASE, TaskRun
from msd_tools.messages import listing, one_line
from msd_tools.plans.findings import Finding
from msd_tools.plans.graph import natural_key
from msd_tools.policy.report_types import ExecutorReport
from msd_tools.policy.verdict import mildness
from msd_tools.store.roles import CHECK, EXECUTOR, QA


def next_step(run: Run, task: TaskRun) -> Move | None:
    match task.step:
        case Step.WAITING | Step.DONE:
            return None
        case Step.BUILD:
            return _build(run, task)
        case Step.INTERRUPTED:
            return _recover(task)
        case Step.INSPECT if task.build.is_amended and not task.change.spans:
            return BuildResumed(task.id)
        case Step.INSPECT:
            return None if task.change.spans else Inspect(task.id)
        case Step.CHECK:
            return checking.next_step(run, task)
        case Step.GATES:
            return _judge(run, task)
        case Step.PASSED:
            return _land(run, task)
        case Step.BLOCKED | Step.ASIDE:
            return _ask_about_block(run, task)


def _build(run: Run, task: TaskRun) -> Move | None:
    if run.open_of(task.id):
        return None
    report = task.build.report
    if report and report.status == "needs_input":
        return over_fault_limit(task) or _pass_on_question(task, report)
    if run.open_for(CHECK) or _suite_in_use(run) or chains.builder_must_wait(run, task):
        return None
    # Half an attempt is finished first, so that the waiting check does not judge it.
    if checking.holds_back_executors(run) and not task.build.midway:
        return None
    return dispatch(run, task, EXECUTOR)


def _pass_on_question(task: TaskRun, report: ExecutorReport) -> Ask:
    question = report.question or report.summary
    needs_person = any(each["gate"] == "blocking-human" for each in task.spec.checkpoints)
    if report.checkpoint == "human-verify":
        return Ask(topics.HumanVerify(question, needs_person), task.id)
    if report.checkpoint == "human-action":
        return Ask(topics.HumanAction(question, needs_person), task.id)
    options = [Option(f"o{number}", label) for number, label in enumerate(report.options[:2], 1)]
    is_checkpoint = report.checkpoint is not None
    return Ask(topics.ExecutorAsks(question, needs_person and is_checkpoint), task.id, options)


def _recover(task: TaskRun) -> Move:
    """The next question or action for a task whose executor was interrupted."""
    recovery = task.build.recovery
    if not recovery:
        return Survey(task.id)
    if recovery.unknown:
        return Ask(topics.WhoseFiles(listing(recovery.unknown, 30)), task.id)
    if task.change.spans:
        return Absorb(task.id)
    if recovery.choice == "fix":
        return BuildResumed(task.id)
    if recovery.choice != "restart":
        return Recovering(task.id)
    created = [path for path, letter in task.change.files.items() if letter == "A"]
    if created and recovery.deletes_new_files is None:
        return Ask(topics.DeleteFiles(listing(created, 30)), task.id)
    return Restarting(task.id)


def _judge(run: Run, task: TaskRun) -> Move | None:
    """Send the task to its next gate, or act on the verdicts."""
    review = task.review
    if task.id == PHASE and review.verdicts:
        return Conclude()
    at_work = {ticket.role for ticket in run.open_of(task.id)}
    if any(verdict.blocking for verdict in review.verdicts.values()):
        return None if at_work else _reject(run, task)
    missing = [role for role in review.gates if role not in review.verdicts]
    if not missing:
        return Passed(task.id)
    for role in missing if run.eager else missing[:1]:
        if role not in at_work and not (role == QA and _must_wait_for_suite(run, task)):
            return dispatch(run, task, role)
    return None


def _reject(run: Run, task: TaskRun) -> Rejected:
    verdicts = [verdict for verdict in task.review.verdicts.values() if verdict.blocking]
    findings: list[Finding] = []
    for finding in (each for verdict in verdicts for each in verdict.blocking):
        if not any(
            finding.problem == known.problem and finding.repeats(known) for known in findings
        ):
            findings.append(finding)
    return Rejected(
        task.id,
        task.attempt,
        by=[verdict.role for verdict in verdicts],
        findings=findings,
        severity=min(findings, key=mildness).severity,
        blocks=task.attempt >= run.attempts_allowed(task),
    )


def _qa_runs_suite(run: Run, task: TaskRun) -> bool:
    """Whether QA, with no test command, runs tests that may share a database or a port."""
    return not run.checks.chosen and (task.spec.has_integration_tests or task.spec.has_e2e_tests)


def _suite_in_use(run: Run) -> bool:
    return any(_qa_runs_suite(run, run.tasks[ticket.task]) for ticket in run.open_for(QA))


def _must_wait_for_suite(run: Run, task: TaskRun) -> bool:
    return _qa_runs_suite(run, task) and (_suite_in_use(run) or bool(run.open_for(EXECUTOR)))


def _land(run: Run, task: TaskRun) -> Move | None:
    group = chains.landing_group(run, task)
    if any(each.step is not Step.PASSED or each.revert for each in group):
        return None
    for each in group:
        if each.checks.blames_sibling:
            move = checking.settle_blame(run, each)
            if not isinstance(move, Land):
                return move
    # A batch is staged in id order, but never waits for a sibling in trouble.
    asking = {question.task for question in run.questions.values()}
    for other in [] if run.eager or task.checks.blames_sibling else run.in_flight:
        in_trouble = other.rejections or other.checks.possible_causes or other.id in asking
        is_earlier = natural_key(other.id) < natural_key(task.id)
        if other.step is Step.GATES and is_earlier and not in_trouble:
            return None
    return Land(task.id)


def _ask_about_block(run: Run, task: TaskRun) -> Ask | None:
    # A change that comes back may share files with any other, so it waits for a quiet tree.
    if task.block_settled or (task.step is Step.ASIDE and (run.is_busy or run.questions)):
        return None
    problems = [f"{each.place} {one_line(each.problem, 140)}" for each in task.review.to_fix[:3]]
    account = " ".join(task.account(170)[-3:])
    return Ask(topics.TaskBlocked(task.rejections, "; ".join(problems) or "-", account), task.id)
