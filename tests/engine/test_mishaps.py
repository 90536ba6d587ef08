"""Lost agents, bad reports, questions and blocked tasks."""

import pytest

from tests.engine.driver import Refused, finding
from tests.engine.plans import APPROVED, task


def test_an_action_repeats_until_claimed_and_is_claimed_once(sdd):
    run = sdd()
    ticket = run.start()["actions"][0]["ticket"]
    assert run.next()["actions"][0]["ticket"] == ticket
    run.claim("T1 executor")
    with pytest.raises(Refused, match="already under way"):
        run.msd("run", "brief", run.plan, ticket)
    assert (run.next()["actions"], run.due["under_way"]) == ([], [ticket])


def test_a_repeated_report_changes_nothing(sdd):
    run = sdd()
    run.start()
    run.build("T1")
    ticket = run.claim("T1 qa")
    run.report(ticket, APPROVED | {"findings": [finding()]})
    run.report(ticket, APPROVED)
    assert run.waiting == ["T1 executor"] and run.run.tasks["T1"].rejections == 1


def test_a_lost_agent_is_reissued_at_no_cost_then_the_run_pauses(sdd):
    run = sdd()
    run.start()
    lost = run.claim("T1 executor")
    run.edit({"half.txt": "half\n"})
    run.next("--idle")
    with pytest.raises(Refused, match="closed"):
        run.report(lost, "Late.")
    for _ in range(2):
        run.claim("T1 executor")
        run.next("--idle")
    assert run.due["state"] == "paused" and "lost 3 times" in run.due["reason"]
    run.start()
    run.build("T1")
    run.build("T1", {}, files=["half.txt"])
    assert "half.txt" in run.briefs["T1 executor"]
    run.finish()
    assert run.staged == ["a.txt", "half.txt"] and run.run.tasks["T1"].rejections == 0


def test_a_malformed_verdict_is_never_a_pass_and_costs_no_attempt(sdd):
    run = sdd()
    run.start()
    run.build("T1")
    ticket = run.claim("T1 qa")
    for text in ("Looks good to me!", '{"findings": [', "x" * 1_100_000):
        with pytest.raises(Refused, match="malformed"):
            run.report(ticket, text)
    assert run.next()["state"] == "paused"
    run.start()
    assert run.waiting == ["T1 qa"] and run.run.tasks["T1"].rejections == 0


def test_a_question_reaches_the_user_and_its_answer_the_executor(sdd):
    run = sdd()
    run.start()
    run.build("T1", {"a.txt": "half\n"}, status="needs_input", question="Cents?", options=["Yes"])
    assert "Cents?" in run.action("ask")["question"] and run.options[0] == "o1"
    run.answer("other", "Use whole euros.")
    run.build("T1")
    run.claim("T1 qa")
    assert all("Use whole euros." in run.briefs[name] for name in ("T1 executor", "T1 qa"))
    assert "+half" in run.patch("T1") and run.run.tasks["T1"].rejections == 0


def test_with_nobody_to_ask_the_run_pauses(sdd, monkeypatch):
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ATTENDED", "0")
    run = sdd()
    run.start()
    assert run.build("T1", {}, status="needs_input", question="Cents?")["state"] == "paused"
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ATTENDED", "1")
    run.start()
    assert "Cents?" in run.action("ask")["question"]


def test_a_usage_limit_pauses_at_once_with_the_command_to_resume(sdd):
    run = sdd()
    run.start()
    paused = run.msd("run", "pause", run.plan, "--limit")
    assert (paused["state"], paused["actions"]) == ("paused", [])
    assert paused["resume"] == f"/msd:agent-spec-sdd-run-tasks {run.plan}"


@pytest.fixture
def blocked(sdd):
    run = sdd(
        T1=task(["a.txt"], ["README.md"]), T2=task(["b.txt"]), T3=task(["c.txt"], deps=["T1"])
    )
    run.start()
    run.reject_thrice("T1")
    return run


@pytest.mark.parametrize("option", ["more", "other"])
def test_guidance_grants_more_attempts(blocked, option):
    blocked.answer(option, "Use the old parser.")
    blocked.build("T1")
    assert "Use the old parser." in blocked.briefs["T1 executor"]
    assert blocked.finish()["state"] == "completed"


def test_accepting_stages_it_as_a_logged_override(blocked):
    blocked.answer("accept")
    assert blocked.staged == ["README.md", "a.txt"] and "[T1] override" in blocked.log
    assert blocked.finish()["overridden"] == ["T1"]


def test_setting_aside_takes_it_out_of_the_tree_and_it_can_come_back(blocked, project):
    blocked.answer("aside")
    assert not (project.top / "a.txt").exists() and project.read("README.md") == "# Project\n"
    assert blocked.finish()["state"] == "blocked" and blocked.staged == ["b.txt"]
    blocked.start()
    blocked.answer("more")
    assert project.read("a.txt") == "T1\n" * 3
    assert blocked.finish()["state"] == "completed"


def test_tasks_that_were_set_aside_come_back_one_at_a_time(sdd):
    run = sdd(T1=task([], ["README.md"]), T2=task([], ["README.md"]))
    run.start("--yes")
    run.reject_thrice("T1")
    run.reject_thrice("T2")
    run.start()
    run.answer("more")
    assert run.waiting == ["T1 executor"]
    run.build("T1")
    run.approve("T1")
    assert run.action("ask")["question"].startswith("T2 is blocked")


def test_setting_aside_never_overwrites_the_users_edit(blocked, project):
    project.write("a.txt", "my own rewrite\n")
    assert "overlap" in blocked.answer("aside")["reason"]
    assert project.read("a.txt") == "my own rewrite\n" and "T1" in project.read("README.md")


def test_with_yes_a_block_is_set_aside_and_the_rest_goes_on(sdd):
    run = sdd(T1=task(["a.txt"]), T2=task(["b.txt"]))
    run.start("--yes")
    run.reject_thrice("T1")
    ended = run.finish()
    assert (ended["state"], ended["blocked"], run.staged) == ("blocked", ["T1"], ["b.txt"])


@pytest.mark.parametrize("path", ["a.txt", "elsewhere.txt"])
def test_an_edit_made_during_a_review_stays_the_users_and_unstaged(sdd, project, path):
    run = sdd()
    run.start()
    run.build("T1")
    ticket = run.claim("T1 qa")
    run.edit({path: "T1\nslipped in\n"})
    run.report(ticket, APPROVED)
    assert run.waiting == ["T1 tech_review"] and "slipped in" not in run.patch("T1")
    assert run.finish()["state"] == "completed" and run.asked == []
    assert run.staged == ["a.txt"] and project.git("show", ":a.txt") == "T1"
    assert project.read(path) == "T1\nslipped in\n"
    assert run.run.users_edits == [path]
