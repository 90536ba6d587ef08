"""The shapes of real plans, and the seeded luck that every schedule is given alike."""

from __future__ import annotations

import json
import random
from dataclasses import dataclass, field
from pathlib import Path

from msd_tools.errors import Json

MINUTES = {"build": 25, "fix": 19, "suite": 5, "qa": 17, "qa_again": 9, "tech_review": 5}
QA_SHARE_OF_REJECTIONS = 0.7
SEEDS = range(10)


@dataclass(frozen=True)
class Round:
    """One attempt at a task: the length of each step, and the gate that rejects it, if any."""

    executor: float
    suite: float
    qa: float
    tech_review: float
    rejected_by: str | None


@dataclass(frozen=True)
class Job:
    id: str
    phase: int
    parallel: bool
    waits_for: list[str]
    shares_files_with: list[str]
    gates: list[str]
    shared_test_resources: bool
    rounds: list[Round]
    declares_gates: bool = True
    """If not, `eager` leaves its Gate 2 to the review of the whole change."""


@dataclass(frozen=True)
class Trial:
    """One plan with one seed."""

    jobs: list[Job]
    first_suite: float
    """The length of a suite run that belongs to no task."""
    whole_review: list[Round] = field(default_factory=list)


@dataclass(frozen=True)
class Span:
    """One step as it was run. `role` is executor, check, qa or tech_review."""

    task: str
    role: str
    start: float
    end: float


def load_plans() -> list[Json]:
    plans: list[Json] = json.loads(Path(__file__).with_name("plan-shapes.json").read_bytes())
    return plans


def draw(plan: Json, seed: int) -> Trial:
    luck = random.Random(f"{plan['plan']} {seed}")

    def minutes(step: str) -> float:
        return MINUTES[step] * luck.uniform(0.5, 1.5)

    def attempt(task: Json, number: int) -> Round:
        by_qa = luck.random() < QA_SHARE_OF_REJECTIONS or "tech_review" not in task["gates"]
        return Round(
            executor=minutes("fix" if number else "build"),
            suite=minutes("suite"),
            qa=minutes("qa_again" if number else "qa"),
            tech_review=minutes("tech_review"),
            rejected_by=None if number == task["rounds"] - 1 else "qa" if by_qa else "tech_review",
        )

    jobs = [
        Job(
            id=task["id"],
            phase=task["phase"],
            parallel=task["parallel"],
            waits_for=list(dict.fromkeys([*task["deps"], *task["symbol_deps"]])),
            shares_files_with=task["shares_files_with"],
            gates=task["gates"],
            shared_test_resources=task["shared_test_resources"],
            rounds=[attempt(task, number) for number in range(task["rounds"])],
        )
        for task in plan["tasks"]
    ]
    return Trial(jobs, minutes("suite"))


def length(spans: list[Span]) -> float:
    return max(span.end for span in spans)
