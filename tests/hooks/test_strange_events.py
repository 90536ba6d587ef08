import json

import pytest

from msd_tools.engine.journal import run_folder
from tests.support import ROOT

EVENTS = list(json.loads((ROOT / "hooks/hooks.json").read_bytes())["hooks"])
FIELDS = ("prompt", "tool_input", "tool_response", "background_tasks", "last_assistant_message")


def test_what_is_no_event_gets_one_line(session, first):
    for text in ("", "{", "[]", "\x00", "[" * 100_000):
        done = session.launch("hook", "open", stdin=text)
        assert done.returncode == 1 and done.stderr.count("\n") == 1


@pytest.mark.slow
def test_a_strange_event_blocks_nothing_and_moves_no_task(session, first):
    log = session.project.top / ".git/msd/crash.log"
    strange = [
        *({"hook_event_name": name, **dict.fromkeys(FIELDS, 7)} for name in EVENTS),
        *({"hook_event_name": name, **dict.fromkeys(FIELDS)} for name in EVENTS if name != "Stop"),
        {"hook_event_name": "Unheard", "cwd": "/no/such/folder"},
        {"hook_event_name": ["Stop"], "cwd": 7},
        {"tool_name": "Bash", "tool_input": {"command": ["git", "reset"]}},
        {"tool_name": "Write", "tool_input": {"file_path": "a\x00b/\ud800"}},
        {"tool_name": "Agent", "tool_input": {"prompt": {}}, "agent_id": "../x"},
    ]
    for fields in strange:
        assert set(session.event("PreToolUse", **fields)) <= {"systemMessage"}, fields
        assert not log.exists(), log.read_text()
    for hook in ("approve", "typed"):
        answer = session.event("x", hook, command_name="msd-tools ", tool_input={"command": 7})
        assert set(answer) <= {"systemMessage"}
        assert not log.exists(), log.read_text()
    assert session.due() == [first]


def test_a_damaged_journal_is_named(session, first, plan):
    (run_folder(session.project.top, plan) / "journal.jsonl").write_text("not json\n")
    assert "journal.jsonl" in session.bash("ls")["systemMessage"]
