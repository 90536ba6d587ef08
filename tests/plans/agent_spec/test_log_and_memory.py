import pytest
from msgspec.structs import asdict

from msd_tools.plans.findings import Finding
from msd_tools.plans.writer import Memory
from tests.plans.agent_spec.features import sample, written

LINES = ["[T1] staged: a.py", "### T1 — retry classification", "- attempt: 1", "", "- attempt: 1"]
FULL = "0123456789abcdef0123456789abcdef01234567"


@pytest.mark.parametrize(
    ("name", "log"),
    [("pagamentos", "qa-observations.md"), ("trilhas-reservas", "_run/workflow-report.md")],
)
@pytest.mark.parametrize("cut", range(len(LINES) + 1))
def test_a_repeated_append_adds_only_what_is_missing(project, name, log, cut):
    feature = sample(project, name)
    books, old = feature.books, feature.files().get(log, b"").decode()
    size = books.log_size()
    books.append_log(LINES[:cut])
    books.append_log(LINES, size)
    assert feature.read(log).startswith(old)
    lines = feature.read(log)[len(old) :].splitlines()
    assert [line for line in lines if line and line[:2] != "# "] == [x for x in LINES if x]


def test_the_same_line_may_be_logged_again_later(project):
    feature = written(project, T1={})
    feature.write("qa-observations.md", "# Log\r\n[T1] staged: a.py")
    feature.books.append_log(LINES[:1], feature.books.log_size())
    assert feature.read("qa-observations.md") == "# Log\r\n" + "[T1] staged: a.py\r\n" * 2


def test_what_the_original_left_is_recalled(project):
    books = sample(project, "trilhas-reservas").books
    rejected = books.recall("T3")
    assert (rejected.rejections, rejected.last_severity, rejected.bases) == (1, "high", [FULL])
    assert rejected.summary.startswith("✅ T3 — Reservar")
    first = asdict(rejected.findings[0])
    assert (first["gate"], first["file"], first["line"]) == ("qa", "trilhas/reserva.py", 18)
    assert [found.gate for found in books.recall("T2").findings] == ["tech_review"]
    assert books.recall("T4") == Memory(bases=["89abcde"])
    assert books.recall("T6") == Memory()


@pytest.mark.parametrize(
    ("lines", "bases"),
    [
        (["[T1] base_sha=1111111", "[T1] base_sha=2222222 (HEAD=3333333)"], ["2222222", "3333333"]),
        (["- **[T1]** base_sha: `1111111`", "[T10] base_sha=2222222"], ["1111111"]),
        (["[Fase 1] lote paralelo: T1, T10 (ok)", "[Fase 1] base_sha=1111111"], ["1111111"]),
        (["[Fase 1] lote paralelo: T10 (sem T1)", "[Fase 1] base_sha=1111111"], []),
        (["[T10] a finding that quotes [T1] base_sha=1111111"], []),
    ],
)
def test_bases_from_the_log(project, lines, bases):
    books = written(project, T1={}, T10={}).books
    assert books.recall("T1").bases == []
    books.append_log(lines)
    assert books.recall("T1").bases == bases


def test_memory_is_lazy_reads_back_and_goes_away(project):
    feature = written(project, T1={})
    before = feature.files()
    finding = {"severity": "high", "category": "x", "file": "", "problem": "```\n## a", "fix": ""}
    findings = [Finding(**finding, gate=gate) for gate in ("qa", "tech_review", "checks")]
    memory = Memory(2, [FULL, "1234567"], "critical", "feito\n## attempt_count\n9\n```", findings)
    feature.books.remember("T1", memory)
    assert list(feature.new_lines(before)) == ["tasks/.tmp/T1.md"]
    assert feature.books.recall("T1") == memory
    for _ in range(2):
        feature.books.remember("T1", None)
    assert feature.files() == before


def test_memory_keeps_sections_that_are_not_its_own(project):
    feature = written(project, T1={})
    feature.write("tasks/.tmp/T1.md", "- **attempt_count**: 2\n## Ledger de Achados\nmeu\n")
    assert feature.books.recall("T1").rejections == 2
    feature.books.remember("T1", Memory(3))
    assert "## Ledger de Achados\nmeu" in feature.read("tasks/.tmp/T1.md")
    assert feature.books.recall("T1") == Memory(3)


def test_a_wrong_memory_setting_deletes_no_task(project):
    feature = written(project, T1={})
    project.write(".msd/config.yaml", f"paths:\n  shared.temp_memory.dir: {feature.folder}/tasks\n")
    feature.books.remember("T1", None)
    assert "tasks/T1.md" in feature.files()
    assert f"{feature.folder}/tasks/" not in feature.plan.own_files
