"""The schedules side by side."""

from __future__ import annotations

from collections.abc import Iterator
from statistics import mean

from benchmarks.schedule import chain
from benchmarks.schedule.baseline import agent_spec, one_at_a_time
from benchmarks.schedule.replay import msd
from benchmarks.schedule.shapes import SEEDS, Span, Trial, draw, length, load_plans
from benchmarks.table import Table, times, verdict

Runs = list[list[Span]]


def tables() -> Iterator[Table]:
    trials = [draw(plan, seed) for plan in load_plans() for seed in SEEDS]
    baseline = [agent_spec(trial) for trial in trials]
    eager = [msd(trial, "eager") for trial in trials]
    yield _comparison(trials, baseline, eager)
    yield _chain()


def _minutes(runs: Runs) -> float:
    return sum(map(length, runs)) / len(SEEDS)


def _by_plan(runs: Runs) -> list[float]:
    return [_minutes(runs[at : at + len(SEEDS)]) for at in range(0, len(runs), len(SEEDS))]


def _comparison(trials: list[Trial], baseline: Runs, eager: Runs) -> Table:
    def row(name: str, runs: Runs, target: float = 0) -> list[object]:
        speed = _minutes(baseline) / _minutes(runs)
        each = [old / new for old, new in zip(_by_plan(baseline), _by_plan(runs), strict=True)]
        calls = sum(span.role != "check" for run in runs for span in run) / len(SEEDS)
        spread = f"{times(min(each))} to {times(max(each))}"
        goal = verdict(f"{target}x", speed >= target) if target else ""
        return [name, _minutes(runs), times(speed), spread, calls, goal]

    return Table(
        f"Time to finish {len(trials) // len(SEEDS)} plans (simulated)",
        ["Schedule", "Minutes", "Speed", "Single plans", "Agent calls", "Target"],
        [
            row("One task at a time", [one_at_a_time(trial) for trial in trials]),
            row("agent-spec", baseline),
            row("MSD, `plan`", [msd(trial, "plan") for trial in trials], 1),
            row("MSD, `eager`", eager, 1.3),
        ],
    )


def _chain() -> Table:
    """Each row is the mean over the six pairs of tasks that QA may reject."""
    baseline = [msd(trial, "plan") for trial in chain.trials()]

    def row(name: str, runs: Runs, target: float = 0) -> list[object]:
        seconds = mean(map(length, runs))
        speed = mean(map(length, baseline)) / seconds
        each = [length(old) / length(new) for old, new in zip(baseline, runs, strict=True)]
        calls = mean(sum(span.role != "check" for span in run) for run in runs)
        spread = f"{times(min(each))} to {times(max(each))}"
        goal = verdict(f"{target}x", min(each) >= target) if target else ""
        return [name, seconds, times(speed), spread, calls, goal]

    def eager(review_seconds: float, review_rejects: bool = False) -> Runs:
        return [msd(trial, "eager") for trial in chain.trials(review_seconds, review_rejects)]

    usual, slow = chain.WHOLE_REVIEW, chain.FOUR_REVIEWS
    return Table(
        "A chain of four tasks with two rejections (simulated)",
        ["Schedule", "Seconds", "Speed", "By which tasks are rejected", "Agent calls", "Target"],
        [
            row("`plan`", baseline),
            row(f"`eager`, with a whole review of {usual:.0f} s", eager(usual), 1.5),
            row(f"`eager`, if that review takes {slow:.0f} s", eager(slow)),
            row("`eager`, if that review rejects once as well", eager(usual, review_rejects=True)),
        ],
    )
