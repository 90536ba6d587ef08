"""Whose change a file is, and what must hold before a run says that it is complete."""

import subprocess

import pytest

from msd_tools.cli import cli
from msd_tools.engine.context import open_run
from msd_tools.machine.events.build import Wrote
from tests.engine.driver import Driver, Refused, all_met, finding
from tests.engine.plans import task

pytestmark = pytest.mark.slow


@pytest.fixture(params=["plan", "eager"])
def options(request):
    return "--schedule", request.param


@pytest.fixture
def run(sdd, project, options):
    project.write("old.txt", "1\n2\n3\n4\n")
    run = sdd(T1=task(["a.txt"], gates="[qa]"))
    run.start(*options)
    return run


def build_beside(run, others, name="T1"):
    """The executor builds its task, while `others` change and its report does not say so."""
    ticket = run.claim(f"{name} executor")
    run.edit(run.usual_edits(name) | others)
    run.report(ticket, {"status": "done", "summary": "Built."})
    run.checks()


def test_an_executor_is_asked_once_to_claim_or_disown_what_else_changed(run):
    build_beside(run, {"made.txt": "made\n", "old.txt": None, "notes.txt": "mine\n"})
    run.build("T1", {}, files=["made.txt", "old.txt"], not_mine=["notes.txt"])
    assert all(f"`{name}.txt`" in run.briefs["T1 executor"] for name in ("made", "old", "notes"))
    ending = run.judge("T1 qa")
    assert (ending["state"], ending["yours"]) == ("completed", ["notes.txt"])
    assert run.staged == ["a.txt", "made.txt", "old.txt"] and "mine" not in run.gate_patch("T1 qa")
    assert run.run.tasks["T1"].rejections == 0


def test_what_was_changed_by_mistake_is_put_back(run):
    run.edit({"notes.txt": "mine\n", "old.txt": "mine\n"})
    build_beside(run, {"notes.txt": None, "old.txt": "1\n2\n3\n4\n", "junk.txt": "junk\n"})
    run.build("T1", {}, by_mistake=["notes.txt", "old.txt", "junk.txt"])
    assert run.project.read("notes.txt") == run.project.read("old.txt") == "mine\n"
    assert not (run.project.top / "junk.txt").exists()
    assert run.judge("T1 qa")["state"] == "completed" and run.staged == ["a.txt"]


def test_a_lock_file_follows_its_manifest(run):
    ticket = run.claim("T1 executor")
    run.edit({"a.txt": "a\n", "package.json": "{}\n", "package-lock.json": "{}\n"})
    run.report(ticket, {"status": "done", "summary": "Built.", "files": ["package.json"]})
    run.checks()
    run.judge("T1 qa")
    assert run.staged == ["a.txt", "package-lock.json", "package.json"]


def test_work_that_a_hook_saw_the_executor_wipe_is_put_back(run):
    run.edit({"old.txt": "mine\n"})
    with open_run(run.plan, run.cwd) as context:
        context.record(Wrote("T1", ["old.txt"]))
    build_beside(run, {"old.txt": "1\n2\n3\n4\n"})
    assert run.finish()["state"] == "completed" and run.staged == ["a.txt"]
    assert run.project.read("old.txt") == "mine\n"


def test_work_that_somebody_wiped_is_named_with_its_copy(run):
    run.edit({"notes.txt": "mine\n"})
    build_beside(run, {"notes.txt": None})
    (warning,) = run.finish()["warnings"]
    folder = warning.rpartition(" ")[2].rstrip(".")
    assert "notes.txt" in warning and run.project.read(f"{folder}/notes.txt") == "mine\n"


def saved_copy(run, name):
    (warning,) = run.finish()["warnings"]
    assert name in warning
    return run.project.read(f"{warning.rpartition(' ')[2].rstrip('.')}/{name}")


def test_work_that_goes_while_a_gate_is_out_is_named_with_its_copy(run):
    run.build("T1")
    run.edit({"draft.txt": "mine\n"})
    ticket = run.claim("T1 qa")
    run.edit({"draft.txt": None})
    run.report(ticket, {"findings": [], "criteria": all_met(run.briefs["T1 qa"])})
    assert saved_copy(run, "draft.txt") == "mine\n"


def test_uncommitted_lines_that_a_task_drops_from_its_own_file_are_named(sdd, project, options):
    project.write("a.txt", "old\n")
    run = sdd(T1=task(["a.txt"], gates="[qa]"))
    project.write("a.txt", "mine\nold\n")
    project.git("add", "a.txt")
    run.start(*options)
    run.build("T1", {"a.txt": "old\nnew\n"})
    assert saved_copy(run, "a.txt") == "mine\nold\n"


def test_a_secret_is_in_no_git_object_or_brief_and_its_loss_is_named(run):
    run.edit({".env": "TOKEN=first-value\n"})
    build_beside(run, {".env": "TOKEN=second-value\n"})
    assert run.waiting == ["T1 qa"]
    (warning,) = run.finish()["warnings"]
    assert run.project.read(warning.rpartition(" ")[2].rstrip(".")) == "TOKEN=first-value\n"
    command = ["git", "cat-file", "--batch-all-objects", "--batch"]
    stored = subprocess.check_output(command, cwd=run.project.top)
    assert b"-value" not in stored and not any("-value" in each for each in run.briefs.values())


@pytest.mark.parametrize("left", [None, "TOKEN=\n"])
@pytest.mark.parametrize("admitted", ["at once", "when asked"])
def test_a_secret_that_was_wiped_by_mistake_is_put_back(run, left, admitted):
    run.edit({".env": "TOKEN=mine\n"})
    if admitted == "at once":
        run.build("T1", {"a.txt": "a\n", ".env": left}, files=["a.txt"], by_mistake=[".env"])
    else:
        build_beside(run, {".env": left, "junk.txt": "junk\n"})
        run.build("T1", {}, by_mistake=[".env", "junk.txt"])
    assert run.project.read(".env") == "TOKEN=mine\n"
    assert any("damaged .env" in warning for warning in run.finish()["warnings"])
    assert run.staged == ["a.txt"]


def test_later_warnings_do_not_hide_an_earlier_one(run):
    with open_run(run.plan, run.cwd) as context:
        for number in range(10):
            context.warn(f"Warning {number}.")
    assert "left out here: 2. `msd-tools status" in run.finish()["warnings"][0]
    assert "Warning 0." in run.execute(cli, ["status", run.plan], "")


def test_work_that_leaves_the_tree_while_a_phase_is_verified_is_asked_about(phase, project):
    run = phase()
    run.start()
    run.build("01-01")
    ticket = run.claim("phase verifier")
    project.git("rm", "-q", "a.txt")
    criteria = all_met(run.briefs["phase verifier"])
    run.report(ticket, {"findings": [], "criteria": criteria})
    assert "a.txt" in run.action("ask")["question"]


def test_work_that_leaves_the_tree_during_the_last_check_is_asked_about(sdd, options):
    run = sdd(T1=task(["a.txt"], gates="[qa]"))
    run.start(*options, check="test ! -e mine.txt || rm a.txt")
    run.build("T1")
    run.edit({"mine.txt": "mine\n"})
    run.judge("T1 qa")
    assert "a.txt" in run.action("ask")["question"]


def test_every_wiped_file_has_a_copy_however_many_there_are(run):
    drafts = [f"drafts/{number}.txt" for number in range(205)]
    run.edit(dict.fromkeys(drafts, "mine\n"))
    build_beside(run, dict.fromkeys(drafts))
    assert len(list(run.project.top.glob(".git/msd/saved/*/drafts/*.txt"))) == len(drafts)


@pytest.mark.parametrize(("option", "text"), [("all", ""), ("other", "made.txt")])
def test_an_unanswered_file_is_put_to_the_user_and_then_reviewed(run, option, text):
    build_beside(run, {"made.txt": "made\n"})
    run.build("T1", {})
    run.judge("T1 qa")
    assert "made.txt" in run.action("ask")["question"] and run.staged == ["a.txt"]
    run.answer(option, text)
    gate = run.waiting[0]
    assert run.staged == ["a.txt"] and gate.endswith(" qa")
    ending = run.finish()
    assert ending["state"] == "completed" and "yours" not in ending
    assert "+made" in run.gate_patch(gate) and run.staged == ["a.txt", "made.txt"]


def test_an_unanswered_edit_of_an_earlier_tasks_file_is_put_to_the_user(sdd, options):
    run = sdd(T1=task(["a.txt"], gates="none"), T2=task(["b.txt"], deps=["T1"], gates="none"))
    run.start(*options)
    run.build("T1")
    build_beside(run, {"a.txt": "T1\nrenamed\n"}, "T2")
    run.build("T2", {})
    assert "a.txt" in run.action("ask")["question"]
    run.answer("all")
    assert run.finish()["state"] == "completed" and run.project.git("diff", "--", "*.txt") == ""


def test_renaming_an_earlier_tasks_file_is_no_lost_work(sdd, options):
    run = sdd(T1=task(["a.txt"], gates="none"), T2=task(["b.txt"], deps=["T1"], gates="none"))
    run.start(*options)
    run.build("T1")
    build_beside(run, {"a.txt": None}, "T2")
    ending = run.build("T2", {}, files=["a.txt"])
    assert ending["state"] == "completed" and "warnings" not in ending and run.staged == ["b.txt"]


def test_the_users_edit_stays_theirs_when_a_fix_edits_the_same_file(run):
    build_beside(run, {"old.txt": "mine\n2\n3\n4\n"})
    run.build("T1", {}, not_mine=["old.txt"])
    run.judge("T1 qa", finding())
    run.build("T1", {"old.txt": "mine\n2\n3\nfixed\n"})
    run.judge("T1 qa")
    assert run.project.git("show", ":old.txt").split() == ["1", "2", "3", "fixed"]
    assert "+mine" not in run.gate_patch("T1 qa")


def test_a_disowned_file_that_changes_under_a_fix_is_asked_about_again(run):
    build_beside(run, {"old.txt": "mine\n2\n3\n4\n"})
    run.build("T1", {}, not_mine=["old.txt"])
    run.judge("T1 qa", finding())
    build_beside(run, {"old.txt": "mine\n2\n3\nfixed\n"})
    run.build("T1", {}, files=["old.txt"])
    run.judge("T1 qa")
    assert run.project.git("show", ":old.txt").split() == ["1", "2", "3", "fixed"]


def test_a_set_aside_leaves_what_the_user_did_meanwhile(run):
    build_beside(run, {"notes.txt": "mine\n"})
    run.build("T1", {}, not_mine=["notes.txt"])
    run.judge("T1 qa", finding())
    for _ in range(2):
        run.build("T1")
        run.judge("T1 qa", finding())
    assert run.answer("aside")["yours"] == ["notes.txt"]
    assert run.project.read("notes.txt") == "mine\n" and not (run.project.top / "a.txt").exists()


@pytest.fixture
def half_done(sdd, options):
    """T1 is staged, and T2 waits for QA."""
    run = sdd(T1=task(["a.txt"], gates="none"), T2=task(["b.txt"], deps=["T1"], gates="[qa]"))
    run.start(*options)
    run.build("T1")
    run.build("T2")
    return run


def test_passed_work_that_has_left_the_tree_keeps_the_run_from_completing(half_done, options):
    run = half_done
    run.project.git("rm", "-qf", "a.txt")
    ending = run.finish()
    assert ending["state"] == "blocked" and "a.txt" in ending["reason"]
    run.start(*options)
    ending = run.answer("accept")
    assert (ending["state"], ending["removed_by_user"]) == ("completed", ["T1"])


def test_passed_work_that_has_left_the_index_is_named(half_done):
    half_done.project.git("reset", "-q")
    (warning,) = half_done.finish()["warnings"]
    assert "no longer staged in a.txt" in warning


def test_an_edit_under_a_gate_leaves_the_verdict_standing_and_is_named(half_done):
    run = half_done
    ticket = run.claim("T2 qa")
    run.edit({"b.txt": "T2\nmine\n"})
    run.report(ticket, {"findings": [], "criteria": all_met(run.briefs["T2 qa"])})
    assert run.checks()["yours"] == ["b.txt"] and run.project.git("show", ":b.txt").strip() == "T2"


def test_an_empty_patch_finishes_once_qa_agrees(sdd, options):
    run = sdd(T1=task(modify=["README.md"], gates="none"))
    run.start(*options)
    run.build("T1", {})
    assert run.waiting == ["T1 qa"]
    assert run.judge("T1 qa")["state"] == "completed" and run.staged == []


def test_a_declared_file_that_git_ignores_is_raised_before_any_agent(sdd, project, options):
    project.write(".gitignore", "gen/\n")
    run = sdd(T1=task(["gen/a.txt"]))
    assert run.start(*options, "--yes")["state"] == "paused"
    assert "gen/a.txt" in run.due["reason"] and set(run.dispatched) <= {"shell"}


def test_a_declared_secret_is_asked_about(sdd, options):
    run = sdd(T1=task(["a.txt", ".env"]))
    run.start(*options)
    assert ".env" in run.action("ask")["question"]
    run.answer("go")
    assert run.finish()["state"] == "completed" and run.staged == ["a.txt"]


def test_a_declared_file_in_a_nested_repository_is_refused(sdd, project, options):
    run = sdd(T1=task(["lib/a.txt"]))
    project.git("init", "-q", "lib")
    with pytest.raises(Refused, match="lib/a.txt"):
        run.start(*options)


def test_yes_never_passes_a_checkpoint_that_needs_a_person(phase):
    checkpoint = '<task type="checkpoint:human-verify" gate="blocking-human">Look.</task>'
    run = phase({"01-01": {"files": ["a.txt"], "checkpoint": checkpoint}})
    run.start("--yes")
    run.build("01-01", status="needs_input", checkpoint="human-verify", question="Is it blue?")
    assert run.due["state"] == "paused" and "Is it blue?" in run.due["reason"]


def checklist(project, text):
    project.write("PLAN.md", text)
    project.commit()
    return Driver(project, "PLAN.md")


def test_a_criterion_that_only_a_person_can_meet_is_owed_and_its_box_stays_open(project, options):
    run = checklist(project, "## Cart\n\n- [ ] Add `cart.py`\n- [ ] Show it to the shop's owner\n")
    run.start(*options)
    while not run.waiting[0].endswith(" qa") or "owner" not in str(current(run).spec.criteria):
        run.step()
    criteria = [
        {"id": name, "met": "owner" not in text, "needs_person": "owner" in text}
        for name, text in current(run).spec.criteria.items()
    ]
    run.judge(run.waiting[0], criteria=criteria)
    ending = run.finish()
    assert ending["state"] == "completed" and "owner" in ending["owed"][0]
    assert "- [x] Add" in project.read("PLAN.md") and "- [ ] Show" in project.read("PLAN.md")
    assert run.start(*options)["state"] == "completed" and run.due["owed"]
    project.write("PLAN.md", project.read("PLAN.md").replace("[ ]", "[x]"))
    assert run.start(*options)["state"] == "completed" and "owed" not in run.due


def current(run):
    return run.run.tasks[run.waiting[0].split()[0]]


TESTS_LAST = "## Cart\n\n- [ ] Add `cart.py`\n\n## Verify\n\n- [ ] Run the tests\n"


def test_a_step_that_only_runs_the_tests_gets_no_agent(project, options):
    run = checklist(project, TESTS_LAST)
    run.start(*options)
    assert run.finish()["state"] == "completed" and "[ ]" not in project.read("PLAN.md")
    assert sum(name.endswith("executor") for name in run.dispatched) == 1


def test_a_checklists_last_box_stays_open_until_the_whole_change_has_passed(project):
    steps = "".join(f"- [ ] Add part {n} to `NAME.py`\n" for n in range(8))
    parts = [f"## {name}\n\n{steps.replace('NAME', name)}\n" for name in ("cart", "price")]
    run = checklist(project, "".join(parts))
    run.start()
    while run.waiting != ["review tech_review"]:
        run.step(next(name for name in run.waiting if not name.startswith("review")))
    assert project.read("PLAN.md").count("[ ]") == 1
    run.start()
    assert run.waiting == ["review tech_review"]
    assert run.finish()["state"] == "completed" and "[ ]" not in project.read("PLAN.md")
