import pytest

from msd_tools.messages import use_language
from msd_tools.plans.findings import Finding
from msd_tools.plans.model import Task
from msd_tools.policy.gates import GateChoice, choose_gates, qa_must_repeat
from msd_tools.store.config import Config

BOTH = ["qa", "tech_review"]


def found(category, gate="tech_review"):
    return Finding(problem="Wrong.", category=category, gate=gate)


STYLE = [found("Code quality")]


def task(title="Work", paths=("src/a.py",), **fields):
    return Task("T1", title, paths_modify=list(paths), **fields)


@pytest.mark.parametrize("gates", [[], ["qa"], BOTH])
def test_declared_gates_hold_even_on_a_critical_path(gates):
    choice = choose_gates(task(paths=["auth/a.py"], gates=gates), Config(), ["jwt.py"])
    assert choice == GateChoice(gates, "declared by the task")


@pytest.mark.parametrize(
    ("given", "gates", "reason"),
    [
        (task(), BOTH, "default"),
        (task(paths=[]), BOTH, "default"),
        (task(paths=["README.md", "docs/a.md"]), [], "tipo=docs"),
        (task(paths=["config/app.toml"]), [], "tipo=config_isolada"),
        (task(paths=["src/constants.ts"]), [], "tipo=constantes_isoladas"),
        (task(paths=["README.md", "src/a.py"]), BOTH, "default"),
        (task(paths=["src/routes.ts", "test/a.ts"]), ["qa"], "tipo=wiring/registry"),
        (task("Handlers de livros"), ["qa"], "tipo=crud_handler, sem critical_paths"),
        (task("Handler", ["src/login.py"]), BOTH, "critical_path"),
        (task("Handler", risk="high"), BOTH, "high_risk"),
        (task("Handler", ["a/a.py", "b/b.py", "c/c.py"]), BOTH, "tipo=refactor_cross_module"),
        (task("Serviço de livros", text="ErrMissing"), ["qa"], "tipo=service_simples"),
        (task("Service", text="ErrMissing, LimitError"), BOTH, "tipo=service_complexo"),
        (task("Service and handler", text="calls a webhook"), BOTH, "tipo=service_externo"),
        (task("Novo padrão de handler"), BOTH, "tipo=padrao_novo"),
    ],
)
def test_inference(given, gates, reason):
    use_language("en", agent_spec=True)
    choice = choose_gates(given, Config())
    assert choice.gates == gates and reason in choice.reason


def test_an_inferred_fast_path_is_lost_when_the_diff_holds_code():
    docs = task(paths=["README.md"])
    assert choose_gates(docs, Config(), ["docs/b.md"]).gates == []
    assert choose_gates(docs, Config(), ["src/a.py"]).gates == BOTH


def test_qa_is_skipped_after_a_review_that_blocks_on_style_alone():
    repeat, why = qa_must_repeat(STYLE, task(), Config())
    assert not repeat and "code_quality" in why


@pytest.mark.parametrize(
    ("findings", "given", "facts"),
    [
        ([*STYLE, found("security")], task(), {}),
        ([found("unheard_of")], task(), {}),
        ([found("code_quality", "qa")], task(), {}),
        (STYLE, task(risk="high"), {}),
        (STYLE, task(), {"touched": ["src/billing.py"]}),
        (STYLE, task(), {"security_flags": ["raw SQL"]}),
        (STYLE, task(), {"files_changed": True}),
    ],
)
def test_otherwise_qa_repeats(findings, given, facts):
    assert qa_must_repeat(findings, given, Config(), **facts)[0]
