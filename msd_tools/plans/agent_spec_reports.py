"""The JSON that agent-spec's own QA validator and reviewer write, as a gate report."""

from __future__ import annotations

import re
from typing import Any

from msd_tools.errors import Json
from msd_tools.plans.coerce import coerce, word_of
from msd_tools.store.schemas import load_schema

_APPROVALS = {"aprovado", "aprovado_com_observacoes", "approved", "approved_with_observations"}
REJECTIONS = {"rejeitado", "reprovado", "parcial", "rejected", "partial"}
SKIPS = {"skipped_qa_rejected", "pulado_qa_rejeitou"}
# Lists in a QA report whose every entry is a fault, whether or not a problem repeats it.
_GAPS = (
    ("rastreabilidade_cts", "sem_teste", "critical", "tests", "Test cases with no test"),
    ("escopo_declarado", "arquivos_a_criar_faltantes", "critical", "scope", "Files not created"),
    ("escopo_declarado", "subtasks_sem_evidencia", "high", "scope", "Subtasks with no evidence"),
)


def from_original(data: Json) -> Json | None:
    """A gate report, or None unless `data` has one of agent-spec's shapes and verdict words.

    The result has `original: true`, and that word as `verdict`.
    """
    if "findings" in data:
        return None
    word = word_of(_map(data.get("resumo")).get("veredito") or data.get("veredito"))
    if word in REJECTIONS or (word in _APPROVALS and "problemas" in data):
        report = _from_qa(data)
    elif (word := word_of(data.get("status"))) in _APPROVALS | REJECTIONS | SKIPS:
        if word in _APPROVALS and "problems" not in data:
            return None
        report = {"findings": [_finding(each) for each in _list(data.get("problems"))]}
    else:
        return None
    report["rule_candidates"] = [
        {
            "signal": each.get("signal"),
            "evidence": _text(each.get("evidence")),
            "topic": each.get("tema"),
            "rule": each.get("regra_sugerida"),
        }
        for each in map(_map, _list(data.get("rule_candidates_emitidos")))
    ]
    converted: Json = coerce(report, load_schema("gate"))
    return converted | {"original": True, "verdict": word}


def qa_summary(
    word: str, security_flags: list[str], tests_run: str, is_critical: bool, declares_files: bool
) -> Json:
    """The six fields that agent-spec hands from Gate 1 to Gate 2."""
    scopes = {"full": "SUITE_COMPLETA", "partial": "PARCIAL", "none": "NAO_EXECUTADO"}
    return {
        "veredito": word,
        "security_flags": security_flags,
        "executou_testes": tests_run != "none",
        "escopo_testes": scopes[tests_run],
        "tocou_area_critica": is_critical,
        "escopo_declarado": "task_secao_arquivos" if declares_files else "ausente",
    }


def _from_qa(data: Json) -> Json:
    problems = data.get("problemas")
    groups = problems if isinstance(problems, dict) else {"": problems}
    findings = [_finding(each, name) for name, group in groups.items() for each in _list(group)]
    for section, key, severity, category, what in _GAPS:
        if missing := _text(_map(data.get(section)).get(key)):
            problem = f"{what}: {missing}"
            findings.append({"severity": severity, "category": category, "problem": problem})
    criteria = []
    for each in _list(data.get("criterios_falhos")):
        name = _map(each).get("id") or _text(each)
        evidence = _fields(each, "descricao", "detalhes")
        criteria.append({"id": name, "met": False, "evidence": evidence})
    score = re.match(r"\s*(\d{1,6})\s*/\s*(\d{1,6})", str(data.get("criterios")))
    if score and int(score[1]) < int(score[2]) and not criteria:
        criteria.append({"id": "?", "met": False, "evidence": f"QA counted {score[0]} as met"})
    tests = _map(data.get("testes_executados"))
    failures = []
    for each in _list(tests.get("detalhes_falhas")):
        name = _map(each).get("teste") or _text(each)
        failures.append({"test": name, "cause": "task", "evidence": _text(_map(each).get("erro"))})
    return {
        "findings": findings,
        "criteria": criteria,
        "security_flags": list(map(_text, _list(data.get("security_flags")))),
        "failures": failures,
        "tests_run": "none" if tests.get("executou_testes") is False else tests.get("escopo"),
    }


def _finding(problem: Any, severity: str = "") -> Json:
    described = _fields(problem, "title", "titulo", "description", "descricao", "impact")
    fix = _fields(problem, "suggested_fix", "correcao_sugerida")
    return {
        "severity": severity or _fields(problem, "severity", "severidade"),
        "category": _fields(problem, "category", "categoria") or None,
        "file": _fields(problem, "file", "arquivo"),
        "line": _fields(problem, "line", "linha"),
        "problem": described or _text(problem),
        "fix": fix or _fields(problem, "expected"),
    }


def _fields(entry: Any, *keys: str) -> str:
    """The values of these keys as one text."""
    return _text([_map(entry).get(key) for key in keys])


def _map(value: Any) -> Json:
    return value if isinstance(value, dict) else {}


def _list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value] if value else []


def _text(value: Any) -> str:
    parts = value.values() if isinstance(value, dict) else _list(value)
    return "; ".join(str(part) for part in parts if part)
