import pytest

from msd_tools.errors import MsdError
from msd_tools.plans.graph import levels
from msd_tools.plans.planning import discover, find_phase
from msd_tools.plans.planning.automated import command_in
from tests.plans.planning.support import (
    BODY,
    PHASE,
    ROADMAP,
    read,
    task,
    to_windows,
    write_plan,
    write_summary,
)


def codes(project):
    return [(each.severity, each.code) for each in read(project).problems]


@pytest.mark.parametrize(
    "written",
    [
        '["03-01"]', "[01]", "[1]", "01", "[03-01-PLAN.md]", "\n  - 03-01  # the form", "\n- '01'",
        "[phase-03-01]", "[03-login/01]", "[03-login-01]", "[03-login/01-PLAN.md]", '["3.1"]',
        '["Plan 3.1"]', "[PLAN-01]", "[03-01 (shares the schema, too)]", "[02-04, 03-01]",
        '[\n  "03-01",\n]', '["Phase 3, Plan 1"]',
    ],
)  # fmt: skip
def test_every_spelling_of_a_dependency(shop, written):
    write_plan(shop, "03-02", f"depends_on: {written}\nrequirements: [AUTH-02]")
    assert task(shop, "03-02").deps == ["03-01"]
    assert codes(shop) == []


@pytest.mark.parametrize(
    "written", ["[]", "none", "", "[02-04]", "[02-setup/04]", "[02-setup]", "[2.1]"]
)
def test_nothing_or_another_phase_adds_no_edge(shop, written):
    write_plan(shop, "03-02", f"depends_on: {written}\nrequirements: [AUTH-02]")
    assert task(shop, "03-02").deps == []
    assert codes(shop) == []


def test_prose_is_a_warning_and_an_unknown_id_an_error(shop):
    write_plan(shop, "03-03", "depends_on: [the database is up, 03-09]")
    assert codes(shop) == [("warning", "prose_dependency"), ("error", "unknown_dependency")]
    error = shop.refusal("plan", "waves", "3")
    assert "03-09" in error["message"] and error["line"] == 2


def test_slugged_ids_pair_with_short_names(shop):
    write_plan(shop, "03-03B-add-reset")
    write_plan(shop, "03-04", "depends_on: [03-03b]")
    write_summary(shop, "03-03B")
    assert task(shop, "03-04").deps == ["03-03B-add-reset"]
    assert task(shop, "03-03B-add-reset").status == "done"


def test_phases_match_by_whole_number(project):
    for name in ("10-e", "01.10-c", "02-d", "01-a", "01.1-b", "CK-12A-f"):
        write_plan(project, "01", folder=f".planning/phases/{name}")
    found = [find_phase(each, project.top).name for each in ("1", "01", "1.1", "1.10", "12a")]
    assert found == ["01-a", "01-a", "01.1-b", "01.10-c", "CK-12A-f"]
    assert [path[-1] for path in discover(project.top)] == list("abcdef")
    assert project.refusal("plan", "waves", "7")["code"] == "no_phase"
    project.write(".planning/phases/2-again/notes.md", "")
    assert "02-d and 2-again" in project.refusal("plan", "waves", "2")["message"]


def test_dependencies_decide_and_are_text(project):
    for number, needs in (("01", "[]"), ("02", "[01]"), ("03", '["02.1-02"]')):
        keys = f"wave: 1\ndepends_on: {needs}"
        write_plan(project, f"02.1-{number}", keys, folder=".planning/phases/02.1-x")
    assert levels(read(project, "2.1").tasks) == [["02.1-01"], ["02.1-02"], ["02.1-03"]]
    write_plan(project, "02.1-01", "depends_on: [3]", folder=".planning/phases/02.1-x")
    assert project.refusal("plan", "waves", "2.1")["code"] == "cycle"


def test_a_done_plan_does_not_hide_its_unfinished_ancestor(shop):
    write_plan(shop, "03-03", "depends_on: [02]\nfiles_modified: [c.py]")
    write_summary(shop, "03-02")
    assert shop.msd("plan", "waves", "3")["waves"] == [["03-01"], ["03-03"]]


def test_plans_that_share_a_file_are_kept_apart(shop):
    write_plan(shop, "03-03", "depends_on: []\nfiles-modified: ['.\\a.py']")
    write_plan(shop, "03-04", "depends_on: []\nfiles_modified:\n  - ação.py")
    assert codes(shop) == [("warning", "shared_file")]
    waves = shop.msd("plan", "waves", "3", env={"PYTHONIOENCODING": "cp1252"})["waves"]
    assert waves[:2] == [["03-01", "03-04"], ["03-03"]]
    assert task(shop, "03-04").paths == ["ação.py"]


def test_old_plans_are_one_level_but_run_in_order(project):
    for number in ("10", "02", "01"):
        write_plan(project, f"03-{number}", keys="")
    answer = project.msd("plan", "waves", "3")
    assert answer["levels"] == [["03-01", "03-02", "03-10"]]
    assert answer["waves"] == [["03-01"], ["03-02"], ["03-10"]]


def test_stray_files_are_neither_plans_nor_results(shop):
    for stem in ("03-01", "03-HOTFIX", "03-02-FIX", "03"):
        write_summary(shop, stem)
    shop.write(f"{PHASE}/03-PLAN-REVIEW.md", "fine")
    write_plan(shop, "03-03", "status: superseded")
    assert {t.id: t.status for t in read(shop).tasks} == {"03-01": "done", "03-02": "pending"}


def test_a_task_has_what_its_plan_declares(shop):
    keys = """\
depends_on: ["03-01"]
must_haves:
  truths:
    - "A wrong password: refused"
  key_links:
    - pattern: "a\\.b", "c"
user_setup:
  - service: mail
    why: resets
files_modified: [b.py]"""
    body = f"""\
<execution_context>
@~/.claude/get-shit-done/workflows/execute-plan.md
</execution_context>
{BODY}
<task type="auto"><action>Match <task type="..."> here.
```xml
<automated>quoted example</automated>
```
</action><verify><automated>MISSING — later</automated></verify><done>Yes.</done></task>
<task type="checkpoint:decision" gate="blocking-human"><decision>Which?</decision></task>
<success_criteria>
- Sessions last
  a day
</success_criteria>
"""
    write_plan(shop, "03-02", keys, body)
    found = task(shop, "03-02")
    assert (found.title, found.deps, found.paths) == ("Build it", ["03-01"], ["b.py"])
    assert found.criteria == {"AC-1": "A wrong password: refused", "AC-2": "Sessions last a day"}
    assert found.commands == ["pytest -q"]
    assert found.user_setup == ["service: mail why: resets"]
    asked = {"type": "decision", "gate": "blocking-human", "text": "<decision>Which?</decision>"}
    assert found.checkpoints == [asked]
    assert "get-shit-done" not in found.text and "Write it." in found.text
    assert codes(shop) == [("warning", "no_command"), ("warning", "uncovered_requirement")]


@pytest.mark.parametrize(
    ("written", "command"),
    [
        ("a &amp;&amp; b 2&gt;&amp;1", "a && b 2>&1"),
        ("`npm test` passes", "npm test"),
        ("<![CDATA[test 1 -lt 2]]>", "test 1 -lt 2"),
        ("\n  make\n  make test\n", "set -e\nmake\nmake test"),
        ("Open the page and look", None),
        ("N/A", None),
    ],
)
def test_automated_text_becomes_a_command_or_nothing(written, command):
    assert command_in(written) == command


def test_a_roadmap_tick_is_not_a_summary(shop):
    shop.write(".planning/ROADMAP.md", ROADMAP.replace("[ ] 03-02", "[x] 03-02"))
    write_summary(shop, "03-01", "---\nstatus: halted\n---\n")
    first, second = read(shop).tasks
    assert (first.status, first.halted, first.ticked_elsewhere) == ("done", True, False)
    assert (second.status, second.ticked_elsewhere) == ("pending", True)


def test_windows_files_read_the_same(shop):
    before = read(shop)
    to_windows(shop)
    assert read(shop) == before


def test_a_project_in_a_subfolder(project):
    write_plan(project, "01-01", folder="apps/web/.planning/phases/01-a")
    plan = read(project, "1")
    assert (plan.project, plan.own_files) == ("apps/web", ["apps/web/.planning/"])


@pytest.mark.parametrize("config", ["{", "[]", '{"parallelization": "often"}'])
def test_a_broken_config_is_refused(shop, config):
    shop.write(".planning/config.json", config)
    with pytest.raises(MsdError, match="config.json"):
        read(shop)


@pytest.mark.parametrize(
    "unit", ["<task>", " ", "(", "- x\n", "```a\n", '"', "|", "#\n", "1, ", "*"]
)
def test_long_repetitive_files_are_read(shop, unit):
    junk = unit * (100_000 // len(unit))
    keys = f"depends_on: [x{junk}]\nfiles_modified: x{junk}x\ntitle: x{junk}x"
    write_plan(shop, "03-02", keys, f"<automated>x{junk}x</automated>\n{junk}x")
    shop.write(".planning/ROADMAP.md", f"{ROADMAP}\n### Phase 5{junk}x\n{junk}x")
    assert len(read(shop).tasks) == 2


@pytest.mark.parametrize(
    ("first", "written"),
    [
        ("03-P01", "P01"), ("03-P1-form", "P1"), ("03-P-01", "P-01"), ("03-A-form", "A"),
        ("03-B1-form", "B1"), ("03-A", "Plan A"), ("03-A", "plan-a"), ("03-01", "03-P01"),
        ("03-01", "03-PLAN-01"), ("03-01", "03_01"), ("03-01", '\n  - plan: "03-01"\n    for: x'),
    ],
)  # fmt: skip
def test_plans_that_are_lettered_or_named_with_a_p(project, first, written):
    write_plan(project, first)
    write_plan(project, "03-09", f"depends_on: {written}")
    assert (task(project, "03-09").deps, codes(project)) == ([first], [])


@pytest.mark.parametrize("summary", ["03-SUMMARY-01", "03-01-SUMMARY", "03-PLAN-01-SUMMARY"])
def test_a_plans_number_may_follow_the_word(project, summary):
    project.write(f"{PHASE}/03-PLAN-01.md", BODY)
    project.write(f"{PHASE}/03-PLAN-02-form.md", f"---\ndepends_on: [03-PLAN-01.md]\n---\n{BODY}")
    project.write(f"{PHASE}/03-PLAN-02-REVIEW.md", "# Review\n")
    project.write(f"{PHASE}/{summary}.md", "# Done\n")
    found = [(each.id, each.status, each.deps) for each in read(project).tasks]
    assert found == [("03-01", "done", []), ("03-02-form", "pending", ["03-01"])]


@pytest.mark.parametrize("command", ["cd /tmp/scratch && ls", "cd ~/.config/'my project' && ls"])
def test_a_check_in_some_other_folder_is_not_moved_into_the_project(project, command):
    write_plan(project, "03-01", body=BODY.replace("pytest -q", command))
    assert task(project, "03-01").commands == [command]
    assert codes(project) == [("warning", "command_leaves_project")]
