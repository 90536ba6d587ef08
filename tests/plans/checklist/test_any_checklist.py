import pytest

from msd_tools.errors import MsdError
from msd_tools.plans.load import load_plan
from tests.plans.checklist.test_ticks import after

HEADED = """\
# Hives

**Goal:** hives are kept.

### Task 1: Save a hive

- Create: `src/hives.py`
- Read: `src/store.py`

- [ ] **Step 1: Write a failing test**
- [ ] **Step 2: Run it and see it fail**

#### Then

- [ ] **Step 3: Save it**
- [ ] **Step 4: Commit**

### Task 2: Describe it

Add `docs/hives.md`.
"""


def ids(plan):
    return [task.id for task in plan.tasks]


@pytest.mark.parametrize("place", ["docs/plans/hives.md", "task_plan.md", ".kiro/a/tasks.md"])
def test_task_headings_are_tasks_whatever_the_file_is_called(read, place):
    plan = read(HEADED, place)
    assert [list(task.criteria) for task in plan.tasks] == [["1", "1/1", "1/3"], ["2"]]
    assert [task.paths for task in plan.tasks] == [["src/hives.py"], ["docs/hives.md"]]
    assert (plan.problems, plan.tasks[0].test_first) == ([], False)
    after(plan, "1", "done")
    ticked = HEADED.replace("[ ]", "[x]").replace("# Task 2", "# [x] Task 2")
    assert after(plan, "2", "done") == ticked
    again = load_plan(place, plan.top).tasks
    assert [(t.id, t.status, t.text) for t in again] == [(t.id, "done", t.text) for t in plan.tasks]


def test_a_plain_checklist_gives_each_task_its_opening_and_gets_no_other_mark(read):
    plan = read(HEADED, "hives.md")
    assert "hives are kept" in plan.tasks[1].text and "Step 1" not in plan.tasks[1].text
    assert after(plan, "1", "in_progress") == HEADED


def test_a_story_is_read_by_its_tasks_and_their_subtasks(read):
    text = "## Tasks\n- [x] Task 1: A (AC: 1)\n  - [x] a\n- [ ] Task 2: B\n  - [ ] Subtask 2.1: b\n"
    tasks = read(text, "docs/stories/1.1.story.md").tasks
    assert [(t.status, list(t.criteria)) for t in tasks] == [
        ("done", ["1", "1/1"]),
        ("pending", ["2", "2/1"]),
    ]


def test_a_box_that_only_says_completed_is_its_headings_mark(read):
    plan = read("### Task 1.1: A\n- [x] Completed\n### Task 1.2: B\n- [ ] Completed\n")
    assert [step.status for step in plan.steps] == ["done", "pending"]


def test_a_task_heading_over_numbered_boxes_is_only_a_title(read):
    assert [s.id for s in read("## Task 1: A\n- [ ] 1.1 a\n- [ ] 1.2 b\n").steps] == ["1.1", "1.2"]


@pytest.mark.parametrize(
    ("text", "now", "at_first"),
    [
        ("## Tarea 1.1: A\n- [ ] a\n- [ ] b\n", ["1.1"], ["1", "2"]),
        ("## A\n- [ ] a\n- [ ] b\n", ["1-2"], ["1", "2"]),
        ("## A\n- [ ] T1 a\n## B\n- [ ] T2-LITE b\n", ["T1", "T2-LITE"], ["T1"]),
    ],
)
def test_a_run_begun_by_the_first_rules_keeps_its_tasks(read, text, now, at_first):
    plan = read(text, ".kiro/specs/a/tasks.md")
    first = load_plan(plan.path, plan.top, first_rules=True)
    assert (ids(plan), ids(first)) == (now, at_first)
    assert after(first, at_first[0], "done").lower() == text.replace("[ ]", "[x]", 1).lower()


def test_an_id_with_a_suffix_can_be_depended_on(read):
    plan = read("- [ ] T1-LITE a\n- [ ] T2_b b (depends on T1-LITE)\n")
    assert [(step.id, step.deps) for step in plan.steps] == [("T1-LITE", []), ("T2_b", ["T1-LITE"])]


def test_a_line_written_twice_is_one_step_and_both_are_ticked(read):
    text = "- [ ] 1. A\n\n- [ ] 1. A\n  - in a.py\n- [ ] 2. B\n"
    plan = read(text)
    assert (ids(plan), plan.tasks[0].paths) == (["1", "2"], ["a.py"])
    assert [(problem.code, problem.line) for problem in plan.problems] == [("repeated_line", 3)]
    assert after(plan, "1", "done") == text.replace("[ ]", "[x]", 2)


@pytest.mark.parametrize(("step", "is_red"), [("Cover it in test_a.py", True), ("Add a.py", False)])
def test_the_line_under_a_heading_may_say_that_its_tests_stay_red(read, step, is_red):
    plan = read(f"## A\n**These must fail for now.**\n- [ ] T1 {step}\n## B\n- [ ] T2 b\n")
    assert plan.tasks[0].test_first == is_red


def test_spec_kits_own_open_checklists_are_a_warning(read, tmp_path):
    (tmp_path / "checklists").mkdir()
    (tmp_path / "checklists/done.md").write_text("- [x] Clear\n")
    (tmp_path / "checklists/ux.md").write_text("- [x] Clear\n- [ ] Measurable\n")
    found = [(p.severity, p.file, p.line) for p in read("- [ ] T1 a").problems]
    assert found == [("warning", "checklists/ux.md", 2)]


def test_openspecs_settings_are_a_reference(read, tmp_path):
    place = "openspec/changes/a/tasks.md"
    read("- [ ] 1.1 a", place)
    (tmp_path / "openspec/config.yaml").write_text("context: Whole cents.\n")
    assert "openspec/config.yaml" in load_plan(place, tmp_path).references.values()


@pytest.mark.parametrize(
    ("place", "text"),
    [
        ("PLAN.md", "# Count\n### 1. Add it\nIn a.py.\n"),
        ("PLAN.md", "### 1. Add it\nIn a.py.\n## Afterwards\n- [ ] It counts\n"),
        ("PLAN.md", "## Changes\nEdit a.py.\n## Verification\n- [ ] It counts\n"),
        ("tasks.md", "Add a count command.\n"),
        ("tasks.json", '{"tasks": [{"id": 1, "dependencies": []}]}'),
    ],
)
def test_any_other_plan_is_sent_to_the_run_skill(read, place, text):
    with pytest.raises(MsdError) as refusal:
        read(text, place)
    assert refusal.value.code == "needs_checklist"
    assert f"/msd:msd-run {place}" in refusal.value.hint


@pytest.mark.parametrize("in_git", [False, True])
def test_a_checklist_outside_the_repository_is_sent_there_too(tmp_path, tmp_path_factory, in_git):
    home = tmp_path_factory.mktemp("home")
    (home / (".git" if in_git else "other")).mkdir()
    (home / "count.md").write_text("- [ ] Add it\n")
    with pytest.raises(MsdError, match="outside this repository") as refusal:
        load_plan(str(home / "count.md"), tmp_path)
    assert refusal.value.code == "needs_checklist"


def test_a_numbered_section_without_a_box_is_warned_of(read):
    plan = read("## 1. A\n- [ ] a\n## 2. B\nEdit b.py.\n", "PLAN.md")
    assert [(problem.code, problem.line) for problem in plan.problems] == [("unread_box", 3)]


def test_a_reviewers_boxes_are_no_steps_of_a_story(read):
    plan = read("## Tasks / Subtasks\n- [ ] A\n## QA Results\n- [ ] Consider b\n", "1.1.story.md")
    assert [step.title for step in plan.steps] == ["A"]
    assert [(problem.code, problem.line) for problem in plan.problems] == [("unread_box", 4)]
