"""Spellings of real checklists that are easy to misread in silence, or to refuse."""

import pytest

from msd_tools.plans.load import load_plan
from tests.plans.checklist.test_ticks import after

FOUR = "## Phase 1\n- [ ] T1 a\n- [ ] T2 b\n- [ ] T3 c\n- [ ] T4 d\n"


def edges(plan):
    assert plan.problems == []
    return {step.id: step.deps for step in plan.steps if step.deps}


@pytest.mark.parametrize(
    "note", ["**Depends**: T1", "- **Deps**: T1", "(needs T1)", "- Prerequisites: T1"]
)
def test_every_label_of_a_dependency(read, note):
    assert edges(read(f"{FOUR}  {note}\n")) == {"T4": ["T1"]}


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("T2 depends on T1 — same file as T3, not parallel", {"T2": ["T1"]}),
        ("T2 requires T1 (may run beside T3). T3 requires T2", {"T2": ["T1"], "T3": ["T2"]}),
        ("T1 blocks T2 because T3 is later", {"T2": ["T1"]}),
        ("T2 depends on T1, T4 depends on T3", {"T2": ["T1"], "T4": ["T3"]}),
        ("T1 blocks T2 and T3 blocks T4", {"T2": ["T1"], "T4": ["T3"]}),
        ("T2 depends on T1 and blocks T3", {"T2": ["T1"], "T3": ["T2"]}),
        ("T1 before T2 before T3", {"T2": ["T1"], "T3": ["T2"]}),
        ("T1 (`gen`) precedes T2 – T3", {"T2": ["T1"], "T3": ["T1"]}),
        ("**T4** — depends on T1", {"T4": ["T1"]}),
        ("T4 (depends on T1)", {"T4": ["T1"]}),
        ("T4 → T1. T4 depends on T1", {"T4": ["T1"]}),
    ],
)
def test_a_sentence_links_only_what_it_says(read, sentence, expected):
    assert edges(read(f"{FOUR}## Dependencies\n- {sentence}\n")) == expected


def test_a_parallel_example_repeats_tasks_and_adds_none(read):
    plan = read(f"{FOUR}## Parallel Example\n### Setup\n- [ ] T2 b\n- [ ] T3 c\n")
    assert ([step.id for step in plan.steps], plan.problems) == (["T1", "T2", "T3", "T4"], [])


def test_a_tag_may_come_before_the_id(read):
    plan = read("- [ ] [P] [US1] T1 a\n- [ ] T2 b (depends on T1)\n")
    assert (edges(plan), plan.steps[0].parallel, plan.steps[0].title) == ({"T2": ["T1"]}, True, "a")


def test_a_heading_with_no_box_gets_one_when_it_is_done(read):
    text = "## Setup\r\n### T001: A\r\nText\r\n### **T002**: B\r\n**Dependencies**: T001\r\n"
    plan = read(text)
    assert (edges(plan), after(plan, "T001", "pending")) == ({"T002": ["T001"]}, text)
    assert after(plan, "T001", "done") == text.replace("### T001", "### [X] T001")
    tasks = load_plan("tasks.md", plan.top).tasks
    assert [task.status for task in tasks] == ["done", "pending"]
    assert [task.text for task in tasks] == [task.text for task in plan.tasks]


def test_a_heading_may_say_in_words_that_it_is_done(read):
    plan = read(
        "### T1: A ✅\n### T2: B\nStatus: Complete\n### T3: C\n**Status**: Not done\n- ✅ x\n"
    )
    assert [task.status for task in plan.tasks] == ["done", "done", "pending"]
    assert after(plan, "T1", "pending").startswith("### [ ] T1: A ✅\n### T2: B")
    assert load_plan("tasks.md", plan.top).tasks[0].status == "pending"


def test_a_heading_for_several_tasks_is_not_lost_in_silence(read):
    plan = read("### T1-T3: Models\nText\n### T4: Routes\n")
    assert [(problem.code, problem.line) for problem in plan.problems] == [("unread_box", 1)]


@pytest.mark.parametrize(
    "graph",
    [
        '{"name": "x", "waves": [{"tasks": [1]}, {"tasks": [2]}]}',
        '{"waves": [{"tasks": ["Task 1"]}, {"tasks": ["2. B"]}]}',
        '{"waves": [{"tasks": [{"title": "3 ways", "id": "1"}]}, {"tasks": [{"id": 2}]}]}',
    ],
)
def test_every_shape_of_kiros_graph(read, graph):
    assert edges(read(f"- [ ] 1. A\n- [ ] 2 B\n```json\n{graph}\n```\n")) == {"2": ["1"]}


def test_reopening_a_task_keeps_the_ticks_that_it_found(read):
    text = "- [x] T1 a\n- [ ] T2 b\n  - [x] half\n  - [ ] rest\n"
    plan = read(text)
    assert (
        after(plan, "T1-T2", "done") == after(plan, "T1-T2", "done") == text.replace("[ ]", "[x]")
    )
    assert after(plan, "T1-T2", "pending") == after(plan, "T1-T2", "pending") == text
