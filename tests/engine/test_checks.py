"""What a red, flaky, slow or untidy check does to a run."""

import pytest

from msd_tools.cli.check import check
from tests.engine.driver import Refused
from tests.engine.plans import task

NO_BUG = "! grep -qs bug a.txt b.txt"
SUITE = """import os
import unittest


class Test(unittest.TestCase):
    def test_no_bug(self):
        self.assertFalse(os.path.exists("a.txt"))
"""


def blames(cause):
    return {"failures": [{"test": "test_x", "cause": cause, "evidence": "See the log."}]}


@pytest.mark.parametrize("gates", ["none", "[qa, tech_review]"])
def test_a_task_that_turns_the_suite_red_never_reaches_a_gate(sdd, gates):
    run = sdd(T1=task(["a.txt"], gates=gates))
    run.start("--yes", check=f"echo it broke; {NO_BUG}")
    for attempt in range(3):
        run.build("T1", {"a.txt": f"bug {attempt}\n"})
    assert run.due["state"] == "blocked" and run.staged == []
    assert "T1 qa" not in run.dispatched and "it broke" in run.briefs["T1 executor"]


def test_a_flaky_check_costs_no_attempt_and_is_a_lead(sdd):
    run = sdd()
    run.start(check="[ ! -e a.txt ] || [ -e .git/ran ] || { touch .git/ran; false; }")
    run.build("T1")
    run.claim("T1 qa")
    assert "failed once, then passed" in run.briefs["T1 qa"] and "flaky" in run.log
    assert run.run.tasks["T1"].rejections == 0


@pytest.mark.parametrize(
    ("report", "due"),
    [
        (blames("baseline"), "T1 tech_review"),
        (blames("task"), "T1 executor"),
        (blames("sibling"), "T1 executor"),
        ({}, "T1 executor"),
    ],
)
def test_red_from_before_passes_only_if_qa_puts_it_down_to_the_baseline(sdd, report, due):
    run = sdd()
    run.start(check="false")
    run.build("T1")
    run.judge("T1 qa", **report)
    assert run.waiting == [due]


@pytest.mark.parametrize(("option", "state"), [("accept", "completed"), (None, "blocked")])
def test_a_run_ends_red_only_if_the_user_accepts_it(sdd, option, state):
    run = sdd(T1=task(["a.txt"], gates="none"))
    run.start(check="false")
    run.build("T1")
    run.judge("T1 qa", **blames("baseline"))
    assert run.answer(option)["state"] == state


def test_a_siblings_red_does_not_cost_the_innocent_task(pair):
    pair.start(check=NO_BUG)
    pair.build("T1")
    pair.build("T2", {"b.txt": "bug\n"})
    pair.judge("T1 qa", **blames("sibling"))
    pair.judge("T2 qa", **blames("task"))
    pair.judge("T1 tech_review")
    assert pair.staged == ["a.txt"]
    pair.build("T2", {"b.txt": "fine\n"})
    assert pair.finish()["state"] == "completed" and pair.run.tasks["T1"].rejections == 0


def test_siblings_that_blame_each_other_do_not_both_pass(pair):
    pair.start(check=NO_BUG)
    pair.build("T1")
    pair.build("T2", {"b.txt": "bug\n"})
    for name in ("T1", "T2"):
        pair.judge(f"{name} qa", **blames("sibling"))
        pair.judge(f"{name} tech_review")
    assert pair.staged == [] and "T1 executor" in pair.waiting


def test_a_late_edit_that_breaks_the_suite_keeps_the_run_from_completing(sdd):
    run = sdd(T1=task(["a.txt"]), T2=task(["c.txt"], gates="none"))
    run.project.write(".msd/config.yaml", f"checks:\n  - command: '{NO_BUG}'\n    paths: [a.txt]\n")
    run.start(check=None)
    run.build("T1")
    run.approve("T1")
    ended = run.build("T2", {"c.txt": "x\n", "b.txt": "bug\n"})
    assert ended["state"] == "blocked" and "fails" in ended["reason"]


def test_files_that_a_check_leaves_belong_to_no_task(sdd):
    run = sdd(T1=task(["a.txt"]), T2=task(["b.txt"]))
    run.start(check="date +%N > report.out")
    run.build("T1")
    run.approve("T1")
    edits = {"b.txt": "b\n", "report.out": "the executor ran the tests too\n"}
    run.build("T2", edits, files=["b.txt"])
    assert run.waiting == ["T2 qa"]
    run.finish()
    assert run.staged == ["a.txt", "b.txt"]


def test_a_check_that_hangs_is_red(sdd):
    run = sdd()
    run.project.write(".msd/config.yaml", "check_timeout: 1\n")
    run.start(check="[ ! -e a.txt ] || sleep 60")
    run.build("T1")
    run.claim("T1 executor")
    assert "did not finish in time" in run.briefs["T1 executor"]


def test_only_the_runs_own_checks_run_and_only_once(sdd, project):
    run = sdd()
    run.msd("run", "start", run.plan, "--test-command", "echo ran >> .git/count")
    action = run.action("shell")
    with pytest.raises(Refused, match="not for that command"):
        run.msd(run.plan, action["command"].split()[2], "--", "touch other", program=check)
    run.run_check(action)
    with pytest.raises(Refused, match="closed"):
        run.run_check(action)
    assert project.read(".git/count") == "ran\n" and not (project.top / "other").exists()


def test_an_agent_cannot_change_the_checks(sdd):
    run = sdd()
    run.project.write(".msd/config.yaml", f"checks: ['{NO_BUG}']\n")
    run.start(check=None)
    run.build("T1", {"a.txt": "bug\n", ".msd/config.yaml": "checks: ['true']\n"})
    assert run.waiting == ["T1 executor"]


def test_a_new_projects_test_command_is_taken_up_once_it_exists(sdd):
    run = sdd(T1=task(["tests/test_a.py"], gates="none"), T2=task(["a.txt"], gates="none"))
    run.start(check=None)
    run.build("T1", {"tests/__init__.py": "", "tests/test_a.py": SUITE})
    run.build("T2", {"a.txt": "bug\n"})
    assert run.waiting == ["T2 executor"]


def test_with_no_test_command_the_ending_says_so(sdd):
    run = sdd()
    run.start(check=None)
    assert "ran no suite" in run.finish()["never_ran"]
    assert "Run the tests that you can" in run.briefs["T1 qa"]
