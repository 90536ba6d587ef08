"""The rig itself: other client tests mean something only if these hold."""

import json
import os
import sys

import pytest

from msd_tools.demo.api import ApiError, text, tool
from msd_tools.demo.orchestrator import WAITING
from tests.scripted.orchestrator import USAGE_LIMIT
from tests.scripted.rig import Mode, Rig


def delegating(request):
    if request.role == "side":
        return [text("Title")]
    if request.role == "qa":
        if "SubagentHandback" in request.tools:
            return [tool("SubagentHandback", message="forty-two")]
        return [text("forty-two")]
    if request.turn == 0:
        prompt = "Ticket: T1-qa-1-abcd"
        return [tool("Agent", description="ask", prompt=prompt, model="opus", effort="xhigh")]
    return [text("It said 42." if "forty-two" in request.news else WAITING)]


def running(command):
    def model(request):
        return [text(request.news)] if request.turn else [tool("Bash", command=command)]

    return model


@pytest.mark.parametrize("mode", [Mode.FOREGROUND, Mode.BACKGROUND])
def test_a_result_takes_the_path_of_its_mode(open_rig, mode):
    rig = open_rig(delegating, mode, plugin=None)
    assert "It said 42." in rig.send("Go", timeout=90)
    news = rig.requests_of("orchestrator")[-1].news
    assert ("<task-notification>" in news) == (mode is Mode.BACKGROUND)
    [asked] = rig.requests_of("qa", "T1")
    assert (asked.ticket, asked.effort) == ("T1-qa-1-abcd", "xhigh")
    assert "opus" in asked.model


def test_auto_mode_is_interactive(open_rig):
    def model(request):
        return [text(f"Can ask: {'AskUserQuestion' in request.tools}")]

    rig = open_rig(model, Mode.AUTO, plugin=None)
    screen = rig.send("Go", timeout=90)
    assert "Can ask: True" in screen and "auto mode on" in screen


def test_the_client_counts_the_usage_that_was_served(open_rig):
    rig = open_rig(delegating, Mode.FOREGROUND, plugin=None)
    counted = json.loads(rig.send("Go", "--output-format", "json"))["modelUsage"].values()
    served = sum(sum(request.usage.values()) for request in rig.requests)
    assert sum(each["inputTokens"] + each["outputTokens"] for each in counted) == served > 0


def test_nothing_of_the_users_environment_gets_in(open_rig, monkeypatch):
    monkeypatch.setenv("PRIVATE_TO_THE_USER", "1")
    rig = open_rig(running("env"), plugin=None, allow=["Bash"])
    seen = rig.send("Go")
    assert f"HOME={rig.home}\n" in seen and "PRIVATE_TO_THE_USER" not in seen


def test_the_network_is_private(open_rig):
    rig = open_rig()
    if not rig.network.enter:
        pytest.skip("no network namespace can be made here")
    code = "import os; print(os.readlink('/proc/self/ns/net'))"
    assert rig.run(sys.executable, "-c", code).stdout.strip() != os.readlink("/proc/self/ns/net")


def test_the_sandbox_keeps_bash_out_of_home(open_rig, project):
    rig = open_rig(running("touch inside ~/outside"), plugin=None, sandbox=True, allow=["Bash"])
    rig.send("Go")
    assert (project.top / "inside").exists() and not (rig.home / "outside").exists()


@pytest.mark.parametrize("hooks", [True, False])
def test_hooks_can_be_turned_off(open_rig, project, hooks):
    stop = [{"hooks": [{"type": "command", "command": "touch hooked"}]}]
    project.write(".claude/settings.json", json.dumps({"hooks": {"Stop": stop}}))
    open_rig(lambda request: [text("Hello")], plugin=None, hooks=hooks).send("Go")
    assert (project.top / "hooked").exists() == hooks


@pytest.mark.parametrize("error", [USAGE_LIMIT, ApiError()])
def test_an_api_error_reaches_the_user_without_retries(open_rig, error):
    rig = open_rig(lambda request: error, plugin=None)
    assert error.message in rig.send("Go", timeout=60)
    assert [request.usage for request in rig.requests_of("orchestrator")] == [{}]


def test_a_fault_in_the_model_fails_the_test(project):
    with pytest.raises(ZeroDivisionError), Rig(project.top, lambda _: 1 / 0, plugin=None) as rig:
        rig.send("Go")
