import json

import pytest

from tests.hooks.session import APPROVED, DONE, advice, due_in


def test_an_orchestrator_is_sent_back_three_times_and_then_the_run_pauses(session, first, plan):
    for _ in range(3):
        assert due_in(session.stop())["actions"] == [first]
    shown = session.stop()
    assert "decision" not in shown and plan in shown["systemMessage"]
    assert session.run.state == "paused" and not session.is_open


def test_it_may_wait_for_an_agent_and_for_a_result_that_is_on_its_way(session, first, project):
    agent = session.spawn(first)
    assert session.stop(agent) == {}
    project.write("src/T1.py", "built = True\n")
    session.finish(agent, DONE)
    assert session.stop() == {}
    session.notify(agent)
    assert due_in(session.stop())["actions"][0]["role"] == "qa"


def test_it_may_wait_for_a_check_in_the_background(session, plan):
    [check] = session.start(plan, "--test-command", "true")
    shell = {"id": "b1", "type": "shell", "status": "running", "command": check["command"]}
    assert session.event("Stop", background_tasks=[shell]) == {}
    assert due_in(session.notify("b1"))["actions"] == [check]


def test_the_run_closes_after_its_last_result_was_shown(session, first):
    [review] = session.build(first)
    gate = session.spawn(review)
    session.finish(gate, APPROVED)
    gate = session.spawn(due_in(session.notify(gate))["actions"][0])
    session.finish(gate, APPROVED)
    assert session.stop() == {} and session.run.state == "completed"
    assert session.notify(gate)["systemMessage"].startswith("MSD 1/1 · T1 Nome: review passed it")
    assert session.write("src/T1.py") == session.bash("git commit -m mine") == {}
    assert session.stop() == {} and not session.is_open


def test_the_user_can_always_take_the_floor(session, first):
    session.event("UserPromptSubmit", prompt="Wait. Fix the README first.")
    assert session.write("README.md") == session.stop() == {}
    session.spawn(first)
    assert "only executors" in advice(session.write("README.md"))


def test_another_session_is_not_held(session, first):
    assert session.another("second").stop() == {}
    assert session.is_open and session.due() == [first]


def test_compaction_reminds_the_orchestrator_and_clear_tells_the_user(session, first, plan):
    reminder = session.event("SessionStart", source="compact")
    assert due_in(reminder)["actions"] == [first] and "show orchestrator" in json.dumps(reminder)
    second = session.another("second")
    assert second.event("SessionStart", source="compact") == {}
    assert plan in second.event("SessionStart", source="clear")["systemMessage"]


def test_an_answer_is_filed_only_after_the_user_was_asked(session, first, plan):
    agent = session.spawn(first)
    session.finish(agent, json.dumps({"status": "needs_input", "question": "Which port?"}))
    [question] = due_in(session.notify(agent))["actions"]
    answer = f"msd-tools run answer {plan} {question['id']} decide"
    assert "has not answered yet" in advice(session.bash(answer))
    # It may have asked in prose, so it is sent back only once.
    assert "decision" in session.stop() and session.stop() == {}

    session.event("UserPromptSubmit", prompt=f"/msd:msd-run {plan}")
    session.start(plan)
    assert "has not answered yet" in advice(session.bash(answer))
    session.event("PostToolUse", tool_name="AskUserQuestion")
    assert session.bash(answer) == {}
    assert "Only the orchestrator" in advice(session.bash(answer, "some-agent"))


def test_a_skill_that_took_the_bare_command_is_reported_once(session):
    def typed(by, name, source):
        return by.event("UserPromptExpansion", "typed", command_name=name, command_source=source)

    name = "agent-spec-sdd-run-tasks"
    assert f"/msd:{name}" in typed(session, name, "projectSettings")["systemMessage"]
    assert typed(session, name, "projectSettings") == typed(session, name, "plugin") == {}
    assert "~/.claude" in typed(session.another("second"), name, "userSettings")["systemMessage"]
    assert typed(session, "agent-spec-adr-create", "projectSettings") == {}


@pytest.mark.parametrize("together", [True, False])
def test_the_summary_is_given_once_however_the_gates_end(session, plan, together):
    [first] = session.start(plan, "--schedule", "eager")
    one, other = [session.spawn(action) for action in session.build(first)]
    session.finish(one, APPROVED)
    if together:
        session.finish(other, APPROVED)
    answers = [session.notify(one)]
    if not together:
        session.finish(other, APPROVED)
    answers.append(session.notify(other))
    assert ["summary" in due_in(each) for each in answers] == [together, not together]
    assert due_in(answers[-1])["state"] == "completed"
    assert all("passed it" in each["systemMessage"] for each in answers)
    assert session.msd("run", "next", plan)["summary"]
