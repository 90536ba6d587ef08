import json

from tests.plans.agent_spec.features import Feature, sample, task_text, written


def test_waves_follow_the_guards(project):
    answer = project.msd("plan", "waves", sample(project, "estufa-sensores").folder)
    assert answer["levels"] == [["T1", "T2", "T3", "T4", "T5"], ["T6", "T7", "T8", "T9"]]
    assert answer["waves"] == [["T1", "T2", "T3", "T4"], ["T5"], ["T6", "T8"], ["T7", "T9"]]
    assert "src/index.ts" in answer["reasons"]["T9"]


def test_waves_never_drop_an_edge(project):
    error = project.refusal("plan", "waves", written(project, T1={"deps": "T9"}).folder)
    assert (error["code"], "T9" in error["message"]) == ("unknown_dependency", True)


def test_derive_rewrites_only_wrong_flags(project):
    feature = written(project, T1={}, T2={}, T3={"deps": "T1, T2"})
    feature.replace("task_plan.md", "T1 | Nome | 1 | — | Sim", "T1 | Nome | 1 | — | ")
    feature.replace("task_plan.md", "T2 | Nome | 1 | — | Sim", "T2 | Nome | 1 | — | Sim (com T1)")
    before = feature.files()
    answer = project.msd("plan", "derive", feature.folder)
    assert answer == {"parallel": ["T1", "T2"], "changed": ["T1", "T3"], "written": True}
    assert feature.new_lines(before)["task_plan.md"] == [
        "| T1 | Nome | 1 | — | Sim | A Fazer |",
        "| T3 | Nome | 1 | T1, T2 | Não | A Fazer |",
    ]


def test_long_answers_come_in_pages(project):
    folder = written(project, **{f"T{n}": {"modify": "`a.py`"} for n in range(1, 201)}).folder
    for command, key in (("show", "tasks"), ("check", "problems"), ("waves", "reasons")):
        items, offset = [], 0
        while offset is not None:
            text = project.process("plan", command, folder, "--offset", str(offset)).stdout
            assert len(text) < 30_000
            items += json.loads(text)[key]
            offset = json.loads(text).get("next_offset")
        assert items == list(project.msd("plan", command, folder, "--all")[key])
        assert len(items) >= 199


def test_a_plan_over_the_limit_is_refused(project):
    feature = written(project, T1={})
    rows = "".join(f"| T{n} | x | 1 | — | Não | A Fazer |\n" for n in range(2, 2002))
    feature.write("task_plan.md", feature.read("task_plan.md") + rows)
    assert "2,000" in project.refusal("plan", "check", feature.folder)["message"]


def test_generating_a_plan_goes_on_from_the_files(project):
    def context():
        return project.msd("init", "generate-task-plan", "Loja!")

    first = context()
    assert (first["folder"], first["next_step"]) == ("docs/specs/features/loja/v1", "prd")
    steps = {"prd": "tech_spec", "tech_spec": "challenge", "challenge": "task_plan"}
    for key, then in steps.items():
        project.write(first["paths"][key], "# Texto\n")
        assert context()["next_step"] == then
    feature = written(project, T1={})
    (feature.path / "tasks/T1.md").unlink()
    assert context()["missing_task_files"] == [f"{feature.folder}/tasks/T1.md"]
    feature.write("tasks/T1.md", task_text("T1"))
    assert context()["next_step"] == "approval"
    feature.write("sdd_state.yaml", "steps:\n  task_plan:\n    status: completed\n")
    assert context()["next_step"] == "run"


def test_a_feature_is_found_by_any_of_its_names(project):
    feature = Feature(project, "docs/specs/features/loja/v2")
    feature.write("tech_spec.md", "# Spec\n")
    project.write("docs/specs/features/loja/v1/task_plan.md", "old")
    prd = "docs/prds/features/loja/v2/prd.md"
    project.write(prd, "# PRD\n")
    for name in ("loja", "loja/v2", feature.folder, f"@{feature.folder}/tech_spec.md", prd):
        found = project.msd("init", "generate-task-plan", name)
        assert (found["folder"], found["paths"]["prd"]) == (feature.folder, prd)
    assert project.msd("init", "generate-task-plan")["features_without_plan"] == [feature.folder]
    assert project.refusal("init", "generate-task-plan", "docs/typo/prd.md")["code"] == "no_plan"
