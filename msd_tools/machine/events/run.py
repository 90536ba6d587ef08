"""Events of the run as a whole: opening it, ending it and starting its waves."""

from __future__ import annotations

from typing import Literal

from msgspec import Struct, field

from msd_tools.machine import transitions
from msd_tools.machine.check_state import PRE_COMMIT, CheckSource
from msd_tools.machine.enums import RunState, Step, Verification
from msd_tools.machine.events.base import Event
from msd_tools.machine.state import Grouping, Run, Session
from msd_tools.machine.task_run import PHASE, TaskRun
from msd_tools.messages import say
from msd_tools.plans.mode import RunMode
from msd_tools.plans.model import Task
from msd_tools.policy.gates import GateChoice
from msd_tools.store.config import Check, Config
from msd_tools.store.roles import VERIFIER


class ExecutorChoice(Struct, frozen=True):
    name: str | None = None
    """None has the run ask which of `choices`."""
    source: Literal["argument", "earlier", "default"] = "default"
    choices: list[str] = []


class CheckChoice(Struct, frozen=True):
    checks: list[Check] | None = None
    """None has the run ask which of `choices`."""
    source: CheckSource = ""
    choices: list[list[str]] = []


class Note(Struct, frozen=True):
    """A warning about the plan, for the log."""

    scope: str
    text: str


class Opened(Event, tag="opened"):
    """The run was started or resumed."""

    plan: str
    format: str
    project: str
    mode: RunMode
    config: Config
    executor: ExecutorChoice = ExecutorChoice()
    checks: CheckChoice = CheckChoice()
    verification: str | None = None
    """What the plan's files say of the verdict on the whole plan."""
    grouping: Grouping = "groups"
    resumed: bool = False
    session: str | None = None
    client: int | None = None
    attended: bool = True
    yes: bool = False
    max_tokens: int | None = None
    branch: str | None = None
    commit: str | None = None
    log_size: int = 0
    tree_moved: bool = False
    notes: list[Note] = []

    def apply(self, run: Run) -> None:
        run.plan, run.format, run.project = self.plan, self.format, self.project
        run.mode, run.config, run.grouping = self.mode, self.config, self.grouping
        run.branch, run.commit = self.branch, self.commit
        run.executor, run.executor_choices = self.executor.name, self.executor.choices
        run.session = Session(self.session, self.client, self.attended, self.yes, self.max_tokens)
        run.state, run.reason = RunState.RUNNING, ""
        run.plan_files.log_size = run.plan_files.log_size or self.log_size
        self._reset_checks(run)
        self._follow_verification(run)
        for task in run.tasks.values():
            task.fault_counts.clear()
            task.block_settled &= self.yes and task.step is Step.ASIDE
            if task.change.spans:
                task.build.recovery = None
        for question in list(run.questions.values()):
            question.heard = False
            if question.topic.asked_afresh:
                del run.questions[question.id]

    def _reset_checks(self, run: Run) -> None:
        checks = run.checks
        checks.chosen, checks.source = self.checks.checks, self.checks.source
        checks.choices = self.checks.choices
        checks.baseline_due = not run.in_flight
        checks.tree_confirmed, checks.lost = False, 0
        # A red check may have been the machine's fault, which the user has since mended.
        checks.results = {command: each for command, each in checks.results.items() if each.green}
        if self.tree_moved:
            checks.forget_results()

    def _follow_verification(self, run: Run) -> None:
        if run.sign_off.status not in (None, Verification.CONFIRMED, self.verification):
            transitions.drop_sign_off(run)
            if self.verification == Verification.PASSED:
                run.sign_off.status = Verification.PASSED
        if run.sign_off.status is Verification.GAPS_FOUND:
            run.sign_off.status = None


class Ended(Event, tag="ended"):
    state: RunState
    reason: str = ""

    def apply(self, run: Run) -> None:
        transitions.halt(run, self.state, self.reason)


def paused(reason: str, **facts: object) -> Ended:
    """The event that pauses a run, with the message `reason.REASON`."""
    return Ended(RunState.PAUSED, say(f"reason.{reason}", **facts))


def blocked(reason: str, **facts: object) -> Ended:
    return Ended(RunState.BLOCKED, say(f"reason.{reason}", **facts))


class Warned(Event, tag="warned"):
    text: str

    def apply(self, run: Run) -> None:
        run.warnings.append(self.text)


class HeadMoved(Event, tag="seen"):
    """The user committed, or went on from here on a new branch."""

    branch: str | None
    commit: str | None
    shows_in_plan = False

    def apply(self, run: Run) -> None:
        run.branch, run.commit = self.branch, self.commit


class Cleaned(Event, tag="cleaned"):
    """The run's snapshots were dropped."""

    def apply(self, run: Run) -> None:
        run.checks.checked_tree = ""
        run.checks.results.clear()
        run.undone.clear()
        for task in run.tasks.values():
            change = task.change
            change.base = change.head = change.rejected_head = change.committed = ""
            change.links, change.unclaimed = [], {}


class WaveBegan(Event, tag="began"):
    tasks: list[str]
    base: str
    gates: dict[str, GateChoice]
    reasons: dict[str, str] = {}
    phase: int | None = None
    commit: str | None = None
    started_on: str | None = None
    """Where the pre-commit hook has to look from, in a run that commits."""
    submodules: dict[str, str] = {}
    checks_only: list[str] = []
    """Tasks that only run the tests, and so get no agent unless those fail."""

    def apply(self, run: Run) -> None:
        run.waves.latest = self.tasks
        run.waves.count += 1
        run.waves.unhooked_since = run.waves.unhooked_since or self.started_on
        for task_id in self.tasks:
            task = run.tasks[task_id]
            is_built = task.spec.ticked_elsewhere and task.build.may_be_empty
            task.step = Step.INSPECT if is_built else Step.BUILD
            if task_id in self.checks_only:
                task.step = Step.CHECK
            task.review.gates = self.gates[task_id].gates
            change = task.change
            change.base, change.head = change.base or self.base, change.head or self.base
            change.started_on, change.submodules = self.commit, self.submodules

    def snapshots(self) -> list[str | None]:
        return [self.base, self.started_on]


class WaveClosed(Event, tag="wave_closed"):
    hook_task: Task | None = field(default=None, name="chore")
    """The internal task of making the pre-commit hook pass, if there is a hook."""
    base: str = ""

    def apply(self, run: Run) -> None:
        if self.hook_task:
            task = run.tasks[self.hook_task.id] = TaskRun(self.hook_task, Step.CHECK, internal=True)
            task.change.base = task.change.head = self.base
            task.change.started_on = run.waves.unhooked_since
            run.checks.results.pop(PRE_COMMIT, None)
        run.waves.unhooked_since = None

    def snapshots(self) -> list[str | None]:
        return [self.base]


class WholeReviewBegan(Event, tag="whole_review_began"):
    spec: Task
    covers: list[str]
    gates: list[str]

    def apply(self, run: Run) -> None:
        task = run.tasks[self.spec.id] = TaskRun(self.spec, Step.GATES, internal=True)
        task.review.covers, task.review.gates = list(self.covers), self.gates
        task.checks.results = list(run.checks.results.values())
        last = run.tasks[self.covers[-1]].change
        task.change.base = task.change.head = last.head
        task.change.started_on, task.change.submodules = last.started_on, last.submodules


class TreeCompared(Event, tag="tree_compared"):
    """The finished tree was compared with what passed."""

    tree: str
    gone: dict[str, list[str]]
    users_edits: list[str]

    def apply(self, run: Run) -> None:
        run.finished_tree, run.gone, run.users_edits = self.tree, self.gone, self.users_edits

    def snapshots(self) -> list[str | None]:
        return [self.tree]


class VerificationBegan(Event, tag="verifying"):
    def apply(self, run: Run) -> None:
        task = run.tasks[PHASE] = TaskRun(Task(PHASE), Step.GATES, internal=True)
        task.review.gates = [VERIFIER]


class Concluded(Event, tag="concluded"):
    status: Verification
    human_checks: list[str]

    def apply(self, run: Run) -> None:
        run.sign_off.status, run.sign_off.human_checks = self.status, self.human_checks
        run.sign_off.failed_check = ""
        run.checks.work_confirmed = False
        if PHASE in run.tasks:
            run.tasks[PHASE].step = Step.DONE
