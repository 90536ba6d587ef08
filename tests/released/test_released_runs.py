"""Runs that a released MSD stored still open, go on, and can be undone."""

import json
import re
import time

import pytest

from tests.engine.driver import Refused
from tests.released.restore import NAMES, ReleasedDriver, expected_of, restore
from tests.support import Project

UNDOABLE = [name for name in NAMES if expected_of(name)["undo"]]
UNFINISHED_CHECKLISTS = ["openspec-blocked", "openspec-undone", "spec-kit-small-groups"]
"""They go on under `eager`, today's default, which ends with a review of the whole change."""


def limited_to(released, today):
    """Today's answer without the keys that were added since the release."""
    if isinstance(released, dict) and isinstance(today, dict):
        return {key: limited_to(released[key], today[key]) for key in released if key in today}
    if isinstance(released, list) and isinstance(today, list) and len(released) == len(today):
        return [limited_to(old, new) for old, new in zip(released, today, strict=True)]
    return today


def moved(run):
    """The same repository under another path, without the objects that no ref keeps."""
    project = Project(run.project.top.rename(run.project.top.with_name("moved")))
    project.git("gc", "-q", "--prune=now")
    return ReleasedDriver(project, run.expected)


def contents(run, paths):
    files = [run.project.top / path for path in paths]
    return [file.read_bytes() if file.exists() else None for file in files]


def assert_resumes(run, name):
    outcome = run.expected["resumed"]
    assert run.resume()["state"] == "completed", run.due
    review = [("review", "done")] if name in UNFINISHED_CHECKLISTS else []
    assert list(run.steps().items()) == [*outcome["steps"].items(), *review]
    assert sorted(each for each in run.dispatched if each.endswith("executor")) == outcome["built"]
    assert run.staged == outcome["staged"]
    for path, text in outcome["files"].items():
        assert run.project.read(path) == text, path


def assert_undoes_and_redoes(run):
    undo = run.expected["undo"]
    task, paths = undo["task"], list(undo["files"])
    before = (contents(run, paths), run.staged, run.steps()[task])
    run.msd("undo", run.plan, task)
    assert contents(run, paths) == [text and text.encode() for text in undo["files"].values()]
    assert run.steps()[task] == "waiting"
    run.msd("undo", run.plan, task, "--redo")
    assert (contents(run, paths), run.staged, run.steps()[task]) == before


@pytest.fixture
def released(tmp_path):
    return lambda name: restore(name, tmp_path / "my project")


@pytest.mark.parametrize("name", NAMES)
def test_status_is_what_the_release_printed(released, monkeypatch, name):
    run = released(name)
    monkeypatch.setattr(time, "time", lambda: run.expected["time"])
    today = json.dumps(run.status()).replace(json.dumps(str(run.project.top))[1:-1], "@TOP@")
    # The release quoted a red check's output, and its log by an absolute path.
    quoted = r'The whole log is @TOP@/(\S+); it ends:[^"]*'
    printed = json.loads(re.sub(quoted, r"Its log is \1.", json.dumps(run.expected["status"])))
    if name == "sdd-changed-under-gate":  # That question is no longer asked.
        printed["questions"] = []
    assert limited_to(printed, json.loads(today)) == printed


@pytest.mark.parametrize("name", NAMES)
def test_the_report_has_every_task_that_the_release_reported(released, name):
    run = released(name)
    report = run.project.process("report", run.plan)
    assert (report.returncode, report.stderr) == (0, "")
    for title in run.expected["titles_in_report"]:
        assert title in report.stdout


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
def test_it_resumes_with_the_same_tasks_and_the_same_result(released, name):
    assert_resumes(released(name), name)


@pytest.mark.slow
@pytest.mark.parametrize("name", UNDOABLE)
def test_in_a_moved_repository_it_resumes_and_a_task_is_undone_and_redone(released, name):
    run = moved(released(name))
    assert_resumes(run, name)
    assert_undoes_and_redoes(run)


@pytest.mark.parametrize("name", ["sdd-finished", "phase-finished", "kiro-finished"])
def test_a_finished_task_is_undone_and_redone_without_resuming(released, name):
    assert_undoes_and_redoes(released(name))


def test_what_the_release_undid_can_be_redone(released):
    run = released("openspec-undone")
    [task] = [task for task, step in run.steps().items() if step == "waiting"]
    paths = run.expected["task_files"][task]
    assert not set(paths) & set(run.staged)
    run.msd("undo", run.plan, task, "--redo")
    assert run.steps()[task] == "done"
    assert set(paths) <= set(run.staged)


def test_what_the_release_cleaned_cannot_be_undone(released):
    run = released("taskcard-cleaned")
    [task] = run.steps()
    with pytest.raises(Refused) as refusal:
        run.msd("undo", run.plan, task)
    assert refusal.value.code == "nothing_to_undo"


def test_an_open_question_on_files_changed_under_a_gate_is_dropped_and_the_edit_kept(released):
    run = released("sdd-changed-under-gate")
    run.start(check=None)
    assert run.waiting == ["T2 tech_review"]
    assert run.finish()["state"] == "completed" and run.asked == []
    assert "slipped in" in run.project.read("b.txt")
    assert run.project.git("show", ":b.txt") == "T2"


@pytest.mark.parametrize("is_moved", [False, True])
def test_clean_drops_the_snapshots_that_the_release_kept(released, is_moved):
    run = released("kiro-finished")
    if is_moved:
        run = moved(run)
    assert run.project.git("for-each-ref", "refs/msd") != ""
    assert run.msd("clean")["cleaned"] == [run.plan]
    assert run.project.git("for-each-ref", "refs/msd") == ""
