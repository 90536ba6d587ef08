"""A run from its slash command to `completed`, on each path that a result can take."""

import re
import sysconfig

import pytest

from tests.client import runs
from tests.client.runs import PLAN, STREAM, run_of, spawned, staged, write_plan
from tests.plans.agent_spec.features import sample
from tests.scripted.agents import Turn
from tests.scripted.model import ScriptedModel
from tests.scripted.rig import Mode

LONG = "It's a long story. " * 60
FAULT = {"severity": "high", "category": "logic", "file": "src/T1.py", "line": 1}
FAULT |= {"problem": "An empty cart crashes.", "fix": "Return 0 for it."}
DEBT = FAULT | {"severity": "low", "problem": "The name is vague.", "fix": "Call it total."}
NOT_BOOKKEEPING = "msd-tools show orchestrator && python3 -c \"open('ran', 'w')\""


def asking_for_haiku(model):
    def meddling(request):
        reply = model(request)
        for call in runs.calls_in(reply, "Agent"):
            call["input"] |= {"model": "haiku", "effort": "low"}
        return reply

    return meddling


def assert_resolved_models_ran(rig, run):
    for request in spawned(rig):
        ticket = run.tickets[request.ticket]
        assert ticket.model in request.model
        assert request.effort == ticket.effort if ticket.effort else request.effort != "low"


def on_first_use(rig, folder):
    """The rig has no package index, so `uv` is a stand-in that lends the tests' own packages."""
    packages = sysconfig.get_path("purelib")
    uv = folder / "uv"
    uv.write_text(f"#!/bin/sh\ncd lib/python*/site-packages && echo '{packages}' > lent.pth\n")
    uv.chmod(0o755)
    rig.env = {"MSD_PYTHON": "", "PATH": f"{folder}:{rig.environment['PATH']}"}


@pytest.mark.parametrize(
    ("skill", "mode", "options"),
    [
        ("msd-run", Mode.FOREGROUND, {}),
        ("agent-spec-minispec-run-tasks", Mode.BACKGROUND, {}),
        ("agent-spec-taskcard-run", Mode.AUTO, {"allow": ["Edit"]}),
        ("msd-run", Mode.AUTO, {"allow": ["Edit"], "sandbox": True}),
        ("msd-run", Mode.BACKGROUND, {"hooks": False}),
    ],
    ids=["foreground", "background", "auto", "sandbox on first use", "hooks off"],
)
def test_a_run_completes(open_rig, project, tmp_path, skill, mode, options):
    write_plan(project, "T1", gates="[qa]", check="test -f README.md")
    headless, hooks = mode is not Mode.AUTO, options.get("hooks", True)
    executor = Turn(commands=[NOT_BOOKKEEPING] * headless, report={"summary": LONG})
    qa = Turn(report={"findings": [DEBT | {"problem": LONG}]})
    model = ScriptedModel(project.top, {"T1": {"executor": [executor], "qa": [qa]}})
    rig = open_rig(asking_for_haiku(model) if hooks else model, mode, **options)
    if options.get("sandbox"):
        on_first_use(rig, tmp_path)
    shown = rig.send(f"/{skill} {PLAN}", *STREAM * headless)

    run = run_of(project)
    assert run.state == "completed" and staged(project) == {"src/T1.py"}
    assert [request.role for request in spawned(rig)] == ["executor", "qa"]
    assert run.tasks["T1"].build.summary.strip() == LONG.strip()
    assert "long story" not in runs.heard_by(rig, "orchestrator")
    assert "has actions due" not in runs.heard_by(rig, "orchestrator")
    assert runs.instruction_bytes(rig) <= 8000
    assert_resolved_models_ran(rig, run)
    assert not (project.top / ".git/msd/open").exists()
    if headless:
        denials = (each.get("permission_denials", []) for each in runs.messages(shown))
        assert {d["tool_input"]["command"] for each in denials for d in each} <= {NOT_BOOKKEEPING}
        assert not (project.top / "ran").exists()
    for line in (": built", ": QA passed it") * hooks:
        assert (runs.notices(shown) if headless else shown).count(line) == 1


def scrubbed(text, project):
    text = text.replace(str(project.top), "TOP")
    text = re.sub(r"\S*/msd-gates-\w+", "COPIES", text)
    text = re.sub(r"(-(?:executor|qa|tech_review|check)-\d+)-[0-9a-f]{4}", r"\1-xxxx", text)
    text = re.sub(r"\b[0-9a-f]{40}\b", "SHA", text)
    return re.sub(r"\d{4}-\d\d-\d\d([T ][\d:.+Z-]+)?", "DATE", text)


def test_the_briefs_and_books_of_a_run_with_a_retry(open_rig, project, snapshot):
    feature = write_plan(project, "T1", gates="[qa, tech_review]", check="test -f README.md")
    script = {"qa": [Turn(report={"findings": [FAULT]})]}
    script["tech_review"] = [Turn(report={"findings": [DEBT]})]
    rig = open_rig(asking_for_haiku(ScriptedModel(project.top, {"T1": script})), Mode.FOREGROUND)
    assert "The run is completed" in rig.send(runs.COMMAND)

    assert_resolved_models_ran(rig, run_of(project))
    assert [(r.role, r.effort) for r in spawned(rig)][2] == ("executor", "xhigh")
    assert runs.instruction_bytes(rig) <= 8000
    for request in spawned(rig):
        brief = request.body["messages"][0]["content"][-1]["text"]
        assert scrubbed(brief, project) == snapshot(name=request.ticket[:-5])
    for name, content in feature.files().items():
        assert scrubbed(content.decode(), project) == snapshot(name=name)
    assert project.git("status", "--short", "--untracked-files") == snapshot(name="git status")


@pytest.mark.parametrize(
    ("name", "mode"), [("pagamentos", Mode.FOREGROUND), ("estufa-sensores", Mode.BACKGROUND)]
)
def test_a_sample_plan_completes(open_rig, project, name, mode):
    feature = sample(project, name)
    project.commit()
    rig = open_rig(mode=mode)
    command = f"/agent-spec-sdd-run-tasks {feature.folder}/task_plan.md --test-command true"
    assert "The run is completed" in rig.send(command, timeout=1200)

    tasks, run = feature.plan.tasks, run_of(project)
    assert {task.status for task in tasks} == {"done"}
    assert staged(project) == {path for task in tasks for path in task.paths}
    builds = [request.task for request in spawned(rig) if request.role == "executor"]
    assert sorted(builds) == sorted(task.id for task in tasks)
    for task in tasks:
        assert all(builds.index(parent) < builds.index(task.id) for parent in task.waits_for)
    assert_resolved_models_ran(rig, run)
    assert runs.instruction_bytes(rig) <= 8000
