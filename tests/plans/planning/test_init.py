import json

import pytest

from msd_tools.workflows import phase_context, project_context
from tests.plans.planning.support import PHASE, files, write_plan, write_summary

WORKFLOWS = [
    "execute-phase",
    "plan-phase",
    "discuss-phase",
    "ui-phase",
    "audit",
    "new-project",
    "map-codebase",
]


def init(project, workflow, argument=None):
    module = project_context if workflow in ("new-project", "map-codebase") else phase_context
    return getattr(module, workflow.replace("-", "_"))(project.top, argument)


@pytest.mark.parametrize("workflow", WORKFLOWS)
def test_each_answer_is_small_and_changes_nothing(shop, workflow):
    for number in range(3, 201):
        write_plan(shop, f"03-{number}-{'a-long-slug' * 9}")
    shop.write(f"{PHASE}/03-RESEARCH.md", "words " * 200_000)
    before = files(shop)
    answer = shop.msd("init", workflow, "3")
    assert len(json.dumps(answer)) < 20_000 and files(shop) == before
    assert list(answer)[:2] == ["workflow", "templates"]
    assert set(answer["models"].values()) <= {"haiku", "sonnet", "opus"}
    assert answer.get("plan_count", 200) == 200


def test_a_design_document_in_another_encoding_does_not_stop_a_run(shop):
    (shop.top / PHASE / "03-UI-SPEC.md").write_bytes("Botão".encode("cp1252"))
    assert init(shop, "execute-phase", "3")["plan_count"] == 2


def test_a_new_project(project):
    answer = init(project, "new-project")
    assert answer["files"]["project"] == {
        "path": f"{project.top}/.planning/PROJECT.md",
        "exists": False,
    }
    assert not answer["has_existing_code"]
    project.write("src/app.py", "")
    project.write(".planning/codebase/STACK.md", "# Stack\n")
    answer = init(project, "map-codebase")
    assert answer["has_existing_code"]
    assert answer["probes"]["tech"]["missing"] == [f"{answer['codebase_dir']}/INTEGRATIONS.md"]


def test_a_phase_that_is_only_in_the_roadmap_gets_a_folder_name(shop):
    answer = shop.msd("init", "plan-phase", "4", env={"PYTHONIOENCODING": "cp1252"})
    assert answer["phase_dir"].endswith("/phases/04-acao-支付") and not answer["phase_dir_exists"]
    assert (answer["goal"], answer["requirements"]) == ("A user can pay", ["PAY-01"])
    assert shop.refusal("init", "plan-phase", "9")["code"] == "no_phase"


def test_with_no_number_the_open_phase_is_meant(shop):
    assert init(shop, "execute-phase")["phase_number"] == "3"
    for plan_id in ("03-01", "03-02"):
        write_summary(shop, plan_id)
    assert init(shop, "execute-phase")["phase_status"] == "unverified"
    shop.write(f"{PHASE}/03-login-VERIFICATION.md", "---\nstatus: passed\n---\n")
    assert init(shop, "plan-phase")["phase_number"] == "4"
    assert init(shop, "audit")["phase_number"] == "3"


def test_research_that_exists_is_not_asked_for_again(shop):
    shop.write(f"{PHASE}/03-STACK-RESEARCH.md", "# Stack\n")
    shop.write(f"{PHASE}/03-FEATURES-RESEARCH.md", "")
    assert init(shop, "plan-phase")["research_missing"] == ["features", "architecture", "pitfalls"]
    shop.write(f"{PHASE}/03-RESEARCH.md", "# All of it\n")
    assert init(shop, "plan-phase")["research_missing"] == []


def test_a_plan_check_is_current_until_there_is_a_plan_that_it_did_not_see(shop):
    header = "---\nstatus: passed\nround: 2\nplans: ['03-01', '03-02']\n---\n"
    shop.write(f"{PHASE}/03-PLAN-CHECK.md", header)
    check = init(shop, "plan-phase")["plan_check"]
    assert (check["status"], check["round"], check["current"]) == ("passed", 2, True)
    write_plan(shop, "03-03")
    assert not init(shop, "plan-phase")["plan_check"]["current"]
