"""When checks run, and what a red one proves."""

from __future__ import annotations

from msd_tools.errors import Json
from msd_tools.machine.moves import end
from msd_tools.machine.state import Run
from msd_tools.machine.task_run import TaskRun
from msd_tools.messages import finding
from msd_tools.policy.paths import covers

LOST_CHECK_LIMIT = 3


def all_commands(run: Run) -> list[str]:
    return [check["command"] for check in run.checks or []]


def commands_of(run: Run, work: TaskRun) -> list[str]:
    if work.chore and not work.files:
        return work.task.commands
    shared = [
        check["command"]
        for check in run.checks or []
        if not check["paths"]
        or any(covers(pattern, path) for pattern in check["paths"] for path in work.files)
    ]
    return list(dict.fromkeys([*shared, *work.task.commands]))


def first_unrun(run: Run, commands: list[str]) -> str | None:
    return next((command for command in commands if command not in run.results), None)


def start(run: Run, purpose: str, command: str) -> Json | None:
    """One check at a time, and never over a tree that an executor is still writing."""
    if run.open_for("executor", "check"):
        return None
    if run.lost_checks >= LOST_CHECK_LIMIT:
        return end("paused", "lost_check", command=command)
    return {"do": "issue", "task": purpose, "role": "check", "command": command}


def holds_back_writers(run: Run) -> bool:
    """Without this, a stream of executors could keep a check waiting for ever."""
    return bool(run.open_for("check")) or any(
        work.step in ("inspect", "check") and (run.checks or work.task.commands)
        for work in run.tasks.values()
    )


def next_step(run: Run, work: TaskRun) -> Json | None:
    results, proofs = [], []
    excuses: set[str] = set()
    suspects: set[str] = set()
    for command in commands_of(run, work):
        if command not in run.results:
            return start(run, work.id, command)
        result = run.results[command]
        results.append(result)
        if result["green"]:
            continue
        others = _suspects(run, work, command)
        possible = {run.known_red.get(command), "sibling" if others else None}
        possible.add("test_first" if work.task.test_first else None)
        possible.add("command" if _called_faulty(run, work, command) else None)
        if not any(possible):
            proofs = [red_finding(result)]
            break
        excuses.update(cause for cause in possible if cause)
        suspects.update(others)
    facts = {"results": results, "excuses": sorted(excuses), "suspects": sorted(suspects)}
    return {"event": "checked", "task": work.id, "proofs": proofs, **facts}


def _called_faulty(run: Run, work: TaskRun, command: str) -> bool:
    """A plan's own command was written before the code, and nobody may ever have run it."""
    is_own = not work.chore and command not in all_commands(run)
    return is_own and bool(work.report.get("faulty_checks"))


def red_finding(result: Json) -> Json:
    facts = {key: result.get(key, "") for key in ("command", "code", "log", "tail")}
    return finding("timed_out" if result.get("timed_out") else "red", **facts)


def _suspects(run: Run, work: TaskRun, command: str) -> list[str]:
    """Other unfinished changes in the tree that this check has not been green with."""
    return [
        other.id
        for other in run.tasks.values()
        if other is not work
        and other.step not in ("done", "aside")
        and (other.files or other.spells)
        and not _cleared(other, command)
    ]


def _cleared(work: TaskRun, command: str) -> bool:
    return not work.spells and any(r["command"] == command and r["green"] for r in work.checks)


def unexplained_red(work: TaskRun, report: Json) -> list[Json]:
    """A red check passes QA only if each failure is put down to a cause that is possible."""
    causes = {failure["cause"] for failure in report.get("failures", [])}
    if not work.excuses or (causes and causes <= set(work.excuses)):
        return []
    return [red_finding(result) for result in work.checks if not result["green"]]


def settle_blame(run: Run, work: TaskRun) -> Json | None:
    """QA put a red check down to a sibling. That holds once a sibling owns it or it is green."""
    suspects = [run.tasks[task] for task in work.suspects if task in run.tasks]
    if any(other.owns_red or other.step == "blocked" for other in suspects):
        return {"do": "land", "task": work.id}
    if any(other.step != "passed" for other in run.in_flight if other in suspects):
        return None
    red = [result for result in work.checks if not result["green"]]
    if not any(other.blames_sibling for other in suspects):
        # They have answered for their own failures, and one that was red before stays red.
        red = [result for result in red if result["command"] not in run.known_red]
    if command := first_unrun(run, [result["command"] for result in red]):
        return start(run, work.id, command)
    still_red = [run.results[r["command"]] for r in red if not run.results[r["command"]]["green"]]
    if not still_red:
        return {"do": "land", "task": work.id}
    proofs = [red_finding(result) for result in still_red]
    facts = {"results": still_red, "excuses": [], "suspects": []}
    return {"event": "checked", "task": work.id, "proofs": proofs, **facts}
