import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from msd_tools.plans.load import load_plan
from msd_tools.policy.waves import plan_waves
from msd_tools.store.config import Config

GROUPS = {
    "spec-kit": {
        "T001-T002": ["T001", "T002"],
        "T003": ["T003"],
        "T004": ["T004"],
        "T005-T006": ["T005", "T005a", "T006", "US1.1", "FR-001"],
        "T007": ["T007"],
    },
    "openspec": {"1": ["1.1", "1.2.1", "1.2.2"], "2": ["2.1", "2.10"]},
    "kiro": {
        "1": ["1"],
        "3.1": ["3.1", "REQ-2.1"],
        "2": ["2.1", "2.2", "REQ-1.1", "REQ-1.2"],
        "4": ["4"],
    },
}


def groups(plan):
    return [(task.id, list(task.criteria)) for task in plan.tasks]


def graph(*waves):
    return f"```json\n{json.dumps({'waves': [{'tasks': wave} for wave in waves]})}\n```\n"


def test_a_group_answers_for_its_steps_and_the_requirements_it_is_last_to_name(sample):
    assert groups(load_plan(".", sample)) == list(GROUPS[sample.name].items())


def test_groups_run_one_after_another(sample):
    plan = load_plan(".", sample)
    left = [[task.id] for task in plan.tasks if task.status != "done"]
    assert plan_waves(plan.tasks, Config())[0] == left


def test_requirements_bring_their_wording(read, tmp_path):
    spec = "### Requirement 1: A\n#### Criteria\n1. One\n   wrapped\n2. Two\n3. Three\n## B\n1. No"
    (tmp_path / "requirements.md").write_text(spec)
    plan = read("- [ ] 1. Build\n  it\n  - _Requirements: 1.1-1.3, 7.1_\n")
    wording = {"1": "Build it", "REQ-1.1": "One wrapped", "REQ-1.2": "Two", "REQ-1.3": "Three"}
    assert plan.tasks[0].criteria == wording
    assert [problem.code for problem in plan.problems] == ["unknown_requirement"]


def test_the_text_keeps_the_groups_purpose_details_and_code(read):
    text = (
        "## 1. A\nGoal: speed.\n- [x] 1.1 a\n  ```\n  f()\n  ```\n- [ ] 1.2 b\n## 2. B\n- [ ] 2.1 c"
    )
    assert read(text).tasks[0].text == (
        "**1. A**\n\nGoal: speed.\n\n- 1.1 a\n  ```\n  f()\n  ```\n- 1.2 b"
    )


def test_a_long_group_is_cut_evenly(read):
    plan = read("## 1. A\n" + "".join(f"- [ ] 1.{n} a\n" for n in range(1, 11)))
    assert [task.id for task in plan.tasks] == ["1.1-1.5", "1.6-1.10"]


def test_headings_with_one_number_do_not_share_an_id(read):
    plan = read("## 1. A\n- [ ] 1.1 a\n- [ ] 1.2 b\n## 1. B\n- [ ] 1.3 c\n- [ ] 1.4 d")
    assert [task.id for task in plan.tasks] == ["1.1-1.2", "1.3-1.4"]


def test_a_struck_step_is_no_criterion(read):
    assert groups(read("- [x] ~~T001 a~~ skipped\n- [ ] T002 b")) == [("T001-T002", ["T002"])]


def test_waves_that_cut_across_parents_are_the_groups(read):
    text = "".join(f"- [ ] {n} a\n" for n in ("1.", "1.1", "1.2", "2.", "2.1", "2.2", "3."))
    assert groups(read(text + graph(["1.1", "2.1"], ["1.2", "2.2"]))) == [
        ("wave0", ["1.1", "2.1"]),
        ("wave1", ["1.2", "2.2"]),
        ("3", ["3"]),
    ]


@pytest.mark.parametrize(
    ("text", "is_red"),
    [
        ("### Tests for User Story 1\n- [ ] T001 Contract test", True),
        ("## Phase 3.2: Tests First (TDD)\n- [ ] T001 Contract test", True),
        ("- [ ] T001 Explore the bug\n  - This test MUST FAIL on unfixed code", True),
        ("- [ ] T001 Write a failing test\n- [ ] T002 Make it pass", False),
        ("- [ ] T001 Fix the failing test; a bad password must fail", False),
    ],
)
def test_a_group_that_is_meant_to_end_red(read, text, is_red):
    plan = read(f"{text}\n## Last\n- [ ] T009 Write a failing test")
    assert [task.test_first for task in plan.tasks] == [is_red, False]


def test_no_step_runs_before_what_it_depends_on(read):
    @given(st.permutations(range(12)), st.data())
    def holds(order, data):
        lines = []
        for step in range(12):
            earlier = order[: order.index(step)]
            deps = data.draw(st.lists(st.sampled_from(earlier), max_size=2)) if earlier else []
            lines += [f"## Part {step}"] * (step % 3 == 0)
            lines.append(f"- [ ] T{step} a" + "".join(f" (depends on T{each})" for each in deps))
        plan = read("\n".join(lines))
        run = [step for task in plan.tasks for step in task.criteria]
        assert sorted(run) == sorted(step.id for step in plan.steps)
        assert all(run.index(need) < run.index(s.id) for s in plan.steps for need in s.deps)
        assert plan_waves(plan.tasks, Config())[0] == [[task.id] for task in plan.tasks]

    holds()
