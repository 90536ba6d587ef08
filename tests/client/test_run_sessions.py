"""Sessions that are killed, cleared, stopped or doubled while an executor is at work."""

import os
import signal

import pytest

from msd_tools.machine.events.session import Answered
from tests.client.runs import COMMAND, Holding, heard_by, run_of, spawned, staged, write_plan
from tests.scripted.model import ScriptedModel
from tests.scripted.rig import Mode

SLOW = 180


@pytest.fixture
def holding(project):
    write_plan(project, "T1", gates="[qa]")
    model = Holding(ScriptedModel(project.top))
    yield model
    model.release.set()


def choose(terminal, label):
    number = terminal.wait_for(f". {label}", SLOW).rpartition(f". {label}")[0][-1]
    terminal.press(number)
    terminal.wait_until(lambda: f". {label}" not in terminal.screen())


def wait_for_end(terminal, state, times=1):
    return terminal.wait_until(lambda: terminal.screen().count(f"run is {state}") >= times, SLOW)


def test_a_killed_or_stopped_run_resumes_by_each_of_the_three_choices(open_rig, project, holding):
    holding.left = 2
    client = open_rig(holding).start(COMMAND)
    holding.wait()
    os.killpg(client.pid, signal.SIGKILL)
    client.wait()

    rig = open_rig(holding, Mode.AUTO, allow=["Edit"])
    terminal = rig.terminal()
    terminal.submit(COMMAND)
    choose(terminal, "Stop; I will resolve")
    wait_for_end(terminal, "paused")
    assert (project.top / "src/T1.py").exists()

    terminal.submit(COMMAND)
    choose(terminal, "Start again")
    choose(terminal, "Delete them")
    holding.wait()
    terminal.wait_for("Waiting for the agents", SLOW)
    terminal.press("C-x", "C-k")
    terminal.wait_for("again")
    terminal.press("C-x", "C-k")
    wait_for_end(terminal, "paused", times=2)
    assert run_of(project).reason == "Paused at your request."

    terminal.submit(COMMAND)
    choose(terminal, "Go to the gates")
    wait_for_end(terminal, "completed")
    assert [request.ticket[:-5] for request in spawned(rig)] == ["T1-executor-1", "T1-qa-1"]
    assert project.git("show", ":src/T1.py") == "# T1-executor-1"
    answers = [e for e in run_of(project).events if isinstance(e, Answered)]
    assert [e.option for e in answers] == ["manual", "restart", "delete", "gates"]
    assert {e.by for e in answers} == {"user"}


def test_a_background_agent_outlives_clear(open_rig, project, holding):
    rig = open_rig(holding, Mode.AUTO, allow=["Edit"])
    terminal = rig.terminal()
    terminal.submit(COMMAND)
    holding.wait()
    terminal.wait_for("Waiting for the agents", SLOW)
    terminal.submit("/clear")
    terminal.wait_for("An MSD run is open here", SLOW)
    terminal.submit(COMMAND)
    terminal.wait_until(lambda: rig.requests[-1].reply and "under_way" in rig.requests[-1].news)
    holding.release.set()
    terminal.wait_until(lambda: run_of(project).state == "completed", SLOW)
    assert [request.role for request in spawned(rig)] == ["executor", "qa"]
    assert staged(project) == {"src/T1.py"} and not run_of(project).answers


def test_a_second_session_is_told_of_the_first_and_takes_over(open_rig, project, holding):
    first = open_rig(holding)
    client = first.start(COMMAND)
    holding.wait()
    assert "Another Claude Code session" in open_rig().send(f"{COMMAND} --yes")

    second = open_rig(mode=Mode.AUTO)
    terminal = second.terminal()
    terminal.submit(COMMAND)
    assert spawned(first)[0].ticket in terminal.wait_for("Take over", SLOW)
    choose(terminal, "Take over")
    terminal.wait_for("Go to the gates", SLOW)
    holding.release.set()
    assert "Another session holds this run" in client.communicate(timeout=SLOW)[0]
    choose(terminal, "Go to the gates")
    wait_for_end(terminal, "completed")
    assert [[r.role for r in spawned(rig)] for rig in (first, second)] == [["executor"], ["qa"]]
    assert "T1-qa" not in heard_by(first, "orchestrator") and staged(project) == {"src/T1.py"}
