import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from rich.console import Console

from msd_tools.cli.paging import ROOM
from msd_tools.engine import journal, sessions
from msd_tools.views.watch import frame
from tests.plans.planning.support import PHASE, fill
from tests.support import ROOT
from tests.views.stage import HOSTILE, PLAN, finding, write_plan

RESUME = f"/msd:agent-spec-sdd-run-tasks {PLAN}"


def mark(project, task, status):
    lines = project.read(PLAN).splitlines(keepends=True)
    rows = [r.replace("A Fazer", status) if r.startswith(f"| {task} |") else r for r in lines]
    project.write(PLAN, "".join(rows))


def test_a_run_under_way(three, snapshot):
    three.script["T2", "qa"] = [finding("The total is off by one.")]
    three.start("--max-tokens", "50000")
    three.play(until="T2-executor-2")
    three.now += 30
    assert three.text("status", PLAN) == snapshot
    assert three.status() == snapshot(name="json")


def test_a_finding_is_open_until_its_gate_has_looked_again(three):
    three.script["T3", "qa"] = [finding("Wrong.")]
    three.start()
    three.play(until="T3-qa-2")
    assert [found["problem"] for found in three.tasks()["T3"]["findings"]] == ["Wrong."]
    three.text("run", "next", PLAN, "--idle")
    three.play()
    assert three.tasks()["T3"]["findings"] == []
    assert three.status()["next"] == f"msd-tools report {PLAN}"


def test_a_plan_never_run_here_is_read_from_its_books(three, snapshot):
    mark(three.project, "T1", "Concluído")
    mark(three.project, "T2", "Em Progresso")
    before = three.files()
    assert three.text("status", PLAN) == snapshot
    assert three.files() == before


def test_outside_git(project, tmp_path):
    write_plan(project, {"T1": []})
    (project.top / ".git").rename(tmp_path / "gone")
    assert project.msd("status", "--json")["plans"][0]["state"] == "not started"
    assert project.msd("preview", PLAN, "--json")["calls"] == {"least": 3, "most": 9}


def test_edits_since_the_last_event_show_and_are_not_recorded(three):
    three.start()
    three.play()
    three.project.write(
        PLAN,
        three.project.read(PLAN) + "| T4 | More | [T4](tasks/T4.md) | 1 | T3 | Não | A Fazer |\n",
    )
    folder = PLAN.replace("task_plan.md", "tasks")
    text = three.project.read(f"{folder}/T3.md").replace("Concluído", "A Fazer")
    three.project.write(f"{folder}/T4.md", text.replace("T3", "T4"))
    before, status = three.files(), three.status()
    assert (status["state"], status["done"], status["total"]) == ("unfinished", 3, 4)
    assert status["next"] == RESUME and three.files() == before


def test_a_status_that_the_user_set_is_honoured(three):
    three.start()
    three.text("run", "pause", PLAN)
    mark(three.project, "T3", "Concluído")
    assert three.tasks()["T3"]["step"] == "overridden"


def test_a_status_that_an_agent_set_is_not(three):
    three.start()
    three.play(until="T1-executor")
    mark(three.project, "T3", "Concluído")
    assert three.tasks()["T3"]["step"] == "waiting"


@pytest.mark.parametrize("damage", ["empty", "delete"])
def test_a_run_outlives_its_plan(three, damage):
    three.start()
    three.play(until="T3-executor")
    three.project.write(PLAN, "") if damage == "empty" else (three.project.top / PLAN).unlink()
    status = three.status()
    assert (status["done"], status["total"]) == (2, 3) and status["problem"]


def test_a_run_whose_client_has_gone_is_interrupted(three, monkeypatch):
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as client:
        sessions.register(three.project.top, "s1", client.pid)
        three.start()
        three.play(until="T1-executor")
        assert three.status()["state"] == "running"
    three.now += 86400
    status = three.status()
    assert (status["state"], status["tasks"][0]["seconds"]) == ("interrupted", None)
    assert status["cost"]["seconds"] == 2
    assert three.text("status", PLAN).splitlines()[-1] == f"Next: {RESUME}"
    monkeypatch.setenv("SANDBOX_RUNTIME", "1")
    assert three.status()["state"] == "running"


def test_it_waits_for_no_lock(three):
    three.start()
    with journal.locked(three.project.top):
        for command in ("status", "preview", "report"):
            assert three.project.process(command, PLAN).returncode == 0


def test_the_list_survives_an_unreadable_plan(three, snapshot):
    fill(three.project)
    three.project.write("specs/001-x/tasks.md", b"\xff\xfe\x00\xd8" * 3)
    three.start()
    three.text("run", "pause", PLAN)
    states = {plan["plan"]: plan["state"] for plan in three.json("status", "--json")["plans"]}
    assert states[PLAN] == "paused" and states[PHASE] == "not started"
    assert three.text("status").replace(str(three.project.top), "") == snapshot


def test_with_no_plan(project):
    assert project.process("status").stdout.splitlines()[-1].startswith("Next: /msd:")
    assert project.refusal("status", "nothing")["code"] == "no_plan"
    assert project.refusal("status", "--watch")["code"] == "no_run"


def test_2000_tasks_fit_the_bash_tool(stage):
    deps = {f"T{n}": [f"T{n - 1}"] * (n > 1) for n in range(1, 2001)}
    write_plan(stage.project, deps, ["A long title " * 20])
    for command in ("status", "preview"):
        text = stage.text(command, PLAN)
        assert len(text) < ROOM and "1,940" in text and text.endswith(f"Next: {RESUME}\n")
        answer = stage.text(command, PLAN, "--json")
        assert len(answer) < 30_000 and json.loads(answer)["next_offset"]


def test_text_stays_text_in_a_terminal(stage):
    write_plan(stage.project, {f"T{n}": [] for n in range(1, 7)}, HOSTILE)
    stage.script["T1", "qa"] = [finding("[bold]b[/bold] \x1b[2J\r\x9b31m gone")]
    stage.start()
    stage.play(until="T1-executor-2")
    console = Console(width=160)
    with console.capture() as drawn:
        console.print(frame(stage.status(), 24))
    for text in (drawn.get(), stage.text("status", PLAN)):
        assert "[red]rich[/red] [/nope]" in text and "[bold]b[/bold]" in text
        assert text.replace("\n", "").isprintable()
    assert stage.text("preview", PLAN).replace("\n", "").isprintable()


def test_the_frame_fits_80_by_24(stage, snapshot):
    write_plan(stage.project, {f"T{n}": [f"T{n - 1}"] * (n > 1) for n in range(1, 41)}, HOSTILE[:1])
    stage.start()
    stage.play(until="T2-qa")
    console = Console(width=80)
    with console.capture() as drawn:
        console.print(frame(stage.status(), 24))
    assert len(drawn.get().splitlines()) < 24
    assert drawn.get() == snapshot


def test_watch_ends_when_the_run_does(three):
    three.start()
    command = [sys.executable, "-m", "msd_tools", "status", "--watch"]
    env = {**os.environ, "PYTHONPATH": str(ROOT), "TTY_COMPATIBLE": "1", "TERM": "xterm"}
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as watcher:
        try:
            assert any("running: 0 of 3" in line for line in watcher.stdout)
            with ThreadPoolExecutor() as reader:
                rest = reader.submit(watcher.communicate, timeout=120)
                three.play()
                shown = rest.result()[0]
        finally:
            watcher.kill()
    assert shown.endswith(three.text("status", PLAN)) and "completed: 3 of 3" in shown
