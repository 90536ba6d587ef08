import json

import pytest

from msd_tools.errors import MsdError
from msd_tools.policy.reports import parse_report

FINDING = {"severity": "high", "category": "logic", "file": "a.py", "problem": "P {x}", "fix": "F"}
GATE = json.dumps({"findings": [FINDING]})


@pytest.mark.parametrize("role", ["qa", "tech_review", "verifier"])
@pytest.mark.parametrize(
    "text",
    [
        GATE,
        f"\ufeff```json\r\n{GATE}\r\n```",
        f'It returns {{"id": 1}} and {{oops}}. My report: {GATE} That is all.',
        f"{GATE}\nOnce more:\n{GATE}",
    ],
)
def test_a_report_is_found_bare_fenced_or_in_prose(role, text):
    assert parse_report(role, text) == {"findings": [FINDING]}


def test_clear_slips_are_respelt():
    finding = {"severity": "Crítico", "line": "12-14", "problem": "P", "file": None}
    sent = {"findings": [finding], "criteria": [{"id": 1, "met": "não"}], "tests_run": ""}
    tidy = {"severity": "critical", "line": 12, "problem": "P", "file": "", "fix": ""}
    assert parse_report("qa", json.dumps(sent)) == {
        "findings": [tidy | {"category": "other"}],
        "criteria": [{"id": "1", "met": False, "evidence": ""}],
    }


@pytest.mark.parametrize("text", ["Built it.", 'Built it. GET /health gives {"status": "ok"}.'])
def test_an_executors_plain_text_is_not_taken_for_success(text):
    with pytest.raises(MsdError, match="no JSON object with a status"):
        parse_report("executor", text)


def test_one_refusal_names_every_missing_criterion_and_every_other_fault():
    sent = {"findings": [FINDING | {"severity": "hihg"}], "criteria": [{"id": "AC-2", "met": True}]}
    with pytest.raises(MsdError, match="no entry for AC-1, AC-3; .*severity cannot be 'hihg'"):
        parse_report("qa", json.dumps(sent), ["AC-1", "AC-2", "AC-3"])


def test_an_executors_question_is_not_taken_for_success():
    report = parse_report("executor", 'I stopped.\n{"status": "needs_input", "question": "Which?"}')
    assert (report["status"], report["question"]) == ("needs_input", "Which?")


@pytest.mark.parametrize(
    ("role", "text", "why"),
    [
        ("qa", "Looks good to me.", "no JSON object"),
        ("qa", " ", "empty"),
        ("qa", "{}", "no JSON object with findings"),
        ("qa", GATE[:-2], "broken"),
        ("qa", f'{{"findings": []}} but then {GATE[:-9]}', "broken"),
        ("qa", f'{{"findings": []}} {GATE}', "more than one report"),
        ("qa", f'{GATE[:-1]}, "findings": []}}', "two values"),
        ("qa", GATE.replace("high", "hihg"), "findings[0].severity cannot be 'hihg'"),
        ("qa", '{"findings": [], "verdict": "rejected"}', "names no finding"),
        ("qa", '{"resumo": {"veredito": "REJEITADO"}}', "names no finding"),
        ("qa", '{"resumo": {"veredito": "APROVADO"}}', "findings is missing"),
        ("tech_review", '{"status": "skipped_qa_rejected"}', "skipped"),
        ("executor", 'Sorry. {"status": "failed", "summary": "no', "broken"),
        ("executor", '{"summary": "Built."}', "status is missing"),
        ("executor", '{"status": "needs_input"}', "no question"),
        pytest.param("executor", "é" * 500_001, "1 MB", id="large"),
        pytest.param("qa", '{"findings":' + "[" * 200_000, "JSON", id="deep"),
    ],
)
def test_malformed_reports_are_refused_with_the_cause(role, text, why):
    with pytest.raises(MsdError) as refusal:
        parse_report(role, text)
    assert refusal.value.code == "bad_report" and why in str(refusal.value)


def test_a_report_full_of_braces_is_read():
    text = '{"status": "done", "summary": "Built."}\nCode: ' + "{a " * 300_000
    assert parse_report("executor", text)["status"] == "done"
