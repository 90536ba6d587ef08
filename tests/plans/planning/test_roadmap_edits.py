"""Adding and removing phases, and completing a milestone."""

import itertools
import os
import shutil

import pytest

from msd_tools.errors import MsdError
from msd_tools.plans.planning.edits import closing, phase_list
from msd_tools.plans.planning.project import Project
from tests.plans.planning.support import PHASE, ROADMAP, to_windows, write_plan, write_summary
from tests.prompts import documents

FILE = ".planning/ROADMAP.md"
KILLED = 9


def draft(project, number, name="Search"):
    values = {"N": number, "name": name, "the outcome": "A user finds it", "Nothing": "Phase 3"}
    text = documents.fill(documents.template("planning/PHASE.md"), values)
    project.write(".planning/ROADMAP-DRAFT.md", text)


def finish_login(project):
    write_summary(project, "03-01")
    write_summary(project, "03-02")
    project.write(f"{PHASE}/03-VERIFICATION.md", "---\nstatus: passed\n---\n")


def read(project):
    return Project(project.top / ".planning")


def contents(planning):
    paths = (path for path in planning.rglob("*") if path.is_file())
    return {path.relative_to(planning).as_posix(): path.read_bytes() for path in paths}


def add(project, after=None, name="Search"):
    draft(project, phase_list.free_number(read(project), after), name)
    return phase_list.add_drafted(project.top / ".planning", "", "")["added"]


def test_a_phase_gets_a_box_a_section_and_a_row_at_its_place(shop):
    assert add(shop, name="Search | sort") + add(shop, "3") + add(shop, "03") == ["5", "3.1", "3.2"]

    roadmap, text = read(shop).roadmap, shop.read(FILE)
    assert list(roadmap) == ["2", "3", "3.1", "3.2", "4", "5"]
    assert (roadmap["5"].name, roadmap["5"].goal) == ("Search | sort", "A user finds it")
    assert "| 5. Search \\| sort | 0/TBD | Not started | - |\n" in text
    assert text.index("### Phase 3.2") < text.index("### Phase 4") < text.index("### Phase 5")
    assert [word for word, _ in roadmap["3"].plan_boxes] == ["03-01", "03-02"]


@pytest.mark.parametrize("after", [None, "2", "3"])
def test_adding_and_removing_leaves_every_other_byte(shop, after):
    to_windows(shop)
    before = shop.read(FILE)

    phase_list.remove(shop.top / ".planning", *add(shop, after))

    assert shop.read(FILE) == before


def test_an_inserted_phase_comes_next_unless_a_later_one_has_begun(shop):
    add(shop, "2")
    assert "Phase: 2.1 of 4 (Search)" in shop.read(".planning/STATE.md")
    phase_list.remove(shop.top / ".planning", "2.1")
    write_summary(shop, "03-01")
    add(shop, "2")
    assert "Phase: 3 of 4 (Login)" in shop.read(".planning/STATE.md")


def test_a_removed_phase_is_kept_and_nothing_is_renumbered(shop):
    add(shop)
    plan = shop.read(f"{PHASE}/03-01-PLAN.md")

    answer = shop.msd("roadmap", "remove", "3")

    assert (answer["dependants"], answer["requirements"]) == (["5"], ["AUTH-01", "AUTH-02"])
    assert list(read(shop).roadmap) == ["2", "4", "5"]
    assert shop.read(".planning/removed/03-login/03-login/03-01-PLAN.md") == plan
    assert "A wrong password is refused" in shop.read(".planning/removed/03-login/ROADMAP.md")


@pytest.mark.parametrize(
    ("call", "code"),
    [
        ("remove 2", "phase_begun"),
        ("remove 3", "phase_begun"),
        ("remove 9", "no_phase"),
        ("remove", "no_phase"),
        ("add", "phase_exists"),
        ("complete ../x", "usage"),
        ("complete v1.0", "open_work"),
    ],
)
def test_a_refusal_writes_nothing(shop, call, code):
    write_summary(shop, "03-01")
    draft(shop, "4")
    before = contents(shop.top / ".planning")

    assert shop.refusal("roadmap", *call.split())["code"] == code
    assert contents(shop.top / ".planning") == before


def test_open_work_is_named(shop):
    finish_login(shop)
    shop.write(f"{PHASE}/03-UAT.md", "---\nstatus: partial\n---\nresult: issue\n")
    shop.write(f"{PHASE}/deferred-items.md", "- [x] 03-01 mended\n- [ ] 03-02 slow\n")
    shop.write(".planning/debug/empty-cart.md", "---\nstatus: diagnosed\n---\n")
    shop.write(".planning/debug/resolved/old.md", "---\nstatus: resolved\n---\n")

    assert list(closing.open_work(read(shop))) == [
        "03-UAT.md has failed checks",
        "Phase 4 (Ação 支付) is unplanned",
        "debug/empty-cart.md is diagnosed",
        "phases/03-login/03-UAT.md is partial",
        "REQUIREMENTS.md has open items: AUTH-01, AUTH-02, PAY-01",
        "phases/03-login/deferred-items.md has open items: 03-02",
    ]


def test_closing_over_an_open_phase_keeps_it_and_the_users_text(shop):
    finish_login(shop)
    backlog = "\n## Backlog\n\n### Phase 999.1: Someday\n**Goal**: Mine\n"
    shop.write(FILE, ROADMAP + backlog)

    closing.complete(shop.top / ".planning", "v1.0", "MVP", leave_open=True)

    project = read(shop)
    assert project.archive.shipped == {"v1.0": "MVP"}
    assert [(p.number, p.is_open) for p in project.phases] == [("4", True)]
    assert project.phase("4").requirements == {"PAY-01": "A user pays"}
    assert phase_list.free_number(project) == "5"
    assert shop.read(FILE).endswith(backlog)
    assert shop.read(".planning/milestones/v1.0-ROADMAP.md") == ROADMAP + backlog
    assert (shop.top / ".planning/milestones/v1.0-phases/03-login/03-01-PLAN.md").exists()
    assert "- Phase 4 (Ação 支付) is unplanned" in shop.read(".planning/MILESTONES.md")


@pytest.mark.parametrize("windows", [False, True])
def test_a_new_milestone_starts_with_nothing_of_the_last(shop, windows):
    def state():
        return set(shop.read(".planning/STATE.md").splitlines())

    planning = shop.top / ".planning"
    finish_login(shop)
    shop.write(".planning/STATE.md", "# State\n\nPhase: 4 of 4 (Pay)\nStatus: Ready to plan\n")
    if windows:
        to_windows(shop)

    phase_list.remove(planning, "4")
    assert {"Phase: 3 of 3 (Login)", "Status: Phase complete"} <= state()

    closing.complete(planning, "v1.0", "MVP", leave_open=True)
    assert {"milestone: v1.0", "Status: v1.0 milestone complete"} <= state()

    draft(shop, "4")
    phase_list.add_drafted(planning, "v1.1", "Finding")
    add(shop, name="Sort")

    assert {"Phase: 4 of 4 (Search)", "Status: Ready to plan"} <= state()
    assert read(shop).stated_milestone == ("v1.1", "Finding")
    assert [line for line in shop.read(FILE).splitlines() if line.startswith("|")][2:] == [
        "| 4. Search | 0/TBD | Not started | - |",
        "| 5. Sort | 0/TBD | Not started | - |",
    ]


@pytest.mark.slow
def test_status_follows_a_project_through_two_milestones(shop):
    def standing():
        project = shop.msd("status", "--json")["project"]
        return project["milestone"], [each["name"] for each in project["shipped"]], project["next"]

    finish_login(shop)
    shop.msd("roadmap", "remove", "4")
    shop.msd("roadmap", "complete", "v1.0", "--name", "MVP", "--leave-open")
    assert standing() == (None, ["MVP"], "/msd:msd-new-milestone")

    draft(shop, shop.msd("init", "roadmap")["new_phase"])
    shop.msd("roadmap", "add", "v1.1", "--name", "Finding")
    assert standing() == ({"version": "v1.1", "name": "Finding"}, ["MVP"], "/msd:msd-plan-phase 4")

    write_plan(shop, "04-01", folder=".planning/phases/04-search")
    shop.write(".planning/phases/04-search/04-01-SUMMARY.md", "# Built\n")
    shop.write(".planning/phases/04-search/04-VERIFICATION.md", "---\nstatus: passed\n---\n")
    shop.msd("roadmap", "complete", "v1.1")
    assert standing() == (None, ["MVP", "Finding"], "/msd:msd-new-milestone")
    assert shop.refusal("roadmap", "complete", "v1.1")["code"] == "shipped"


EDITS = {
    "add": lambda planning: phase_list.add_drafted(planning, "v1.0", "MVP"),
    "remove": lambda planning: phase_list.remove(planning, "4"),
    "complete": lambda planning: closing.complete(planning, "v1.0", "MVP", leave_open=True),
}


def die_at_change(number):
    """End the process, with no clean-up, just before its nth change to a folder."""
    count = itertools.count(1)

    def dying(real):
        return lambda *args, **kw: os._exit(KILLED) if next(count) == number else real(*args, **kw)

    for name in ("replace", "rename", "unlink", "mkdir"):
        setattr(os, name, dying(getattr(os, name)))


@pytest.mark.slow
@pytest.mark.parametrize("edit", EDITS.values(), ids=EDITS)
def test_after_a_kill_at_any_point_a_repeat_gives_the_same_files(shop, edit):
    finish_login(shop)
    draft(shop, "3.1")
    shop.write(".planning/phases/04-pay/04-CONTEXT.md", "Mine\n")
    shop.write(".planning/v1.0-MILESTONE-AUDIT.md", "---\nstatus: passed\n---\n")
    endings = []
    for number in itertools.count(1):
        copy = shutil.copytree(shop.top / ".planning", shop.top / f"{number}/.planning")
        if not (child := os.fork()):
            try:
                die_at_change(number)
                edit(copy)
                os._exit(0)
            finally:
                os._exit(1)
        code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        assert code in (0, KILLED)
        try:
            edit(copy)
        except MsdError as error:
            assert error.code in ("no_draft", "no_phase", "shipped")
        endings.append(contents(copy))
        if code == 0:
            break
    assert len(endings) > 3 and endings[-1] != contents(shop.top / ".planning")
    assert all(ending == endings[-1] for ending in endings)
