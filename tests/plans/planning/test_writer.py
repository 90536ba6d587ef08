from datetime import date

import pytest
import yaml
from msgspec import convert

from msd_tools.plans.findings import Finding
from msd_tools.plans.planning.verification import with_debt
from msd_tools.plans.writer import Outcome, Progress, StatusUpdate
from msd_tools.policy.report_types import GateReport
from tests.plans.planning.support import (
    PHASE,
    REQUIREMENTS,
    ROADMAP,
    books,
    files,
    task,
    to_windows,
    write_plan,
    write_summary,
)

DONE, PENDING = StatusUpdate("done"), StatusUpdate("pending")
CLEAN = {"findings": [], "criteria": [{"id": "SC-1", "met": True, "evidence": "a.py:1"}]}
VERIFICATION = f"{PHASE}/03-VERIFICATION.md"


def build_all(project):
    for plan_id in ("03-01", "03-02"):
        write_summary(project, plan_id)
    books(project).write_statuses({"03-01": DONE, "03-02": DONE})


def finish(project, status="passed", report=CLEAN, human_checks=()):
    read = convert(report, GateReport)
    human_checks = [*human_checks, *read.human_checks]
    books(project).write_verification(status, read.findings, read.criteria, human_checks)
    books(project).write_progress(Progress("completed", 2, 2, []))


def is_complete_anywhere(project):
    return (
        "[x] **Phase 3" in project.read(".planning/ROADMAP.md")
        or "[x]" in project.read(".planning/REQUIREMENTS.md")
        or "status: completed" in project.read(".planning/STATE.md")
        or project.msd("init", "execute-phase", "3")["phase_status"] == "complete"
    )


@pytest.mark.parametrize(
    "text", ["# Done\n", "---\nplan: 01\n---\n# Done\n", "---\n---", "---\nstatus: halted\n---\n"]
)
def test_a_summary_counts_only_once_its_plan_has_passed(shop, text):
    write_summary(shop, "03-01", text)
    books(shop).write_statuses({"03-01": PENDING})
    held = shop.read(books(shop).summary_path("03-01"))
    assert yaml.safe_load(held.split("---")[1])["status"] == "blocked"
    assert task(shop, "03-01").status == "pending" and books(shop).has_summary("03-01")
    assert "[ ] 03-01" in shop.read(".planning/ROADMAP.md")
    books(shop).write_statuses({"03-01": DONE})
    assert (task(shop, "03-01").status, task(shop, "03-01").halted) == ("done", "halted" in text)
    assert "[x] 03-01" in shop.read(".planning/ROADMAP.md")


@pytest.mark.parametrize("text", ["", "---\nstatus: blocked\n---\n# Stuck\n"])
def test_an_empty_or_blocked_summary_is_not_a_finished_one(shop, text):
    write_summary(shop, "03-01", text)
    books(shop).write_statuses({"03-01": PENDING})
    assert not books(shop).has_summary("03-01")
    assert shop.msd("init", "execute-phase", "3")["incomplete_plans"] == ["03-01", "03-02"]


def test_a_passed_phase_is_recorded_and_nothing_else_changes(shop):
    build_all(shop)
    assert not is_complete_anywhere(shop)
    finish(shop)
    roadmap = ROADMAP.replace("[ ] 03", "[x] 03").replace("[ ] **Phase 3", "[x] **Phase 3")
    roadmap = roadmap.replace("0/2 | Not started | -", f"2/2 | Complete | {date.today()}")
    assert shop.read(".planning/ROADMAP.md") == roadmap.replace("0/2", "2/2")
    # AUTH-02 also belongs to phase 4.
    ticked = REQUIREMENTS.replace("[ ] **AUTH-01", "[x] **AUTH-01")
    assert shop.read(".planning/REQUIREMENTS.md") == ticked.replace("3 | Pending", "3 | Complete")
    state = shop.read(".planning/STATE.md")
    assert "Phase: 4 of 4 (Ação 支付)\nPlan: Not started\nStatus: Ready to plan\n" in state
    assert "\nstatus: planning\n" in state
    assert yaml.safe_load(state.split("---")[1])["progress"]["percent"] == 66


def test_repeating_the_last_writes_changes_nothing(shop):
    build_all(shop)
    finish(shop)
    before = files(shop)
    books(shop).write_statuses({"03-02": DONE})
    books(shop).write_progress(Progress("completed", 2, 2, []))
    assert files(shop) == before


@pytest.mark.parametrize("status", ["human_needed", "gaps_found"])
def test_a_verification_that_did_not_pass_reopens_the_phase(shop, status):
    build_all(shop)
    finish(shop)
    finish(shop, status, human_checks=["Look at the form"])
    assert books(shop).verification() == status and not is_complete_anywhere(shop)
    assert "- test: Look at the form" in shop.read(VERIFICATION)


def test_an_old_pass_does_not_cover_a_plan_built_after_it(shop):
    write_summary(shop, "03-01")
    shop.write(VERIFICATION, "---\nstatus: passed\n---\n")
    assert books(shop).verification() == "stale"
    books(shop).write_progress(Progress("running", 1, 2, []))
    build_all(shop)
    assert books(shop).verification() == "stale" and not is_complete_anywhere(shop)
    finish(shop)
    write_plan(shop, "03-03")
    write_summary(shop, "03-03")
    assert books(shop).verification() == "stale"


def test_one_plans_verification_is_not_the_phases(shop):
    build_all(shop)
    shop.write(f"{PHASE}/03-01-VERIFICATION.md", "---\nstatus: passed\n---\n")
    assert books(shop).verification() is None


def test_with_the_verifier_off_the_plans_complete_the_phase(shop):
    shop.write(".planning/config.json", '{"workflow": {"verifier": false}}')
    build_all(shop)
    assert "[x] **Phase 3" in shop.read(".planning/ROADMAP.md")
    assert "[x] **AUTH-01" in shop.read(".planning/REQUIREMENTS.md")


def test_a_users_tick_stays_until_the_plan_is_accepted_or_blocked(shop):
    shop.write(".planning/ROADMAP.md", ROADMAP.replace("[ ] 03-0", "[x] 03-0"))
    books(shop).write_statuses({"03-01": DONE, "03-02": PENDING})
    assert task(shop, "03-01").status == "done" and task(shop, "03-02").ticked_elsewhere
    blocked = Outcome("03-02", "", "blocked", "", 0, 0, 3, {}, [], [])
    books(shop).write_progress(Progress("blocked", 1, 2, [blocked]))
    assert not task(shop, "03-02").ticked_elsewhere
    assert "Status: Blocked" in shop.read(".planning/STATE.md")


def test_gaps_are_written_for_gap_planning_and_an_agents_text_stays_text(shop):
    text = 'a | b\n---\nstatus: passed\n<script>"[x](y)'
    finding = {"severity": "high", "file": "a.py", "line": 3, "problem": text, "fix": "Wire it"}
    unmet = {"id": "SC-1", "met": False, "evidence": "Any password works"}
    build_all(shop)
    finish(shop, "gaps_found", {"findings": [finding], "criteria": [unmet]})
    _, header, body = ("\n" + shop.read(VERIFICATION)).split("\n---\n")
    keys = yaml.safe_load(header)
    assert (keys["status"], keys["score"]) == ("gaps_found", "0/1 must-haves verified")
    assert keys["gaps"][0]["truth"] == "A wrong password is refused"
    assert keys["gaps"][1]["artifacts"] == [{"path": "a.py", "issue": " ".join(text.split())}]
    assert r'| high | a.py:3 | a \| b --- status: passed \<script\>"\[x\](y) | Wire it |' in body
    assert shop.msd("init", "plan-phase", "3")["gap_files"] == [str(shop.top / VERIFICATION)]


def test_windows_books_stay_so(shop):
    to_windows(shop)
    build_all(shop)
    finish(shop)
    for name in ("STATE.md", "ROADMAP.md", "REQUIREMENTS.md"):
        data = files(shop)[name]
        assert data.startswith(b"\xef\xbb\xbf") and data.count(b"\n") == data.count(b"\r\n")
    assert is_complete_anywhere(shop)


def test_a_box_that_holds_a_no_break_space_is_an_empty_box(shop):
    shop.write(".planning/ROADMAP.md", ROADMAP.replace("[ ]", "[\xa0]"))
    assert not task(shop, "03-01").ticked_elsewhere
    build_all(shop)
    assert "[x] 03-01" in shop.read(".planning/ROADMAP.md") and not is_complete_anywhere(shop)


def test_missing_books_are_not_created(project):
    write_plan(project, "03-01")
    books(project).write_statuses({"03-01": DONE})
    finish(project)
    assert books(project).written_files() == [f"{PHASE}/03-01-SUMMARY.md", VERIFICATION]


@pytest.mark.parametrize(
    ("git", "branch"),
    [
        ("{}", None),
        ('{"branching_strategy": "phase"}', "gsd/phase-03-login"),
        ('{"branching_strategy": "milestone"}', "gsd/v1.0-milestone"),
        ('{"branching_strategy": "phase", "phase_branch_template": "w/{slug}"}', "w/login"),
    ],
)
def test_branching_keys(shop, git, branch):
    shop.write(".planning/config.json", f'{{"git": {git}}}')
    assert books(shop).branch() == branch


def test_starting_a_ticked_phase_rewrites_nothing(shop):
    build_all(shop)
    shop.write(VERIFICATION, "---\nstatus: human_needed\n---\n")
    shop.write(".planning/ROADMAP.md", ROADMAP.replace("[ ] **Phase 3", "[x] **Phase 3"))
    before = files(shop)
    books(shop).write_progress(Progress("running", 2, 2, []))
    assert books(shop).verification() == "passed"
    assert files(shop) == before


@pytest.mark.parametrize("gaps", ["[]", "[An old one]", "\n  - truth: An old one"])
def test_a_failed_check_becomes_a_gap_and_reopens_the_phase(shop, gaps):
    build_all(shop)
    finish(shop)
    shop.write(VERIFICATION, f"---\nstatus: passed\ngaps: {gaps}\n---\n")
    for _ in range(2):
        books(shop).record_failed_check('The list: "blank"\n# again')
    found = yaml.safe_load(shop.read(VERIFICATION).split("---")[1])["gaps"]
    assert len(found) == (1 if gaps == "[]" else 2)
    assert found[-1]["reason"] == 'User reported: The list: "blank" # again'
    assert not is_complete_anywhere(shop)


def test_debt_is_kept_once_in_a_committed_file(shop):
    debt = [Finding(severity="low", file="a.py", line=2, problem="No <date>.", fix="Date it.")]
    progress = Progress("running", 1, 2, [Outcome("03-01", "", "done", "", 0, 0, 0, {}, debt, [])])
    for _ in range(2):
        books(shop).write_progress(progress)
    path = f"{PHASE}/deferred-items.md"
    line = "- [ ] 03-01 (low, a.py:2): No \\<date\\>. Fix: Date it."
    assert shop.read(path) == f"# Deferred items\n\n{line}\n"
    assert path in books(shop).written_files()


def test_debt_that_only_resembles_a_known_item_is_kept():
    pairs = [("Vague name in parse", "Rename."), ("Vague name", "Rename."), ("Vague name", "Drop.")]
    debt = [("1", Finding(severity="low", problem=problem, fix=fix)) for problem, fix in pairs]
    text = with_debt("", debt)
    assert text.count("- [ ] ") == 3
    edited = text.replace("[ ]", "[x]").replace("(low)", "(baixo)").replace("Fix:", "Correção:")
    edited = edited.replace("Drop.", "Drop. Done in May.")
    assert with_debt(edited, debt) == edited


def test_code_review_turns_the_gates_on(shop):
    assert books(shop).run_mode().gates == "none"
    shop.write(".planning/config.json", '{"workflow": {"code_review": true}}')
    assert books(shop).run_mode().gates == "all"
