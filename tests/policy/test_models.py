import pytest

from msd_tools.plans.model import Task
from msd_tools.policy.models import Choice, choose_model
from msd_tools.store.config import Config

PLAIN = Task("T1", paths_create=["src/books/list.py"])
DECLARED = Task("T1", model="sonnet", paths_modify=["src/pagamentos/pix.go"])


def files(count):
    return [f"src/f{n}.py" for n in range(count)]


@pytest.mark.parametrize(
    ("task", "model", "reason"),
    [
        (PLAIN, "sonnet", "the default"),
        (DECLARED, "sonnet", "declared"),
        (Task("T1", paths_modify=["db/migrações/01.sql"]), "opus", "rule: critical_path"),
        (Task("T1", risk="ALTO"), "opus", "rule: high_risk"),
        (Task("T1", paths_create=files(10)), "opus", "rule: many_new_files"),
        (Task("T1", paths_create=files(9), paths_modify=["a.py"]), "sonnet", "the default"),
    ],
)
def test_executor_is_declared_then_by_rule_then_sonnet(task, model, reason):
    assert choose_model("executor", task, Config()) == Choice(model, None, reason)


@pytest.mark.parametrize(
    ("declared", "rejections", "severity", "model", "effort"),
    [
        ("sonnet", 1, "high", "opus", "xhigh"),
        ("sonnet", 1, "critical", "opus", "xhigh"),
        ("sonnet", 1, "medium", "sonnet", None),
        ("sonnet", 2, "medium", "opus", "xhigh"),
        ("opus", 1, "critical", "opus", None),
        ("opus", 2, "high", "opus", "xhigh"),
        ("fable", 2, "high", "fable", "xhigh"),
    ],
)
def test_escalation(declared, rejections, severity, model, effort):
    task = Task("T1", model=declared)
    got = choose_model("executor", task, Config(), rejections=rejections, last_severity=severity)
    assert (got.model, got.effort) == (model, effort)
    assert got.reason == (f"auto-escalated, attempt={rejections + 1}" if effort else "declared")


@pytest.mark.parametrize(
    ("task", "facts", "qa", "review"),
    [
        (PLAIN, {}, "sonnet", "sonnet"),
        (DECLARED, {}, "opus", "opus"),
        (Task("T1", model="opus", paths_create=files(10)), {}, "sonnet", "sonnet"),
        (Task("T1", risk="high"), {}, "opus", "opus"),
        (PLAIN, {"touched": ["src/jwt.py"]}, "opus", "opus"),
        (PLAIN, {"security_flags": ["raw SQL"]}, "sonnet", "opus"),
        (PLAIN, {"repeat_review": True, "rejections": 2}, "sonnet", "opus"),
    ],
)
def test_gates_have_their_own_models(task, facts, qa, review):
    got = [choose_model(role, task, Config(), **facts) for role in ("qa", "tech_review")]
    assert [each.model for each in got] == [qa, review]
    assert [each.effort for each in got] == [None, "xhigh" if review == "opus" else None]


def test_floor_and_ceiling_bind_declared_and_escalated_models():
    raised = choose_model("executor", DECLARED, Config(model_floor="opus"))
    capped = choose_model("executor", PLAIN, Config(model_ceiling="sonnet"), rejections=2)
    assert raised == Choice("opus", None, "declared, model_floor")
    assert capped == Choice("sonnet", "xhigh", "auto-escalated, attempt=3, model_ceiling")
