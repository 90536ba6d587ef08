from collections import Counter
from itertools import combinations

import pytest

from benchmarks.schedule import chain
from benchmarks.schedule.baseline import agent_spec, one_at_a_time
from benchmarks.schedule.replay import msd
from benchmarks.schedule.shapes import SEEDS, Job, Round, Trial, draw, length, load_plans
from tests.engine.driver import Driver, finding
from tests.engine.plans import task, write_sdd

TRIALS = [draw(plan, 0) for plan in load_plans()]


def job(name, *rejections, phase=1, parallel=True, waits_for=(), shares=(), resources=False):
    rounds = [Round(25, 5, 17, 5, by) for by in (*rejections, None)]
    gates = ["qa", "tech_review"]
    return Job(name, phase, parallel, list(waits_for), list(shares), gates, resources, rounds)


def trial(*jobs):
    return Trial(list(jobs), first_suite=5)


def overlap(a, b):
    return a.start < b.end and b.start < a.end


@pytest.mark.parametrize(
    ("jobs", "minutes"),
    [
        ([job("T1")], 52),
        ([job("T1", "qa")], 47 + 52),
        ([job("T1", "tech_review")], 52 + 52),
        ([job("T1"), job("T2")], 52),
        ([job(f"T{n}") for n in range(5)], 104),
        ([job("T1"), job("T2", parallel=False)], 104),
        ([job("T1"), job("T2", phase=2)], 104),
        ([job("T1", shares=["T2"]), job("T2", shares=["T1"])], 104),
        ([job("T1", resources=True), job("T2", resources=True)], 52 + 22),
        ([job("T1", "qa", resources=True), job("T2", resources=True)], 47 + 52 + 22),
    ],
)
def test_the_baseline_follows_agent_specs_rules(jobs, minutes):
    assert length(agent_spec(trial(*jobs))) == minutes


def test_msd_pays_for_the_suite_before_the_first_task_and_before_each_qa():
    spans = msd(trial(job("T1")), "plan")
    assert [span.role for span in spans] == ["check", "executor", "check", "qa", "tech_review"]
    assert length(spans) == 5 + 52
    assert length(msd(trial(job("T1"), job("T2", phase=2)), "eager")) == 5 + 25 + 5 + 17


def assert_same_steps(spans, real):
    steps = ("shell" if span.role == "check" else f"{span.task} {span.role}" for span in spans)
    assert Counter(steps) == Counter(real.dispatched)


def test_the_replay_takes_the_steps_of_a_real_run(project):
    tasks = {name: task([f"{name}.txt"], parallel=True) for name in ("T1", "T2")}
    plan = write_sdd(project, tasks | {"T3": task(["T3.txt"], deps=["T1"])})
    project.commit()
    real = Driver(project, plan)
    real.start()
    real.build("T1")
    real.build("T2")
    real.judge("T1 qa", finding())
    real.finish()
    spans = msd(trial(job("T1", "qa"), job("T2"), job("T3", waits_for=["T1"])), "plan")
    assert_same_steps(spans, real)


def test_the_real_engine_takes_the_simulated_chains_steps_in_their_order(project):
    tasks = {}
    for name in chain.TASKS:
        tasks[name] = task([f"src/{name}.py"], deps=list(tasks)[-1:], gates="")
    real = Driver(project, write_sdd(project, tasks))
    project.commit()
    real.start("--schedule", "eager")
    spans = msd(chain.trials()[0], "eager")
    to_reject = {"T1 qa", "T2 qa"}
    for span in sorted(spans, key=lambda span: span.end):
        name = f"{span.task} {span.role}"
        if span.role == "executor":
            real.build(span.task)
        elif name in to_reject:
            to_reject.remove(name)
            real.judge(name, finding())
        elif span.role != "check":
            real.judge(name)
    assert real.due["state"] == "completed"
    assert_same_steps(spans, real)


@pytest.mark.parametrize("schedule", ["plan", "eager"])
def test_no_time_is_won_by_breaking_a_guarantee(schedule):
    for each in TRIALS:
        spans = msd(each, schedule)
        for a, b in combinations(spans, 2):
            if {a.role, b.role} in ({"check"}, {"check", "executor"}):
                assert not overlap(a, b)
        own = {j.id: [s for s in spans if s.task == j.id and s.role != "check"] for j in each.jobs}
        for j in each.jobs:
            start = own[j.id][0].start
            assert sum(span.role == "executor" for span in own[j.id]) == len(j.rounds)
            if schedule == "eager":
                assert_built_on_checked_work(j, spans)
                continue
            assert all(length(own[need]) <= start for need in j.waits_for)
            for other in (own[name] for name in j.shares_files_with):
                assert length(other) <= start or length(own[j.id]) <= other[0].start


def assert_built_on_checked_work(job, spans):
    """A check follows each dependency's build, and a chain has one builder at a time."""
    builds = [span for span in spans if span.role == "executor"]
    checks = [span for span in spans if span.role == "check"]
    own = [span for span in builds if span.task == job.id]
    for need in job.waits_for:
        built = next(span.end for span in builds if span.task == need)
        assert any(built <= check.start and check.end <= own[0].start for check in checks)
    for other in builds:
        if other.task in job.waits_for + job.shares_files_with:
            assert not any(overlap(other, span) for span in own)


def test_eager_finishes_the_chain_at_least_one_and_a_half_times_as_fast():
    for each in chain.trials():
        under_plan = length(msd(each, "plan"))
        assert under_plan == pytest.approx(2728, abs=5)  # What the real run took.
        assert under_plan / length(msd(each, "eager")) >= 1.5


def test_the_schedules_meet_their_targets():
    trials = [draw(plan, seed) for plan in load_plans() for seed in SEEDS]

    def minutes(schedule, *options):
        return sum(length(schedule(each, *options)) for each in trials)

    baseline = minutes(agent_spec)
    assert 1.05 < minutes(one_at_a_time) / baseline < 1.07
    assert minutes(msd, "plan") <= baseline
    assert minutes(msd, "eager") <= baseline / 1.3
