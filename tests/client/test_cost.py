"""What the views say of a run in the real client, against what the scripted API saw."""

import re
from collections import Counter

import pytest

from msd_tools.demo.api import text, tool
from msd_tools.engine import sessions
from msd_tools.engine.journal import read_run
from msd_tools.views.instructions import instructions
from tests.scripted.agents import Turn
from tests.scripted.model import ScriptedModel
from tests.scripted.rig import Mode
from tests.views.stage import PLAN, finding, write_plan

COMMAND = f"/msd:agent-spec-sdd-run-tasks {PLAN} --yes"
GATES = {"T1": "[qa]", "T2": "none"}


def served(rig):
    """By task, role and attempt. The client keeps no record of titles and its other side calls."""
    tokens = Counter()
    for request in rig.requests:
        if request.role != "side":
            key = request.ticket.rpartition("-")[0] or request.role
            tokens[key] += sum(request.usage.values())
    return tokens


def counted(status):
    calls = ((task["id"], call) for task in status["tasks"] for call in task["calls"])
    agents = {f"{task}-{c['role']}-{c['attempt']}": c["tokens"] for task, c in calls}
    agents = {name: tokens for name, tokens in agents.items() if "-check-" not in name}
    return agents | {"orchestrator": status["cost"]["orchestrator"]["tokens"]}


@pytest.mark.parametrize("mode", list(Mode))
def test_the_totals_equal_what_was_served(project, open_rig, mode):
    write_plan(project, {"T1": [], "T2": []}, gates=GATES)
    # A long report makes a background agent take one more turn after it is filed.
    script = {"T1": {"qa": [Turn(report=finding("Wrong. " * 80))]}}
    rig = open_rig(ScriptedModel(project.top, script), mode)
    rig.send(COMMAND)
    status = project.msd("status", PLAN, "--json")
    assert status["state"] == "completed"
    assert counted(status) == served(rig) and len(served(rig)) == 6
    assert (status["cost"]["tokens"], status["cost"]["partial"]) == (served(rig).total(), False)


@pytest.mark.parametrize("mode", [Mode.FOREGROUND, Mode.BACKGROUND])
def test_max_tokens_pauses_between_steps_and_the_run_resumes(project, open_rig, mode):
    write_plan(project, {"T1": []}, gates=GATES)
    rig = open_rig(mode=mode)
    rig.send(f"{COMMAND} --max-tokens 1000")
    status = project.msd("status", PLAN, "--json")
    assert status["state"] == "paused" and "--max-tokens is 1000" in status["reason"]
    assert [(c["role"], c["result"]) for c in status["tasks"][0]["calls"]] == [("executor", "done")]
    assert not read_run(project.top, PLAN).open and not rig.requests_of("qa")
    rig.model = ScriptedModel(project.top)
    rig.send(COMMAND)
    status = project.msd("status", PLAN, "--json")
    assert status["state"] == "completed" and len(status["tasks"][0]["calls"]) == 2
    assert counted(status) == served(rig) and not status["cost"]["partial"]


def test_the_tokens_of_an_executors_own_agents_are_its_own(project, open_rig):
    write_plan(project, {"T1": []}, gates={"T1": "none"})
    scripted = ScriptedModel(project.top)

    def model(request):
        if request.starts_ticket:
            return [*scripted(request), tool("Agent", description="Look", prompt="Look around")]
        return scripted(request)

    rig = open_rig(model, Mode.FOREGROUND)
    rig.send(COMMAND)
    spent, status = served(rig), project.msd("status", PLAN, "--json")
    assert spent["agent"] and status["cost"]["tokens"] == spent.total()
    assert counted(status)["T1-executor-1"] == spent["T1-executor-1"] + spent["agent"]


def test_the_preview_counts_the_instructions_that_an_agent_gets(project, open_rig):
    files = {
        "CLAUDE.md": "@1.md `@no.md` <!-- @no.md --> @sub/b\\ c.md#part\n\n```\n@no.md\n```",
        **{f"{n}.md": f"@{n + 1}.md" for n in range(1, 8)},
        **dict.fromkeys(("no.md", "AGENTS.md", "sub/b c.md", "sub/CLAUDE.md"), ""),
        **dict.fromkeys((".claude/CLAUDE.md", "CLAUDE.local.md", ".claude/rules/a/b.md"), ""),
        ".claude/rules/scoped.md": "---\npaths: ['src/**']\n---",
    }
    for path, content in files.items():
        project.write(path, f"{content}\n\nLOADED({path})\n")

    def model(request):
        delegates = request.role == "orchestrator" and not request.turn
        return [tool("Agent", description="Ask", prompt="Hello") if delegates else text("Done.")]

    rig = open_rig(model, Mode.FOREGROUND, plugin=None)
    rig.send("Go")
    [request] = rig.requests_of("agent")
    loaded = set(re.findall(r"LOADED\((.+?)\)", request.system + request.text))
    assert loaded == set(instructions(project.top, project.top)["files"])


def test_the_sandbox_does_not_make_a_live_run_look_interrupted(project, open_rig):
    def model(request):
        if request.role == "side" or request.turn:
            return [text(request.news)]
        return [tool("Bash", command=f"msd-tools status {PLAN}")]

    write_plan(project, {"T1": []})
    rig = open_rig(model, sandbox=True)
    sessions.register(project.top, "other", rig.spawn("sleep", "600").pid)
    project.msd("run", "start", PLAN, env={"CLAUDE_CODE_SESSION_ID": "other"})
    assert "running: 0 of 1 task done" in rig.send(f"/msd:msd-status {PLAN}")
