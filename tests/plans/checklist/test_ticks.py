import re
from dataclasses import replace
from itertools import cycle

import pytest

from msd_tools.plans.load import load_plan, open_writer
from msd_tools.plans.writer import StatusUpdate


def after(plan, task_id, status):
    open_writer(plan).write_statuses({task_id: StatusUpdate(status)})
    return (plan.top / plan.path).read_bytes().decode()


def test_a_run_changes_nothing_but_the_boxes(sample):
    path = sample / "tasks.md"
    endings = cycle(["\r\n", "\n", " \r\n"])
    before = "\ufeff" + re.sub("\n", lambda _: next(endings), path.read_text()).rstrip()
    path.write_bytes(before.encode())
    plan = load_plan(".", sample)
    for task in plan.tasks:
        if task.status != "done":
            after(plan, task.id, "in_progress")
        assert after(plan, task.id, "done") == after(plan, task.id, "done")
    tasks, fence, rest = before.partition("```")
    tick = "[X]" if sample.name == "spec-kit" else "[x]"
    assert path.read_bytes().decode() == re.sub(r"\[[ ~-]\]", tick, tasks) + fence + rest
    assert load_plan(".", sample).tasks == [replace(task, status="done") for task in plan.tasks]


@pytest.mark.parametrize("status", ["pending", "in_progress", "blocked"])
def test_openspec_gets_no_other_mark_and_keeps_the_users_ticks(read, status):
    text = "## 1. A\n- [x] 1.1 a\n- [ ] 1.2 b\n"
    assert after(read(text), "1", status) == text


def test_kiro_shows_work_in_progress(read):
    plan = read("- [ ] 1. A\n  - [x] 1.1 a\n  - [~] 1.2 b\n")
    assert after(plan, "1", "in_progress") == "- [ ] 1. A\n  - [x] 1.1 a\n  - [-] 1.2 b\n"
    assert after(plan, "1", "blocked") == "- [ ] 1. A\n  - [x] 1.1 a\n  - [ ] 1.2 b\n"


def test_an_optional_step_under_a_ticked_parent_is_passed_over(read):
    text = "- [x] 1. A\n  - [x] 1.1 a\n  - [ ]* 1.2 b\n"
    plan = read(text)
    assert plan.tasks[0].status == "done"
    assert after(plan, "1", "done") == text


def test_a_parent_waits_for_its_last_child(read):
    plan = read("- [ ] 1. A\n" + "".join(f"  - [ ] 1.{n} a\n" for n in range(1, 11)))
    assert after(plan, "1.1-1.5", "done").startswith("- [ ] 1. A\n  - [x] 1.1")
    assert after(plan, "1.6-1.10", "done").startswith("- [x] 1. A")


@pytest.mark.parametrize(
    ("text", "task_id"),
    [
        ("- [ ] 1. A\n  - [ ] 1.1 a\n  - [ ]* 1.2 b\n", "1"),
        ("- [ ] T001 A\n  - [ ] a\n  - [ ] b\n", "T001"),
        ("### T001: A\n\nText\n\n- [ ] a\n- [ ] b\n", "T001"),
        ("### [ ] T001: A\n", "T001"),
    ],
)
def test_done_and_undone(read, text, task_id):
    plan = read(text)
    assert plan.problems == []
    assert after(plan, task_id, "done").lower() == text.replace("[ ]", "[x]").lower()
    assert load_plan("tasks.md", plan.top).tasks[0].status == "done"
    assert after(plan, task_id, "pending") == text


def test_lines_that_the_user_added_meanwhile_stay(read):
    plan = read("- [ ] T001 a\n")
    (plan.top / plan.path).write_text("Note\n\n- [ ] T001 a\n## More\n- [ ] T002 b\n")
    assert after(plan, "T001", "done") == "Note\n\n- [X] T001 a\n## More\n- [ ] T002 b\n"


@pytest.mark.parametrize(
    ("text", "owed", "left_open"),
    [
        ("- [ ] 1. A\n  - [ ] 1.1 a\n  - [-] 1.2 b\n", "1.2", ["1. A", "1.2 b"]),
        ("- [ ] 1. A\n  - [ ] a\n  - [ ] b\n", "1/2", ["1. A", "b"]),
        ("## Task 1: A\n- [ ] a\n- [ ] b\n", "1/1", ["a"]),
        ("## Task 1: A\n- [ ] a\n- [ ] b\n", "1", ["a", "b"]),
        ("- [ ] 1.1 a\n  - _Requirements: 2.1_\n- [ ] 1.2 b\n", "REQ-2.1", ["1.1 a"]),
        ("- [ ] 1. A\n  - [ ] 1.1 a\n  - [x] 1.2 b\n", "1.2", []),
    ],
)
def test_an_owed_step_stays_open_and_the_rest_can_be_undone(read, text, owed, left_open):
    plan = read(text)
    writer, update = open_writer(plan), StatusUpdate("done", owed=(owed,))
    foretold = writer.reads_back("1", update)
    for _ in range(2):
        writer.write_statuses({"1": update})
    assert re.findall(r"\[ \] (.*)", (plan.top / plan.path).read_text()) == left_open
    status = load_plan("tasks.md", plan.top).tasks[0].status
    assert foretold == status == ("pending" if left_open else "done")
    assert after(plan, "1", "pending") == text.replace("[-]", "[ ]")
