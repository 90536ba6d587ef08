import json
from collections import Counter

import pytest

from tests.scripted.model import ScriptedModel, example_script
from tests.support import ROOT, Project

BUILT = {
    "README.md",
    *(f"tab/{name}.py" for name in ("__main__", "balances", "money", "payments", "shares")),
    *(f"tests/test_{name}.py" for name in ("main", "balances", "money", "payments", "shares")),
}


def staged(top):
    return set(Project(top).git("diff", "--cached", "--name-only").split())


def test_the_demo_builds_and_stages_the_example(project, tmp_path):
    done = project.process("demo", str(tmp_path / "a demo"))
    assert done.returncode == 0, done.stdout + done.stderr
    for words in ("replies are scripted", "T6", "Ran 20 tests", "\nOK\n", "State: completed"):
        assert words in done.stdout
    for words in ("lote paralelo: T", "critical_path", "[T6] gates: none", "a cent is lost"):
        assert words in done.stdout
    assert "a resumed builder, while QA judged T" in done.stdout
    assert staged(tmp_path / "a demo") == BUILT
    assert Project(tmp_path / "a demo").git("rev-list", "--count", "HEAD") == "1"
    assert project.git("status", "--porcelain") == ""


def test_live_uses_the_client_on_path_and_the_example_shows_each_route(open_rig, tmp_path):
    top = tmp_path / "live"
    rig = open_rig(ScriptedModel(top, example_script()), plugin=None)
    (rig.home / ".claude" / "settings.json").write_text(json.dumps({}))
    done = rig.run(ROOT / "bin" / "msd-tools", "demo", "--live", top)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "spends your tokens" in done.stdout and staged(top) == BUILT

    calls = [request for request in rig.requests if request.starts_ticket]
    roles = {task: Counter(c.role for c in calls if c.task == task) for task in example_script()}
    assert roles == {
        "T1": {"executor": 1, "qa": 1, "tech_review": 1},
        "T2": {"executor": 2, "qa": 2, "tech_review": 2},
        "T3": {"executor": 2, "qa": 1, "tech_review": 2},
        "T4": {"executor": 1, "qa": 1, "tech_review": 1},
        "T5": {"executor": 1, "qa": 1},
        "T6": {"executor": 1},
    }
    assert {(call.task, call.role) for call in calls[:2]} == {
        ("T1", "executor"),
        ("T2", "executor"),
    }
    assert all("opus" in call.model for call in calls if call.task == "T4")
    assert all("sonnet" in call.model for call in calls if call.task == "T1")


@pytest.mark.parametrize("folder", [".", "README.md"])
def test_it_never_writes_over_the_users_files(project, folder):
    assert project.refusal("demo", folder)["code"] in ("not_empty", "usage")
    assert project.git("status", "--porcelain") == ""
