import json
import sys

import pytest

from msd_tools.plans.check import check_plan
from msd_tools.plans.model import Plan, Task
from tests.plans.agent_spec.features import NAMES, sample, written


def problems_of(plan):
    """Without the warning that these bare features have no specs."""
    return [each for each in check_plan(plan) if each.code != "missing_input"]


def codes(feature):
    return [f"{problem.severity} {problem.code}" for problem in problems_of(feature.plan)]


@pytest.mark.parametrize("name", NAMES)
def test_the_samples_have_no_error(project, name):
    assert not [code for code in codes(sample(project, name)) if code.startswith("error")]


@pytest.mark.parametrize(
    ("tasks", "found"),
    [
        ({"T1": {"deps": "T2"}, "T2": {"deps": "T1"}}, ["error cycle"]),
        ({"T1": {"deps": "T1"}}, ["error cycle"]),
        ({"T1": {"deps": "T9"}}, ["error unknown_dependency"] * 2),
        ({"T1": {"create": "`../x.py`"}}, ["error outside_repository"]),
        ({"T1": {"create": "`.git/hooks/pre-commit`"}}, ["error outside_repository"]),
        ({"T1": {"modify": "`/opt/app.conf`"}}, ["warning absolute_path"]),
        ({"T1": {"modify": "`README.md`"}, "T2": {"modify": "`gen/**`"}}, []),
        ({"T1": {}, "T2": {"deps": "T1", "modify": "`src/T1.py`"}}, []),
        ({"T1": {"modify": "`src/gone.py`"}}, ["warning absent_file"]),
        (
            {"T1": {"create": "`src\\a.py`"}, "T2": {"create": "./src/a.py"}},
            ["warning shared_file"],
        ),
    ],
)
def test_problems(project, tasks, found):
    assert codes(written(project, **tasks)) == found


def test_a_repeated_id_and_a_missing_file(project):
    feature = written(project, T1={}, T2={})
    feature.write(
        "task_plan.md", feature.read("task_plan.md") + "| t01 | x | 1 | - | - | A Fazer |"
    )
    (feature.path / "tasks/T2.md").unlink()
    done = project.process("plan", "check", feature.folder)
    found = [(each["code"], each["line"]) for each in json.loads(done.stdout)["problems"]]
    assert (done.returncode, found[:2]) == (1, [("missing_task_file", 8), ("duplicate_id", 9)])


def test_ids_are_checked_in_any_format(tmp_path):
    plan = Plan("kiro", tmp_path, "tasks.md", "x", [Task("1", deps=["7"]), Task("2"), Task("2")])
    assert [problem.code for problem in problems_of(plan)] == ["unknown_dependency", "duplicate_id"]


def test_a_consumer_waits_for_the_symbols_creator(project):
    feature = written(project, T1={"uses": "`Conta`"}, T2={"creates": "`Conta`"})
    assert codes(feature) == ["warning symbol_order"]
    assert (feature.task("T1").deps, feature.task("T1").after) == ([], ["T2"])
    assert project.msd("plan", "waves", feature.folder)["waves"] == [["T2"], ["T1"]]


def test_a_symbol_born_too_late_makes_no_cycle(project):
    feature = written(project, T1={"uses": "`A` ← T2"}, T2={"deps": "T1"})
    assert codes(feature) == ["warning symbol_order"]
    assert feature.task("T1").after == []


def test_differing_dependencies_are_reconciled(project):
    problems = check_plan(sample(project, "trilhas-reservas").plan)
    assert [each.message for each in problems if each.code == "deps_differ"] == [
        "reconciliação: T6 deps divergem (task_plan: [T3] | T6.md: [T3, T4]) → união [T3, T4]"
    ]


def test_criteria_that_no_task_covers(project):
    feature = written(project, T1={"more": "\nCobre CA-1 a CA-03.\n"})
    criteria = "".join(f"- [ ] **CA-0{number}**: algo\n" for number in range(1, 5))
    feature.write("prd.md", f"{criteria}Como o CA-09 da v0.\n- ~~CA-05~~\n")
    found = [(each.message, each.line) for each in problems_of(feature.plan)]
    assert found == [("no task covers CA-04", 4)]


def test_work_grows_in_line_with_the_plan(project):
    def calls(size):
        later = {
            f"T{n}": {"deps": f"T{n - 1}", "uses": "`Base` ← T1", "modify": "`src/T1.py`"}
            for n in range(2, size + 1)
        }
        feature = written(project, f"f{size}", T1={"creates": "`Base`"}, **later)
        events = []
        sys.setprofile(lambda *_: events.append(None))
        try:
            assert codes(feature) == []
        finally:
            sys.setprofile(None)
        return len(events)

    assert calls(400) < 4.4 * calls(100)
