"""What a run tells the user as it goes, and in which language."""

import re
from pathlib import Path

import pytest

from msd_tools.engine import journal, progress
from tests.support import ROOT
from tests.views.stage import PLAN, finding, write_plan

pytestmark = pytest.mark.slow
FOLDER = Path(PLAN).parent
AGENT_SPEC_WORDS = re.compile(
    r"APROVADO|REJEITADO|approved|declarado|inferido|lote|resolvido|Fase "
)


def shown(stage):
    run = journal.read_run(stage.project.top, stage.plan)
    return [line.partition(" · ")[2] for line in progress.lines(run, run.events)]


def log(stage):
    return (stage.project.top / FOLDER / "qa-observations.md").read_text()


def rejected_once(stage):
    write_plan(stage.project, {"T1": [], "T2": ["T1"]}, gates={"T2": "[qa]"})
    stage.script["T1", "qa"] = [finding("A cent is lost."), finding("A vague name.", "low")]
    stage.start("--test-command", "true")
    return stage.play()


def test_each_result_has_a_line_and_the_ending_accounts_for_the_run(stage):
    ending = rejected_once(stage)
    assert shown(stage)[:9] == [
        "First check: `true` passed (5s)",
        "T1 Part 1: built",
        "T1 Part 1: `true` passed (5s)",
        "T1 Part 1: QA rejected attempt 1: src/a.py:3 A cent is lost.",
        "T1 Part 1: fixed, in attempt 2",
        "T1 Part 1: `true` passed (5s)",
        "T1 Part 1: QA passed it, with 1 minor finding",
        "T1 Part 1: review passed it",
        "T1 Part 1: done, with 1 file staged",
    ]
    assert ending["summary"] == [
        "Completed: 2 of 2 tasks done.",
        "Built: T1 Part 1, T2 Part 2 (2 files).",
        "Caught by the gates and checks: 1 rejection.",
        "- T1: src/a.py:3 A cent is lost.",
        "Cost: 7 agent calls, and 5m02s since the last start.",
        "Tokens counted so far: 4,200.",
        "Debt: 1 minor finding, which /msd:msd-debt lists.",
        f"Full report: msd-tools report {PLAN}",
        f"Next: /msd:msd-ship {PLAN}",
    ]
    for line in (
        "[FASE 0] git ok",
        "[FASE 1] Grafo: T1 → T2",
        "[T1] Gate 1 (sonnet): REJEITADO",
        "✅ 2 tasks executadas | 0 bloqueadas",
    ):
        assert log(stage).count(line) == 1


def test_a_red_check_and_the_rejection_that_follows_are_shown(stage):
    write_plan(stage.project, {"T1": []}, titles=["Red \x1b[31m"])
    stage.script["T1", "executor"] = [{"write": {"broken": ""}}]
    stage.start("--test-command", "test ! -e broken")
    stage.play()
    assert shown(stage)[2] == "T1 Red \ufffd[31m: `test ! -e broken` failed (10s)"
    assert "MSD rejected attempt 1: `test ! -e broken` exits with 1." in shown(stage)[3]
    assert shown(stage)[-1].endswith(": blocked after attempt 3")


def test_a_run_in_portuguese(stage, snapshot):
    stage.project.write(".msd/config.yaml", "language: pt")
    ending = rejected_once(stage)
    views = [stage.text(command, PLAN) for command in ("status", "report")]
    screen = "\n".join([*shown(stage), *ending["summary"], *views, stage.text("status")])
    assert screen == snapshot
    assert not AGENT_SPEC_WORDS.search(screen)
    assert "[T1] Gate 1 (sonnet): REJEITADO" in log(stage)


@pytest.mark.parametrize(
    ("step", "files", "language"),
    [
        ("Add the list of notes", {}, "en"),
        ("Criar o comando que lista as notas, com `for the it of`", {}, "pt"),
        ("Add the list", {".planning/config.json": '{"response_language": "Português"}'}, "pt"),
        ("Criar o comando", {".planning/config.json": '{"response_language": "Deutsch"}'}, "en"),
        (
            "Criar o comando",
            {
                ".planning/config.json": '{"response_language": "pt-BR"}',
                ".msd/config.yaml": "language: en",
            },
            "en",
        ),
    ],
)
def test_the_setting_comes_first_then_gsds_then_the_plans_words(stage, step, files, language):
    for path, text in ({"tasks.md": f"# Notes\n\n- [ ] {step}\n"} | files).items():
        stage.project.write(path, text)
    stage.project.commit()
    stage.plan = "tasks.md"
    assert stage.status()["language"] == language
    lines = "\n".join(stage.start()["log"])
    assert {"en": "[run] started", "pt": "[run] início"}[language] in lines
    assert not AGENT_SPEC_WORDS.search(lines)


def test_an_sdd_plan_is_portuguese_unless_its_prose_is_not(stage):
    write_plan(stage.project, {"T1": []})
    assert "1 task to run" in stage.text("preview", PLAN)
    task = stage.project.top / FOLDER / "tasks/T1.md"
    task.write_text(task.read_text().replace("Write the", "Escrever").replace("the ", ""))
    assert "1 tarefa a executar" in stage.text("preview", PLAN)


def test_the_log_names_the_symbol_that_split_a_batch(stage):
    write_plan(stage.project, {"T1": [], "T2": []})
    for name, label in (("T1", "criados"), ("T2", "de outras tasks")):
        task = stage.project.top / FOLDER / f"tasks/{name}.md"
        task.write_text(task.read_text().replace(f"{label}**: N/A", f"{label}**: `Cart`"))
    stage.start()
    assert "T2 removida do lote: T2 consumes the symbol Cart, created by T1" in log(stage)


def test_the_first_line_says_what_eager_would_save(stage):
    write_plan(stage.project, {"T1": [], "T2": ["T1"], "T3": ["T2"]})
    assert stage.json("preview", PLAN, "--json")["eager_saving"] == {"now": 9, "eager": 7}
    assert stage.json("preview", PLAN, "--json", "--schedule=eager")["eager_saving"] is None
    assert "starts 9 agents" in stage.start()["progress"][0]
    assert "progress" not in stage.start()


def test_init_gives_the_plans_warnings_and_the_example_has_none(stage):
    write_plan(stage.project, {"T1": []})
    assert ".qa_context.md" in " ".join(stage.json("init", "run-tasks", PLAN)["warnings"])
    example = ROOT / "examples/tab/docs/specs/features/settle-up/v1"
    assert stage.json("plan", "check", str(example))["problems"] == []


def test_debt_and_ship_follow_the_language_and_a_change_of_it_repeats_no_debt(stage):
    project, stage.plan = stage.project, "plano.md"
    project.write(stage.plan, "- [ ] Criar o comando que lista as notas\n")
    project.commit()
    met = [{"id": "1", "met": True, "evidence": "Visto."}]
    stage.script["1", "qa"] = [finding("Nome vago.", "low") | {"criteria": met}]
    stage.start()
    assert "ainda está em andamento" in project.refusal("git", "commits", stage.plan)["message"]
    stage.play()
    debt = "# Itens adiados\n\n- [ ] 1 (baixo, src/a.py:3): Nome vago. Correção: Mend it.\n"
    assert project.read("plano.debt.md") == debt
    project.write(".msd/config.yaml", "language: en")
    project.write(stage.plan, project.read(stage.plan) + "\n## More\n\n- [ ] Count the notes\n")
    assert stage.start()["state"] == "running"
    assert project.read("plano.debt.md") == debt
