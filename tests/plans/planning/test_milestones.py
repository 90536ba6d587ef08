"""Which phases are done, and which folder is whose, once milestones have shipped."""

import pytest

from msd_tools.errors import MsdError
from msd_tools.plans.planning.position import follow_run
from msd_tools.plans.planning.project import Project
from msd_tools.views.project_status import standing
from tests.plans.planning.support import PHASE, ROADMAP, read, write_plan, write_summary

TICKED = ROADMAP.replace("[ ] **Phase 3", "[x] **Phase 3")
FAILED_UAT = "### 1. Form\nresult: issue\n\n## Gaps\n\n- truth: It shows\n  status: failed\n"


def phase(shop, number="3"):
    return Project(shop.top / ".planning").phase(number)


def build(shop, verified=None):
    write_summary(shop, "03-01")
    write_summary(shop, "03-02")
    if verified:
        shop.write(f"{PHASE}/03-VERIFICATION.md", f"---\nstatus: {verified}\n---\n")


@pytest.mark.parametrize(
    ("verified", "state", "command"),
    [
        (None, "unverified", "/msd:msd-execute-phase 3"),
        ("human_needed", "human_needed", "/msd:msd-verify-work 3"),
        ("gaps_found", "gaps_found", "/msd:msd-plan-phase 3 --gaps"),
        ("passed", "complete", None),
    ],
)
def test_a_built_phase_follows_its_verification_until_it_is_ticked(shop, verified, state, command):
    build(shop, verified)
    found = standing(phase(shop), "3")
    assert (found.state, found.next) == (state, command)
    shop.write(".planning/ROADMAP.md", TICKED)
    assert standing(phase(shop), "3") == ("complete", "", None)


def test_a_ticked_phase_is_reopened_by_a_gap_plan_but_not_by_a_missing_summary(shop):
    shop.write(".planning/ROADMAP.md", TICKED)
    assert phase(shop).is_done
    assert [each.ticked_elsewhere for each in read(shop).tasks] == [True, True]
    write_plan(shop, "03-03", "gap_closure: true")
    assert phase(shop).is_open


def test_a_failed_acceptance_check_is_a_gap_until_a_plan_answers_it(shop):
    build(shop, "human_needed")
    shop.write(f"{PHASE}/03-UAT.md", FAILED_UAT)
    assert standing(phase(shop), "3").next == "/msd:msd-plan-phase 3 --gaps"
    write_plan(shop, "03-03", "gap_closure: true")
    write_summary(shop, "03-03")
    assert standing(phase(shop), "3").state == "human_needed"
    shop.write(f"{PHASE}/03-UAT.md", FAILED_UAT.replace("failed", "resolved"))
    assert phase(shop).verdicts.failed_acceptance == []


@pytest.mark.parametrize(
    ("header", "command"),
    [("---\nplans: ['03-01', '03-02']\n---\n", "/msd:msd-verify-work 3"), ("", None)],
    ids=["lists its plans", "as GSD writes it"],
)
def test_a_failed_check_is_tried_again_once_its_fix_is_built(shop, header, command):
    build(shop, "passed")
    shop.write(f"{PHASE}/03-UAT.md", header + FAILED_UAT)
    write_plan(shop, "03-03", "gap_closure: true")
    write_summary(shop, "03-03")
    found = standing(phase(shop), "3")
    assert (found.state, found.next) == ("complete", command)
    shop.write(f"{PHASE}/03-UAT.md", header + FAILED_UAT.replace("failed", "resolved"))
    assert standing(phase(shop), "3") == ("complete", "", None)


def test_the_last_phase_does_not_complete_a_milestone_with_an_earlier_one_open(shop):
    build(shop, "human_needed")
    last = ".planning/phases/04-pay"
    write_plan(shop, "04-01", folder=last)
    shop.write(f"{last}/04-01-SUMMARY.md", "# Built\n")
    shop.write(f"{last}/04-VERIFICATION.md", "---\nstatus: passed\n---\n")

    state = follow_run(shop.read(".planning/STATE.md"), phase(shop, "4"), "completed")

    assert "status: verifying" in state and "Phase: 3 of 4 (Login)" in state


@pytest.mark.parametrize(("name", "folder"), [("Sharing", "03-sharing"), ("Login", "03-login-new")])
def test_a_new_roadmap_does_not_inherit_an_old_folder(shop, name, folder):
    build(shop, "passed")
    shop.write(".planning/milestones/v1.0-ROADMAP.md", TICKED)
    shop.write(".planning/ROADMAP.md", f"### Phase 3: {name}\n**Goal**: Something else\n")
    assert (phase(shop).folder.path.name, phase(shop).status) == (folder, "unplanned")
    write_plan(shop, "03-01", folder=f".planning/phases/{folder}")
    assert read(shop).name == folder
    assert phase(shop, "03-login").is_shipped


def test_an_archived_phase_is_done_even_if_the_roadmap_was_never_ticked(shop):
    shop.write(".planning/milestones/v1.0-ROADMAP.md", TICKED)
    assert Project(shop.top / ".planning").next_phase().number == "4"


def test_an_empty_folder_that_the_roadmap_does_not_list_is_no_phase(shop):
    (shop.top / ".planning/phases/01-stray").mkdir()
    assert Project(shop.top / ".planning").next_phase().number == "3"


def test_the_current_milestones_phases_are_found_under_milestones(shop):
    shop.write(".planning/STATE.md", "---\nmilestone: v1.1\n---\n")
    write_plan(shop, "04-01", folder=".planning/milestones/v1.1-phases/04-pay")
    assert read(shop, "4").references["roadmap"] == ".planning/ROADMAP.md"


def test_between_milestones_files_are_named_after_the_last_one(shop):
    shop.write(".planning/STATE.md", "---\nmilestone: none\n---\n")
    shop.write(".planning/MILESTONES.md", "## v1.10 Pay (Shipped: 2020-02-02)\n")
    shop.write(".planning/milestones/v1.9-ROADMAP.md", "")
    assert Project(shop.top / ".planning").milestone == ("v1.10", "Pay")


@pytest.mark.parametrize("argument", ["3-4", "03-to-04"])
def test_a_range_is_not_cut_to_its_first_phase(shop, argument):
    with pytest.raises(MsdError, match="not one phase"):
        read(shop, argument)


def test_a_roadmap_in_milestones_is_no_archive_while_it_is_under_way(shop):
    shop.write(".planning/milestones/v1.1-ROADMAP.md", ROADMAP)
    shop.write(".planning/ROADMAP.md", "- ✅ **v1.0 First**\n- 🚧 **v1.1 Accounts**\n")
    assert phase(shop).is_open


def test_one_reading_of_a_project_reads_the_requirements_once(shop):
    shop.write(".planning/ROADMAP.md", "### Phase 3: Login\n\n### Phase 4: Pay\n")
    login, pay = Project(shop.top / ".planning").phases
    assert login.requirement_ids == ["AUTH-01", "AUTH-02"]
    shop.write(".planning/REQUIREMENTS.md", "")
    assert pay.requirements == {"AUTH-02": "A session ends", "PAY-01": "A user pays"}
