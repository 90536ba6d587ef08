"""The user keeps working while a run is open."""

import pytest

from tests.engine.driver import Refused, finding
from tests.engine.plans import BUILT, SDD, task, write_sdd

LINES = "".join(f"line {n}\n" for n in range(20))


def swap(project, path, old, new):
    assert old in project.read(path)
    project.write(path, project.read(path).replace(old, new))


def test_the_users_staged_unstaged_and_untracked_work_survives(sdd, project):
    project.write("a.txt", LINES)
    run = sdd(T1=task([], ["a.txt"]))
    project.write("mine.txt", "staged\n")
    project.write("a.txt", "staged\n" + LINES)
    project.git("add", "mine.txt", "a.txt")
    project.write("a.txt", "staged\n" + LINES.replace("line 9", "unstaged"))
    project.write("notes.txt", "untracked\n")
    run.start()
    run.finish()
    assert project.git("show", ":a.txt") == f"staged\n{LINES}T1"
    assert "unstaged" in project.read("a.txt") and run.staged == ["a.txt", "mine.txt"]


def test_an_overlapping_edit_leaves_the_task_approved_but_unstaged(sdd, project):
    run = sdd(T1=task([], ["README.md"]))
    project.write("README.md", "# Mine\n")
    run.start()
    ended = run.finish()
    assert (ended["state"], run.staged) == ("completed", [])
    assert "approved but not staged" in ended["warnings"][0]
    with pytest.raises(Refused, match="overlap"):
        run.msd("git", "stage", run.plan, "T1")
    project.git("add", "README.md")
    assert run.msd("git", "stage", run.plan, "T1")["staged"] == "T1"


def test_an_edit_between_attempts_stays_the_users(sdd, project):
    project.write("a.txt", LINES)
    run = sdd(T1=task([], ["a.txt"]))
    run.start()
    run.build("T1")
    run.judge("T1 qa", finding())
    project.write("a.txt", "mine\n" + project.read("a.txt"))
    project.write("notes.txt", "mine\n")
    run.finish()
    assert project.git("show", ":a.txt") == f"{LINES}T1\nT1" and run.staged == ["a.txt"]


def test_a_change_that_the_user_took_out_is_not_staged(sdd, project):
    run = sdd()
    run.start()
    run.build("T1")
    run.judge("T1 qa")
    (project.top / "a.txt").unlink()
    run.judge("T1 tech_review")
    assert run.waiting == ["T1 executor"] and run.staged == []


def test_added_tasks_run_and_removed_ones_do_not(sdd, project):
    run = sdd(T1=task(["a.txt"]), T2=task(["b.txt"]))
    run.start()
    run.build("T1")
    (project.top / SDD / "tasks/T2.md").unlink()
    write_sdd(project, {"T1": task(["a.txt"], status="Em Progresso"), "T3": task(["c.txt"])})
    assert run.finish()["state"] == "completed" and run.staged == ["a.txt", "c.txt"]


def test_a_task_removed_while_under_way_keeps_its_edits_unstaged(sdd, project):
    run = sdd(T1=task(["a.txt"]), T2=task(["b.txt"]))
    run.start()
    run.build("T1")
    (project.top / SDD / "tasks/T1.md").unlink()
    write_sdd(project, {"T2": task(["b.txt"])})
    run.next()
    assert "a.txt" in run.finish()["warnings"][0]
    assert run.staged == ["b.txt"] and project.read("a.txt") == "T1\n"


def test_a_rewritten_task_needs_its_gates_again(sdd, project):
    run = sdd()
    run.start()
    run.build("T1")
    run.judge("T1 qa")
    swap(project, f"{SDD}/tasks/T1.md", "Build it.", "Build it in French.")
    run.next()
    run.claim("T1 qa")
    assert "in French" in run.briefs["T1 qa"]


def test_a_reset_status_runs_the_task_again(sdd, project):
    run = sdd(T1=task(["a.txt"]), T2=task(["b.txt"]))
    run.start()
    run.build("T1")
    run.approve("T1")
    swap(project, run.plan, "Concluído", "A Fazer")
    run.finish()
    assert project.git("show", ":a.txt") == "T1\nT1"


def test_a_status_that_an_agent_sets_is_overruled(sdd, project):
    run = sdd(T1=task(["a.txt"]), T2=task(["b.txt"]))
    run.start()
    ticket = run.claim("T1 executor")
    run.edit({"a.txt": "a\n"})
    swap(project, run.plan, "Em Progresso", "Concluído")
    swap(project, run.plan, "A Fazer", "Concluído")
    run.report(ticket, BUILT)
    assert run.statuses == {"T1": "in_progress", "T2": "pending"}
    run.finish()
    assert run.staged == ["a.txt", "b.txt"]


def test_a_status_that_the_user_sets_between_steps_is_honoured(sdd, project):
    run = sdd(T1=task(["a.txt"]), T2=task(["b.txt"]))
    run.start()
    swap(project, run.plan, "A Fazer", "Concluído")
    assert run.finish()["state"] == "completed" and run.staged == ["a.txt"]


@pytest.mark.parametrize("damage", [("A Fazer", "awaiting-vendor"), ("| ID |", "| Which |")])
def test_a_plan_that_stops_making_sense_pauses_the_run_and_loses_no_report(sdd, project, damage):
    run = sdd(T1=task(["a.txt"]), T2=task(["b.txt"]))
    run.start()
    ticket = run.claim("T1 executor")
    run.edit({"a.txt": "a\n"})
    swap(project, run.plan, *damage)
    damaged = project.read(run.plan)
    assert run.report(ticket, BUILT)["state"] == "paused" and project.read(run.plan) == damaged
    swap(project, run.plan, *reversed(damage))
    run.start()
    assert run.waiting == ["T1 qa"]


def test_committing_or_branching_off_changes_nothing(sdd, project):
    run = sdd(T1=task(["a.txt"]), T2=task([], ["a.txt"], deps=["T1"]))
    run.start()
    run.build("T1")
    run.approve("T1")
    project.git("switch", "-qc", "feature")
    project.commit()
    assert run.finish()["state"] == "completed"
    assert project.git("diff", "--cached", "--numstat") == "1\t0\ta.txt"


def test_on_another_branch_the_run_pauses_and_writes_nothing(sdd, project):
    project.git("branch", "older")
    run = sdd()
    run.start()
    run.build("T1")
    ticket = run.claim("T1 qa")
    project.git("stash", "-qu")
    project.git("switch", "-q", "older")
    assert "main" in run.report(ticket, {"findings": []})["reason"]
    assert project.git("status", "--porcelain") == ""
    project.git("switch", "-q", "main")
    project.git("stash", "pop", "-q")
    run.start()
    assert run.waiting == ["T1 qa"]
    assert run.finish()["state"] == "completed" and run.staged == ["a.txt"]
