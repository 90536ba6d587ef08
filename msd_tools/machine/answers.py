"""What each answer does to a run. The questions are in references/messages.yaml."""

from __future__ import annotations

from collections.abc import Callable

from msd_tools.errors import Json
from msd_tools.machine.state import Question, Run
from msd_tools.machine.task_run import TaskRun
from msd_tools.machine.transitions import halt, strike, take_verdict

DEFAULT_EXECUTOR = "__default__"
FREE_TEXT = "other"
"""Claude Code always lets the user type an answer of their own."""


def answered(run: Run, event: Json) -> None:
    question, option = run.questions[event["id"]], event["option"]
    if option in ("stop", "manual"):
        # Left open, the question is put again when the run resumes.
        question.heard = False
        state = "blocked" if question.kind in ("blocked", "baseline") else "paused"
        halt(run, state, event["reason"])
        return
    del run.questions[question.id]
    run.answered[question.id] = option
    _ANSWERS[question.kind](run, question, option, event["text"])


def executor_named(option: str, text: str) -> str:
    return {"default": DEFAULT_EXECUTOR, FREE_TEXT: text}.get(option, option)


def _order(work: TaskRun, errand: str, **facts: object) -> None:
    work.errand, work.errand_facts = errand, {"otherwise": work.step, **facts}


def executor(run: Run, question: Question, option: str, text: str) -> None:
    run.executor = executor_named(option, text)


def checks(run: Run, question: Question, option: str, text: str) -> None:
    commands = [text] if option == FREE_TEXT else question.facts["choices"].get(option, [])
    run.checks = [{"command": command, "paths": []} for command in commands]
    run.checks_from = "user"


def setup(run: Run, question: Question, option: str, text: str) -> None:
    run.set_up.update(question.facts["tasks"])


def ticked(run: Run, question: Question, option: str, text: str) -> None:
    run.set_up.add(f"ticked {question.task}")
    run.tasks[question.task].may_be_empty = option == "verify"


def executor_question(run: Run, question: Question, option: str, text: str) -> None:
    work = run.tasks[question.task]
    label = next((each["label"] for each in question.options if each["id"] == option), "")
    answer = text if option == FREE_TEXT else f"{label} {text}".strip()
    entry = {"question": question.facts["question"], "answer": answer}
    work.guidance.append({**entry, "checkpoint": work.report.get("checkpoint")})
    work.report = {**work.report, "status": "answered"}
    if option == "defer":
        run.deferred.append(f"{work.id}: {question.facts['question']}")


def blocked(run: Run, question: Question, option: str, text: str) -> None:
    work = run.tasks[question.task]
    if option == "aside":
        if work.step != "aside":
            _order(work, "set_aside")
        work.step, work.held = "aside", True
        return
    if work.step == "aside":
        _order(work, "bring_back")
    if option == "accept":
        work.step, work.overridden, work.blames_sibling = "passed", True, False
        return
    work.step, work.granted = ("build" if work.base else "waiting"), work.rejections
    if text:
        work.guidance.append({"question": "", "answer": text, "checkpoint": None})


def interrupted(run: Run, question: Question, option: str, text: str) -> None:
    run.tasks[question.task].recovery = {**question.facts, "choice": option}


def whose_files(run: Run, question: Question, option: str, text: str) -> None:
    work = run.tasks[question.task]
    named = {name.strip() for name in text.replace("\n", ",").split(",")}
    unknown = work.recovery.pop("unknown")
    work.written.update(path for path in unknown if option == "all" or path in named)


def delete_files(run: Run, question: Question, option: str, text: str) -> None:
    run.tasks[question.task].recovery["delete"] = option == "delete"


def drift(run: Run, question: Question, option: str, text: str) -> None:
    work = run.tasks[question.task]
    verdict = work.withheld.pop(question.facts["role"])
    if option == "mine":
        take_verdict(run, work, verdict)
        return
    strike(work, "drift")
    if option == "restore":
        _order(work, "restore", **{key: verdict[key] for key in ("before", "after", "drift")})


def baseline(run: Run, question: Question, option: str, text: str) -> None:
    run.accepted_red.update(question.facts["red"])


def human_checks(run: Run, question: Question, option: str, text: str) -> None:
    run.deferred.clear()
    run.verification = "confirmed"


_ANSWERS: dict[str, Callable[[Run, Question, str, str], None]] = {
    **{
        answer.__name__: answer
        for answer in (
            executor, checks, setup, ticked, executor_question, blocked, interrupted, whose_files,
            delete_files, drift, baseline, human_checks,
        )
    },
    "human_verify": executor_question,
    "human_action": executor_question,
}  # fmt: skip
