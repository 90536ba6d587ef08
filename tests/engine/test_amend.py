"""The user adds to a run, and a blocked task is accounted for."""

import pytest

from tests.engine.driver import Refused, finding
from tests.engine.plans import task

pytestmark = pytest.mark.slow
WORDS = "Also refuse a negative amount."
each_schedule = pytest.mark.parametrize("schedule", ["plan", "eager"])


def amend(run, name, text=WORDS):
    return run.msd("run", "amend", run.plan, name, "--text", text)


def assert_everybody_was_told(run, name):
    assert run.finish()["state"] == "completed"
    for role in ("executor", "qa", "tech_review"):
        assert WORDS in run.briefs[f"{name} {role}"]
    assert run.run.tasks[name].rejections == 0


def test_a_task_that_has_not_begun_is_built_once(sdd):
    run = sdd()
    run.start()
    amend(run, "T1")
    amend(run, "t1")
    assert_everybody_was_told(run, "T1")
    assert run.dispatched.count("T1 executor") == 1
    assert run.briefs["T1 qa"].count(WORDS) == 1


@each_schedule
def test_an_executor_at_work_is_followed_by_one_that_has_the_words(sdd, schedule):
    run = sdd()
    run.start("--schedule", schedule)
    ticket = run.claim("T1 executor")
    amend(run, "T1")
    run.edit({"a.txt": "first\n"})
    run.report(ticket, {"status": "done", "summary": "Built.", "files": ["a.txt"]})
    assert run.waiting == ["T1 executor"]
    assert_everybody_was_told(run, "T1")
    assert run.project.git("show", ":a.txt") == "first\nT1"


@each_schedule
def test_an_approval_given_without_the_words_does_not_count(sdd, schedule):
    run = sdd()
    run.start("--schedule", schedule)
    run.build("T1")
    run.judge("T1 qa")
    ticket = run.claim("T1 tech_review")
    amend(run, "T1")
    with pytest.raises(Refused, match="closed"):
        run.report(ticket, {"findings": []})
    assert run.staged == []
    assert_everybody_was_told(run, "T1")


@pytest.mark.parametrize("name", ["new", "T1"])
def test_a_completed_run_gets_a_task_that_goes_through_both_gates(sdd, name):
    run = sdd()
    run.start()
    run.finish()
    amend(run, name)
    answer = amend(run, name)
    assert (answer["amended"], answer["state"]) == ("added-1", "paused")
    run.start()
    run.build("added-1", {"b.txt": "more\n"})
    assert "b.txt" not in run.staged
    assert_everybody_was_told(run, "added-1")
    assert run.staged == ["a.txt", "b.txt"]


@each_schedule
def test_an_added_task_follows_the_plans_own(sdd, schedule):
    run = sdd(T1=task(["a.txt"]), T2=task(["b.txt"], deps=["T1"]))
    run.start("--schedule", schedule)
    amend(run, "new")
    assert_everybody_was_told(run, "added-1")
    built = [each for each in run.dispatched if each.endswith("executor")]
    assert built == ["T1 executor", "T2 executor", "added-1 executor"]


def test_an_added_task_never_takes_the_id_of_another(sdd):
    run = sdd()
    run.start()
    run.finish()
    for number, file in enumerate(["b.txt", "c.txt"], 1):
        amend(run, "new", f"Add {file}.")
        run.start()
        run.build(f"added-{number}", {file: "more\n"})
        run.finish()
    run.msd("undo", run.plan, "added-1")
    assert amend(run, "new")["amended"] == "added-3"
    assert list(run.run.tasks["added-2"].change.files) == ["c.txt"]


def test_the_whole_review_and_the_report_have_the_words(sdd):
    run = sdd(T1=task(["a.txt"], gates=""), T2=task(["b.txt"], deps=["T1"], gates=""))
    run.start("--schedule", "eager")
    amend(run, "T2")
    assert run.finish()["state"] == "completed"
    assert WORDS in run.briefs["review tech_review"]
    assert WORDS in run.project.process("report", run.plan).stdout


def test_in_a_phase_without_gates_it_is_reviewed_and_committed(phase):
    run = phase()
    run.start()
    amend(run, "new")
    run.build("01-01")
    run.build("added-1", {"b.txt": "more\n"})
    assert_everybody_was_told(run, "added-1")
    assert run.project.git("show", "HEAD:b.txt") == "more"


@pytest.mark.parametrize(
    ("name", "text", "code"), [("T9", WORDS, "unknown_task"), ("T1", " ", "no_text")]
)
def test_bad_input(sdd, name, text, code):
    run = sdd()
    run.start()
    with pytest.raises(Refused) as refused:
        amend(run, name, text)
    assert refused.value.code == code


def test_a_blocked_task_gets_an_account_of_each_attempt(sdd):
    run = sdd()
    run.start()
    for number in (1, 2, 3):
        run.build("T1", summary=f"Way {number}.")
        run.judge("T1 qa", finding(problem=f"Fault {number}."))
    status = run.project.process("status", run.plan).stdout
    for told in (run.action("ask")["question"], status):
        for number in (1, 2, 3):
            assert f"tried: Way {number}. Rejected by QA: a.txt Fault {number}." in told
