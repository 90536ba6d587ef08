"""When checks run, and what a red one proves."""

from __future__ import annotations

from msd_tools.machine import baseline, topics
from msd_tools.machine.check_state import CheckResult, portable_path
from msd_tools.machine.effects import Ask, Issue, Land, Move
from msd_tools.machine.enums import RunState, Step
from msd_tools.machine.events.checks import BaselineTaken
from msd_tools.machine.events.review import Checked
from msd_tools.machine.events.run import Ended, Warned, blocked, paused
from msd_tools.machine.state import Run
from msd_tools.machine.task_run import TaskRun
from msd_tools.messages import listing, say
from msd_tools.plans.findings import Finding
from msd_tools.policy.paths import matches
from msd_tools.policy.report_types import Cause, GateReport
from msd_tools.policy.verdict import proven
from msd_tools.store.roles import CHECK, EXECUTOR

LOST_CHECK_LIMIT = 3


def commands_of(run: Run, task: TaskRun) -> list[str]:
    """The run's checks that concern the task's files, then the task's own."""
    files = task.change.files
    if task.internal and not files:
        return task.spec.commands
    commands = []
    for check in run.checks.chosen or []:
        if not check.paths or any(matches(path, check.paths) for path in files):
            commands.append(check.command)
    return list(dict.fromkeys([*commands, *task.spec.commands]))


def start(run: Run, purpose: str, command: str) -> Move | None:
    """Start a check, unless another is running or an executor is still writing."""
    if run.open_for(EXECUTOR, CHECK):
        return None
    if run.checks.lost >= LOST_CHECK_LIMIT:
        return paused("lost_check", command=command)
    return Issue(purpose, CHECK, command=command)


def take_baseline(run: Run) -> Move | None:
    """Run the checks before any task, to learn which were red already."""
    checks = run.checks
    if command := checks.first_unrun(checks.commands):
        return start(run, "baseline", command)
    for command in checks.commands:
        result = checks.results[command]
        if result.missing_tool and not baseline.may_be_installed(run, command):
            reason = say("check.missing_tool", command=command, log=portable_path(result.log))
            return Ended(RunState.PAUSED, reason)
    return BaselineTaken([result.command for result in checks.results.values() if not result.green])


def holds_back_executors(run: Run) -> bool:
    """Whether a check is running or due. A stream of executors would keep it waiting for ever."""
    return bool(run.open_for(CHECK)) or any(
        task.step in (Step.INSPECT, Step.CHECK) and (run.checks.chosen or task.spec.commands)
        for task in run.tasks.values()
    )


def next_step(run: Run, task: TaskRun) -> Move | None:
    """Run the task's next check, or sum up its checks."""
    results, proofs = [], []
    causes: set[Cause] = set()
    suspects: set[str] = set()
    for command in commands_of(run, task):
        if command not in run.checks.results:
            return start(run, task.id, command)
        result = baseline.compared(run, command)
        results.append(result)
        if result.green or result.as_before:
            continue
        others = _suspects(run, task, command)
        possible = _possible_causes(run, task, result, others)
        if not possible:
            proofs = [red_finding(result)]
            break
        causes.update(possible)
        suspects.update(others)
    return Checked(task.id, results, proofs, sorted(causes), sorted(suspects))


def _possible_causes(
    run: Run, task: TaskRun, result: CheckResult, suspects: list[str]
) -> list[Cause]:
    """Why this command may be red through no fault of the task's."""
    causes = baseline.earlier_causes(run, result)
    if suspects:
        causes.append("sibling")
    if task.spec.test_first:
        causes.append("test_first")
    # A plan's own command was written before the code, and nobody may ever have run it.
    is_plans_own = not task.internal and result.command not in run.checks.commands
    is_doubted = result.no_tests or (task.build.report and task.build.report.faulty_checks)
    if is_plans_own and is_doubted:
        causes.append("command")
    if causes and result.new_failures:
        causes.append("baseline")  # for the tests beside the new ones
    return causes


def red_finding(result: CheckResult) -> Finding:
    """It gets committed with the plan's files, so it only points to the output."""
    name = "timed_out" if result.timed_out else "no_tests" if result.no_tests else "red"
    return proven(name, command=result.command, code=result.code, log=portable_path(result.log))


def _suspects(run: Run, task: TaskRun, command: str) -> list[str]:
    """Other unfinished changes in the tree that this check has not been green with."""
    suspects = []
    for other in run.tasks.values():
        if other is task or other.step in (Step.DONE, Step.ASIDE):
            continue
        passed = [each.command for each in other.checks.results if each.green or each.as_before]
        if other.change.spans or (other.change.files and command not in passed):
            suspects.append(other.id)
    return suspects


def unexplained_red(task: TaskRun, report: GateReport) -> list[Finding]:
    """Findings for the red checks, unless QA put each failure down to a possible cause."""
    possible = set(task.checks.possible_causes)
    causes = {failure.cause for failure in report.failures}
    red = [result for result in task.checks.red if not result.as_before]
    if any(result.new_failures for result in red) and possible != {"baseline"}:
        causes.discard("baseline")  # It cannot be all that there is to say.
    if not possible or (causes and causes <= possible):
        return []
    return [red_finding(result) for result in red]


def settle_blame(run: Run, task: TaskRun) -> Move | None:
    """Land a task whose red check QA blamed on a sibling, once one owns it or it is green."""
    suspects = [run.tasks[other] for other in task.checks.suspects if other in run.tasks]
    if any(other.checks.owns_red or other.step is Step.BLOCKED for other in suspects):
        return Land(task.id)
    if any(other.step.in_flight and other.step is not Step.PASSED for other in suspects):
        return None
    red = [result for result in task.checks.red if not result.as_before]
    if not any(other.checks.blames_sibling for other in suspects):
        # They have answered for their own failures, and one that was red before stays red.
        red = [result for result in red if not baseline.earlier_causes(run, result)]
    # Any that still fails on the tree as it now is counts against the task.
    if command := run.checks.first_unrun([result.command for result in red]):
        return start(run, task.id, command)
    results = [baseline.compared(run, result.command) for result in red]
    if still_red := [result for result in results if not result.green and not result.as_before]:
        return Checked(task.id, still_red, [red_finding(result) for result in still_red])
    return Land(task.id)


def settle_red_checks(run: Run) -> Move | None:
    """What the finished tree's red checks call for; None if the run may end."""
    checks = run.checks
    old = []
    for command in checks.commands:
        result = baseline.compared(run, command)
        if result.green or command in checks.accepted_red:
            continue
        if result.no_tests and result.as_before:
            if (warning := say("check.no_tests", command=command)) not in run.warnings:
                return Warned(warning)
            continue
        could_be_old = checks.known_red.get(command) == "baseline" and not result.new_failures
        if not could_be_old or not baseline.earlier_causes(run, result):
            return blocked("red", command=command, log=portable_path(result.log))
        old.append(command)
    if old:
        log = portable_path(checks.results[old[0]].log)
        return Ask(topics.RedFromTheStart(old, listing(old), log))
    return None
