"""Four tasks that each need the one before, at the step times of one real run, in seconds."""

from __future__ import annotations

from dataclasses import replace
from itertools import combinations

from benchmarks.schedule.shapes import Job, Round, Trial

TASKS = ("T1", "T2", "T3", "T4")
BUILD = Round(executor=248, suite=11, qa=141, tech_review=109, rejected_by=None)
FIX = replace(BUILD, executor=213, qa=118)

WHOLE_REVIEW = BUILD.tech_review * 590 / BUILD.executor
"""An estimate. One agent built all four tasks in 590 s, and a review is taken to grow as much."""
FOUR_REVIEWS = BUILD.tech_review * len(TASKS)
"""The whole review if reading the project once saves nothing."""


def trials(review_seconds: float = WHOLE_REVIEW, review_rejects: bool = False) -> list[Trial]:
    """One trial for each pair of tasks that QA may reject."""
    review = [replace(FIX, tech_review=review_seconds)]
    if review_rejects:
        review.insert(0, replace(review[0], rejected_by="tech_review"))
    return [Trial(_jobs(pair), BUILD.suite, review) for pair in combinations(TASKS, 2)]


def _jobs(rejected: tuple[str, ...]) -> list[Job]:
    jobs: list[Job] = []
    for name in TASKS:
        job = Job(
            name,
            phase=1,
            parallel=False,
            waits_for=[jobs[-1].id] if jobs else [],
            shares_files_with=[],
            gates=["qa", "tech_review"],
            shared_test_resources=False,
            rounds=[replace(BUILD, rejected_by="qa"), FIX] if name in rejected else [BUILD],
            declares_gates=False,
        )
        jobs.append(job)
    return jobs
