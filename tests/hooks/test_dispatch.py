from tests.hooks.session import advice, verdict


def test_a_ticket_becomes_its_brief_on_the_resolved_model(session, first):
    wrong = {"model": "haiku", "effort": "max", "subagent_type": "Explore", "isolation": "worktree"}
    answer = session.dispatch(first, run_in_background=False, **wrong)
    call = answer["hookSpecificOutput"]["updatedInput"]
    assert f"Ticket: {first['ticket']}" in call.pop("prompt")
    assert call == {
        "description": "Work",
        "run_in_background": False,
        "subagent_type": "general-purpose",
        "model": "sonnet",
    }


def test_a_ticket_is_handed_out_once(session, first):
    assert verdict(session.dispatch(first)) == "allow"
    assert "already under way" in advice(session.dispatch(first))
    assert session.due() == []


def test_a_reworded_prompt_is_known_by_its_description(session, first):
    answer = session.dispatch(first | {"prompt": "Build it"}, description=first["ticket"])
    assert "Ticket: " in answer["hookSpecificOutput"]["updatedInput"]["prompt"]


def test_other_agent_calls_are_left_alone(session, first):
    assert session.call("Agent", prompt="Look into T9-qa-1-abcd", model="haiku") == {}
    assert session.due() == [first]


def test_an_executor_that_does_not_exist_is_refused_before_any_agent(session, plan, project):
    project.write(".claude/agents/mason.md", "---\nname: mason\n---\n")
    for name in ("masom", "msd:mason"):
        error = project.refusal("run", "start", plan, "--executor", name)
        assert error["code"] == "unknown_executor" and "mason, default" in error["hint"]
    for name in ("mason", "general-purpose", "msd:msd-executor", "another-plugin:builder"):
        assert session.start(plan, "--executor", name)[0]["agent"] == name


def test_only_the_runs_orchestrator_dispatches(session, first):
    assert "Another session" in advice(session.another("second").dispatch(first))
    assert "Only the orchestrator" in advice(session.call("Agent", "a1", prompt=first["prompt"]))
    assert session.due() == [first]
