import pytest

from msd_tools.plans.load import load_plan
from msd_tools.plans.model import Task
from tests.plans.checklist.test_ticks import after


def phases(*steps, mark=" "):
    """A Spec Kit plan with one phase for each list of steps."""
    lines, count = [], 0
    for number, texts in enumerate(steps, 1):
        lines.append(f"## Phase {number}")
        for text in texts:
            count += 1
            lines.append(f"- [{mark}] T{count} {text}")
    return "\n".join(lines) + "\n"


@pytest.fixture
def merged(read):
    return lambda text: load_plan("tasks.md", read(text).top, merged=True)


def ids(plan):
    return [task.id for task in plan.tasks]


@pytest.mark.parametrize("mark", " x")
def test_small_groups_merge_up_to_twelve_steps_whatever_is_ticked(merged, mark):
    plan = merged(phases(*[["a"] * 4] * 5, mark=mark))
    assert ids(plan) == ["T1-T12", "T13-T20"]
    assert plan.tasks[1].merged_ids == ["T13-T16", "T17-T20"]
    assert list(plan.tasks[1].criteria) == [f"T{n}" for n in range(13, 21)]
    assert "Phase 4" in plan.tasks[1].text and "Phase 5" in plan.tasks[1].text
    assert plan.tasks[1].after == ["T1-T12"]


def test_phases_with_their_own_code_and_tests_merge_too(merged):
    feature = ["Parse in src/a.py", "Render in src/b.py", "Cover it in tests/test_a.py"]
    assert ids(merged(phases(*[feature] * 5))) == ["T1-T12", "T13-T15"]


@pytest.mark.parametrize(
    ("sizes", "expected"), [([3, 3, 3, 3], ["T1-T9", "T10-T13"]), ([1, 2, 2, 3], ["T1-T9"])]
)
def test_the_last_work_does_not_join_a_large_task(merged, sizes, expected):
    plan = phases(*(["a"] * size for size in sizes), ["Run the full test suite"])
    assert ids(merged(plan)) == expected


@pytest.mark.parametrize("parts", [[["T1"], ["T2"], ["T3"], ["T4"]], [["T1", "T2"], ["T3", "T4"]]])
def test_a_run_keeps_tasks_that_other_rules_made(read, parts):
    begun = [Task("-".join(names), merged_ids=names) for names in parts]
    plan = load_plan("tasks.md", read(phases(*[["a"]] * 4)).top, merged=True, begun=begun)
    assert ids(plan) == [task.id for task in begun]


def test_a_plan_of_few_groups_is_left_as_it_is(merged):
    assert [task.merged_ids for task in merged(phases(["a"], ["b"])).tasks] == [["T1"], ["T2"]]


@pytest.mark.parametrize("step", ["Manual test: try a phone", "Write a failing test"])
def test_nothing_merges_across_a_manual_or_a_red_step(merged, step):
    assert ids(merged(phases(["a"], ["b"], [step], ["c"], ["d"]))) == ["T1-T2", "T3", "T4-T5"]


def test_a_merged_task_is_ticked_and_undone_as_one(merged):
    text = phases(*[["a"]] * 4).replace("[ ] T1", "[x] T1")
    plan = merged(text)
    assert after(plan, "T1-T4", "done") == text.replace("[ ]", "[x]")
    assert after(plan, "T1-T4", "pending") == text


@pytest.mark.parametrize(
    ("step", "checks_only"),
    [
        ("Checkpoint - Ensure all tests pass", True),
        ("Checkpoint - Hives\n  - Ensure all tests pass, ask the user if questions arise.", True),
        ("Run the full test suite", True),
        ("Checkpoint - Hives", False),
        ("Checkpoint - Try it manually\n  - Ensure all tests pass", False),
        ("Checkpoint - Ensure all tests pass\n  - Remove the old flag", False),
        ("Run the tests with `make e2e`", False),
        ("Complete the unit tests", False),
        ("Make the tests pass", False),
        ("Unit tests", False),
    ],
)
def test_a_task_that_only_runs_the_tests(read, step, checks_only):
    assert read(f"- [ ] 1. {step}\n").tasks[0].checks_only == checks_only
