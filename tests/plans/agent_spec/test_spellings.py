"""Spellings of real plans that are easy to misread in silence."""

import pytest

from tests.plans.agent_spec.features import task_text, written


def fourth(project, **options):
    return written(project, T1={}, T2={}, T3={}, T4=options)


@pytest.mark.parametrize(
    ("text", "deps"),
    [
        ("Sem dependências; colide com T2", []),
        ("Não há", []),
        ("T1 (schema) — independente de T2, T3", ["T1"]),
        ("T1 — como em T3; T2 — o repositório", ["T1", "T2"]),
        ("T1 (o schema). T2 (o repositório).", ["T1", "T2"]),
        ("T1. T2 é independente", ["T1"]),
        ("T1-3", ["T1", "T2", "T3"]),
        ("- T1", ["T1"]),
    ],
)
def test_a_note_adds_no_dependency_and_hides_none(project, text, deps):
    feature = fourth(project, deps=text)
    assert (feature.task("T4").deps, feature.plan.problems) == (deps, [])


def test_words_after_a_dash_are_reported_and_not_guessed_at(project):
    feature = fourth(project, deps="— paralela com T2")
    assert feature.task("T4").deps == []
    assert {problem.code for problem in feature.plan.problems} == {"deps_unread"}


def test_an_origin_may_share_its_symbols_backticks(project):
    task = fourth(project, uses="`mail.Sender ← T1`, `Cart <- T2` · `<-chan Job`").task("T4")
    assert task.symbols_consumed == ["mail.Sender", "Cart", "<-chan Job"]
    assert task.after == ["T1", "T2"]


@pytest.mark.parametrize(
    ("cell", "paths"),
    [
        ("~~`a/b.ts`~~ retirado", []),
        ("~~a/b.ts~~ a/c.ts", ["a/c.ts"]),
        ("🆕 a/b.ts", ["a/b.ts"]),
        ("[N] a/b.ts", ["a/b.ts"]),
        ("`[M]` `a/b.ts`", ["a/b.ts"]),
        ("`a/b.ts#L10-L20`", ["a/b.ts"]),
        ("[id]/page.tsx", ["[id]/page.tsx"]),
    ],
)
def test_a_mark_beside_a_path_is_no_path(project, cell, paths):
    assert fourth(project, create=cell).task("T4").paths_create == paths


def test_a_yaml_headers_lists_need_no_indent(project):
    feature = fourth(project)
    header = "---\ngates:\n- qa\n- tech_review\ndependencias:\n- T1\n- T2\nrisk: low\n---\n"
    feature.write("tasks/T4.md", header + task_text("T4"))
    task = feature.task("T4")
    assert (task.gates, task.deps, task.risk) == (["qa", "tech_review"], ["T1", "T2"], "low")


def test_tests_that_do_not_apply_are_none(project):
    more = "## 6. Testes\n### 6.2 Testes de Integração\nNão aplicável.\n"
    assert not fourth(project, more=more).task("T4").has_integration_tests
