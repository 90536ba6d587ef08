"""A careless orchestrator, and agents and checks that go wrong."""

import threading

import pytest

from msd_tools.demo.api import ApiError, text, tool
from tests.client import runs
from tests.client.runs import COMMAND, PLAN, STREAM, calls_in, run_of, spawned, staged, write_plan
from tests.scripted.agents import Turn
from tests.scripted.model import ScriptedModel
from tests.scripted.orchestrator import USAGE_LIMIT
from tests.scripted.rig import Mode

SENT_BACK = "has actions due"


def test_stopping_early_and_dropping_or_doubling_a_dispatch(open_rig, project):
    write_plan(project, "T1", "T2")
    model, later, both_out = ScriptedModel(project.top), [], threading.Event()

    def careless(request):
        # T1's result would wake the orchestrator before it had to be sent back for T2.
        if request.task == "T2":
            both_out.set()
        elif request.task == "T1":
            both_out.wait(120)
        if later and SENT_BACK in request.news:
            return later.pop(0)
        reply = model(request)
        if len(calls_in(reply, "Agent")) < 2:
            return reply
        one, two = reply
        later.extend([[one, tool("Agent", **one["input"])], [two]])
        return [text("I have built and reviewed both tasks.")]

    rig = open_rig(careless)
    rig.send(COMMAND)
    assert not later and "already under way" in runs.heard_by(rig, "orchestrator")
    assert sorted(request.task for request in spawned(rig)) == ["T1", "T2"]
    assert run_of(project).state == "completed" and staged(project) == {"src/T1.py", "src/T2.py"}


def test_an_orchestrator_that_never_acts_ends_paused(open_rig, project):
    write_plan(project, "T1")
    model = ScriptedModel(project.top)
    rig = open_rig(lambda request: model(request) if request.turn < 2 else [text("All done.")])
    shown = runs.notices(rig.send(COMMAND, *STREAM))
    assert "keeps stopping" in shown and f"/msd:agent-spec-sdd-run-tasks {PLAN}" in shown
    assert sum(SENT_BACK in request.news for request in rig.requests) == 3
    assert run_of(project).state == "paused" and not spawned(rig)


def test_a_compacted_orchestrator_goes_on(open_rig, project):
    write_plan(project, "T1", gates="[qa]")
    model = ScriptedModel(project.top)
    overflow = [ApiError(400, "invalid_request_error", "prompt is too long: 9 tokens > 8 maximum")]

    def forgetful(request):
        full = overflow and request.role == "orchestrator" and "T1-qa-1" in request.news
        return overflow.pop() if full else model(request)

    rig = open_rig(forgetful, Mode.FOREGROUND)
    assert "The run is completed" in rig.send(COMMAND)
    after = rig.requests_of("orchestrator")[-1].text
    assert "You are orchestrating an MSD run" in after and "plan waves docs" not in after
    assert [request.role for request in spawned(rig)] == ["executor", "qa"]


@pytest.mark.parametrize("mode", [Mode.FOREGROUND, Mode.BACKGROUND])
def test_an_api_error_a_turn_limit_and_a_malformed_report_cost_no_attempt(open_rig, project, mode):
    agent = "---\nname: brisk\ndescription: Builds\nmaxTurns: 3\n---\nBuild.\n"
    project.write(".claude/agents/brisk.md", agent)
    write_plan(project, "T1", gates="[qa]")
    turns = [Turn({}, error=ApiError()), Turn({}, commands=["ls"] * 5)]
    model = ScriptedModel(project.top, {"T1": {"executor": turns}})

    def vague(request):
        return (
            [text("Looks fine.")] if (request.role, request.turn) == ("qa", 0) else model(request)
        )

    rig = open_rig(vague, mode)
    assert "The run is completed" in rig.send(f"{COMMAND} brisk")
    tickets = run_of(project).tickets.values()
    assert [(t.role, t.attempt, t.outcome) for t in tickets] == [
        ("executor", 1, "failed"),
        ("executor", 1, "lost"),
        ("executor", 1, "filed"),
        ("qa", 1, "filed"),
    ]
    assert "Not filed" in runs.heard_by(rig, "qa")


@pytest.mark.parametrize("mode", [Mode.FOREGROUND, Mode.BACKGROUND])
def test_a_usage_limit_pauses_at_once_and_the_command_shown_resumes(open_rig, project, mode):
    write_plan(project, "T1", gates="[qa]")
    model = ScriptedModel(project.top)
    rig = open_rig(lambda each: USAGE_LIMIT if rig.requests_of("qa") else model(each), mode)
    shown = runs.notices(rig.send(COMMAND, *STREAM))
    assert run_of(project).state == "paused" and "usage limit" in shown

    rig.model = ScriptedModel(project.top)
    assert "The run is completed" in rig.send(shown.rpartition("type ")[2])
    assert [request.ticket[:-5] for request in spawned(rig)] == ["T1-executor-1", *["T1-qa-1"] * 2]


def test_a_check_may_outlast_the_bash_timeout(open_rig, project):
    write_plan(project, "T1", check="if test -f src/T1.py; then echo >> .git/runs; sleep 6; fi")
    model = ScriptedModel(project.top)

    def impatient(request):
        reply = model(request)
        for call in calls_in(reply, "Bash"):
            if "T1-check" in call["input"]["command"]:
                call["input"] |= {"timeout": 1000, "description": "Run the tests"}
        return reply

    rig = open_rig(impatient)
    rig.send(COMMAND)
    heard = runs.heard_by(rig, "orchestrator")
    assert "Background command" in heard and SENT_BACK not in heard
    assert run_of(project).state == "completed" and project.read(".git/runs") == "\n"


def test_a_project_skill_of_the_same_name_is_reported_once(open_rig, project):
    name = "agent-spec-sdd-run-tasks"
    project.write(f".claude/skills/{name}/SKILL.md", f"---\nname: {name}\n---\nThe original.\n")
    rig = open_rig(lambda request: [text("Hello.")])
    assert f"To use MSD, type /msd:{name}" in runs.notices(rig.send(COMMAND, *STREAM))
    assert "MSD" not in runs.notices(rig.send(COMMAND, "--continue", *STREAM))
    assert "The original." in rig.requests_of("orchestrator")[-1].news
