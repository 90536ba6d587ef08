import shutil

import pytest

from msd_tools.policy.profiles import is_known_agent
from tests.support import ROOT

PLAN = "docs/specs/features/pagamentos/v1"


@pytest.fixture
def planned(project):
    shutil.copytree(ROOT / "tests/samples/sdd/pagamentos/v1", project.top / PLAN)
    return project


@pytest.mark.parametrize(
    ("agent", "attempt", "answer"),
    [
        ("executor", 1, ["sonnet", None, "declarado"]),
        ("go-task-developer", 2, ["opus", "xhigh", "auto-escalated, attempt=2"]),
        ("agent-spec-qa-validator", 1, ["opus", None, "rule: critical_path"]),
        ("msd:agent-spec-staff-architecture-review", 1, ["opus", "xhigh", "rule: critical_path"]),
    ],
)
def test_a_tasks_agents(planned, agent, attempt, answer):
    got = planned.msd("resolve-model", agent, "--plan", PLAN, "--task=t1", f"--attempt={attempt}")
    assert got == dict(zip(("model", "effort", "reason"), answer, strict=True))


def test_a_gate_of_the_users_own_has_its_roles_model(project):
    project.write(".msd/config.yaml", "gate_agents: {tech_review: my-reviewer}")
    assert project.msd("resolve-model", "my-reviewer", "--attempt=2")["reason"] == (
        "rule: repeat_review"
    )


def test_msd_agents_follow_the_profile_within_the_floor(project):
    project.write(".planning/config.json", '{"model_profile": "budget"}')
    project.write("src/a.py", "")
    assert project.msd("resolve-model", "msd-verifier", cwd="src")["model"] == "haiku"
    project.write(".msd/config.yaml", "model_floor: sonnet")
    assert project.msd("resolve-model", "msd-verifier", cwd="src")["model"] == "sonnet"


def test_a_phases_executor_follows_the_profile(project):
    project.write(".planning/config.json", '{"model_profile": "quality"}')
    project.write(".planning/phases/01-a/01-01-PLAN.md", "---\nwave: 1\n---\n")
    assert project.msd("resolve-model", "executor", "--plan", "1")["model"] == "opus"


def test_each_of_msds_own_agents_has_a_profile():
    names = [path.stem for path in (ROOT / "agents").glob("msd-*.md")]
    assert names
    assert [name for name in names if not is_known_agent(name)] == []


def test_an_unknown_agent_is_flagged(project):
    assert project.msd("resolve-model", "msd-planer")["unknown_agent"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--plan", PLAN, "--task", "T99"], "has no task T99"),
        (["--plan", PLAN], "add --task"),
        (["--task", "T1"], "needs --plan"),
        (["--attempt", "0"], "--attempt"),
    ],
)
def test_refusals(planned, arguments, words):
    assert words in planned.refusal("resolve-model", "qa", *arguments)["message"]


@pytest.mark.parametrize("agent", ["qa", "msd-planner"])
def test_it_starts_without_the_heavy_libraries(project, agent):
    done = project.process("resolve-model", agent, env={"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert imported & {"click", "jsonschema", "git", "filelock", "jinja2"} == {"click"}
