import json

import pytest

from tests.hooks.session import APPROVED, DONE, advice, due_in

LONG = json.dumps({"status": "done", "summary": "word " * 200})


@pytest.fixture
def executor(session, first, project):
    agent = session.spawn(first)
    project.write("src/T1.py", "built = True\n")
    return agent


def roles(answer):
    return [action["role"] for action in due_in(answer)["actions"]]


def test_a_foreground_report_is_replaced_by_a_receipt(session, first, project):
    session.dispatch(first)
    project.write("src/T1.py", "built = True\n")
    content = [{"type": "text", "text": LONG}]
    answer = session.returned(first, status="completed", agentId="a1", content=content)
    assert "word word" not in json.dumps(answer)
    assert answer["systemMessage"] == "MSD 0/1 · T1 Nome: built"
    assert roles(answer) == ["qa"] and "word word" in session.run.tasks["T1"].build.summary


def test_a_foreground_agent_is_known_by_the_clients_record_of_it(session, first, project):
    session.dispatch(first)
    record = project.top.parent / "first/subagents/agent-a1.meta.json"
    record.parent.mkdir(parents=True)
    record.write_text(json.dumps({"toolUseId": f"use-{first['ticket']}"}))
    assert session.finish("a1", LONG, background_tasks=[]) == {}
    assert session.run.tickets[first["ticket"]].outcome == "filed"


def test_a_background_agent_is_asked_once_to_shorten(session, executor):
    assert "one line" in session.finish(executor, LONG)["reason"]
    assert session.finish(executor, LONG) == {}
    assert roles(session.notify(executor)) == ["qa"]


def test_a_handback_is_filed_and_shortened(session, first, executor):
    answer = session.call("SubagentHandback", executor, message=LONG)
    receipt = answer["hookSpecificOutput"]["updatedInput"]["message"]
    assert receipt == f"{first['ticket']} is filed."
    assert session.finish(executor, receipt, permission_mode="auto") == {}
    prompt = f'<agent-message from="{executor}">\n  {receipt}\n</agent-message>'
    assert roles(session.event("UserPromptSubmit", prompt=prompt)) == ["qa"]
    assert "word word" in session.run.tasks["T1"].build.summary


def test_only_the_holder_of_a_ticket_reports(session, first, executor):
    assert session.finish("stranger", DONE) == {}
    assert session.finish(executor, "<summary>So far</summary>", agent_type="") == {}
    assert list(session.run.open) == [first["ticket"]]


def test_a_malformed_report_is_sent_back_within_a_bound(session, first):
    [review] = session.build(first)
    gate = session.spawn(review)
    assert "Not filed" in session.finish(gate, "Looks fine.")["reason"]
    assert "Not filed" in advice(session.call("SubagentHandback", gate, message="Fine."))
    last = session.call("SubagentHandback", gate, message="Fine!")
    assert "not filed (malformed)" in last["hookSpecificOutput"]["updatedInput"]["message"]
    assert (session.run.state, session.run.tasks["T1"].rejections) == ("paused", 0)


@pytest.mark.parametrize("ending", ["api", "call", "turns", "silent", "vanished"])
def test_an_agent_that_ends_without_a_report_costs_no_attempt(session, first, executor, ending):
    if ending == "api":
        session.event("StopFailure", agent_id=executor, error="server_error")
        answer = session.notify(executor, "failed")
    elif ending == "call":
        call = {"tool_name": "Agent", "tool_use_id": f"use-{first['ticket']}"}
        answer = session.event("PostToolUseFailure", error="API Error: 500", **call)
    elif ending == "turns":
        content = [{"type": "text", "text": "Now I will write the tests."}]
        answer = session.returned(first, status="completed", turnLimit=2, content=content)
    else:
        answer = session.notify(executor) if ending == "silent" else session.stop()
    [again] = due_in(answer)["actions"]
    assert again["ticket"].startswith("T1-executor-1-") and again["ticket"] != first["ticket"]


def test_an_agent_lost_three_times_pauses_the_run(session, first):
    due = {"actions": [first]}
    for _ in range(3):
        due = due_in(session.notify(session.spawn(due["actions"][0]), "failed"))
    assert due["state"] == "paused" and "lost 3 times" in due["reason"]


@pytest.mark.parametrize("told_by", ["StopFailure", "PostToolUseFailure", "notification"])
def test_a_usage_limit_pauses_and_says_how_to_resume(session, first, plan, executor, told_by):
    error = "Agent terminated early due to an API error: No. (error type rate_limit, HTTP 429)"
    if told_by == "StopFailure":
        session.event(told_by, agent_id=executor, error="rate_limit")
        answer = session.notify(executor, "failed")
    elif told_by == "PostToolUseFailure":
        call = {"tool_name": "Agent", "tool_use_id": f"use-{first['ticket']}"}
        answer = session.event(told_by, error=error, **call)
    else:
        answer = session.notify(executor, "failed", error)
    shown = answer["systemMessage"]
    assert "usage limit" in shown and f"/msd:agent-spec-sdd-run-tasks {plan}" in shown
    assert (session.run.state, list(session.run.tickets)) == ("paused", [first["ticket"]])


def test_only_the_runs_own_usage_limit_pauses_it(session, first):
    session.another("second").event("StopFailure", error="rate_limit")
    assert session.run.state == "running"
    session.event("StopFailure", error="rate_limit")
    assert session.run.state == "paused"
    assert "To go on, type" in session.event("UserPromptSubmit", prompt="Go on")["systemMessage"]


def test_a_result_that_lands_after_clear_is_kept(session, plan, executor):
    cleared = session.another("cleared")
    cleared.finish(executor, DONE)
    assert "additionalContext" not in cleared.notify(executor)["hookSpecificOutput"]
    assert [action["role"] for action in cleared.start(plan)] == ["qa"]


def test_an_agent_that_the_user_stops_pauses_the_run(session, executor):
    assert due_in(session.notify(executor, "killed"))["state"] == "paused"
    assert session.stop() == {} and not session.is_open


def test_a_verdict_stands_though_the_tree_changed_under_the_gate(session, first, project):
    [review] = session.build(first)
    gate = session.spawn(review)
    project.write("README.md", "Tidied\n")
    session.finish(gate, APPROVED)
    assert roles(session.notify(gate)) == ["tech_review"]


@pytest.mark.parametrize(
    ("error", "advice"),
    [
        ("An API error: No. (error type model_not_found, HTTP 404)", "`model_ceiling`"),
        ("Agent type 'x:y' not found. Available agents: claude, Plan", "agents: claude, Plan"),
    ],
)
def test_a_failure_that_would_recur_pauses_at_once(session, first, error, advice):
    session.dispatch(first)
    call = {"tool_name": "Agent", "tool_use_id": f"use-{first['ticket']}"}
    due = due_in(session.event("PostToolUseFailure", error=error, **call))
    assert due["state"] == "paused" and advice in due["reason"]
