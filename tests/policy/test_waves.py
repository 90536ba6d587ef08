from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from msd_tools.errors import MsdError
from msd_tools.plans.graph import ancestors, find_cycle, levels, natural_key
from msd_tools.plans.model import Task
from msd_tools.policy.waves import clash, derive_parallel, next_wave, plan_waves
from msd_tools.store.config import Config

CONFIG = Config()


def task(name, *paths, **fields):
    usual = {"phase": 1, "parallel": True, "paths_modify": list(paths or [f"src/{name}.py"])}
    return Task(name, **usual | fields)


@pytest.mark.parametrize(
    ("first", "second", "reason"),
    [
        (task("T1"), task("T2", phase=2), "no other parallel task of its phase"),
        (task("T1"), task("T2", parallel=False), "no other parallel task of its phase"),
        (task("T1"), task("T2", deps=["T1"]), "T2 depends on T1"),
        (task("T1", symbols_created=["A"]), task("T2", symbols_consumed=["A"]), "the symbol A"),
        (task("T1", "src/app.py"), task("T2", "./src/app.py"), "share the path src/app.py"),
        (task("T1", "src/app.py"), task("T2", "src\\App.py"), "share the path src/app.py"),
        (task("T1", "web/src/a.py"), task("T2", "src/a.py"), "share the path src/a.py"),
        (task("T1", "a/routes.ts"), task("T2", "a/routes.ts"), "high-contention file"),
        (task("T1", "go.mod"), task("T2", "go.sum"), "high-contention file go.mod"),
        (task("T1", "migrations/1.sql"), task("T2", "migrations/2.sql"), "high-contention folder"),
        (task("T1"), task("T2", declares_symbols=False), "T2 has no symbol fields"),
        (task("T1"), task("T2", paths_modify=[]), "T2 declares no paths"),
        (task("T1", "gen/**"), task("T2"), "gen/**, which is not one file"),
    ],
)
def test_each_guard_falls_back_to_sequence_with_its_reason(first, second, reason):
    waves, reasons = plan_waves([first, second], CONFIG)
    assert waves == [["T1"], ["T2"]]
    assert reason in reasons["T1"]


def test_different_contended_files_do_not_clash():
    assert clash(task("T1", "a/index.ts"), task("T2", "b/index.ts", "go.mod"), CONFIG) is None


def test_the_consumer_leaves_the_batch_even_with_the_earlier_id():
    tasks = [task("T1", symbols_consumed=["A"]), task("T2", symbols_created=["A"]), task("T3")]
    assert plan_waves(tasks, CONFIG)[0] == [["T2", "T3"], ["T1"]]


def test_at_most_four_in_id_order():
    tasks = [task(f"T{n}") for n in (10, 2, 1, 11, 3, 4)]
    waves, reasons = plan_waves(tasks, CONFIG)
    assert waves == [["T1", "T2", "T3", "T4"], ["T10", "T11"]]
    assert reasons["T10"] == "the wave is full (max_parallel is 4)"
    assert next_wave(tasks, Config(max_parallel=2)).tasks == ["T1", "T2"]


def test_a_done_task_does_not_hide_its_unfinished_ancestor():
    tasks = [task("01"), task("02", deps=["01"], status="done"), task("03", deps=["02"])]
    assert plan_waves(tasks, CONFIG)[0] == [["01"], ["03"]]


def test_a_block_holds_back_only_its_dependants():
    tasks = [task("T1", status="blocked"), task("T2", deps=["T1"]), task("T3")]
    waves, reasons = plan_waves(tasks, CONFIG)
    assert (waves, reasons["T2"]) == ([["T3"]], "T2 waits, since T1 is blocked")


def test_a_cycle_is_named():
    tasks = [task("T1", deps=["T2"]), task("T2", deps=["T1"]), task("T3", deps=["T1"])]
    assert find_cycle(tasks) == ["T1", "T2", "T1"]
    with pytest.raises(MsdError, match="T1 -> T2 -> T1"):
        plan_waves(tasks, CONFIG)


def test_levels_and_id_order():
    tasks = [task("T10"), task("T2"), task("T1", deps=["T2"])]
    assert levels(tasks) == [["T2", "T10"], ["T1"]]
    assert sorted(["10", "1.10", "2", "1.2"], key=natural_key) == ["1.2", "1.10", "2", "10"]


@st.composite
def plans(draw):
    names = st.lists(st.sampled_from("abcdefgh"), max_size=2, unique=True)
    return [
        task(
            f"T{n}",
            paths_modify=draw(names),
            symbols_created=draw(names),
            symbols_consumed=draw(names)[:1],
            phase=draw(st.integers(1, 2)),
            deps=[f"T{m}" for m in range(n) if draw(st.integers(0, 4)) == 4],
        )
        for n in range(draw(st.integers(1, 9)))
    ]


def independent(a, b, above):
    related = a.id in above[b.id] or b.id in above[a.id]
    pairs = [(a.paths, b.paths), (a.symbols_created, b.symbols_consumed)]
    pairs.append((b.symbols_created, a.symbols_consumed))
    apart = all(set(x).isdisjoint(y) for x, y in pairs)
    return bool(a.phase == b.phase and a.paths and b.paths and apart and not related)


@given(plans())
def test_every_task_runs_once_after_its_ancestors_and_beside_no_rival(tasks):
    waves, _ = plan_waves(tasks, CONFIG)
    at = {name: index for index, wave in enumerate(waves) for name in wave}
    above = ancestors(tasks)
    assert sum(map(len, waves)) == len(at) == len(tasks)
    assert all(at[other] < at[name] for name in at for other in above[name])
    assert all(independent(a, b, above) for a, b in combinations(tasks, 2) if at[a.id] == at[b.id])


@given(plans())
def test_the_derived_flag_equals_a_check_of_every_pair(tasks):
    above = ancestors(tasks)
    expected = {a.id: any(independent(a, b, above) for b in tasks if b is not a) for a in tasks}
    assert derive_parallel(tasks, CONFIG) == expected


def test_two_thousand_tasks_on_one_file_get_a_wave_each():
    waves, _ = plan_waves([task(f"T{n}", "src/app.py") for n in range(2000)], CONFIG)
    assert len(waves) == 2000


@pytest.mark.parametrize("pattern", ["changes", "changes/", "db/changes", "db/changes/**"])
def test_a_contended_folder_is_a_pattern_like_any_other(pattern):
    config = Config(rules={"contention": {"folders": [pattern]}})
    reason = clash(task("T1", "db/changes/1.sql"), task("T2", "db/changes/2.sql"), config)
    assert reason == "T1 and T2 share the high-contention folder db/changes/"
