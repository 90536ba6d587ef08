import pytest
import yaml

from msd_tools.plans.check import check_plan
from msd_tools.plans.findings import Finding
from msd_tools.plans.markdown import Outline
from msd_tools.plans.writer import Outcome, Progress
from tests.plans.agent_spec.features import sample, written

FINDING = Finding(
    severity="low",
    category="naming",
    file="a.py",
    line=3,
    problem="nome\n## ruim <!--",
    fix="trocar",
)


def outcome(task_id, status="done", title="Nome", debt=(), findings=()):
    verdicts = {"qa": "APROVADO"}
    return Outcome(task_id, title, status, "sonnet", 2, 1, 3, verdicts, [*debt], [*findings])


def test_only_the_runs_keys_change(project):
    feature = sample(project, "biblioteca-emprestimos")
    awkward = "note: 'say \"hi\": a\\b #1'  # mine\n"
    feature.write("sdd_state.yaml", feature.read("sdd_state.yaml") + awkward)
    before = feature.files()
    for done in range(30):
        feature.books.write_progress(Progress("running", done % 5, 5, []))
    assert feature.new_lines(before) == {
        "sdd_state.yaml": [
            "current_step: execution",
            "    status: in_progress",
            "    tasks_completed: 4",
            '    summary: "4/5 tasks concluídas"',
        ],
        "task_plan.md": ["- **Status**: Em Execução (fechado em 2026-09-16)"],
    }
    assert len(feature.read("sdd_state.yaml").splitlines()) == before["sdd_state.yaml"].count(b"\n")


@pytest.mark.parametrize(
    "text",
    [
        "# mine\n",
        "feature: x # mine",
        "steps: # mine\nother: 1\n",
        "steps:\n  execution:   # mine\n  later: 1\n",
        "steps:\n    execution: pending # mine\n",
        "steps:\n  prd:\n    summary: |\n      um 🎉\n      dois\n\n# mine\nlist:\n- a\n",
        "steps:\n  execution:\n    summary: >\n      um\n      dois\n    # mine\n    status:\n",
        "steps:\n  execution: { status: 'pending', by: me, } # mine\n",
        "---\nsteps: {} # mine\n...\n",
        '{"steps": {"execution": null}} # mine\n',
        "\ufeffsteps:\r\n  execution:\r\n    status: pending # mine\r\n",
    ],
)
def test_any_shape_of_state_file(project, text):
    feature = written(project, T1={})
    feature.write("sdd_state.yaml", text)
    feature.books.write_progress(Progress("completed", 1, 1, []))
    wanted = yaml.safe_load(text) or {}
    steps = wanted["steps"] = wanted.get("steps") or {}
    facts = {"status": "completed", "tasks_completed": 1, "tasks_total": 1}
    kept = steps["execution"] if isinstance(steps.get("execution"), dict) else {}
    steps["execution"] = kept | facts | {"summary": "1/1 tasks concluídas"}
    after = feature.read("sdd_state.yaml")
    assert yaml.safe_load(after) == wanted | {"current_step": "execution"}
    assert "# mine" in after
    assert after.count("\r\n") == (after.count("\n") if "\r" in text else 0)


@pytest.mark.parametrize("text", ["a: b: c\n", "- a\n", "steps: [a]\n", "a: &x {}\nsteps: *x\n"])
def test_a_state_file_that_cannot_be_edited_is_reported_and_left(project, text):
    feature = written(project, T1={})
    feature.write("sdd_state.yaml", text)
    feature.books.write_progress(Progress("running", 0, 1, []))
    assert feature.read("sdd_state.yaml") == text
    assert [each.code for each in check_plan(feature.plan)] == ["bad_state_file", "missing_input"]


def test_a_blocked_run_is_not_completed(project):
    feature = sample(project, "despensa-receitas")
    feature.books.write_progress(Progress("blocked", 3, 4, [outcome("T2", "blocked")]))
    execution = yaml.safe_load(feature.read("_run/minispec_state.yaml"))["steps"]["execution"]
    assert execution["status"] == "in_progress"
    assert execution["summary"] == "3/4 tasks concluídas; bloqueadas: T2"


def test_the_flat_layout_gets_no_new_file(project):
    feature = sample(project, "pagamentos")
    (feature.path / "sdd_state.yaml").unlink()
    before = feature.files()
    feature.books.write_progress(Progress("completed", 8, 8, [outcome("T1")]))
    assert feature.new_lines(before) == {"task_plan.md": ["- **Status**: Concluído"]}


def test_a_new_run_report(project):
    feature = sample(project, "estufa-sensores")
    outcomes = [outcome("T1", title="ls | wc", debt=[FINDING])]
    outcomes.append(outcome("T2", "blocked", findings=[FINDING]))
    feature.books.write_progress(Progress("blocked", 1, 9, outcomes))
    text = feature.read("_run/run-report.md")
    report = Outline(text)
    assert [section.title for section in report.walk()][1:] == [
        "1. Resumo do Run",
        "2. Débitos Técnicos Não Resolvidos",
        "D1 · baixo · naming · T1 · QA",
        "3. Tasks Bloqueadas",
        "T2 — BLOQUEADA após 3 tentativas",
        "4. Notas para Revisão Humana",
    ]
    cells = ["T1", "ls | wc", "sonnet", "2 criados, 1 mod", "APROVADO", "—"]
    assert report.tables()[0].rows[0].cells == cells
    feature.books.write_progress(Progress("blocked", 1, 9, outcomes))
    assert feature.read("_run/run-report.md") == text


def test_a_run_report_keeps_what_others_wrote(project):
    feature = sample(project, "trilhas-reservas")
    before = feature.read("_run/run-report.md").splitlines()
    feature.books.write_progress(Progress("running", 2, 6, [outcome("T2", debt=[FINDING])]))
    after = feature.read("_run/run-report.md").splitlines()
    assert [line for line in before if line not in after] == [
        "Status: 1/6 tasks concluídas",
        "### T2 — BLOQUEADA após 3 tentativas",
        "- **O que falhou:** error_handling: a chamada de previsão espera para sempre.",
    ]
    assert {"Status: 2/6 tasks concluídas", "### D2 · baixo · naming · T2 · QA"} <= set(after)
