"""What a run knows of one task: its change, how it was built and how it was judged."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from msd_tools.machine.check_state import CheckResult
from msd_tools.machine.enums import Fault, RevertKind, Step
from msd_tools.messages import one_line, say, word
from msd_tools.plans.findings import Finding
from msd_tools.plans.model import Task
from msd_tools.policy.report_types import Cause, ExecutorReport
from msd_tools.policy.verdict import Verdict
from msd_tools.store.config import Severity
from msd_tools.store.roles import label_of

PHASE = "phase"
"""The id of the internal task that holds the verifier's ticket."""
WAITS = "waits"
"""The status of a task that the plan calls blocked only because a dependency is."""


def status_in_plan(spec: Task) -> str:
    return WAITS if spec.blocked_by_dependency else spec.status


@dataclass
class EditSpan:
    """One stretch of an executor's writing, not yet sorted into its own files and others'."""

    before: str
    after: str
    concurrent: set[str] = field(default_factory=set)
    """Other executors' tickets that were open meanwhile."""
    watched: bool = True
    """False after an interruption, when the user may have worked in the tree too."""
    ended: float = 0
    began: float = 0
    may_have_used_shell: bool = True
    """False where hooks saw every write, so that any other edit is the user's."""


@dataclass
class Link:
    """One build or fix, as two snapshots that differ by its edits alone."""

    task: str
    before: str
    after: str
    files: list[str]
    on: list[str]
    """The tasks of its chain that had not landed when it was built."""
    number: int = 0
    attempt: int = 1
    fixes: list[Finding] = field(default_factory=list)
    earlier: tuple[str, str, dict[str, str]] | None = None
    """The task's base, head and files without it."""


@dataclass
class Change:
    base: str = ""
    head: str = ""
    """Snapshots whose difference is this task's change and nothing else."""
    files: dict[str, str] = field(default_factory=dict)
    """Each path in that difference, as A, M or D."""
    rejected_head: str = ""
    committed: str = ""
    """`base` plus what the executor has committed."""
    started_on: str | None = None
    submodules: dict[str, str] = field(default_factory=dict)
    """The uncommitted work in each nested repository when the task began, as a digest."""
    shared: set[str] = field(default_factory=set)
    """Paths that a task which ran at the same time may also have written."""
    written: set[str] = field(default_factory=set)
    """Paths that a hook saw it write, or that it reported."""
    reported: set[str] = field(default_factory=set)
    unclaimed: dict[str, str] = field(default_factory=dict)
    """Paths that changed meanwhile and that no task claims, each with a snapshot from before."""
    disowned: set[str] = field(default_factory=set)
    """Those of `unclaimed` that are known not to be the task's."""
    links: list[Link] = field(default_factory=list)
    is_staged: bool = False
    """It was staged together with the tasks that it is entangled with."""
    spans: list[EditSpan] = field(default_factory=list)
    conflicts: list[str] = field(default_factory=list)
    """Paths in which the user's edits keep the approved change from being staged."""


@dataclass
class Recovery:
    """The user's answers on what to do with an interrupted attempt."""

    choice: str
    unknown: list[str]
    """Changed files whose owner the user has yet to name."""
    deletes_new_files: bool | None = None


class Guidance(NamedTuple):
    question: str
    answer: str
    checkpoint: str | None = None


@dataclass
class Build:
    report: ExecutorReport | None = None
    model: str | None = None
    guidance: list[Guidance] = field(default_factory=list)
    is_amended: bool = False
    """The user has added to the guidance since an executor last got its brief."""
    midway: bool = False
    """An executor began this attempt and has not finished it."""
    recovery: Recovery | None = None
    recovered: bool = False
    """What an interrupted executor left is on its way to the gates."""
    may_be_empty: bool = False
    to_claim: list[str] = field(default_factory=list)
    """Files that its executor is being asked to claim or disown."""
    was_asked_to_claim: bool = False
    accidents: list[str] = field(default_factory=list)
    """Files that it then said it had changed by mistake."""
    earlier_build: tuple[str, str] | None = None
    """The base and head of a build that was taken out along with another task."""

    @property
    def summary(self) -> str:
        return self.report.summary if self.report else ""


class Attempt(NamedTuple):
    """A rejected attempt."""

    model: str | None
    tried: str
    by: list[str]
    found: list[Finding]


@dataclass
class Review:
    attempts: dict[int, Attempt] = field(default_factory=dict)
    gates: list[str] = field(default_factory=list)
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    """By gate, on the present content."""
    last_verdicts: dict[str, Verdict] = field(default_factory=dict)
    later_gates: list[str] = field(default_factory=list)
    """Gates that it leaves to the review of the whole change."""
    covers: list[str] = field(default_factory=list)
    """For that review, the tasks that it judges."""
    owed: list[str] = field(default_factory=list)
    """The ids of criteria that only a person can meet."""

    to_fix: list[Finding] = field(default_factory=list)
    last_severity: Severity | None = None
    unconfirmed: dict[str, list[Finding]] = field(default_factory=dict)
    """Each gate's blocking findings, until that gate looks again."""
    debt: list[Finding] = field(default_factory=list)

    suspicions: list[str] = field(default_factory=list)
    """What MSD noticed in this attempt but cannot prove, for QA to settle."""
    lasting_suspicions: list[str] = field(default_factory=list)
    unjustified: list[Finding] = field(default_factory=list)
    """Weakened tests that will reject a retry, of which its executor is therefore told."""


@dataclass
class TaskChecks:
    results: list[CheckResult] = field(default_factory=list)
    possible_causes: list[Cause] = field(default_factory=list)
    """Why a check may be red, other than through this task's fault."""
    suspects: list[str] = field(default_factory=list)
    """Unfinished tasks that may have turned it red."""
    blames_sibling: bool = False
    owns_red: bool = False

    @property
    def red(self) -> list[CheckResult]:
        return [result for result in self.results if not result.green]


@dataclass(frozen=True)
class Revert:
    """An order to take a change out of the tree, or to put it back."""

    kind: RevertKind
    otherwise: Step
    """Where the task goes if other edits are in the way."""
    deletes_new_files: bool = False


@dataclass(eq=False)
class TaskRun:
    spec: Task
    """As the plan declares it, with a digest in place of its text."""
    step: Step = Step.WAITING
    internal: bool = False
    """Work that the run adds to the plan's: a wave's hook, or the phase's verification."""
    added: bool = False
    """An internal task that the user asked for during the run."""
    written_status: str = "pending"
    """The status last written to the plan. Any other found there is somebody's edit."""
    rejections: int = 0
    extra_attempts: int = 0
    fault_counts: dict[Fault, int] = field(default_factory=dict)
    block_settled: bool = False
    """The user has had their say on this block."""
    overridden: bool = False
    revert: Revert | None = None

    change: Change = field(default_factory=Change)
    build: Build = field(default_factory=Build)
    checks: TaskChecks = field(default_factory=TaskChecks)
    review: Review = field(default_factory=Review)

    @property
    def id(self) -> str:
        return self.spec.id

    @property
    def attempt(self) -> int:
        return self.rejections + 1

    @property
    def is_in_tree(self) -> bool:
        """False once it has been set aside, which may have to wait for executors and checks."""
        return self.step is not Step.ASIDE or self.revert is not None

    @property
    def is_unlanded(self) -> bool:
        """Whether it has links in the tree that have not passed into the index."""
        return bool(self.change.links) and self.is_in_tree and self.step is not Step.DONE

    def account(self, most: int) -> list[str]:
        """For each rejected attempt, what was tried and what was found, in `most` letters each."""
        lines = []
        for number, attempt in self.review.attempts.items():
            found = (f"{each.place} {each.problem}".removeprefix("- ") for each in attempt.found)
            facts = {
                "model": attempt.model or "inherit",
                "tried": one_line(attempt.tried or say("amend.no_summary"), most),
                "by": f" {word('and')} ".join(word(label_of(role)) for role in attempt.by),
                "found": one_line(" ".join(found), most),
            }
            lines.append(say("amend.attempt", number=number, **facts))
        return lines

    def count_fault(self, fault: Fault) -> None:
        self.fault_counts[fault] = self.fault_counts.get(fault, 0) + 1
