"""A builder that is sent its next ticket."""

import json
from datetime import datetime, timezone

import pytest

from tests.hooks.session import DONE, advice, due_in, verdict
from tests.plans.agent_spec.features import written


@pytest.fixture
def first(session, project):
    plan = written(project, T1={}, T2={"deps": "T1"}).folder + "/task_plan.md"
    project.commit()
    return session.start(plan, "--schedule", "eager")[0]


@pytest.fixture
def second(session, first):
    """T2's action, which resumes T1's builder."""
    return builder_in(session.build(first))


def builder_in(actions):
    return next((action for action in actions if action["role"] == "executor"), None)


def send(session, action, **response):
    call = {"tool_name": "SendMessage", "tool_use_id": f"use-{action['ticket']}"}
    message = {"to": action.get("resume", "anyone"), "message": action["prompt"]}
    answer = session.event("PreToolUse", tool_input=message, **call)
    return session.event("PostToolUse", tool_response=response, **call) if response else answer


def test_a_ticket_that_needs_a_fresh_agent_is_not_sent_to_an_old_one(session, first):
    assert "fresh agent" in advice(send(session, first))
    assert verdict(session.dispatch(first)) == "allow"


def test_an_agent_is_not_resumed_until_it_has_ended(session, first, project):
    agent = session.spawn(first)
    project.write("src/T1.py", "built = True\n")
    session.finish(agent, DONE)
    assert builder_in(session.due()) is None
    assert builder_in(due_in(session.notify(agent))["actions"])["resume"] == agent


def test_after_a_failed_send_a_fresh_agent_gets_the_whole_brief(session, second):
    answer = send(session, second, success=False, message="No transcript found")
    again = builder_in(due_in(answer)["actions"])
    assert again["ticket"].startswith("T2-executor-1-") and "resume" not in again
    assert "Iron Laws" in session.dispatch(again)["hookSpecificOutput"]["updatedInput"]["prompt"]


def test_only_a_notification_of_the_new_ticket_voids_it(session, first, second):
    def notify(action, status):
        call = f"<tool-use-id>use-{action['ticket']}</tool-use-id>"
        prompt = f"<task-notification><task-id>{agent}</task-id>{call}<status>{status}</status>"
        session.event("UserPromptSubmit", prompt=prompt)

    agent = second["resume"]
    send(session, second, success=True, resumedAgentId=agent)
    notify(first, "failed")
    session.notify(agent)
    assert second["ticket"] in session.run.open
    notify(second, "completed")
    assert session.run.tickets[second["ticket"]].outcome == "lost"


def test_tokens_are_kept_by_ticket_across_clear(session, first, project):
    def spend(session_name, tokens):
        path = project.top.parent / f"{session_name}/subagents/agent-{agent}.jsonl"
        path.parent.mkdir(parents=True, exist_ok=True)
        message = {"id": str(tokens), "model": "claude-haiku-9", "usage": {"input_tokens": tokens}}
        line = {"timestamp": datetime.now(timezone.utc).isoformat(), "message": message}
        with path.open("a") as stream:
            print(json.dumps(line), file=stream)

    agent = session.spawn(first)
    spend("first", 1)
    project.write("src/T1.py", "built = True\n")
    session.finish(agent, DONE)
    second = builder_in(due_in(session.notify(agent))["actions"])
    send(session, second, success=True, resumedAgentId=agent)
    spend("first", 20)
    spend("cleared", 300)
    session.notify(agent)
    project.write("src/T2.py", "built = True\n")
    session.another("cleared").finish(agent, DONE)

    tasks = project.msd("status", session.plan, "--json")["tasks"]
    calls = [(call["model"], call["tokens"]) for task in tasks for call in task["calls"]]
    assert calls == [("claude-haiku-9", 1), ("claude-haiku-9", 320)]
    assert session.run.usage[second["ticket"]].context == 300
