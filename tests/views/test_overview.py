"""`status` with no plan named starts from the roadmap."""

from msd_tools.views import overview
from tests.plans.planning.support import PHASE, ROADMAP, fill, write_summary

ALL_TICKED = ROADMAP.replace("[ ] **", "[x] **")


def seen(project):
    plans = overview.plans(project.top)
    facts = overview.project(project.top, project.top, plans)
    return facts, overview.overview_text(facts, plans).splitlines()


def test_it_goes_from_phase_to_phase_and_then_to_the_next_milestone(project):
    fill(project)
    facts, lines = seen(project)
    states = [(each["number"], each["state"]) for each in facts["phases"]]
    assert states == [("2", "complete"), ("3", "planned"), ("4", "unplanned")]
    assert lines[-2:] == [
        "You are at phase 3, Login: 2 of 2 plans left",
        "Next: /msd:msd-execute-phase 3",
    ]
    for plan_id in ("03-01", "03-02"):
        write_summary(project, plan_id)
    project.write(f"{PHASE}/03-VERIFICATION.md", "---\nstatus: passed\n---\n")
    assert seen(project)[1][-1] == "Next: /msd:msd-plan-phase 4"
    project.write(".planning/ROADMAP.md", ALL_TICKED)
    assert seen(project)[1][-1] == "Next: /msd:msd-complete-milestone"
    project.write(".planning/milestones/v1.0-ROADMAP.md", ALL_TICKED)
    project.write(".planning/ROADMAP.md", "- ✅ **v1.0 First** — shipped 2020-01-02\n")
    assert seen(project)[1] == ["Shipped: v1.0 First", "", "Next: /msd:msd-new-milestone"]


def test_a_failed_check_comes_before_closing_the_milestone(project):
    fill(project).write(".planning/ROADMAP.md", ALL_TICKED)
    for plan_id in ("03-01", "03-02"):
        write_summary(project, plan_id)
    gap = '- truth: "It logs in"\n  status: failed\n  reason: "It is blank"\n'
    project.write(f"{PHASE}/03-UAT.md", f"### 1. Login\nresult: issue\n\n## Gaps\n\n{gap}")
    assert seen(project)[1][-1] == "Next: /msd:msd-plan-phase 3 --gaps"


def test_a_ticked_phase_is_listed_as_completed(project):
    fill(project).write(".planning/ROADMAP.md", ALL_TICKED)
    assert [each["state"] for each in overview.plans(project.top)] == ["completed"]


def test_a_project_that_cannot_be_read_says_why(project):
    project.write(".planning/workstreams/web/ROADMAP.md", ROADMAP)
    facts, lines = seen(project)
    assert facts["next"] is None
    assert "workstreams" in lines[0]
