import pytest

from msd_tools.plans.agent_spec.statuses import set_table_statuses, with_status
from msd_tools.plans.load import load_plan, open_writer
from msd_tools.plans.writer import StatusUpdate
from tests.plans.agent_spec.features import HEADER, NAMES, sample, written

DONE = StatusUpdate("done")


@pytest.mark.parametrize(
    ("old", "mark", "new"),
    [
        ("A Fazer", DONE, "Concluído"),
        ("a fazer", StatusUpdate("in_progress"), "em progresso"),
        ("**EM PROGRESSO** (retomada)", DONE, "**CONCLUÍDO** (retomada)"),
        ("Concluído ✅", StatusUpdate("pending"), "A Fazer ⏳"),
        ("⏳ A Fazer", DONE, "✅ Concluído"),
        ("Concluída (revista)", DONE, "Concluída (revista)"),
        ("Conclui\u0301do", StatusUpdate("pending"), "A Fazer"),
        ("~~Bloqueado~~ A Fazer", DONE, "~~Bloqueado~~ Concluído"),
        (
            "**A Fazer** (ver)",
            StatusUpdate("blocked", "T3"),
            "**Bloqueado** (dependência T3) (ver)",
        ),
        ("**Bloqueado** (dependência T3) (ver)", StatusUpdate("pending"), "**A Fazer** (ver)"),
        (
            "Bloqueado (dependência T30)",
            StatusUpdate("blocked", "T3"),
            "Bloqueado (dependência T3)",
        ),
        ("Bloqueada — dependência T3", StatusUpdate("blocked"), "Bloqueada"),
        (
            "A Fazer (dependência externa)",
            StatusUpdate("blocked"),
            "Bloqueado (pela própria task) (dependência externa)",
        ),
        ("awaiting-vendor", DONE, "awaiting-vendor"),
    ],
)
def test_a_status_keeps_its_style(old, mark, new):
    assert with_status(old, mark) == new
    assert with_status(new, mark) == new


def test_a_status_is_spelt_as_the_table_already_spells_it():
    table = (
        HEADER + "| T1 | a | 1 | — | Não | 🟢 Concluída |\n| T2 | b | 1 | — | Não | ⏳ A Fazer |\n"
    )
    assert set_table_statuses(table, {"T2": DONE}) == table.replace("⏳ A Fazer", "🟢 Concluída")


@pytest.mark.parametrize("name", NAMES)
def test_every_mark_reads_back_and_leaves_the_text(project, name):
    feature = sample(project, name)
    texts = [task.text for task in feature.plan.tasks]
    for mark in (
        StatusUpdate("in_progress"),
        StatusUpdate("blocked", "T1"),
        StatusUpdate("blocked"),
        DONE,
    ):
        feature.books.write_statuses({task.id: mark for task in feature.plan.tasks})
        plan = feature.plan
        read = {(task.status, task.blocked_by_dependency) for task in plan.tasks}
        assert read == {(mark.status, bool(mark.blocked_by))}
        assert [task.text for task in plan.tasks] == texts
        assert "status_differs" not in [problem.code for problem in plan.problems]


def test_only_the_status_table_and_the_tasks_own_status_change(project):
    feature = written(project, T1={"more": "\n## Notas\n- **Status**: A Fazer\n"}, T10={})
    other = "| Task | CTs | Status |\n|---|---|---|\n| T1 | CT-1 | A Fazer |\n\n"
    feature.replace("task_plan.md", "## 4.", f"{other}## 4.")
    feature.write("task_plan.md", f"{feature.read('task_plan.md')}\n## 5. Casos\n{other}")
    before = feature.files()
    feature.books.write_statuses({"T1": DONE})
    assert feature.new_lines(before) == {
        "task_plan.md": ["| T1 | Nome | 1 | — | Sim | Concluído |"],
        "tasks/T1.md": ["- **Status**: Concluído"],
    }


def test_a_dependency_table_is_kept_in_step(project):
    feature = sample(project, "despensa-receitas")
    feature.books.write_statuses({"T3": DONE})
    assert "| T3 | — | **Sim** | Concluído | ninguém" in feature.read("task_plan.md")


def test_line_ends_and_bom_stay(project):
    feature = sample(project, "pagamentos")
    for name, data in feature.files().items():
        feature.write(name, b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n"))
    before = feature.files()
    feature.books.write_statuses({"T1": DONE})
    for name in ("task_plan.md", "tasks/T1.md"):
        assert feature.files()[name] == before[name].replace(b"A Fazer", "Concluído".encode(), 1)


def test_disagreeing_books_are_reported_and_an_unknown_status_is_left(project):
    feature = written(project, T2={}, T3={})
    feature.replace("task_plan.md", "A Fazer |\n| T3", "Concluído |\n| T3")
    feature.replace("task_plan.md", "A Fazer", "awaiting-vendor")
    feature.replace("tasks/T2.md", "A Fazer", "Em Revisão")
    assert [each.code for each in feature.plan.problems] == ["status_differs", "unknown_status"]
    assert [task.status == "done" for task in feature.plan.tasks] == [True, False]
    assert "awaiting-vendor" in project.refusal("plan", "show", feature.folder)["message"]
    before = feature.files()
    feature.books.write_statuses({"T3": DONE})
    assert feature.files() == before


def test_another_plans_books_do_not_count(project):
    first, second = written(project, "a", T1={}), written(project, "b", T1={})
    first.books.write_statuses({"T1": DONE})
    first.books.append_log(["[T1] base_sha=1234567"])
    assert project.msd("plan", "waves", second.folder)["waves"] == [["T1"]]
    assert second.books.recall("T1").bases == []


def test_a_card_marks_itself_and_its_plan(project):
    feature = sample(project, "coral-ensaios")
    card, before = "tasks/task-02-nomes-dos-naipes.md", feature.files()
    open_writer(load_plan(f"{feature.folder}/{card}", project.top)).write_statuses({"TC-002": DONE})
    assert list(feature.new_lines(before)) == ["task_plan.md", card]
    assert feature.task("TC-002").status == "done"
