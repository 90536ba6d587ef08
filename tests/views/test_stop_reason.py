"""`status` gives a reason for a stop only while it is true."""

import subprocess

import pytest

from tests.engine.driver import Driver, finding
from tests.engine.plans import PHASE, task, write_phase, write_sdd

pytestmark = pytest.mark.slow


def stop(run):
    status = run.msd("status", run.plan, "--json")
    return status["state"], status["reason"]


@pytest.fixture
def run(project):
    plan = write_sdd(project, {"T1": task(create=["a.txt"]), "T2": task(deps=["T1"])})
    project.commit()
    return Driver(project, plan)


@pytest.mark.parametrize("language", ["en", "pt"])
def test_a_plan_that_was_mended(run, project, language):
    project.write(".msd/config.yaml", f"language: {language}")
    run.start()
    sound = project.read(run.plan)
    project.write(run.plan, "")
    reason = run.next()["reason"]
    assert stop(run) == ("paused", reason) and reason
    project.write(run.plan, sound)
    project.write(".msd/config.yaml", "language: en")
    assert stop(run) == ("paused", "")


def test_a_branch_that_the_user_came_back_to(run, project):
    run.start()
    project.git("branch", "other", "HEAD~1")
    project.git("symbolic-ref", "HEAD", "refs/heads/other")
    assert "main" in run.next()["reason"]
    assert stop(run)[1] == run.due["reason"]
    project.git("symbolic-ref", "HEAD", "refs/heads/main")
    assert stop(run) == ("paused", "")


def test_a_git_operation_that_has_ended(run, project):
    run.start()
    project.write(".git/MERGE_HEAD", project.git("rev-parse", "HEAD"))
    reason = run.next()["reason"]
    assert "git merge" in reason and stop(run) == ("paused", reason)
    project.git("merge", "--quit")
    assert stop(run) == ("paused", "")


def test_conflicts_that_were_resolved(run, project):
    project.write("own.txt", "first\n")
    project.commit()
    project.write("own.txt", "stashed\n")
    project.git("stash")
    project.write("own.txt", "committed\n")
    project.commit()
    run.start()
    subprocess.run(["git", "stash", "pop"], cwd=project.top, capture_output=True, check=False)
    reason = run.finish()["reason"]
    assert "conflicts in own.txt" in reason and stop(run) == ("blocked", reason)
    project.git("add", "own.txt")
    assert stop(run) == ("paused", "")


def test_a_halt_that_was_settled(project):
    write_phase(project, {"01-01": {"files": ["a.txt"]}})
    project.commit()
    run, summary = Driver(project, PHASE), f"{PHASE}/01-01-SUMMARY.md"
    run.start()
    ended = run.build("01-01", {"a.txt": "a\n", summary: "---\nstatus: halted\n---\nNo go.\n"})
    assert "01-01 halted" in ended["reason"] and stop(run) == ("blocked", ended["reason"])
    project.write(summary, "---\nstatus: complete\n---\nGo.\n")
    assert stop(run) == ("paused", "")


def test_tasks_that_the_user_finished(project):
    project.write("plan.md", "- [ ] Write the list to `a.txt`\n")
    project.commit()
    run = Driver(project, "plan.md")
    run.start("--yes", "--schedule=plan")
    run.reject_thrice("1")
    assert stop(run) == ("blocked", "1 did not finish.")
    project.write("plan.md", "- [x] Write the list to `a.txt`\n")
    assert stop(run) == ("paused", "")


def test_gaps_that_have_been_planned(project):
    plans = {"01-01": {"files": ["a.txt"]}}
    write_phase(project, plans)
    project.commit()
    run = Driver(project, PHASE)
    run.start()
    run.build("01-01")
    ended = run.judge("phase verifier", finding())
    assert stop(run) == ("blocked", ended["reason"])
    write_phase(project, plans | {"01-02": {"files": ["b.txt"]}})
    assert stop(run) == ("paused", "")
    assert "--gaps" not in project.process("status").stdout


def test_a_pause_that_the_user_asked_for_stays(run):
    run.start()
    reason = run.msd("run", "pause", run.plan)["reason"]
    assert stop(run) == ("paused", reason) and reason
