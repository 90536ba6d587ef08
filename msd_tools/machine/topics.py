"""What a run can ask the user, and what each answer does.

A topic's tag names its entry in references/messages/en/question.yaml, and its fields fill in that
entry's text.
"""

from __future__ import annotations

from typing import ClassVar

from msgspec import Struct
from msgspec.structs import replace

from msd_tools.machine.enums import RevertKind, RunState, Step, Verification
from msd_tools.machine.state import DEFAULT_EXECUTOR, Question, Run
from msd_tools.machine.task_run import EditSpan, Guidance, Recovery, Revert, TaskRun
from msd_tools.messages import listing, say
from msd_tools.plans.model import Task
from msd_tools.store.config import Check

FREE_TEXT = "other"
"""Claude Code always lets the user type an answer of their own."""


class Topic(Struct, tag_field="kind"):
    stopping_option: ClassVar[str | None] = "stop"
    stops_as: ClassVar[RunState] = RunState.PAUSED
    asked_afresh: ClassVar[bool] = False
    """A resumed run drops the question, since its facts may have changed."""
    is_sign_off: ClassVar[bool] = False

    @property
    def kind(self) -> str:
        return str(self.__struct_config__.tag)

    def settle(self, run: Run, question: Question, option: str, text: str) -> None:
        """Change the run as this answer says."""
        raise NotImplementedError


class WhichExecutor(Topic, tag="executor"):
    names: str
    stopping_option = None  # Its options are the names of the user's agents.
    asked_afresh = True

    def settle(self, run: Run, question: Question, option: str, text: str) -> None:
        run.executor = executor_named(option, text)


def executor_named(option: str, text: str) -> str:
    if option == FREE_TEXT and text:
        return text
    return DEFAULT_EXECUTOR if option == "default" else option


class WhichChecks(Topic, tag="checks"):
    choices: dict[str, list[str]]
    asked_afresh = True

    def settle(self, run: Run, question: Question, option: str, text: str) -> None:
        commands = [text] if option == FREE_TEXT else self.choices.get(option, [])
        run.checks.chosen = [Check(command) for command in commands]
        run.checks.source = "user"


class UserSetup(Topic, tag="setup"):
    tasks: list[str]
    steps: str

    def settle(self, run: Run, question: Question, option: str, text: str) -> None:
        run.settled.update(f"setup {task}" for task in self.tasks)


class TickedElsewhere(Topic, tag="ticked"):
    def settle(self, run: Run, question: Question, option: str, text: str) -> None:
        run.settled.add(f"ticked {question.task}")
        run.tasks[question.task].build.may_be_empty = option == "verify"


class ExecutorAsks(Topic, tag="executor_question"):
    question: str
    needs_person: bool = False
    """The plan forbids putting this off."""

    def settle(self, run: Run, question: Question, option: str, text: str) -> None:
        build = run.tasks[question.task].build
        label = next((each.label for each in question.options if each.id == option), "")
        answer = text if option == FREE_TEXT else f"{label} {text}".strip()
        if build.report:
            build.guidance.append(Guidance(self.question, answer, build.report.checkpoint))
            build.report = replace(build.report, status=None)
        if option == "defer":
            run.sign_off.deferred.append(f"{question.task}: {self.question}")


class HumanVerify(ExecutorAsks, tag="human_verify"):
    pass


class HumanAction(ExecutorAsks, tag="human_action"):
    pass


class TaskBlocked(Topic, tag="blocked"):
    attempts: int
    findings: str
    account: str = ""
    stops_as = RunState.BLOCKED
    asked_afresh = True

    def settle(self, run: Run, question: Question, option: str, text: str) -> None:
        task = run.tasks[question.task]
        if option == "aside":
            if task.step is not Step.ASIDE:
                task.revert = Revert(RevertKind.SET_ASIDE, otherwise=task.step)
            task.step, task.block_settled = Step.ASIDE, True
            return
        if task.step is Step.ASIDE:
            task.revert = Revert(RevertKind.BRING_BACK, otherwise=task.step)
        if option == "accept":
            task.step, task.overridden = Step.PASSED, True
            task.checks.blames_sibling = False
            return
        task.step = Step.BUILD if task.change.base else Step.WAITING
        task.extra_attempts = task.rejections
        if text:
            task.build.guidance.append(Guidance("", text))


class TaskInterrupted(Topic, tag="interrupted"):
    files: str
    unknown: list[str]
    stopping_option = "manual"
    asked_afresh = True

    def settle(self, run: Run, question: Question, option: str, text: str) -> None:
        run.tasks[question.task].build.recovery = Recovery(option, self.unknown)


def _files_named(text: str) -> set[str]:
    """The paths in a typed answer, separated by commas or lines."""
    return {name.strip() for name in text.replace("\n", ",").split(",")}


class WhoseFiles(Topic, tag="whose_files"):
    files: str
    asked_afresh = True

    def settle(self, run: Run, question: Question, option: str, text: str) -> None:
        task = run.tasks[question.task]
        named = _files_named(text)
        if recovery := task.build.recovery:
            claimed = recovery.unknown if option == "all" else named.intersection(recovery.unknown)
            task.change.written.update(claimed)
            recovery.unknown = []


class DeleteFiles(Topic, tag="delete_files"):
    files: str

    def settle(self, run: Run, question: Question, option: str, text: str) -> None:
        if recovery := run.tasks[question.task].build.recovery:
            recovery.deletes_new_files = option == "delete"


class FixInterrupted(TaskInterrupted, tag="interrupted_fix"):
    """Other tasks are built on this one, so it cannot start again."""


class UnseenFiles(Topic, tag="unseen_files"):
    files: str
    paths: list[str]
    asked_afresh = True

    def settle(self, run: Run, question: Question, option: str, text: str) -> None:
        run.settled.update(f"unseen {path}" for path in self.paths)


class UnseenCode(UnseenFiles, tag="unseen_code"):
    pass


class UnclaimedFiles(Topic, tag="unclaimed_files"):
    files: str
    paths: list[str]
    asked_afresh = True

    def settle(self, run: Run, question: Question, option: str, text: str) -> None:
        named = _files_named(text)
        claimed = {}
        for task in run.tasks.values():
            for path in task.change.unclaimed.keys() & self.paths:
                task.change.disowned.add(path)
                if option == "all" or path in named:
                    claimed[path] = task.change.unclaimed[path]
        if claimed:  # They become a task of their own, so that they too pass the gates.
            title = say("note.unreported_task", files=listing(claimed))
            spec = Task(f"unreported-{question.id}", title, text=title)
            task = run.tasks[spec.id] = TaskRun(spec, Step.INSPECT, internal=True)
            task.change.unclaimed, task.change.written = claimed, set(claimed)
            task.change.spans.append(EditSpan(run.finished_tree, run.finished_tree))
            run.checks.tree_confirmed = False


class ChangeGone(Topic, tag="gone"):
    tasks: str
    files: str
    stops_as = RunState.BLOCKED
    asked_afresh = True

    def settle(self, run: Run, question: Question, option: str, text: str) -> None:
        run.settled.update(f"gone {task}" for task in run.gone)


class RedFromTheStart(Topic, tag="baseline"):
    red: list[str]
    commands: str
    log: str
    stops_as = RunState.BLOCKED
    asked_afresh = True

    def settle(self, run: Run, question: Question, option: str, text: str) -> None:
        run.checks.accepted_red.update(self.red)


class HumanChecks(Topic, tag="human_checks"):
    checks: str
    is_sign_off = True

    def settle(self, run: Run, question: Question, option: str, text: str) -> None:
        if option == FREE_TEXT:
            run.sign_off.failed_check = text
            return
        run.sign_off.deferred.clear()
        for task in run.planned:
            task.review.owed = []
        run.sign_off.status = Verification.CONFIRMED


AnyTopic = (
    WhichExecutor
    | WhichChecks
    | UserSetup
    | TickedElsewhere
    | ExecutorAsks
    | HumanVerify
    | HumanAction
    | TaskBlocked
    | TaskInterrupted
    | WhoseFiles
    | DeleteFiles
    | FixInterrupted
    | UnseenFiles
    | UnseenCode
    | UnclaimedFiles
    | ChangeGone
    | RedFromTheStart
    | HumanChecks
)
