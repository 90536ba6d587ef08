"""The builder goes on while gates follow: chains, fixes on top of later work, and landing."""

import re
from pathlib import Path

import pytest

from msd_tools.engine.context import open_run
from msd_tools.machine.events.session import TokensSpent
from msd_tools.machine.events.tickets import AgentIdentified
from tests.engine.driver import Driver, Refused, finding
from tests.engine.plans import task
from tests.plans.checklist.test_merging import phases

pytestmark = pytest.mark.slow

EAGER = ("--schedule", "eager")


@pytest.fixture
def chain(sdd, project):
    """Starts a run of tasks that each need the one before, and all append to app.txt."""

    def made(count=2, check="true", **others):
        project.write("app.txt", "start\n")
        tasks = {}
        for n in range(1, count + 1):
            tasks[f"T{n}"] = task([f"t{n}.txt"], ["app.txt"], [*tasks][-1:], "[qa]")
        run = sdd(**tasks, **others)
        run.start(*EAGER, check=check)
        return run

    return made


def fix_on_top(run):
    """T1 is rejected after T2 was built, and its fix edits the lines next to T2's."""
    run.build("T1")
    run.build("T2")
    run.judge("T1 qa", finding())
    run.build("T1", {"app.txt": "start\nT1 fixed\nT2\n"})


def test_a_task_starts_once_its_dependency_has_passed_the_checks(chain):
    run = chain(3)
    run.build("T1")
    assert run.waiting == ["T1 qa", "T2 executor"]
    run.build("T2")
    assert run.waiting == ["T1 qa", "T2 qa"], "at most two tasks await their gates"
    run.judge("T2 qa")
    assert run.staged == [] and "T3 executor" in run.waiting
    run.judge("T1 qa")
    assert run.staged == ["app.txt", "t1.txt", "t2.txt"]
    assert "+T2" not in run.gate_patch("T1 qa") and "+T1" not in run.gate_patch("T2 qa")
    assert run.finish()["state"] == "completed"
    assert run.project.git("show", ":app.txt").split() == ["start", "T1", "T2", "T3"]


def test_a_rejected_link_lands_only_with_its_fix_which_comes_before_new_work(chain):
    run = chain(3)
    run.build("T1")
    run.build("T2")
    run.judge("T1 qa", finding())
    run.judge("T2 qa")
    assert run.waiting == ["T1 executor"] and run.staged == []
    run.build("T1", {"app.txt": "start\nT1 fixed\nT2\n"})
    assert run.waiting == ["T1 qa", "T3 executor"] and run.staged == []
    run.build("T3")
    run.judge("T1 qa")
    assert "T2 works" in run.briefs["T1 qa"] and "+T2" not in run.gate_patch("T1 qa")
    assert run.project.git("show", ":app.txt").strip() == "start\nT1 fixed\nT2"
    assert run.finish()["state"] == "completed" and "warnings" not in run.due


def test_a_fix_waits_for_the_build_that_is_under_way_and_lands_with_it(chain):
    run = chain()
    run.build("T1")
    ticket = run.claim("T2 executor")
    run.judge("T1 qa", finding())
    assert run.waiting == []
    run.edit(run.usual_edits("T2"))
    run.report(ticket, {"status": "done", "summary": "Built."})
    run.checks()
    run.build("T1", {"app.txt": "start\nT1 fixed\nT2\n"})
    run.judge("T1 qa")
    assert run.staged == []
    run.judge("T2 qa")
    assert run.due["state"] == "completed" and run.staged == ["app.txt", "t1.txt", "t2.txt"]


def test_a_gates_copy_lacks_what_a_fix_on_top_of_later_work_removed(chain):
    run = chain()
    run.build("T1", {"t1.txt": "T1\n", "app.txt": "bug\nstart\n"})
    run.build("T2", {"t2.txt": "T2\n", "app.txt": "bug\nstart\nT2\n"})
    run.judge("T1 qa", finding())
    run.build("T1", {"app.txt": "start\nT2 fixed\n"})
    run.judge("T1 qa")
    assert (run.gate_folder("T1 qa") / "app.txt").read_text() == "start\nT2 fixed\n"


def test_a_red_check_counts_against_the_link_that_turned_it_red(chain):
    run = chain(check="! grep -q red app.txt")
    run.build("T1")
    run.build("T2")
    run.judge("T1 qa", finding())
    run.build("T1", {"app.txt": "start\nT1 red\nT2\n"})
    assert {each.id: each.rejections for each in run.run.planned} == {"T1": 2, "T2": 0}


def test_a_task_that_blames_a_sibling_still_waits_for_what_lies_beneath_it(chain):
    run = chain(check="! grep -qs red t3.txt", T3=task(["t3.txt"], gates="[qa]", parallel=True))
    run.build("T3", {"t3.txt": "fine\n"})
    run.build("T1")
    run.judge("T3 qa", finding())
    ticket = run.claim("T2 executor")
    run.build("T3", {"t3.txt": "red\n"})
    run.edit(run.usual_edits("T2"))
    run.report(ticket, {"status": "done", "summary": "Built."})
    run.checks()
    run.judge("T2 qa", failures=[{"test": "red", "cause": "sibling", "evidence": "t3.txt"}])
    run.judge("T3 qa", failures=[{"test": "red", "cause": "task", "evidence": "t3.txt"}])
    assert "T1 qa" in run.waiting and run.staged == []


def test_a_fix_is_not_charged_with_a_test_that_a_later_task_removed(sdd, project):
    old = "def test_old():\n    assert old()\n"
    project.write("test_app.py", old)
    both = {"modify": ["test_app.py"], "gates": "[qa]"}
    run = sdd(T1=task(**both), T2=task(deps=["T1"], **both))
    run.start(*EAGER)
    run.build("T1", {"test_app.py": f"{old}NEW = 1\n"})
    run.build("T2", {"test_app.py": "NEW = 1\n"})
    run.judge("T1 qa", finding())
    run.build("T1", {"test_app.py": "NEW = 2\n"})
    assert run.run.tasks["T1"].rejections == 1 and "T1 qa" in run.waiting


def test_a_fix_next_to_later_work_gets_credit_for_the_test_that_it_restores(sdd, project):
    old = "def test_old():\n    assert old()\n"
    project.write("test_app.py", old)
    both = {"modify": ["test_app.py"], "gates": "[qa]"}
    run = sdd(T1=task(**both), T2=task(deps=["T1"], **both))
    run.start(*EAGER)
    run.build("T1", {"test_app.py": "A = 1\n"})
    run.build("T2", {"test_app.py": "A = 1\nB = 1\n"})
    run.judge("T1 qa", finding())
    run.build("T1", {"test_app.py": f"{old}A = 2\nB = 1\n"})
    assert run.run.tasks["T1"].rejections == 1 and "T1 qa" in run.waiting


def block(run, name):
    run.judge(f"{name} qa", finding())
    for _ in range(2):
        run.build(name)
        run.judge(f"{name} qa", finding())


@pytest.mark.parametrize("deps", [["T1"], []], ids=["dependency", "shared file"])
def test_setting_a_task_aside_takes_what_was_built_on_it_along(sdd, project, deps):
    project.write("app.txt", "start\n")
    run = sdd(T1=task(["t1.txt"], ["app.txt"]), T2=task(["t2.txt"], ["app.txt"], deps))
    run.start(*EAGER)
    run.build("T1")
    run.build("T2")
    run.approve("T2")
    for attempt in range(3):
        if attempt:
            run.build("T1")
        run.judge("T1 tech_review")
        run.judge("T1 qa", finding())
    run.answer("aside")
    assert project.read("app.txt") == "start\n" and run.staged == []
    assert not (project.top / "t2.txt").exists() and run.run.tasks["T2"].rejections == 0
    assert run.finish()["state"] == "blocked"
    assert run.staged == ([] if deps else ["app.txt", "t2.txt"])


def test_nothing_lands_on_a_task_whose_set_aside_waits_for_another_chain(chain):
    run = chain(check="", T3=task(["t3.txt"], gates="[qa]"))
    run.build("T3")
    run.build("T1")
    run.build("T2", {"t2.txt": "T2\n"})
    run.judge("T2 qa")
    run.judge("T1 qa", finding())
    run.build("T1")
    run.judge("T1 qa", finding())
    run.build("T1")
    run.judge("T3 qa", finding())
    run.judge("T1 qa", finding())
    run.answer("aside")
    assert run.staged == []
    assert run.finish()["state"] == "blocked" and run.staged == ["t3.txt"]


def test_what_is_built_on_an_empty_patch_waits_for_its_verdict(sdd, project):
    run = sdd(T1=task(modify=["README.md"]), T2=task(["t2.txt"], deps=["T1"], gates="[qa]"))
    run.start(*EAGER)
    run.build("T1", {})
    run.build("T2")
    run.judge("T2 qa")
    assert run.staged == []
    run.judge("T1 qa", finding())
    for _ in range(2):
        run.build("T1", {})
        run.judge("T1 qa", finding())
    assert run.answer("aside")["state"] == "blocked"
    assert run.staged == [] and not (project.top / "t2.txt").exists()


def test_a_set_aside_that_removes_a_fix_reopens_its_findings(chain):
    run = chain()
    fix_on_top(run)
    run.judge("T1 qa")
    block(run, "T2")
    run.answer("aside")
    assert run.project.read("app.txt") == "start\nT1\n" and run.staged == []
    run.build("T1", {"app.txt": "start\nT1 fixed\n"})
    assert "It is wrong." in run.briefs["T1 executor"] and run.run.tasks["T1"].rejections == 1
    assert run.finish()["state"] == "blocked" and run.staged == ["app.txt", "t1.txt"]


def test_a_task_that_comes_back_can_be_fixed_next_to_what_landed_meanwhile(sdd, project):
    project.write("app.txt", "1\n2\n3\n4\n")
    run = sdd(T1=task(modify=["app.txt"], gates="[qa]"), T2=task(modify=["app.txt"], gates="[qa]"))
    run.start(*EAGER)
    run.build("T1")
    run.build("T2", {"app.txt": "T2\n2\n3\n4\nT1\n"})
    block(run, "T1")
    run.answer("aside")
    run.build("T2", {"app.txt": "T2\n2\n3\n4\n"})
    assert run.finish()["state"] == "blocked"
    run.start(*EAGER)
    run.answer("more")
    run.build("T1", {"app.txt": "T2\nT1 fixed\n3\n4\n"})
    assert run.finish()["state"] == "completed" and "unstaged" not in run.due
    assert project.git("show", ":app.txt").strip() == "T2\nT1 fixed\n3\n4"


def test_undoing_a_task_under_a_fix_unstages_and_reopens_the_fixed_task(chain):
    run = chain()
    fix_on_top(run)
    run.finish()
    with pytest.raises(Refused, match="T2 came later"):
        run.msd("undo", run.plan, "T1")
    assert run.msd("undo", run.plan, "T2")["reopened"] == ["T1"]
    assert run.project.read("app.txt") == "start\nT1\n" and run.staged == []
    with pytest.raises(Refused, match="no undo to take back"):
        run.msd("undo", run.plan, "T2", "--redo")
    run.start(*EAGER)
    assert run.waiting == ["T1 executor"]
    assert run.finish()["state"] == "completed" and "warnings" in run.due
    assert run.project.git("diff", "--", "*.txt") == ""


def test_a_fixed_task_is_undone_and_redone_whole(chain):
    run = chain()
    run.build("T1")
    run.build("T2")
    run.judge("T2 qa", finding())
    run.finish()
    done = run.project.git("write-tree")
    run.msd("undo", run.plan, "T2")
    assert run.staged == ["app.txt", "t1.txt"] and run.project.read("app.txt") == "start\nT1\n"
    run.msd("undo", run.plan, "T2", "--redo")
    assert run.project.git("write-tree") == done and run.statuses["T2"] == "done"


def test_a_task_that_is_redone_on_unlanded_work_waits_for_that_work(chain):
    run = chain()
    run.build("T1")
    run.build("T2")
    run.msd("undo", run.plan, "T2")
    run.msd("undo", run.plan, "T2", "--redo")
    run.start(*EAGER)
    run.judge("T2 qa")
    assert run.staged == []
    assert run.finish()["state"] == "completed" and run.project.git("diff", "--", "*.txt") == ""


def test_entangled_tasks_that_the_users_edit_held_back_are_staged_together(sdd, project):
    project.write("app.txt", "start\n")
    project.write("other.txt", "start\n")
    run = sdd(
        T1=task(modify=["app.txt", "other.txt"], gates="[qa]"),
        T2=task(modify=["app.txt"], deps=["T1"], gates="[qa]"),
    )
    project.write("other.txt", "mine\n")
    run.start(*EAGER)
    fix_on_top(run)
    assert run.finish()["unstaged"] == ["T1", "T2"] and run.staged == []
    project.git("add", "other.txt")
    run.msd("git", "stage", run.plan, "T1")
    assert project.git("diff", "--", "*.txt") == ""
    assert not any(each.change.conflicts for each in run.run.planned)


def test_a_run_switched_to_plan_still_lands_entangled_tasks_together(chain):
    run = chain(3)
    run.build("T1")
    run.build("T2")
    run.judge("T1 qa", finding())
    run.start("--schedule", "plan")
    run.build("T1", {"app.txt": "start\nT1 fixed\nT2\n"})
    run.judge("T1 qa")
    assert run.waiting == ["T2 qa"] and run.staged == []
    assert run.finish()["state"] == "completed" and run.project.git("diff", "--", "*.txt") == ""


def test_a_run_switched_to_eager_builds_on_a_task_that_plan_began(sdd):
    run = sdd(T1=task(["a.txt"], gates="[qa]"), T2=task(["b.txt"], deps=["T1"], gates="[qa]"))
    run.start()
    run.build("T1")
    run.judge("T1 qa", finding())
    run.start(*EAGER)
    run.build("T1", {"c.txt": "fix\n"})
    assert run.waiting == ["T1 qa", "T2 executor"]
    assert run.finish()["state"] == "completed" and run.staged == ["a.txt", "b.txt", "c.txt"]


def as_agent(run, name, agent, *findings):
    """Take a step as with hooks on, which learn the agent's id. Returns the action."""
    action = run.action(name)
    with open_run(run.plan, run.cwd) as context:
        context.record(AgentIdentified(action["ticket"], agent))
    if name.endswith("executor"):
        run.build(name.split()[0])
    else:
        run.judge(name, *findings)
    return action


def test_one_builder_carries_a_chain_and_its_first_fix_and_a_second_rejection_escalates(chain):
    run = chain()
    first = as_agent(run, "T1 executor", "builder")
    assert as_agent(run, "T2 executor", "builder")["resume"] == "builder"
    look = as_agent(run, "T1 qa", "judge", finding("critical"))
    assert "resume" not in look and "resume" not in run.action("T2 qa")
    fix = as_agent(run, "T1 executor", "builder")
    assert (fix["resume"], fix["model"]) == ("builder", first["model"])
    again = as_agent(run, "T1 qa", "judge", finding())
    assert (again["resume"], again["model"]) == ("judge", look["model"])
    last = run.action("T1 executor")
    assert "resume" not in last and last["model"] != first["model"]


def scratch_of(run, name):
    return Path(re.search("(?m)^Scratch: (.*)", run.briefs[name])[1])


@pytest.mark.parametrize("second_agent, is_kept", [("judge", True), ("another", False)])
def test_a_resumed_gate_finds_its_script_again(chain, second_agent, is_kept):
    run = chain()
    run.build("T1")
    run.build("T2")
    as_agent(run, "T1 qa", "judge", finding())
    (scratch_of(run, "T1 qa") / "probe.py").touch()
    run.judge("T2 qa")
    assert not (scratch_of(run, "T2 qa") / "probe.py").exists()
    run.build("T1")
    as_agent(run, "T1 qa", second_agent, finding())
    assert (scratch_of(run, "T1 qa") / "probe.py").exists() == is_kept
    assert ("Scratch is as you left it" in run.briefs["T1 qa"]) == is_kept


def test_a_builder_whose_context_is_half_full_is_not_resumed(chain):
    run = chain()
    ticket = run.action("T1 executor")["ticket"]
    with open_run(run.plan, run.cwd) as context:
        context.record(TokensSpent(ticket, ticket, {}, context=150_000))
    as_agent(run, "T1 executor", "builder")
    assert "resume" not in run.action("T2 executor")


def test_a_run_keeps_its_merged_tasks_when_a_phase_is_added(project):
    project.write("tasks.md", phases(*[["a"] * 3] * 4))
    project.commit()
    run = Driver(project, "tasks.md")
    run.start("--schedule=eager")
    assert list(run.run.tasks) == ["T1-T9", "T10-T12"]
    project.write("tasks.md", phases(*[["a"] * 3] * 4, ["a"] * 10))
    run.next()
    assert list(run.run.tasks) == ["T1-T9", "T10-T12", "T13-T22"]
