import shutil

import pytest

from msd_tools.demo.example import PLAN as EXAMPLE
from msd_tools.demo.example import copy_example
from msd_tools.engine.journal import read_run
from msd_tools.machine.events.run import WaveBegan
from msd_tools.views.instructions import instructions
from tests.plans.planning.support import PHASE, fill
from tests.support import Project
from tests.views.stage import PLAN, finding, write_plan


def test_the_example(tmp_path, snapshot):
    copy_example(tmp_path)
    project = Project(tmp_path)
    project.write("CLAUDE.md", "See @README.md\n")
    project.write(".claude/rules/sql.md", "---\npaths: ['*.sql']\n---\nUse joins.\n")
    assert project.process("preview", EXAMPLE).stdout == snapshot
    assert project.process("preview", EXAMPLE, "--schedule", "eager").stdout == snapshot


def test_outside_git_it_says_that_no_run_could_start(tmp_path):
    copy_example(tmp_path)
    shutil.rmtree(tmp_path / ".git")
    assert "run `git init` first" in Project(tmp_path).process("preview", EXAMPLE).stdout


def test_a_phase(stage, snapshot):
    fill(stage.project)
    assert stage.text("preview", "3") == snapshot
    assert stage.text("preview", PHASE, "--gates") == snapshot


def test_a_clean_run_does_what_the_preview_said(stage):
    deps = {f"T{n}": [] for n in range(1, 6)} | {"T6": ["T1"]}
    write_plan(stage.project, deps, gates={"T2": "[qa]", "T6": "none"})
    before = stage.files()
    preview = stage.json("preview", PLAN, "--json")
    assert stage.files() == before
    stage.start()
    assert stage.play()["state"] == "completed"
    foreseen = [
        (task["id"], role, choice["model"])
        for task in preview["tasks"]
        for role, choice in {"executor": task["executor"], **task["gates"]}.items()
    ]
    assert sorted(stage.calls) == sorted(foreseen) and len(foreseen) == preview["calls"]["least"]
    waves = [e.tasks for e in read_run(stage.project.top, PLAN).events if isinstance(e, WaveBegan)]
    order = [(number, task) for number, wave in enumerate(waves, 1) for task in wave]
    assert [(task["wave"], task["id"]) for task in preview["tasks"]] == order


def test_the_worst_run_makes_the_most_calls(stage):
    write_plan(stage.project, {"T1": []})
    most = stage.json("preview", PLAN, "--json")["calls"]["most"]
    stage.script["T1", "tech_review"] = [finding("Wrong.") for _ in range(3)]
    stage.start("--yes")
    assert stage.play()["state"] == "blocked" and len(stage.calls) == most
    assert stage.json("preview", PLAN, "--json")["held_back"] == ["T1"]


def test_a_resumed_run_goes_on_from_where_it_was(three):
    three.script["T2", "qa"] = [finding("Wrong.")]
    three.start("--test-command", "true")
    three.play(until="T2-executor-2")
    before = three.files()
    preview = three.json("preview", PLAN, "--json")
    task = next(task for task in preview["tasks"] if task["id"] == "T2")
    assert (task["wave"], task["executor"]["model"]) == (1, "opus")
    assert task["calls"] == {"least": 3, "most": 6}
    assert preview["checks"] == [{"command": "true", "paths": []}] and three.files() == before


def test_a_plan_that_cannot_run_is_refused(project):
    write_plan(project, {"T1": ["T2"], "T2": ["T1"]})
    assert project.refusal("preview", PLAN)["code"] == "cycle"
    assert "wait for each other" in project.msd("status", PLAN, "--json")["problem"]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_instructions_count_each_file_once(project, newline):
    files = {
        "CLAUDE.md": f"@docs/a.md @docs/a.md `@no.md` me@no.md @{'x' * 300} @docs\n\n    @no.md\n",
        "docs/a.md": "- @../CLAUDE.md and @b\\ c.md#part\n",
        "docs/b c.md": "Ação\n",
        ".claude/rules/deep/all.md": "Always.\n",
    }
    scoped = "\ufeff---\npaths:\n  - src/**\n---\nSometimes.\n".replace("\n", newline)
    for path, text in (files | {"no.md": "No.\n"}).items():
        project.write(path, text.replace("\n", newline))
    project.write(".claude/rules/some.md", scoped)
    loaded = instructions(project.top, project.top)
    assert loaded["files"] == {path: len(project.read(path).encode()) for path in files}
    assert loaded["scoped_bytes"] == len(scoped.encode())
