"""Changes that look like a task's and are not, and the other way round."""

import pytest

from msd_tools.engine.context import open_run
from msd_tools.machine.events.session import UserSpoke
from tests.engine.driver import finding
from tests.engine.plans import APPROVED, SDD, task, write_sdd
from tests.engine.test_checks import NO_BUG, blames
from tests.engine.test_life_goes_on import LINES, swap

FORMATTER = "[ ! -e a.txt ] || { tr a-z A-Z < a.txt > .git/tidy && cp .git/tidy a.txt; }"


def test_what_a_check_rewrites_in_a_tasks_files_is_reviewed_and_staged(sdd, project):
    run = sdd(T1=task(["a.txt"]), T2=task([], ["a.txt"]))
    run.start(check=FORMATTER)
    run.build("T1", {"a.txt": "one\n"})
    assert "+ONE" in run.patch("T1")
    run.approve("T1")
    run.build("T2", {"a.txt": "ONE\ntwo\n"})
    assert "warnings" not in run.finish() and run.dispatched.count("shell") == 3
    assert project.git("show", ":a.txt") == "ONE\nTWO"


def test_a_task_that_a_check_rewrote_can_be_set_aside(sdd, project):
    run = sdd()
    run.start("--yes", check=FORMATTER)
    for attempt in range(3):
        run.build("T1", {"a.txt": f"try {attempt}\n"})
        run.judge("T1 qa", finding())
    assert not (project.top / "a.txt").exists()


@pytest.mark.parametrize(
    ("path", "check"), [("notes.txt", "rm -f notes.txt"), ("README.md", "git checkout README.md")]
)
def test_work_that_a_check_wiped_is_named_with_its_copy(sdd, project, path, check):
    run = sdd()
    project.write(path, "mine\n")
    run.start(check=check)
    [warning] = [each for each in run.finish()["warnings"] if "was removed" in each]
    [copy] = project.top.glob(f".git/msd/saved/*/{path}")
    assert copy.read_text() == "mine\n" and path in warning and copy.parent.name in warning


def test_a_tracked_file_that_every_check_rewrites_keeps_no_task_unstaged(sdd, project):
    project.write("stamp.txt", "0\n")
    run = sdd()
    run.start(check="echo 1 >> stamp.txt")
    run.build("T1", {"a.txt": "a\n", "stamp.txt": "the executor ran the tests\n"}, files=["a.txt"])
    ticket = run.claim("T1 qa")
    run.edit({"stamp.txt": "and so did QA\n"})
    run.report(ticket, APPROVED)
    assert run.waiting == ["T1 tech_review"]
    assert "stamp.txt" in run.finish()["warnings"][0] and run.staged == ["a.txt"]


def test_a_file_that_a_check_made_first_is_still_the_tasks_that_declares_it(sdd, project):
    run = sdd(T1=task(["a.txt", "deps.lock"]), T2=task([], ["deps.lock"]))
    run.start(check="[ -e deps.lock ] || echo made > deps.lock")
    run.finish()
    assert project.git("show", ":deps.lock") == "made\nT1\nT2"


def test_a_file_made_during_a_check_is_no_litter_once_it_is_tracked(sdd, project):
    run = sdd(T1=task(["a.txt"]), T2=task(["b.txt"]))
    run.start(check="[ -e mine.txt ] || echo mine > mine.txt")
    project.git("add", "mine.txt")
    run.build("T1", {"a.txt": "a\n", "mine.txt": "mine\nT1\n"})
    assert "mine.txt" in run.patch("T1")


@pytest.mark.parametrize("way", ["start", "idle"])
def test_edits_made_while_no_executor_had_started_stay_the_users(sdd, project, way):
    project.write("a.txt", LINES)
    run = sdd(T1=task([], ["a.txt"]))
    run.start("--yes")
    project.write("a.txt", "mine\n" + LINES)
    run.start("--yes") if way == "start" else run.next("--idle")
    run.finish()
    assert project.git("show", ":a.txt") == f"{LINES}T1"


def test_a_task_blocked_before_it_ever_ran_owns_none_of_the_users_edits(sdd, project):
    run = sdd(T1=task([], ["README.md"], status="Bloqueado"), T2=task(["b.txt"]))
    project.write("README.md", "# Mine\n")
    run.start("--yes")
    run.finish()
    assert project.read("README.md") == "# Mine\n" and run.staged == ["b.txt"]


def test_a_tasks_own_red_never_becomes_the_baseline(sdd, project):
    run = sdd()
    run.start(check=NO_BUG)
    for attempt in range(3):
        run.build("T1", {"a.txt": f"bug {attempt}\n"})
    run.answer("stop")
    swap(project, run.plan, "Bloqueado", "A Fazer")
    run.start(check=NO_BUG)
    run.build("T1", {"a.txt": "bug again\n"})
    assert run.waiting == ["T1 executor"]


def test_a_red_baseline_does_not_convict_a_task_whose_sibling_has_mended_its_own(pair):
    pair.start(check="false")
    pair.build("T1")
    pair.build("T2")
    both = blames("baseline")["failures"] + blames("sibling")["failures"]
    pair.judge("T1 qa", failures=both)
    pair.judge("T2 qa", **blames("task"))
    pair.build("T2")
    pair.judge("T2 qa", **blames("baseline"))
    pair.judge("T2 tech_review")
    pair.judge("T1 tech_review")
    assert pair.staged == ["a.txt", "b.txt"]


@pytest.mark.parametrize("change", ["added", "blocked"])
def test_a_completed_run_with_work_left_again_is_not_completed(sdd, project, change):
    run = sdd()
    run.start()
    run.finish()
    if change == "added":
        write_sdd(project, {"T1": task(["a.txt"], status="Concluído"), "T2": task(["b.txt"])})
    else:
        swap(project, run.plan, "Concluído", "Bloqueado")
    assert run.next()["state"] == "paused"


def test_staging_one_held_back_task_stages_those_that_built_on_it(sdd, project):
    run = sdd(T1=task(["a.txt"], ["README.md"]), T2=task([], ["a.txt", "README.md"]))
    project.write("README.md", "# Mine\n")
    run.start()
    assert run.finish()["unstaged"] == ["T1", "T2"]
    project.git("add", "README.md")
    run.msd("git", "stage", run.plan, "T1")
    assert project.git("show", ":a.txt") == "T1\nT2"
    assert not {"unstaged", "warnings"} & run.next().keys()


def test_a_task_is_staged_over_its_own_attempt_that_the_user_committed(sdd, project):
    run = sdd()
    run.start()
    run.build("T1", {"a.txt": "first\n"})
    run.judge("T1 qa", finding())
    project.commit()
    run.build("T1", {"a.txt": "second\n"})
    assert "warnings" not in run.finish() and project.git("show", ":a.txt") == "second"


@pytest.fixture
def overtaken(sdd):
    """T1 is set aside, and T2 has since changed the same line."""
    run = sdd(T1=task(["a.txt"], ["README.md"]), T2=task([], ["README.md"]))
    run.start("--yes")
    run.reject_thrice("T1")
    run.finish()
    return run


def test_a_change_that_no_longer_fits_is_built_again_with_its_findings(overtaken, project):
    overtaken.start()
    overtaken.answer("more", "Use the old parser.")
    assert overtaken.finish()["state"] == "completed"
    assert all(text in overtaken.briefs["T1 executor"] for text in ("old parser", "It is wrong"))
    assert project.git("show", ":README.md") == "# Project\nT2\nT1"


def test_undo_and_redo_of_a_task_set_aside_touch_no_file(overtaken, project):
    for options, status in [((), "pending"), (("--redo",), "blocked")]:
        overtaken.msd("undo", overtaken.plan, "T1", *options)
        assert overtaken.statuses["T1"] == status and not (project.top / "a.txt").exists()
        assert project.read("README.md") == "# Project\nT2\n"


def test_text_that_is_not_unicode_does_not_break_the_books(sdd, project):
    run = sdd()
    run.start()
    run.build("T1", {"a.txt": "a\n", "caf\udce9.txt": "b\n"}, summary="cut \ud83d")
    run.build("T1", {})  # No report can spell that name, so the user is asked about it.
    run.judge("T1 qa", finding(problem="cut \ud83d \0"))
    run.build("T1")
    run.build("T1", {})
    run.approve("T1")
    run.answer("all")
    assert run.finish()["state"] == "completed"
    assert project.git("ls-files", "caf*") == r'"caf\351.txt"'


def test_the_next_task_does_not_pay_for_what_the_user_broke_before_it_began(sdd, project):
    run = sdd(T1=task(["a.txt"]), T2=task(["c.txt"]))
    run.start(check=NO_BUG)
    run.build("T1")
    project.write("b.txt", "my bug\n")
    run.approve("T1")
    run.build("T2")
    run.judge("T2 qa", **blames("baseline"))
    assert run.waiting == ["T2 tech_review"]


def test_idle_after_the_user_broke_in_asks_whose_the_edits_are(sdd, project):
    run = sdd()
    run.start()
    run.claim("T1 executor")
    run.edit({"a.txt": "half\n", "notes.txt": "mine\n"})
    with open_run(run.plan, project.top) as context:
        context.record(UserSpoke(takes_floor=True))
    run.next("--idle")
    assert run.finish()["state"] == "completed" and run.staged == ["a.txt"]


@pytest.mark.parametrize("change", ["restarted", "rewritten"])
def test_qas_approval_does_not_outlive_the_code_or_the_task_that_it_judged(sdd, project, change):
    run = sdd()
    run.start()
    run.build("T1")
    run.judge("T1 qa")
    run.judge("T1 tech_review", finding(category="code_quality"))
    if change == "restarted":
        run.claim("T1 executor")
        run.edit({"a.txt": "half\n"})
        run.start()
        run.answer("restart")
        run.answer("delete")
    else:
        swap(project, f"{SDD}/tasks/T1.md", "T1 works", "T1 works offline")
    run.build("T1")
    assert run.waiting == ["T1 qa"]
