"""The documents that come before a run: where they are, and whether they are ready."""

import pytest

from msd_tools.plans.check import check_plan
from tests.plans.agent_spec.features import written
from tests.prompts import documents


def messages(feature, code):
    return [problem.message for problem in check_plan(feature.plan) if problem.code == code]


def test_missing_specs_are_named(project):
    feature = written(project, T1={})
    feature.write("prd.md", "# PRD\n")
    assert messages(feature, "missing_input") == [
        "the feature has no tech_spec.md, .qa_context.md, so agents go by the tasks alone"
    ]
    feature.write("tech_spec.md", "# Spec\n")
    feature.write(".qa_context.md", "# QA\n")
    assert messages(feature, "missing_input") == []


@pytest.mark.parametrize(("status", "count"), [("pending", 1), ("completed", 0)])
def test_a_plan_that_is_not_approved_is_remarked_on(project, status, count):
    feature = written(project, T1={})
    feature.write("sdd_state.yaml", f"steps:\n  task_plan:\n    status: {status}\n")
    assert len(messages(feature, "unapproved_plan")) == count


@pytest.mark.parametrize("step", ["tasks", "task_plan"])
def test_a_minispec_is_approved_under_either_name_of_its_step(project, step):
    feature = written(project, T1={})
    (feature.path / "sdd_state.yaml").unlink()
    feature.write("minispec_state.yaml", f"steps:\n  {step}:\n    status: pending\n")
    assert messages(feature, "unapproved_plan") == [
        f"the plan is not approved: its step {step} is pending"
    ]
    feature.replace("minispec_state.yaml", "pending", "completed")
    assert project.msd("init", "generate-task-plan", "loja")["next_step"] == "run"


@pytest.mark.parametrize(
    "line",
    ["- **sdd.prd.path**: `{}`", "| `sdd.prd.path` | `{}` | The PRD |", "sdd.prd.path: {}\r"],
)
def test_framework_paths_are_read_and_the_config_wins(project, line):
    def prd():
        return project.msd("init", "generate-task-plan", "tags")["paths"]["prd"]

    project.write(".claude/rules/framework-paths.md", line.format("/prds/{feature}.md") + "\n")
    assert prd() == "prds/tags.md"
    project.write(".msd/config.yaml", "paths: {sdd.prd.path: mine.md}\n")
    assert prd() == "mine.md"


def test_a_framework_path_out_of_the_repository_is_not_followed(project):
    project.write("framework-paths.md", "sdd.prd.path: ../prd.md\n")
    paths = project.msd("init", "generate-task-plan", "tags")["paths"]
    assert paths["prd"] == "docs/specs/features/tags/v1/prd.md"


@pytest.mark.slow
def test_a_minispec_goes_through_the_same_steps(project):
    def write(key, text):
        project.write(project.msd("init", "generate-task-plan", "tags")["paths"][key], text)
        return project.msd("init", "generate-task-plan", "tags")

    assert write("intent", "# Intent\n")["next_step"] == "tech_spec"
    assert write("tech_spec", "# Scope\n")["next_step"] == "challenge"
    facts = write("challenge", "# None\n")
    assert (facts["next_step"], facts["minispec"]) == ("task_plan", True)
    for task_id in documents.TASKS:
        text = documents.fill(documents.template("feature/task.md"), documents.task_values(task_id))
        project.write(f"{facts['folder']}/tasks/{task_id}.md", text)
    plan = documents.task_plan(documents.template("feature/task_plan.md"))
    assert write("task_plan", plan)["next_step"] == "approval"
    assert write("state", documents.template("feature/minispec_state.yaml"))["next_step"] == "run"
    assert project.msd("init", "run-tasks", facts["folder"])["format"] == "minispec"
    assert project.msd("plan", "check", facts["folder"])["problems"] == []
