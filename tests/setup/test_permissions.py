"""The one question about permission rules."""

import json
import re
import shlex
import shutil
import time

import pytest

from msd_tools.demo.api import text, tool
from msd_tools.engine.journal import read_run
from msd_tools.hooks.permissions import SETTINGS, rules_for
from tests.hooks.session import Session, verdict
from tests.prompts.documents import CARD
from tests.scripted.agents import Turn
from tests.scripted.model import ScriptedModel
from tests.scripted.rig import Mode, Rig

PLAN = ".msd-plans/greet.md"
RULES = ["Bash(msd-check *)", "Bash(python3 -m unittest *)", "Bash(msd-gate-commands)"]
ALLOW = shlex.join(["msd-tools", "allow", *RULES])
PROBES = [
    """cd SLOT/scratch && cat > probe.py <<'EOF'
import os
for name in ["", "Ann"]:
    print({"name": name, "in": os.path.basename(os.getcwd())})
EOF
for d in before after; do
  (cd ../$d && PYTHONPATH=. timeout 20 python3 ../scratch/probe.py > ../scratch/$d.out 2>&1)
done; diff before.out after.out""",
    'R=SLOT; for d in $R/before $R/after; do echo "$d"; cd "$d"; python3 -c "print(6*707)"; done',
    "cd SLOT/after && python3 - <<EOF | tail -5\nprint('$(basename $PWD)' * 2)\nEOF",
    "cd SLOT/after && for n in 1 2; do timeout 5 uname -a; done",
    "cd SLOT/after && echo x > 'TOP/stray.txt'",
]


@pytest.fixture
def session(example, tmp_path_factory, monkeypatch):
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ATTENDED", "1")
    monkeypatch.setenv("HOME", str(tmp_path_factory.mktemp("home")))
    example.write(PLAN, CARD)
    return Session(example, tmp_path_factory.getbasetemp() / "cache")


def typed(session, arguments="greet"):
    session.event("UserPromptExpansion", "typed", command_name="msd-quick", command_args=arguments)


def call(session, command, mode="acceptEdits", **fields):
    tool_call = {"tool_name": "Bash", "tool_input": {"command": command}, "permission_mode": mode}
    return session.event("PreToolUse", "approve", **tool_call, **fields)


def offered(session, mode="acceptEdits", **fields):
    answer = call(session, f"msd-tools init run-tasks {PLAN}", mode, **fields)
    return answer["hookSpecificOutput"].get("additionalContext", "")


@pytest.mark.parametrize(
    ("check", "rules"),
    [
        ("go test ./...", ["Bash(go test *)"]),
        ("python3 -m unittest discover -s tests", ["Bash(python3 -m unittest *)"]),
        ("cd ./web && npm run test:ci", ["Bash(npm run test:ci *)"]),
        ("make", ["Bash(make)"]),
        ("sh -c 'pytest | tail'", []),
    ],
)
def test_a_rule_is_no_wider_than_the_tests(check, rules):
    assert rules_for([check]) == rules


def test_a_yes_adds_the_rules_and_keeps_the_rest(session, example):
    example.write(SETTINGS, '\ufeff{"env": {"A": "ç"}, "permissions": {"allow": ["Read"]}}')
    typed(session)
    assert f"{ALLOW}\n" in offered(session) and "'Edit(/**)'" in offered(session, "default")
    assert example.refusal("allow", *RULES)["code"] == "unasked"
    assert verdict(call(session, ALLOW)) == "ask"
    assert example.refusal("allow", "Bash")["code"] == "unasked"
    session.msd("allow", *RULES)
    written = json.loads((example.top / SETTINGS).read_bytes())
    assert written == {"env": {"A": "ç"}, "permissions": {"allow": ["Read", *RULES]}}
    assert ".claude" not in example.git("status", "--porcelain")


@pytest.mark.parametrize(
    ("config", "offer", "warning"),
    [("", "rode exatamente", "qualquer comando"), ("language: en", "run exactly", "any command")],
)
def test_the_offer_speaks_the_runs_language_and_says_what_gates_may_do(
    session, example, config, offer, warning
):
    example.write(".msd/config.yaml", f"checks: [python3 -m unittest]\n{config}")
    typed(session)
    assert f"{offer}: {ALLOW}\n" in offered(session)
    assert warning in call(session, ALLOW)["hookSpecificOutput"]["permissionDecisionReason"]


def test_a_no_is_not_asked_again(session):
    typed(session)
    call(session, ALLOW)
    assert offered(session) == ""


def test_broken_settings_are_left_as_they_are(session, example):
    typed(session)
    call(session, ALLOW)
    example.write(SETTINGS, "{,")
    assert (example.refusal("allow", *RULES)["code"], example.read(SETTINGS)) == ("bad_json", "{,")


@pytest.mark.parametrize("case", ["agent", "--yes", "headless"])
def test_only_a_user_who_is_there_is_asked(session, monkeypatch, case):
    typed(session, f"greet {case}")
    fields = {"agent_id": "a1"} if case == "agent" else {}
    if case == "headless":
        monkeypatch.setenv("CLAUDE_CODE_SESSION_ATTENDED", "0")
    assert offered(session, **fields) == ""
    assert verdict(call(session, ALLOW, **fields)) == "deny"


def prompt_on(terminal):
    """The text of the permission prompt on the screen, or nothing."""
    shown = " ".join(terminal.screen().rpartition("─")[2].split())
    return shown if "1. Yes" in shown else ""


def prompts_until(terminal, words):
    """Say yes to each permission prompt that waits for the user, and return their texts.

    The client also shows a prompt while a hook is answering it. That one closes by itself.
    """
    prompts = set()
    while words not in terminal.screen():
        terminal.wait_until(lambda: prompt_on(terminal) or words in terminal.screen(), 300)
        if prompt := prompt_on(terminal):
            time.sleep(5)
            if prompt_on(terminal) == prompt:
                prompts.add(prompt)
                terminal.press("Enter")
    return prompts


@pytest.mark.skipif(not shutil.which("tmux"), reason="needs tmux")
@pytest.mark.parametrize("mode", ["acceptEdits", "default"])
def test_after_one_yes_a_quick_task_needs_no_prompt(example, mode):
    example.write(PLAN, CARD)
    example.write("test_one.py", "import unittest\nclass T(unittest.TestCase):\n def test(_): 0\n")
    single = ["python3 -m unittest test_one.T"]
    probes = []
    turns = {"executor": [Turn(commands=single)], "qa": [Turn(commands=probes)]}
    scripted, held_back = ScriptedModel(example.top, {"1": turns}), []

    def model(request):
        if request.role == "orchestrator" and held_back:
            return held_back.pop()
        if request.role == "orchestrator" and request.turn == 0:
            scripted.begin("msd-quick", [PLAN, "--yes"])
            return [text("Running."), tool("Bash", command=f"msd-tools init run-tasks {PLAN}")]
        if request.role == "qa" and request.starts_ticket:
            slot = re.search(r"(?m)^After: (.*)/after$", request.text)[1]
            for command in single + PROBES:
                probes.append(command.replace("SLOT", slot).replace("TOP", str(example.top)))
        reply = scripted(request)
        if offer := re.search(r"rode exatamente: (.*)", request.news):
            held_back.append(reply)
            return [tool("Bash", command=offer[1])]
        return reply

    with Rig(example.top, model, Mode.AUTO) as rig:
        own_rules = {"permissions": {"deny": ["Bash(uname *)"]}}
        (rig.home / ".claude/settings.json").write_text(json.dumps(own_rules))
        terminal = rig.terminal("--permission-mode", mode)
        terminal.submit("/msd:msd-quick greet")
        [prompt] = prompts_until(terminal, "The run is completed")
        assert "uma única vez" in prompt and "qualquer comando" in prompt
        heard = rig.requests_of("qa")[-1].text
        assert all(words in heard for words in ("'in': 'after'", "4242", "afterafter"))
        assert "has been denied" in heard and "GNU/Linux" not in heard
        assert not (example.top / "stray.txt").exists()
        assert all("Ran 1 test" in rig.requests_of(role)[-1].text for role in turns)
    assert read_run(example.top, PLAN).state == "completed"


def test_only_a_prompt_that_the_new_rules_cover_is_answered(session, example):
    typed(session)
    call(session, ALLOW)
    session.msd("allow", *RULES)
    example.write(".git/msd/open", PLAN)

    def prompt(command):
        return session.event("PermissionRequest", tool_name="Bash", tool_input={"command": command})

    for other in ("make", "python3 -m unittest && make", "python3 -m unittest > out"):
        assert prompt(other) == {}
    assert prompt("python3 -m unittest")["hookSpecificOutput"]["decision"]["behavior"] == "allow"
