"""Filled in, each template and each agent's form is read by MSD as its author meant."""

import difflib
import json

import pytest

from msd_tools.plans.load import load_plan
from tests.prompts import documents
from tests.prompts.documents import FEATURE, TASKS, TEMPLATES, fill, form_of, template
from tests.prompts.prompts import AGENTS, SKILLS
from tests.support import ROOT

PHASE = ".planning/phases/01-save-notes"
FOLDER = "docs/specs/features/tags/v1"
STATES = [path.relative_to(TEMPLATES).as_posix() for path in TEMPLATES.rglob("*STATE*.md")]
STATE_FIELDS = [
    "Phase",
    "Plan",
    "Status",
    "Last activity",
    "Progress",
    "Last session",
    "Stopped at",
]


@pytest.fixture
def planned(project):
    documents.write_project(project)
    project.write(f"{PHASE}/01-01-PLAN.md", fill(form_of("msd-planner"), documents.PLAN))
    return project


@pytest.fixture
def feature(project):
    for name in ("prd.md", "tech_spec.md", "sdd_state.yaml"):
        project.write(f"{FOLDER}/{name}", fill(template(f"feature/{name}"), FEATURE))
    project.write(f"{FOLDER}/.qa_context.md", fill(template("feature/qa_context.md"), FEATURE))
    project.write(f"{FOLDER}/task_plan.md", documents.task_plan(template("feature/task_plan.md")))
    for task_id in TASKS:
        text = fill(template("feature/task.md"), documents.task_values(task_id))
        project.write(f"{FOLDER}/tasks/{task_id}.md", text)
    return project


def test_every_template_is_used():
    users = [*(prompt.path for prompt in [*SKILLS, *AGENTS]), *ROOT.glob("msd_tools/**/*.py")]
    texts = "\n".join(path.read_text(encoding="utf-8") for path in users)
    names = [path.name for path in TEMPLATES.rglob("*") if path.is_file()]
    assert [name for name in names if name not in texts] == []


@pytest.mark.parametrize("name", STATES)
@pytest.mark.parametrize("style", ["{}:", "**{}:**"])
def test_each_state_field_changes_its_own_line_and_keeps_its_style(project, name, style):
    before = fill(template(name), documents.PROJECT)
    for field in STATE_FIELDS:
        before = before.replace(f"\n{field}:", f"\n{style.format(field)}")
    project.write(".planning/STATE.md", before)
    values = {field: f"new {field}" for field in STATE_FIELDS}

    project.msd("state", "patch", json.dumps(values))

    changes = difflib.ndiff(before.splitlines(), project.read(".planning/STATE.md").splitlines())
    added = [line[2:] for line in changes if line.startswith("+ ")]
    assert added == [f"{style.format(field)} new {field}" for field in STATE_FIELDS]
    assert values.items() <= project.msd("state", "get")["fields"].items()


@pytest.mark.parametrize("name", STATES)
def test_a_patch_with_one_absent_field_writes_none(project, name):
    before = fill(template(name), documents.PROJECT)
    project.write(".planning/STATE.md", before)

    assert project.refusal("state", "patch", "--Status", "x", "--Mood", "y")["code"] == "no_field"
    assert project.read(".planning/STATE.md") == before


def test_a_roadmap_and_a_plan_are_read(planned):
    facts = planned.msd("init", "plan-phase")

    assert facts["phase_dir"] == (planned.top / PHASE).as_posix()
    assert (facts["goal"], facts["requirements"]) == ("A user can save a note", ["NOTE-01"])
    assert (facts["plans"], facts["ui_hint"]) == (["01-01"], False)
    assert planned.msd("plan", "check", "1")["problems"] == []


def test_the_state_of_a_new_project_can_advance(planned):
    planned.write(f"{PHASE}/01-01-SUMMARY.md", "# Built\n")

    planned.msd("state", "advance-plan")

    assert planned.msd("state", "get", "Plan")["value"].startswith("1 of 1")


@pytest.mark.parametrize(
    ("agent", "audit", "status"),
    [
        ("msd-security-auditor", "security", "draft"),
        ("msd-ui-auditor", "ui", "gaps_found"),
        ("msd-nyquist-auditor", "nyquist", "gaps_found"),
        ("msd-integration-checker", "integration", "gaps_found"),
    ],
)
def test_an_audit_leads_to_gap_plans_and_goes_stale_when_they_are_built(
    planned, agent, audit, status
):
    planned.write(f"{PHASE}/01-01-SUMMARY.md", "# Built\n")
    path = planned.msd("init", "audit")["audits"][audit]["path"]
    values = {"passed": status, "verified": status, "ids of the plans": "'01-01'"}
    planned.write(path, fill(form_of(agent), values))

    assert planned.msd("init", "audit")["audits"][audit]["current"] is True
    assert planned.msd("init", "plan-phase", "1")["gap_files"] == [path]

    planned.write(f"{PHASE}/01-02-PLAN.md", fill(form_of("msd-planner"), documents.PLAN))
    planned.write(f"{PHASE}/01-02-SUMMARY.md", "# Built\n")
    assert planned.msd("init", "audit")["audits"][audit]["current"] is False


def test_the_milestone_has_no_gaps_in_a_phase_with_nothing_built(planned):
    path = planned.msd("init", "audit")["audits"]["integration"]["path"]
    planned.write(path, "---\nstatus: gaps_found\n---\n")
    assert planned.msd("init", "plan-phase", "1")["gap_files"] == []


def test_a_feature_passes_the_check_and_its_parallel_column_is_derived(feature):
    assert feature.msd("plan", "check", FOLDER)["problems"] == []
    assert feature.msd("plan", "derive", FOLDER)["changed"] == ["T2", "T3"]
    assert feature.msd("plan", "waves", FOLDER)["waves"] == [["T1"], ["T2", "T3"]]
    assert feature.msd("init", "generate-task-plan", FOLDER)["next_step"] == "run"


def test_a_task_is_read_with_all_that_it_declares(feature):
    plan = load_plan(FOLDER, feature.top)
    task = plan.tasks[1]

    assert plan.commands == [documents.TEST_COMMAND]
    assert (task.model, task.risk, task.gates, task.deps) == ("sonnet", "low", ["qa"], ["T1"])
    assert (task.symbols_created, task.symbols_consumed) == (["T2Api"], ["T1Api"])
    assert task.paths_create == ["tags/t2.py"] and "README.md" not in task.paths
    assert list(task.criteria) == ["AC-1", "CT-002"]
    assert not task.has_integration_tests and not task.has_e2e_tests
