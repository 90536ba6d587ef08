import pytest

from msd_tools.policy.profiles import is_known_agent, phase_model
from msd_tools.store.config import Config
from tests.support import ROOT

TIERS = {"light": "haiku", "standard": "sonnet", "heavy": "opus"}


def routing(**more):
    return {"dynamic_routing": {"enabled": True, "tier_models": TIERS, **more}}


@pytest.mark.parametrize(
    ("agent", "raw", "model"),
    [
        ("msd-planner", {}, "opus"),
        ("msd:msd-executor", {"model_profile": "Quality"}, "opus"),
        ("gsd-verifier", {"model_profile": "budget"}, "haiku"),
        ("msd-roadmapper", {"model_profile": "adaptive"}, "opus"),
        ("msd-planner", {"model_profile": "inherit"}, None),
        ("msd-codebase-mapper", {"model_profile": "cheapest"}, "haiku"),
        ("stranger", {"model_profile": "quality"}, "opus"),
        ("msd-executor", {"models": {"execution": "haiku"}}, "haiku"),
        ("msd-executor", {"models": {"execution": "inherit"}}, None),
        ("msd-executor", {"resolve_model_ids": "omit"}, None),
        ("msd-executor", {"models": {"execution": "haiku"}, **routing()}, "sonnet"),
        ("msd-executor", {"model_overrides": {"gsd-executor": "Opus-9"}, **routing()}, "opus"),
        ("msd-roadmapper", routing(enabled=False), "sonnet"),
    ],
)
def test_precedence(agent, raw, model):
    assert phase_model(agent, raw, Config()).model == model


@pytest.mark.parametrize(
    ("raw", "models"),
    [
        (routing(), "haiku sonnet sonnet sonnet"),
        (routing(max_escalations=9), "haiku sonnet opus opus"),
        (routing(escalate_on_failure=False), "haiku haiku haiku haiku"),
    ],
)
def test_routing_climbs_a_tier_for_each_failure(raw, models):
    found = [phase_model("msd-plan-checker", raw, Config(), n).model for n in (1, 2, 3, 4)]
    assert found == models.split()


def test_the_floor_and_the_ceiling_hold():
    config = Config(model_floor="sonnet", model_ceiling="sonnet")
    found = {
        phase_model(f"msd-{each}", {}, config).model for each in ("planner", "codebase-mapper")
    }
    assert found == {"sonnet"}


def test_every_shipped_agent_has_a_row():
    agents = [path.stem for path in (ROOT / "agents").glob("msd-*.md")]
    assert agents and [agent for agent in agents if not is_known_agent(agent)] == []
