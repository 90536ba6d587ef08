"""A phase in .planning/, on the same machine."""

import shutil

import pytest

from tests.engine.driver import Refused, finding
from tests.engine.plans import BUILT, PHASE, write_phase

LINES = "".join(f"line {n}\n" for n in range(20))
TWO = {"01-01": {"files": ["a.txt"]}, "01-02": {"files": ["b.txt"]}}
CHAIN = {"01-01": {"files": ["a.txt"]}, "01-02": {"files": ["b.txt"], "deps": ["01-01"]}}
CHECKPOINT = '<task type="checkpoint:human-verify"><how-to-verify>See it</how-to-verify></task>\n'


def commits(project):
    """The files of each commit since the plan's own, by subject."""
    log = project.git("log", "--reverse", "--format=@%s", "--name-only").split("@")[3:]
    return {lines[0]: list(filter(None, lines[1:])) for lines in map(str.splitlines, log)}


def commit(run, plan, *files):
    return run.msd("git", "commit", run.plan, plan, "-m", f"feat({plan}): build", "--", *files)


def install_hook(project, script):
    project.write(".git/hooks/pre-commit", f"#!/bin/sh\n{script}\n").chmod(0o755)


def verification(project):
    return project.read(f"{PHASE}/01-VERIFICATION.md")


def test_a_phase_runs_is_verified_and_its_books_end_true(phase, project):
    run = phase(CHAIN)
    run.start()
    assert run.action("01-01 executor")["agent"] == "msd:msd-executor"
    assert run.finish()["state"] == "completed"
    agents = [name for name in run.dispatched if name != "shell"]
    assert agents == ["01-01 executor", "01-02 executor", "phase verifier"]
    assert "[ ]" not in project.read(".planning/ROADMAP.md") + project.read(
        ".planning/REQUIREMENTS.md"
    )
    assert "status: passed" in verification(project)
    assert project.git("status", "--porcelain") == ""


def test_a_commit_takes_only_its_own_changes(phase, project):
    project.write("a.txt", LINES)
    project.write("old.txt", "old\n")
    run = phase(TWO)
    project.write("mine.txt", "staged\n")
    project.git("add", "mine.txt")
    project.write("a.txt", f"mine\n{LINES}")
    run.start()
    tickets = [run.claim(f"{plan} executor") for plan in TWO]
    run.edit(run.usual_edits("01-01") | run.usual_edits("01-02") | {"old.txt": None})
    commit(run, "01-01", ".", "old.txt")
    commit(run, "01-02", "b.txt")
    for ticket in tickets:
        run.report(ticket, BUILT)
    run.finish()
    made = commits(project)
    assert made["feat(01-01): build"] == ["a.txt", "old.txt"] and made["feat(01-02): build"] == [
        "b.txt"
    ]
    assert not any(subject.startswith("chore") for subject in made)
    assert project.git("show", "HEAD:a.txt") == f"{LINES}01-01" and run.staged == ["mine.txt"]


def test_work_after_the_last_commit_is_committed_too(phase, project):
    run = phase()
    run.start()
    ticket = run.claim("01-01 executor")
    run.edit(run.usual_edits("01-01"))
    commit(run, "01-01", "a.txt")
    run.edit({"a.txt": "rewritten\n"})
    run.report(ticket, BUILT)
    run.finish()
    assert project.git("show", "HEAD:a.txt") == "rewritten"
    with pytest.raises(Refused, match="no executor at work"):
        commit(run, "01-01", "a.txt")


def test_a_plan_is_not_done_while_the_users_edit_keeps_it_uncommitted(phase, project):
    run = phase({"01-01": {"files": ["README.md"]}})
    project.write("README.md", "# Mine\n")
    run.start()
    assert "Commit those files" in run.build("01-01")["reason"]
    assert run.statuses == {"01-01": "pending"}
    project.git("commit", "-qm", "Mine", "README.md")
    run.start()
    assert run.finish()["state"] == "completed" and run.dispatched.count("01-01 executor") == 1


@pytest.mark.parametrize("summary", [None, "", "---\nstatus: blocked\n---\nStuck.\n"])
def test_a_plan_without_a_finished_summary_is_not_done(phase, summary):
    run = phase()
    run.start()
    written = {} if summary is None else {f"{PHASE}/01-01-SUMMARY.md": summary}
    run.build("01-01", {"a.txt": "a\n", **written})
    assert run.waiting == ["01-01 executor"] and run.statuses == {"01-01": "pending"}


def test_a_summary_does_not_make_a_plan_done_while_its_own_check_fails(phase):
    verify = "<automated>grep -q right a.txt</automated>"
    run = phase({"01-01": {"files": ["a.txt"], "verify": verify}})
    run.start()
    run.build("01-01")
    assert run.waiting == ["01-01 executor"] and run.statuses == {"01-01": "pending"}
    run.build("01-01", {"a.txt": "right\n"})
    assert run.statuses == {"01-01": "done"}


def test_the_hook_sees_each_wave_once_and_its_refusal_is_mended_first(phase, project, tmp_path):
    run, seen = phase(CHAIN), tmp_path / "seen"
    staged = "git diff --cached --name-only -- '*.txt'"
    install_hook(project, f"echo $({staged}) >> '{seen}'; ! git diff --cached | grep FORBIDDEN")
    run.start()
    run.build("01-01", run.usual_edits("01-01") | {"a.txt": "FORBIDDEN\n"})
    assert run.waiting == ["wave-1 executor"]
    run.build("wave-1", {"a.txt": "fine\n"})
    assert "+FORBIDDEN" in run.briefs["wave-1 executor"]
    assert run.finish()["state"] == "completed" and project.git("show", "HEAD:a.txt") == "fine"
    assert seen.read_text().splitlines() == ["a.txt", "a.txt", "b.txt"]


def test_what_the_hook_rewrites_is_committed(phase, project):
    run = phase()
    install_hook(project, "grep -q tidy a.txt || { echo tidy >> a.txt; exit 1; }")
    run.start()
    assert run.finish()["state"] == "completed" and "wave-1 executor" not in run.dispatched
    assert project.git("show", "HEAD:a.txt") == "01-01\ntidy"
    assert project.git("status", "--porcelain") == ""


def test_gaps_keep_the_phase_open_until_a_gap_plan_closes_them(phase, project):
    run = phase()
    run.start()
    run.build("01-01")
    ended = run.judge("phase verifier", finding(problem="Nobody can pay."))
    assert ended["state"] == "blocked" and "--gaps" in ended["reason"]
    assert "gaps_found" in verification(project) and "Nobody can pay." in verification(project)
    assert "[ ] **Phase 1" in project.read(".planning/ROADMAP.md")
    write_phase(project, TWO)
    run.start()
    assert run.finish()["state"] == "completed" and run.dispatched.count("01-01 executor") == 1


def test_a_deferred_human_check_keeps_the_phase_human_needed(phase, project):
    run = phase({"01-01": {"files": ["a.txt"], "checkpoint": CHECKPOINT}})
    run.start()
    pause = {"status": "needs_input", "checkpoint": "human-verify", "question": "Is it blue?"}
    run.build("01-01", {"a.txt": "a\n"}, **pause)
    run.answer("defer")
    assert run.finish()["state"] == "paused" and "status: human_needed" in verification(project)
    run.start()
    assert "Is it blue?" in run.action("ask")["question"]
    assert run.answer("confirm")["state"] == "completed" and "status: passed" in verification(
        project
    )


def test_a_checkpoint_that_the_executor_ran_past_is_still_owed(phase):
    run = phase({"01-01": {"files": ["a.txt"], "checkpoint": CHECKPOINT}})
    run.start()
    assert "See it" in run.finish()["reason"]


def test_user_setup_is_shown_before_anything_is_spent(phase):
    run = phase({"01-01": {"files": ["a.txt"], "extra": "user_setup:\n  - service: stripe\n"}})
    run.start()
    assert run.waiting == ["ask"] and "stripe" in run.action("ask")["question"]


def test_a_plan_that_only_the_roadmap_ticks_is_verified_and_not_built(phase, project):
    project.write("a.txt", "there\n")
    run = phase(ticked=["01-01"])
    run.start()
    run.answer("verify")
    assert run.finish()["state"] == "completed" and run.statuses == {"01-01": "done"}
    assert "01-01 executor" not in run.dispatched and "01-01 qa" in run.dispatched


def test_with_every_summary_there_the_missing_verification_still_runs(phase, project):
    run = phase()
    run.start()
    run.build("01-01")
    shutil.rmtree(project.top / ".git/msd")
    run.start()
    assert run.waiting == ["phase verifier"]


def test_an_unfinished_ancestor_runs_first(phase, project):
    project.write(f"{PHASE}/01-02-SUMMARY.md", "# Done\n")
    run = phase(CHAIN | {"01-03": {"files": ["c.txt"], "deps": ["01-02"]}})
    run.start()
    assert run.waiting == ["01-01 executor"]


def test_gates_review_each_plan_and_a_block_is_reverted(phase, project):
    run = phase()
    run.start("--gates", "--yes")
    for _ in range(3):
        ticket = run.claim("01-01 executor")
        run.edit(run.usual_edits("01-01"))
        commit(run, "01-01", "a.txt")
        run.report(ticket, BUILT)
        run.checks()
        run.judge("01-01 qa", finding())
    assert (run.due["state"], run.statuses) == ("blocked", {"01-01": "pending"})
    assert "a.txt" not in project.git("ls-files") and not (project.top / "a.txt").exists()


def test_an_interrupted_plan_is_not_taken_for_done_by_its_summary(phase, project):
    run = phase()
    run.start()
    run.claim("01-01 executor")
    run.edit(run.usual_edits("01-01"))
    commit(run, "01-01", "a.txt")
    run.start()
    run.answer("gates")
    assert run.finish()["state"] == "completed" and run.dispatched.count("01-01 executor") == 1
    assert "+01-01" in run.patch("01-01")


def test_undo_reverts_a_plan_and_reopens_the_phase(phase, project):
    run = phase()
    run.start()
    run.finish()
    run.msd("undo", run.plan, "01-01")
    assert "a.txt" not in project.git("ls-files") and run.statuses == {"01-01": "pending"}
    assert "[ ] **Phase 1" in project.read(".planning/ROADMAP.md")
    run.msd("undo", run.plan, "01-01", "--redo")
    assert project.git("show", "HEAD:a.txt") == "01-01" and run.statuses == {"01-01": "done"}


@pytest.mark.parametrize("ignored", [False, True])
def test_planning_files_stay_out_of_git_when_the_user_wants_that(phase, project, ignored):
    project.write(".gitignore", ".planning/\n" if ignored else "")
    run = phase(config={} if ignored else {"commit_docs": False})
    run.start()
    assert run.finish()["state"] == "completed" and list(commits(project).values()) == [["a.txt"]]


@pytest.mark.parametrize(("limit", "size"), [(2, 2), (8, 4)])
def test_plan_waves_and_the_run_agree_on_a_waves_size(phase, limit, size):
    plans = {f"01-0{n}": {"files": [f"{n}.txt"]} for n in range(1, 7)}
    run = phase(plans, config={"parallelization": {"max_concurrent_agents": limit}})
    run.start()
    assert len(run.waiting) == len(run.msd("plan", "waves", run.plan)["waves"][0]) == size


def test_parallelization_and_branching_are_honoured(phase, project):
    run = phase(TWO, config={"parallelization": False, "git": {"branching_strategy": "phase"}})
    run.start()
    assert run.waiting == ["01-01 executor"]
    assert "phase-01-shop" in project.git("branch", "--show-current")
