import html
import re

import pytest
from markdown_it import MarkdownIt

from msd_tools.plans.load import load_plan
from msd_tools.text import clean
from msd_tools.views.markup import Escaper
from tests.plans.planning.support import PHASE, fill
from tests.views.stage import HOSTILE, PLAN, finding, write_plan

# Red while the file `broken` has text; red once whenever `shaky` has.
CHECK = "if [ -s shaky ] && mkdir .git/shaken; then exit 1; fi; pwd | cat; [ ! -s broken ]"


def test_an_eventful_run(stage, snapshot):
    deps = {"T1": [], "T2": ["T1"], "T3": ["T1", "T2"], "T4": ["T3"], "T5": ["T4"], "T6": ["T5"]}
    write_plan(stage.project, deps, gates={"T3": "none", "T4": "[qa]", "T5": "[qa]"})
    top = stage.project.top
    stage.script = {
        ("T1", "executor"): [
            {"write": {"broken": "x"}},
            {"write": {"broken": ""}, "summary": "Emptied."},
        ],
        ("T2", "executor"): [{"write": {"shaky": "x"}}],
        ("T2", "tech_review"): [finding(f"{top}/src/T2.py is slow.", "low", f"{top}/src/T2.py")],
        ("T4", "qa"): [finding(f"Wrong, take {n}.") for n in (1, 2, 3)],
        ("T5", "qa"): [finding("Still wrong.") for _ in range(3)],
    }
    stage.start("--test-command", CHECK)
    assert stage.play(answers=["accept", "stop"])["state"] == "blocked"
    stage.spend("s1@0", None, 5000)
    before, report = stage.files(), stage.text("report", PLAN)
    assert report == snapshot
    assert str(top.parent) not in report and stage.files() == before


def test_a_phase_with_gaps(stage, snapshot):
    fill(stage.project)
    stage.project.write(".msd/config.yaml", "checks: []\n")
    stage.plan = PHASE
    for task in ("03-01", "03-02"):
        path = f"{PHASE}/{task}-PLAN.md"
        stage.project.write(path, stage.project.read(path).replace("pytest -q", "true"))
        files = dict.fromkeys([f"{PHASE}/{task}-SUMMARY.md"], "# Summary\n\nBuilt.\n")
        stage.script[task, "executor"] = [{"write": files}]
    stage.project.commit()
    stage.script["phase", "verifier"] = [finding("Nobody can log out.")]
    stage.start()
    assert stage.play()["state"] == "blocked"
    assert stage.text("status", "3") == snapshot
    assert stage.text("report", "3") == snapshot


def test_without_records_cost_is_unknown_and_with_some_it_is_partial(three):
    three.counted = False
    three.start()
    three.play(until="T3-executor")
    assert "Tokens: unknown" in three.text("status", PLAN)
    assert "| T1 | 1 | QA | sonnet | passed | 20s | unknown |" in three.text("report", PLAN)
    three.counted = True
    three.text("run", "next", PLAN, "--idle")
    three.play()
    lacking = "1,300 (partial: no record of 7 agent calls and the orchestrator's work)"
    assert lacking in three.text("report", PLAN)


def test_a_pause_takes_no_time_and_a_killed_session_leaves_a_gap(three, monkeypatch):
    three.start()
    three.play(until="T3-executor")
    before = three.status()["cost"]["seconds"]
    three.now += 86400
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", "s2")
    three.start("--yes")
    assert three.play()["state"] == "completed"
    three.spend("s2@0", None, 5000)
    cost = three.status()["cost"]
    assert cost["seconds"] == before + 2 + 60 + 2 + 20
    assert cost["summary"].endswith("1 agent call and part of the orchestrator's work)")


def test_a_check_that_never_ran_is_named(three):
    three.project.write(".msd/config.yaml", "checks: ['false', 'echo late']\n")
    three.start()
    assert "| `echo late` | never ran | 0 |" in three.text("report", PLAN)


def test_text_stays_text(stage):
    write_plan(stage.project, {f"T{n}": [] for n in range(1, 7)}, HOSTILE)
    problems = [f"{text}\n\n# Heading\n</details>" for text in HOSTILE]
    stage.script = {(f"T{n}", "qa"): [finding(p, file="a`b|c")] for n, p in enumerate(problems, 1)}
    stage.start()
    stage.play()
    report = stage.text("report", PLAN)
    page = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(report)
    assert not re.search("<(b|script|a|em|s|img)[ >]|<h1>Heading", page)
    assert page.count("</details>") == 2 and page.count("language-mermaid") == 2
    shown = html.unescape(page).replace("\u200b", "")
    for task in load_plan(PLAN, stage.project.top).tasks:
        assert f"<td>{clean(task.title)}</td>" in shown
    for problem in problems:
        assert f"<code>a`b|c:3</code>: {clean(problem)}</li>" in shown
    labels = re.findall(r'\["(.*)"\]', report)
    assert len(labels) == 6
    assert all(re.fullmatch(r"T\d<br>([\w ,…]|#\d+;)+", label) for label in labels)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("{top}/src/a.py and {top}.", "src/a.py and .."),
        ("Its log is {top}/.git/msd/x.log", "Its log is .git/msd/x.log"),
        ('File "/usr/lib/python3/json.py"', 'File "…/json.py"'),
        (
            "GET /api/users/1 and /home/feed 2>/dev/null",
            "GET /api/users/1 and /home/feed 2>/dev/null",
        ),
        ("https://a.invalid/usr/lib/x src/usr/lib/x", "https://a.invalid/usr/lib/x src/usr/lib/x"),
    ],
)
def test_no_machine_paths(project, text, shown):
    assert Escaper(project.top).plain(text.format(top=project.top)) == shown


def test_a_large_plan_is_not_drawn(stage):
    write_plan(stage.project, {f"T{n}": [] for n in range(1, 102)})
    assert stage.project.refusal("report", PLAN)["code"] == "no_run"
    stage.start()
    assert "The plan is too large to draw." in stage.text("report", PLAN)
