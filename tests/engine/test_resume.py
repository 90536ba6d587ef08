"""Going on after an interruption, with the journal or with the books alone."""

import os
import shutil

import pytest

from msd_tools.engine import sessions
from tests.engine.driver import Driver, Refused, finding
from tests.engine.plans import SDD, task, write_sdd

LINES = "".join(f"line {n}\n" for n in range(20))


def test_no_finished_step_is_paid_for_twice(sdd):
    run = sdd()
    run.start()
    run.build("T1")
    run.judge("T1 qa")
    run.claim("T1 tech_review")
    run.dispatched.clear()
    run.start()
    run.finish()
    assert run.dispatched == ["T1 tech_review"]


def test_an_executor_that_had_changed_nothing_starts_again_unasked(sdd):
    run = sdd()
    run.start()
    run.claim("T1 executor")
    run.start()
    assert run.waiting == ["T1 executor"]


@pytest.fixture
def interrupted(sdd, project):
    """The user had edited a.txt; T1's executor got half way; the user then wrote notes.txt."""
    project.write("a.txt", LINES)
    project.write("old.txt", "old\n")
    run = sdd(T1=task(["new.txt"], ["a.txt", "old.txt"]))
    project.write("a.txt", "mine\n" + LINES)
    run.start()
    run.claim("T1 executor")
    run.edit({"a.txt": f"mine\n{LINES}T1\n", "new.txt": "new\n", "old.txt": None})
    project.write("notes.txt", "mine\n")
    run.start()
    assert run.options == ["gates", "restart", "manual"]
    return run


@pytest.mark.parametrize(("whose", "extra"), [("declared", []), ("all", ["notes.txt"])])
def test_going_to_the_gates_takes_only_the_files_that_are_the_tasks(interrupted, whose, extra):
    interrupted.answer("gates")
    interrupted.answer(whose)
    assert interrupted.waiting == ["T1 qa"]
    interrupted.finish()
    assert interrupted.staged == sorted(["a.txt", "new.txt", "old.txt", *extra])
    assert "mine" not in interrupted.project.git("show", ":a.txt")
    assert "answer (interrupted): gates" in interrupted.log


@pytest.mark.parametrize("choice", ["keep", "delete"])
def test_starting_again_keeps_the_users_work_and_a_snapshot(interrupted, project, choice):
    interrupted.answer("restart")
    interrupted.answer("declared")
    assert (project.top / "new.txt").exists()
    interrupted.answer(choice)
    assert interrupted.waiting == ["T1 executor"] and interrupted.staged == []
    assert (project.top / "new.txt").exists() == (choice == "keep")
    assert [project.read(name) for name in ("a.txt", "old.txt", "notes.txt")] == [
        "mine\n" + LINES, "old\n", "mine\n",
    ]  # fmt: skip
    project.git("gc", "-q", "--prune=now")
    saved = interrupted.log.split("the snapshot ")[1][:40]
    assert project.git("show", f"{saved}:new.txt") == "new"


def test_resolving_by_hand_pauses_and_honours_the_status_then_set(interrupted, project):
    assert interrupted.answer("manual")["state"] == "paused"
    project.write(
        interrupted.plan, project.read(interrupted.plan).replace("Em Progresso", "Concluído")
    )
    assert interrupted.start()["state"] == "completed"


def test_half_built_work_goes_back_to_an_executor_at_no_cost(sdd):
    run = sdd(T1=task(["a.txt", "b.txt"]))
    run.start()
    run.claim("T1 executor")
    run.edit({"a.txt": "a\n"})
    run.start("--yes")
    assert run.waiting == ["T1 executor"] and run.run.tasks["T1"].rejections == 0


def test_a_commit_of_the_users_is_neither_lost_nor_reviewed(sdd, project):
    run = sdd()
    run.start()
    run.claim("T1 executor")
    run.edit({"a.txt": "a\n", "mine.txt": "mine\n"})
    project.git("add", "mine.txt")
    project.git("commit", "-qm", "Mine")
    head = project.git("rev-parse", "HEAD")
    run.start()
    run.answer("gates")
    run.finish()
    assert run.staged == ["a.txt"] and project.git("rev-parse", "HEAD") == head
    assert run.dispatched.count("T1 executor") == 1 and "mine" not in run.patch("T1")


@pytest.mark.parametrize("journal_lost", [False, True])
def test_old_memory_keeps_the_count_the_model_and_the_findings(sdd, project, journal_lost):
    run = sdd()
    run.start()
    for problem in ("First.", "Second."):
        run.build("T1")
        run.judge("T1 qa", finding(problem=problem))
    memory = project.top / SDD / "tasks/.tmp/T1.md"
    os.utime(memory, (0, 0))
    if journal_lost:
        shutil.rmtree(project.top / ".git/msd")
    run.start()
    if journal_lost:
        run.answer()
    assert run.action("T1 executor")["effort"] == "xhigh"
    run.build("T1")
    assert "Second." in run.briefs["T1 executor"] and "attempt 3 of 3" in run.briefs["T1 executor"]
    run.judge("T1 qa", finding())
    run.answer("accept")
    assert not memory.exists() and project.git("show", ":a.txt") == "T1\nT1\nT1"


def test_a_run_that_agent_spec_began_goes_on_from_its_files(project):
    tasks = {
        "T1": task(["a.txt"], status="Concluído"),
        "T2": task([], ["a.txt"], status="Em Progresso"),
    }
    run = Driver(project, write_sdd(project, tasks))
    project.write(f"{SDD}/qa-observations.md", f"- `[T2] base_sha={project.commit()[:7]}`\n")
    project.write("a.txt", "T1\n")
    project.git("add", "a.txt")
    project.write("a.txt", "T1\nT2\n")
    run.start()
    run.answer("gates")
    assert run.waiting == ["T2 qa"] and "+T2" in run.patch("T2") and "+T1" not in run.patch("T2")


def test_another_clone_goes_on_from_the_books(sdd, project, tmp_path):
    run = sdd(T1=task(["a.txt"]), T2=task(["b.txt"], deps=["T1"]))
    run.start()
    run.build("T1")
    run.approve("T1")
    run.build("T2")
    project.commit("Work in progress")
    project.git("clone", "-q", "--no-local", ".", str(tmp_path / "clone"))
    there = Driver(type(project)(tmp_path / "clone"), run.plan)
    there.start()
    there.answer("gates")
    there.answer("declared")
    assert there.waiting == ["T2 qa"] and "+T2" in there.patch("T2")
    assert there.finish()["state"] == "completed"


def test_a_journal_cut_in_mid_line_still_opens(sdd, project):
    run = sdd()
    run.start()
    (journal,) = project.top.glob(".git/msd/runs/*/journal.jsonl")
    journal.write_bytes(journal.read_bytes() + b'{"event": "bui')
    run.start()
    assert run.finish()["state"] == "completed"


@pytest.fixture
def as_session(project, monkeypatch):
    def switch(name, client=None):
        monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", name)
        if client:
            sessions.register(project.top, name, client)

    return switch


@pytest.mark.parametrize("clients", [(None, None), (os.getpid(), os.getppid())])
def test_a_second_orchestrator_is_told_and_taking_over_voids_the_first(sdd, as_session, clients):
    run = sdd()
    as_session("first", clients[0])
    run.start()
    ticket = run.claim("T1 executor")
    as_session("second", clients[1])
    run.start()
    assert ticket in run.action("ask")["question"]
    assert run.answer("leave")["state"] == "paused" and list(run.run.open) == [ticket]
    run.start()
    run.answer("take")
    assert run.waiting == ["T1 executor"]
    as_session("first")
    with pytest.raises(Refused, match="closed"):
        run.report(ticket, "Built.")
    assert (run.next("--idle")["state"], run.due["actions"]) == ("paused", [])
    assert run.run.state == "running"


def test_yes_never_takes_a_run_from_a_live_session(sdd, as_session):
    run = sdd()
    as_session("first", os.getpid())
    run.start()
    as_session("second", os.getppid())
    assert "Another Claude Code session" in run.start("--yes")["reason"]
    assert run.run.session.id == "first"
