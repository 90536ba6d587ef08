"""Phases as planners really write them, and as they pass between clones and tools."""

import pytest

from tests.engine.driver import Driver, Refused
from tests.engine.plans import PHASE, write_phase
from tests.engine.test_phases import CHAIN, CHECKPOINT, install_hook, verification
from tests.support import Project

SUMMARY = f"{PHASE}/01-01-SUMMARY.md"
FAULTY = {"faulty_checks": "It holds only between the plan's two tasks."}


def checked_by(command):
    return {"01-01": {"files": ["a.txt"], "verify": f"<automated>{command}</automated>"}}


def clone_of(project, tmp_path):
    project.git("clone", "-q", ".", str(tmp_path / "clone"))
    return Driver(Project(tmp_path / "clone"), PHASE)


@pytest.mark.parametrize("trim", ["| tail -20", "| head -n 5 &amp;&amp; echo OK"])
def test_trimming_a_checks_output_does_not_hide_its_failure(phase, trim):
    run = phase(checked_by(f"grep -q right a.txt 2>&amp;1 {trim}"))
    run.start()
    run.build("01-01")
    assert run.waiting == ["01-01 executor"]


@pytest.mark.parametrize("there", ['"/Users/me/code/my project/src"', r"~/my\ project/src"])
def test_a_check_written_in_another_checkout_runs_in_this_one(phase, project, there):
    project.write("src/here.txt", "")
    run = phase(checked_by(f"cd {there} &amp;&amp; test -f here.txt"))
    run.start()
    run.build("01-01")
    assert run.statuses == {"01-01": "done"}


def test_a_check_never_discards_the_users_edits(phase, project):
    run = phase(checked_by("test -f a.txt; git checkout -- README.md"))
    project.write("README.md", "# Mine\n")
    run.start()
    run.finish()
    assert project.read("README.md") == "# Mine\n"


@pytest.mark.parametrize(("cause", "status"), [("command", "done"), ("task", "pending")])
def test_qa_judges_a_check_that_the_executor_calls_faulty(phase, cause, status):
    run = phase(checked_by("! test -f a.txt"))
    run.start()
    run.build("01-01", **FAULTY)
    run.judge("01-01 qa", failures=[{"test": "a", "cause": cause, "evidence": "Ran it."}])
    assert FAULTY["faulty_checks"] in run.briefs["01-01 qa"]
    assert run.statuses == {"01-01": status}
    assert any("! test -f a.txt" in each for each in run.run.warnings) == (status == "done")


def test_the_projects_checks_and_hook_cannot_be_called_faulty(phase, project):
    run = phase()
    install_hook(project, "exit 1")
    run.start(check="! grep -s wrong a.txt")
    run.build("01-01", run.usual_edits("01-01") | {"a.txt": "wrong\n"}, **FAULTY)
    run.build("01-01", {"a.txt": "a\n"})
    run.build("wave-1", {"a.txt": "b\n"}, **FAULTY)
    assert run.waiting == ["wave-1 executor"]


@pytest.mark.parametrize("plans", [None, CHAIN])
def test_a_plan_that_halts_during_the_run_stops_the_phase(phase, project, plans):
    run = phase(plans)
    run.start()
    ended = run.build("01-01", {"a.txt": "a\n", SUMMARY: "---\nstatus: halted\n---\nNo go.\n"})
    assert ended["state"] == "blocked" and "halted" in ended["reason"]
    project.write(SUMMARY, "---\nstatus: complete\n---\nGo.\n")
    run.start()
    assert run.finish()["state"] == "completed"


def test_a_portuguese_run_commits_in_portuguese(phase, project):
    project.write(".msd/config.yaml", "language: pt")
    run = phase(None)
    run.start()
    assert run.finish()["state"] == "completed"
    subjects = project.git("log", "--format=%s").splitlines()
    assert "docs(01-01): conclui o plano" in subjects
    assert subjects[0].endswith("): registra a verificação, passed")


def test_a_deferred_check_is_still_owed_in_a_fresh_clone(phase, project, tmp_path):
    run = phase(CHAIN | {"01-01": {"files": ["a.txt"], "checkpoint": CHECKPOINT}})
    run.start()
    run.build("01-01")
    other = clone_of(project, tmp_path)
    other.start()
    assert other.finish()["reason"].endswith("01-01: See it")
    other.start()
    assert other.answer("confirm")["state"] == "completed"
    assert "See it" not in other.project.git("show", f"HEAD:{SUMMARY}")
    assert other.project.git("status", "--porcelain") == ""


@pytest.mark.parametrize("built_here", [False, True])
@pytest.mark.parametrize(
    "summary", ["---\nstatus: checkpoint-pending\n---\nx\n", "# Done\n\n## Self-Check: FAILED\n"]
)
def test_a_summary_that_admits_to_open_work_needs_the_user(phase, project, summary, built_here):
    run = phase()
    if built_here:
        run.start()
        run.build("01-01", {"a.txt": "a\n", SUMMARY: summary})
    else:
        project.write(SUMMARY, summary)
        run.start()
    assert run.finish()["state"] == "paused" and "human_needed" in verification(project)


def test_an_undone_plan_is_open_in_a_clone_and_its_checks_are_asked_anew(phase, project, tmp_path):
    run = phase({"01-01": {"files": ["a.txt"], "checkpoint": CHECKPOINT}})
    run.start()
    pause = {"status": "needs_input", "checkpoint": "human-verify", "question": "Is it blue?"}
    run.build("01-01", {"a.txt": "a\n"}, **pause)
    run.answer("approve")
    run.build("01-01")
    run.judge("phase verifier", human_checks=["Pay once."])
    run.answer("stop")
    run.msd("undo", run.plan, "01-01")
    assert clone_of(project, tmp_path).statuses == {"01-01": "pending"}
    run.start()
    assert run.waiting == ["01-01 executor"]
    assert "See it" in run.finish()["reason"]


@pytest.mark.parametrize("text", [None, "---\nstatus: gaps_found\n---\n"])
def test_a_verification_that_no_longer_passes_is_done_again(phase, project, text):
    run = phase()
    run.start()
    run.finish()
    unticked = project.read(".planning/ROADMAP.md").replace("[x] **Phase", "[ ] **Phase")
    run.edit({f"{PHASE}/01-VERIFICATION.md": text, ".planning/ROADMAP.md": unticked})
    run.start()
    assert run.waiting == ["phase verifier"]


def test_a_planning_document_that_the_plan_declares_is_committed(phase, project):
    run = phase({"01-01": {"files": ["a.txt", f"{PHASE}/01-HUMAN-UAT.md"]}})
    project.write(".planning/mine.md", "Not yet.\n")
    run.start()
    run.finish()
    assert project.git("status", "--porcelain") == "?? .planning/mine.md"


@pytest.mark.parametrize("merge", ["--ff", "--squash"])
def test_a_phases_merged_branch_does_not_hide_a_later_plan(phase, project, merge):
    config = {"git": {"branching_strategy": "phase"}}
    run = phase(config=config)
    run.start()
    run.finish()
    project.git("switch", "-q", "main")
    project.git("merge", merge, "gsd/phase-01-shop")
    write_phase(project, CHAIN, config=config)
    project.commit()
    if merge == "--squash":
        with pytest.raises(Refused, match="gsd/phase-01-shop lacks 01-02"):
            run.start()
        project.git("branch", "-D", "gsd/phase-01-shop")
    run.start()
    assert run.waiting == ["01-02 executor"]
    assert project.git("branch", "--show-current") == "gsd/phase-01-shop"
