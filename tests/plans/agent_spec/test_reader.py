import unicodedata

import pytest

from msd_tools.plans.agent_spec.file_lists import paths_in
from msd_tools.plans.agent_spec.ids import KnownIds
from msd_tools.plans.load import discover_plans, load_plan
from tests.plans.agent_spec.features import HEADER, NAMES, expected, sample, task_text, written

SAVED_AS = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "bom": lambda text: "\ufeff" + text,
    "decomposed": lambda text: unicodedata.normalize("NFD", text),
    "trailing spaces": lambda text: text.replace("\n", "  \n"),
    "spaced lines": lambda text: text.replace("|\n| T", "|\n\n| T").replace("\n- ", "\n\n- "),
    "stars": lambda text: text.replace("\n- ", "\n* "),
    "colon in bold": lambda text: text.replace("**:", ":**"),
}


@pytest.mark.parametrize("name", NAMES)
def test_plan_show_gives_the_expected_tasks(project, name):
    folder = sample(project, name).folder
    assert project.msd("plan", "show", f"{folder}/task_plan.md")["tasks"] == expected(name)


@pytest.mark.parametrize("form", SAVED_AS)
def test_how_files_were_saved_changes_nothing(project, form):
    for name in NAMES:
        feature = sample(project, name)
        for file, data in feature.files().items():
            feature.write(file, SAVED_AS[form](data.decode()))
        for task, wanted in zip(feature.plan.tasks, expected(name), strict=True):
            assert {key: getattr(task, key) for key in wanted} == wanted
            assert "\r" not in task.text


def test_formats_are_told_apart_and_discovered(project):
    names = ("coral-ensaios", "despensa-receitas", "pagamentos")
    features = [sample(project, name) for name in names]
    assert [each.plan.format for each in features] == ["taskcard", "minispec", "sdd"]
    assert discover_plans(project.top) == [f"{each.folder}/task_plan.md" for each in features]


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("T1, T2 e T10", "T1 T2 T10"),
        ("t1; **T02**", "T1 T2"),
        ("T1 a T3", "T1 T2 T3"),
        ("T2..T10", "T2 T3 T10"),
        ("T1-T3 (não a T10)", "T1 T2 T3"),
        ("T1 (tipos), T3 (rota)", "T1 T3"),
        ("T1 — a T2 não é precisa", "T1"),
        ("~~T1~~ T2", "T2"),
        ("[T1](T1.md), `T3`", "T1 T3"),
        ("T1<br>T2", "T1 T2"),
        ("T1/T2 + T3", "T1 T2 T3"),
        ("T1 - T3", "T1 T2 T3"),
        ("Nenhuma (colide com T1 e T3)", ""),
        ("— (paralela à T2)", ""),
        ("T1, ADR-003", "T1"),
    ],
)
def test_dependencies(text, ids):
    assert set(KnownIds(["T1", "T2", "T3", "T10"]).dependencies(text)) == set(ids.split())


@pytest.mark.parametrize(
    ("cell", "paths"),
    [
        ("`a/b.ts` · `c.ts`", ["a/b.ts", "a/c.ts"]),
        ("`db/x.{up,down}.sql` + snapshot", ["db/x.up.sql", "db/x.down.sql"]),
        ("src/app.py — usa `outro/x.py`", ["src/app.py"]),
        ("`app/(loja)/[id]/page.tsx` (**criado**)", ["app/(loja)/[id]/page.tsx"]),
        ("app/(loja)/page.tsx", ["app/(loja)/page.tsx"]),
        ("`src\\app.py`", ["src/app.py"]),
        ("./src/ação.py", ["src/ação.py"]),
        ("pkg/__init__.py", ["pkg/__init__.py"]),
        ("`gen/**`", ["gen/**"]),
        ("**`Makefile`**", ["Makefile"]),
        ("[a.py](../a.py)", ["a.py"]),
        ("~~`a.py`~~", []),
        ("_(nenhum)_", []),
    ],
)
def test_paths(cell, paths):
    assert paths_in(cell) == paths


def test_text_outlasts_statuses_and_boxes(project):
    feature = written(project, T1={"more": "\n| Passo | Feito |\n|---|---|\n| um | [ ] |\n"})
    before = feature.task("T1").text
    feature.replace("tasks/T1.md", "A Fazer", "**Concluído** (ontem)")
    feature.replace("tasks/T1.md", "[ ]", "[x]")
    assert feature.task("T1").text == before
    feature.replace("tasks/T1.md", "It works", "It flies")
    assert feature.task("T1").text != before


def test_a_table_of_stories_above_the_tasks_is_not_theirs(project):
    feature = written(project, T1={})
    stories = "## Histórias\n| ID | Status |\n|---|---|\n| US-01 | A Fazer |\n\n## 4."
    feature.replace("task_plan.md", "## 4.", stories)
    assert [task.id for task in feature.plan.tasks] == ["T1"]


def test_captions_and_struck_rows_are_no_tasks(project):
    feature = written(project, T1={})
    rows = "| **Fase 2** | | | | | |\n| ~~T2~~ | Nome | 2 | — | Não | Cancelada |\n"
    feature.write("task_plan.md", feature.read("task_plan.md") + rows)
    assert ([task.id for task in feature.plan.tasks], feature.plan.problems) == (["T1"], [])


def test_a_table_for_each_phase(project):
    feature = written(project, T1={})
    more = f"\n## Fase 2\n{HEADER}| T2 | Nome | 2 | T1 | Não | A Fazer |\n"
    feature.write("task_plan.md", feature.read("task_plan.md") + more)
    feature.write("tasks/T2.md", task_text("T2", deps="T1"))
    assert [(task.id, task.phase) for task in feature.plan.tasks] == [("T1", 1), ("T2", 2)]


def test_identification_as_a_table(project):
    feature = written(project, T1={}, T2={})
    fields = "| Campo | Valor |\n|---|---|\n| **model** | opus |\n| Dependências | T1 |\n"
    feature.write("tasks/T2.md", f"# T2\n## 1. Identificação\n{fields}")
    assert (feature.task("T2").model, feature.task("T2").deps) == ("opus", ["T1"])


def test_a_card_runs_alone_once_its_dependencies_are_done(project):
    feature = sample(project, "coral-ensaios")
    card = f"{feature.folder}/tasks/task-03-aviso-de-faltas.md"
    error = project.refusal("plan", "waves", card)
    assert "TC-003 needs TC-002, which is not done" in error["message"]
    feature.replace("task_plan.md", "naipes | - | A Fazer", "naipes | - | Concluído")
    assert project.msd("plan", "waves", card)["waves"] == [["TC-003"]]


def test_path_keys_of_the_settings(project):
    feature = written(project, T1={})
    project.write("specs/loja-v1.md", "# PRD\n")
    project.write(
        ".msd/config.yaml",
        "paths:\n  sdd.prd.path: /specs/{feature}-{version}.md\n"
        "  shared.qa_observations.path: logs/{feature}.md\n",
    )
    assert feature.plan.references["prd"] == "specs/loja-v1.md"
    feature.books.append_log(["[T1] staged: a.py"])
    assert "[T1] staged: a.py" in project.read("logs/loja.md")
    assert "logs/loja.md" in feature.plan.own_files


def test_a_link_out_of_the_repository_is_not_followed(project, tmp_path):
    feature = written(project, T1={})
    (tmp_path / "private.md").write_text("secret")
    (feature.path / "tasks/T1.md").unlink()
    (feature.path / "tasks/T1.md").symlink_to(tmp_path / "private.md")
    plan = load_plan(feature.folder, project.top)
    assert [problem.code for problem in plan.problems] == ["outside_repository"]
    assert plan.tasks[0].text == ""


def test_output_is_utf8_whatever_the_locale(project):
    feature = written(project, "支付", T1={"create": "`ação.py`"})
    shown = project.msd("plan", "show", feature.folder, env={"PYTHONIOENCODING": "cp1252"})
    assert shown["tasks"][0]["paths_create"] == ["ação.py"]
