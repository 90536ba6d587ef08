"""What only the user may decide, and what a run leaves behind for other sessions."""

import json

import pytest

from msd_tools.engine.journal import run_folder
from tests.hooks.session import verdict


def typed(session, arguments, name="msd-run"):
    fields = {"command_name": f"msd:{name}", "command_args": arguments}
    session.event("UserPromptExpansion", "typed", **fields)


def decision(session, command):
    return verdict(session.call("Bash", hook="approve", command=command))


@pytest.mark.parametrize("flag", ["--yes", "--test-command true", "--test-command='make t'"])
def test_a_flag_that_the_user_did_not_type_is_put_to_them(session, plan, flag):
    start = f"msd-tools run start {plan} {flag}"
    assert decision(session, start) is None
    typed(session, f"{plan} --test-command 'npm test'")
    assert decision(session, start) == decision(session, f"cd . && {start}") == "ask"
    assert decision(session, f"msd-tools run start {plan}") == "allow"
    typed(session, f"{plan} {flag}")
    assert decision(session, start) == "allow"


def test_a_quick_change_was_approved_in_its_own_question(session, plan):
    typed(session, "fix the typo", "msd-quick")
    assert decision(session, f"msd-tools run start {plan} --yes") == "allow"


@pytest.mark.parametrize(
    ("event", "fields"),
    [("PostToolUse", {"tool_name": "AskUserQuestion"}), ("UserPromptSubmit", {"prompt": "take"})],
)
def test_a_run_is_taken_over_only_after_the_user_was_asked(session, first, plan, event, fields):
    second, take = session.another("second"), f"msd-tools run answer {plan} takeover take"
    typed(second, plan)
    second.event(event, **fields)
    assert decision(second, f"msd-tools run start {plan}") == "allow"
    assert decision(second, take) == "deny"
    assert decision(second, f"msd-tools run answer {plan} takeover leave") == "allow"
    second.event(event, **fields)
    assert decision(second, take) == "allow"


def test_no_call_that_reaches_outside_the_project_is_approved(session, plan, tmp_path_factory):
    other = tmp_path_factory.mktemp("other")
    (other / ".planning").mkdir()
    (session.project.top / "link").symlink_to(other)
    calls = [
        f"plan derive {other}",
        f"run start @{other}",
        "run start link",
        f"git commit-docs -m x -- {other}/.planning",
        f"run report {plan} T1-qa-1-abcd --file={other}",
    ]
    assert [call for call in calls if decision(session, f"msd-tools {call}")] == []
    for name in (plan, f"/{plan}", session.project.top / plan):
        assert decision(session, f"msd-tools plan derive {name}") == "allow"


@pytest.mark.parametrize("sign", [{"client": 2**22 + 1}, {"at": 1}, None])
def test_an_abandoned_run_stops_waking_the_hooks_at_the_next_prompt(session, first, plan, sign):
    later = session.another("later")
    assert later.event("UserPromptSubmit", prompt="hello") == {} and session.is_open
    [journal] = run_folder(session.project.top, plan).glob("*.jsonl")
    events = [json.loads(line) for line in journal.read_text().splitlines()] if sign else []
    journal.write_text("".join(json.dumps(event | sign) + "\n" for event in events))
    assert later.event("UserPromptSubmit", prompt="hello") == {} and not session.is_open
    assert later.start(plan) and session.is_open
