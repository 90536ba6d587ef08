"""Gate 2 on the whole change."""

import shutil

import pytest

from msd_tools.machine import whole_review
from tests.engine.driver import finding
from tests.engine.plans import task

pytestmark = pytest.mark.slow

REVIEW = "review tech_review"


@pytest.fixture
def run(sdd):
    """Two tasks that declare no gates, built, with the first through QA."""
    run = sdd(T1=task(["cart.py"], gates=""), T2=task(["price.py"], deps=["T1"], gates=""))
    run.start("--schedule", "eager")
    run.build("T1")
    run.judge("T1 qa")
    run.build("T2")
    return run


def test_the_whole_change_is_judged_once_beside_the_last_qa(run):
    assert run.waiting == ["T2 qa", REVIEW]
    run.judge("T2 qa")
    assert run.staged == ["cart.py", "price.py"]
    assert run.statuses == {"T1": "done", "T2": "in_progress"}
    assert run.judge(REVIEW)["state"] == "completed"
    assert "+T1" in run.gate_patch(REVIEW) and "+T2" in run.gate_patch(REVIEW)
    assert run.statuses == {"T1": "done", "T2": "done"} and run.dispatched.count(REVIEW) == 1


def test_a_clone_says_which_work_the_whole_review_does_not_cover(run):
    run.judge("T2 qa")
    run.project.commit()
    shutil.rmtree(run.project.top / ".git/msd")
    run.start("--schedule", "eager")
    ending = run.finish()
    assert ending["state"] == "completed"
    assert any(each.startswith("T1 ") and "msd-review" in each for each in ending["warnings"])


def test_the_reviews_fix_is_staged_once_the_review_has_seen_it(run):
    run.judge("T2 qa")
    run.judge(REVIEW, finding(file="cart.py"))
    run.build("review", {"cart.py": "mended\n"})
    assert "It is wrong." in run.briefs["review executor"] and run.waiting == [REVIEW]
    assert run.project.git("show", ":cart.py").strip() == "T1"
    assert run.judge(REVIEW)["state"] == "completed" and "warnings" not in run.due
    assert "+mended" in run.gate_patch(REVIEW) and "+T2" in run.gate_patch(REVIEW)
    assert run.project.git("show", ":cart.py").strip() == "mended"


def test_the_review_and_the_last_qa_may_both_reject(run):
    run.judge(REVIEW, finding(file="price.py"))
    run.judge("T2 qa", finding(file="price.py"))
    run.build("review", {"price.py": "T2\nfor the review\n"})
    run.build("T2")
    run.judge("T2 qa")
    assert run.staged == ["cart.py"]
    assert run.judge(REVIEW)["state"] == "completed"
    assert run.project.git("diff", "--", "*.py") == ""


def test_a_fix_made_after_the_review_is_reviewed_beside_its_qa(run):
    run.judge(REVIEW)
    run.judge("T2 qa", finding(file="price.py"))
    run.build("T2", {"price.py": "T2\nmended\n"})
    assert run.waiting == ["T2 qa", "review-2 tech_review"]
    assert run.judge("T2 qa")["state"] == "running" and run.statuses["T2"] == "in_progress"
    assert run.judge("review-2 tech_review")["state"] == "completed"
    assert "+mended" in run.gate_patch("review-2 tech_review")
    assert "Changed since your gate last looked" in run.briefs["review-2 tech_review"]


def test_the_review_starts_while_an_earlier_task_is_being_fixed(sdd):
    run = sdd(T1=task(["cart.py"], gates=""), T2=task(["price.py"], deps=["T1"], gates=""))
    run.start("--schedule", "eager")
    run.build("T1")
    run.judge("T1 qa", finding(file="cart.py"))
    run.build("T2")
    assert run.waiting == ["T1 executor", "T2 qa", REVIEW]
    run.judge(REVIEW)
    assert "It is wrong." in run.briefs[REVIEW].partition("## Being fixed")[2]
    assert "+T1" in run.gate_patch(REVIEW) and "+T2" in run.gate_patch(REVIEW)
    run.judge("T2 qa")
    run.build("T1", {"cart.py": "mended\n"})
    assert run.judge("T1 qa")["state"] == "running"
    assert run.judge("review-2 tech_review")["state"] == "completed"
    assert "+mended" in run.gate_patch("review-2 tech_review")


def test_a_finding_left_unfixed_ends_the_run_blocked(run):
    run.judge("T2 qa")
    run.judge(REVIEW, finding())
    for attempt in range(2):
        run.build("review", {"cart.py": f"try {attempt}\n"})
        run.judge(REVIEW, finding())
    ending = run.answer("aside")
    assert (ending["state"], ending["blocked"]) == ("blocked", ["review"])
    assert run.project.read("cart.py") == "T1\n" and run.statuses["T2"] != "done"
    run.start("--schedule", "eager")
    run.answer("more")
    run.build("review", {"cart.py": "mended\n"})
    assert run.judge(REVIEW)["state"] == "completed" and run.statuses["T2"] == "done"


def test_a_blocked_run_has_only_what_landed_reviewed(run):
    run.judge("T2 qa", finding())
    for _ in range(2):
        run.build("T2")
        run.judge("T2 qa", finding())
    run.answer("aside")
    assert run.judge(REVIEW)["state"] == "blocked"
    assert "+T1" in run.gate_patch(REVIEW) and "T2" not in run.gate_patch(REVIEW)


def test_a_large_change_is_reviewed_in_parts(sdd, monkeypatch):
    monkeypatch.setattr(whole_review, "MOST_FILES_A_PART", 1)
    run = sdd(T1=task(["cart.py"], gates=""), T2=task(["price.py"], deps=["T1"], gates=""))
    run.start("--schedule", "eager")
    assert run.finish()["state"] == "completed"
    assert "price.py" not in run.gate_patch(REVIEW)
    assert "cart.py" not in run.gate_patch("review-2 tech_review")


def test_undoing_a_task_or_the_reviews_fix_calls_for_a_new_review(run):
    run.judge(REVIEW, finding())
    run.build("review", {"price.py": "mended\n"})
    run.finish()
    assert "redo" not in run.msd("undo", run.plan, "review")
    assert run.project.git("show", ":price.py").strip() == "T2" and run.statuses["T2"] != "done"
    run.start("--schedule", "eager")
    assert run.judge(REVIEW)["state"] == "completed"
    run.msd("undo", run.plan, "T2")
    run.start("--schedule", "eager")
    assert run.finish()["state"] == "completed" and "review-2 tech_review" in run.dispatched
