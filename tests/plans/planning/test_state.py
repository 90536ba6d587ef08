import difflib
import re

import pytest
import yaml

from msd_tools.store import state_file
from tests.plans.planning.support import STATE, files, to_windows, write_plan, write_summary
from tests.support import ROOT

FILE = ".planning/STATE.md"


def added_lines(project, before=STATE):
    diff = difflib.ndiff(before.splitlines(), project.read(FILE).splitlines())
    return [line[2:] for line in diff if line[0] == "+"]


@pytest.mark.parametrize("value", [r"cost $1 $& \1 \g<0> C:\new", "--help me", "支付 🚀"])
def test_a_value_comes_back_exactly(shop, value):
    env = {"PYTHONIOENCODING": "cp1252"}
    assert shop.msd("state", "update", "Status", value, env=env)["updated"] is True
    assert shop.msd("state", "get", "status", env=env)["value"] == value
    assert shop.read(FILE) == STATE.replace("Ready to execute", value)


def test_frontmatter_survives_many_updates():
    text = STATE
    for number in range(30):
        text = state_file.patch(text, {"Plan": f"{number} of 30"})
    assert state_file.patch(text, {"Plan": "1 of 2 in current phase"}) == STATE
    text = state_file.patch(text, {"stopped_at": 'a: "b" \\ #2'})
    assert yaml.safe_load(text.split("---")[1])["stopped_at"] == 'a: "b" \\ #2'
    assert "# kept by hand" in text


@pytest.mark.parametrize("value", ["ls | wc", r"a\|b", "end\\"])
def test_a_pipe_stays_in_its_cell(value):
    text = state_file.patch("| Field | Value |\n|---|---|\n| Status |x|\n", {"Status": value})
    assert len(re.findall(r"(?<!\\)(?:\\\\)*\|", text.splitlines()[2])) == 3
    assert state_file.look_up(text, "Status") == value


def test_only_the_body_field_changes(shop):
    shop.msd("state", "update", "Progress", "40%")
    assert added_lines(shop) == ["Progress: 40%"]


@pytest.mark.parametrize(
    "line",
    ["Status: {}", "**Status:** {}", "**Status**: {}", "- Status: {}", "| **Status** | {} |"],
)
def test_each_style_is_kept(line):
    before = "```\nStatus: an example\n```\n" + line + "\n"
    assert state_file.patch(before.format("x"), {"status": "y"}) == before.format("y")


def test_the_shipped_template_can_be_updated():
    text = (ROOT / "references/templates/planning/STATE.md").read_text()
    names = ["Phase", "Plan", "Status", "Last activity", "Progress", "Stopped at"]
    text = state_file.patch(text, {name: f"new {name}" for name in names})
    assert [state_file.look_up(text, name) for name in names] == [f"new {n}" for n in names]


@pytest.mark.parametrize(
    ("words", "code"),
    [
        (["patch", "--Status", "A", "--Mood", "B"], "no_field"),
        (["update", "Mood", "B"], "no_field"),
        (["get", "Mood"], "no_field"),
        (["update", "current_phase", "4"], "derived_field"),
        (["update", "Status", "a\nPlan: 9"], "bad_value"),
        (["update", "Status"], "usage"),
        (["patch", "--Status"], "usage"),
        (["patch", '{"Status":'], "usage"),
        (["patch", '{"Status": null}'], "usage"),
    ],
)
def test_a_refusal_writes_nothing(shop, words, code):
    before = files(shop)
    assert shop.refusal("state", *words)["code"] == code
    assert files(shop) == before


@pytest.mark.parametrize(
    "words",
    [
        ["--Status", "A", "--Last activity", "2"],
        ["Status", "A", "last_activity", "2"],
        ["Status=A", "--Last activity=2"],
        ['{"Status": "A", "Last activity": 2}'],
    ],
)
def test_every_form_of_patch(shop, words):
    assert len(shop.msd("state", "patch", *words)["updated"]) == 2
    assert added_lines(shop) == ["Status: A", "Last activity: 2"]


def test_line_ends_and_bom_are_kept(shop):
    to_windows(shop)
    before = shop.read(FILE)
    shop.msd("state", "update", "Status", "A")
    assert shop.read(FILE) == before.replace("Ready to execute", "A")
    assert shop.msd("state", "get", "Status")["value"] == "A"


def test_get_derives_progress_and_reads_sections(shop):
    write_summary(shop, "03-01")
    answer = shop.msd("state", "get")
    assert answer["fields"]["Phase"] == "3 of 4 (Login)"
    assert answer["progress"] == {
        "total_phases": 3,
        "completed_phases": 1,
        "total_plans": 2,
        "completed_plans": 1,
        "percent": 50,
    }
    assert shop.msd("state", "get", "Notes")["value"] == "Keep this."


def test_advancing_follows_the_summaries_and_can_be_repeated(shop):
    assert shop.msd("state", "advance-plan")["reason"] == "plans_outstanding"
    write_summary(shop, "03-01")
    answer = shop.msd("state", "advance-plan")
    assert (answer["advanced"], answer["previous_plan"], answer["current_plan"]) == (True, 1, 2)
    after = shop.read(FILE)
    assert "Plan: 2 of 2 in current phase" in after and "[█████░░░░░] 50%" in after
    assert "  total_phases: 3\n  completed_plans: 1\n  percent: 50\n" in after
    assert not shop.msd("state", "advance-plan")["updated"] and shop.read(FILE) == after
    write_summary(shop, "03-02")
    assert shop.msd("state", "advance-plan")["status"] == "ready_for_verification"
    assert "Status: Phase complete — ready for verification" in shop.read(FILE)


def test_a_stale_counter_never_completes_a_phase(shop):
    shop.write(FILE, STATE.replace("1 of 2", "4 of 4").replace("Ready to execute", "Complete"))
    for number in range(3, 7):
        write_plan(shop, f"03-0{number}")
    write_summary(shop, "03-01")
    assert len(shop.msd("state", "advance-plan")["outstanding_plans"]) == 5
    assert "Plan: 2 of 6 in current phase\nStatus: Ready to execute" in shop.read(FILE)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Phase: 03 (login) — EXECUTING\nPlan: Not started", "Plan: 2 of 2"),
        ("**Current Phase:** 3\n**Current Plan:** 01\n**Total Plans in Phase:** 9",
         "**Current Plan:** 02\n**Total Plans in Phase:** 2"),
        ("Phase: 3\nPlan: 0 of TBD\nStatus: my own words", "Plan: 2 of 2\nStatus: my own words"),
        ("| Phase | 3 |\n| Plan | 1/5 |", "| Plan | 2/2 |"),
        ("Phase: 8\nPlan: 4 of 7", "Plan: 5 of 7"),
    ],
)  # fmt: skip
def test_advancing_each_variant(shop, before, after):
    shop.write(FILE, before + "\n")
    write_summary(shop, "03-01")
    shop.msd("state", "advance-plan")
    assert shop.read(FILE).endswith(after + "\n")


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("Phase: 3\n", "no_field"),
        ("Phase: 8\nPlan: 2 of 2\n", "no_position"),
        ("## Current Position\nPhase: 3\nPhase: 4\nPlan: 1 of 2\n", "ambiguous_position"),
    ],
)
def test_advancing_refuses_what_it_cannot_know(shop, text, code):
    shop.write(FILE, text)
    assert shop.refusal("state", "advance-plan")["code"] == code
    assert shop.read(FILE) == text
