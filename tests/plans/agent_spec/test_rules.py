import pytest

from msd_tools.plans.agent_spec.candidates import decisions, parse
from tests.plans.agent_spec.features import sample, written

CLOCK = {
    "signal": "repeated_fixture",
    "source": "agent-spec-qa-validator",
    "evidence": "`ls | wc` em a.py:1 <!-- e b.py:2",
    "context": "T2 / caixa",
    "topic": "relogio FIXO nos testes",
    "rule": "Um só relógio.",
}


@pytest.mark.parametrize(
    ("name", "file", "already"),
    [
        ("pagamentos", "rule-candidates.md", 0),
        ("biblioteca-emprestimos", "rule-candidates.md", 3),
        ("trilhas-reservas", "_run/rule-candidates.md", 1),
    ],
)
def test_a_candidate_is_added_once_in_the_files_own_form(project, name, file, already):
    feature = sample(project, name)
    old = feature.files().get(file, b"").decode()
    for _ in range(2):
        assert feature.books.add_rule_candidates([CLOCK, CLOCK]) == f"{feature.folder}/{file}"
    text = feature.read(file)
    assert text.startswith(old) and ("| timestamp" in text) == (name != "trilhas-reservas")
    found = parse(text)
    assert len(found) == already + 1
    assert found[-1] == CLOCK


def test_no_signal_makes_no_file_and_no_failure_stops_a_run(project):
    feature = written(project, T1={})
    assert feature.books.opening_rule_candidates() == []
    assert feature.books.add_rule_candidates([CLOCK | {"signal": "a_ninth"}]) is None
    assert "rule-candidates.md" not in feature.files()
    (feature.path / "rule-candidates.md").mkdir()
    assert feature.books.add_rule_candidates([CLOCK]) is None


def test_decisions_that_the_original_recorded_are_not_repeated(project):
    feature = sample(project, "biblioteca-emprestimos")
    before, opening = feature.files(), feature.books.opening_rule_candidates()
    assert [each["evidence"][:10] for each in opening] == ["A multa é ", "Ninguém le"]
    feature.books.add_rule_candidates(opening)
    assert feature.files() == before


@pytest.mark.parametrize(
    ("text", "found"),
    [
        (
            "### 11.2 Decisoes ja tomadas\n1. Um\n   - nota\n2. Dois\n### Outra\n- Não",
            ["Um", "Dois"],
        ),
        ("- **Decisões já tomadas**:\n  - Nenhum dado sai\n- **Premissas**", ["Nenhum dado sai"]),
        ("**Decisões já tomadas (fora de negociação)**:\n- _nenhuma declarada_", []),
    ],
)
def test_decisions(text, found):
    assert [each["evidence"] for each in decisions(text)] == found


def test_mining_lists_earlier_reports_latest_first(project):
    reports = [f"docs/specs/.rule-mining/2020-01-{day}-mining-report.md" for day in (21, 10)]
    for report in reports:
        project.write(report, "# Rule mining\n")
    assert project.msd("rules", "mine")["earlier_reports"] == reports


def test_mining_groups_across_features(project):
    sample(project, "biblioteca-emprestimos")
    sample(project, "trilhas-reservas")
    written(project, T1={}).books.add_rule_candidates([CLOCK])
    project.write(".claude/rules/testes.md", "# Testes\n")
    mined = project.msd("rules", "mine")
    first, *others = mined["groups"]
    assert (first["repeated"], first["features"]) == (True, ["loja", "trilhas-reservas"])
    assert "tests/test_vagas.py:7" in first["evidence"][1]["evidence"]
    assert [group["repeated"] for group in others] == [False] * 3
    assert mined["existing_rules"] == [".claude/rules/testes.md"]
