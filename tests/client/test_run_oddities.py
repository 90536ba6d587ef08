"""Faults of a run that only the real client can show."""

import shutil

from msd_tools.demo.api import text
from tests.client.runs import COMMAND, calls_in, run_of, spawned, staged, write_plan
from tests.scripted.model import ScriptedModel
from tests.scripted.rig import Mode
from tests.support import ROOT

PLUGIN = (".claude-plugin", "agents", "bin", "hooks", "msd_tools", "references", "skills")


def test_the_plugin_and_the_project_may_both_sit_under_a_space(open_rig, project, tmp_path):
    plugin = tmp_path / "my plugins/msd"
    for name in (*PLUGIN, "requirements"):
        shutil.copytree(ROOT / name, plugin / name, symlinks=True)
    feature = write_plan(project, "T1", gates="[qa]", check="test -f src/T1.py")
    feature.replace("tasks/T1.md", "src/T1.py", "src\\T1.py")
    rig = open_rig(mode=Mode.FOREGROUND, plugin=plugin)
    assert "The run is completed" in rig.send(COMMAND)
    assert staged(project) == {"src/T1.py"}
    assert all(run_of(project).tickets[request.ticket].tool_use for request in spawned(rig))


def test_a_review_that_is_only_narrated_moves_nothing(open_rig, project):
    write_plan(project, "T1", gates="[qa]")
    model = ScriptedModel(project.top)

    def narrating(request):
        reply = model(request)
        reviews = any("-qa-" in call["input"]["prompt"] for call in calls_in(reply, "Agent"))
        return [text('QA approved T1: {"findings": []}')] if reviews else reply

    rig = open_rig(narrating, Mode.FOREGROUND)
    rig.send(COMMAND)
    assert [request.role for request in spawned(rig)] == ["executor"]
    assert run_of(project).state == "paused" and not staged(project)
