import json

import pytest
from msgspec import convert

from msd_tools.plans.findings import Finding
from msd_tools.policy.report_types import GateReport
from msd_tools.policy.reports import parse_report
from msd_tools.policy.verdict import judge
from msd_tools.store.config import Config


def verdict(role, report, **settings):
    return judge(
        convert(parse_report(role, json.dumps(report)), GateReport), role, Config(**settings)
    )


def worst(verdict):
    return verdict.blocking[0].severity if verdict.blocking else None


def found(*severities, category="logic"):
    return {"findings": [{"severity": s, "category": category, "problem": s} for s in severities]}


@pytest.mark.parametrize(
    ("severities", "words"),
    [
        ((), ["APROVADO", "approved", "passed"]),
        (("low", "medium"), ["APROVADO_COM_OBSERVACOES", "approved_with_observations", "passed"]),
        (("high",), ["REJEITADO", "partial", "gaps_found"]),
        (("high", "critical"), ["REJEITADO", "rejected", "gaps_found"]),
    ],
)
def test_the_word_follows_from_the_findings(severities, words):
    roles = ("qa", "tech_review", "verifier")
    assert [verdict(role, found(*severities)).word for role in roles] == words


def test_an_approval_beside_a_critical_finding_rejects():
    got = verdict("qa", found("low", "high", "critical") | {"verdict": "APROVADO"})
    assert (got.word, worst(got)) == ("REJEITADO", "critical")
    assert [each.problem for each in got.blocking] == ["critical", "high"]
    assert [(each.problem, each.gate) for each in got.debt] == [("low", "qa")]


def test_an_unmet_criterion_rejects_whatever_the_settings():
    report = found() | {"criteria": [{"id": "CA-01", "met": False, "evidence": "gives 500"}]}
    (finding,) = verdict("qa", report, blocking_severities=["critical"]).blocking
    assert finding.problem == "Criterion CA-01 is not met: gives 500"


@pytest.mark.parametrize(("cause", "severity"), [("task", "critical"), ("baseline", None)])
def test_a_test_that_the_task_broke_rejects(cause, severity):
    report = found() | {"failures": [{"test": "test_a", "cause": cause}]}
    assert worst(verdict("qa", report)) == severity


def test_the_config_says_what_blocks():
    assert not verdict("qa", found("high"), blocking_severities=["critical"]).blocking
    assert verdict("qa", found("critical"), blocking_severities=["medium"]).blocking
    low = found("low", category="Error handling")
    assert worst(verdict("qa", low, blocking_categories=["error_handling"])) == "low"


def test_human_checks_hold_the_verifier_only_when_nothing_is_missing():
    checks = {"human_checks": ["Look at the chart"]}
    assert verdict("verifier", found() | checks).word == "human_needed"
    assert verdict("verifier", found("high") | checks).word == "gaps_found"


PROBLEM = {"categoria": "security", "titulo": "SQL", "arquivo": "a.go", "linha": 7}


def original_qa(word, **more):
    return {"resumo": {"veredito": word}, "problemas": {"criticos": [], "altos": []}} | more


def test_agent_specs_qa_report_is_read():
    report = original_qa(
        "APROVADO",
        problemas={"criticos": [PROBLEM | {"correcao_sugerida": "Bind it"}], "baixos": [PROBLEM]},
        security_flags=["injection"],
        testes_executados={"executou_testes": True, "escopo": "SUITE_COMPLETA"},
        rule_candidates_emitidos=[{"signal": "repeated_fixture", "evidence": "a", "tema": "db"}],
    )
    read = parse_report("qa", f"Segue:\n```json\n{json.dumps(report)}\n```")
    assert (read["security_flags"], read["tests_run"]) == (["injection"], "full")
    assert read["rule_candidates"] == [
        {"signal": "repeated_fixture", "evidence": "a", "topic": "db"}
    ]
    place = {"category": "security", "file": "a.go", "line": 7, "gate": "qa"}
    assert verdict("qa", report).blocking == [
        Finding(**place, severity="critical", problem="SQL", fix="Bind it")
    ]


@pytest.mark.parametrize(
    ("report", "severity"),
    [
        (original_qa("APROVADO", criterios="3/3"), None),
        (original_qa("REJEITADO", problemas={"medios": [PROBLEM]}), None),
        (original_qa("APROVADO", criterios="2/3"), "high"),
        (original_qa("APROVADO", criterios_falhos=[{"id": "CA-1", "status": "PARCIAL"}]), "high"),
        (original_qa("APROVADO", rastreabilidade_cts={"sem_teste": ["CT-001"]}), "critical"),
        ({"status": "approved", "problems": []}, None),
        ({"status": "PARCIAL", "problems": [{"severity": "ALTO", "title": "N+1"}]}, "high"),
        ({"status": "approved", "problems": [{"severity": "critical", "title": "X"}]}, "critical"),
    ],
)
def test_agent_specs_reports_are_judged_by_what_they_found(report, severity):
    assert worst(verdict("tech_review" if "status" in report else "qa", report)) == severity
