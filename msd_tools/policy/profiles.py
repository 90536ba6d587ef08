"""Which model an msd-* agent gets from `.planning/config.json`, and why."""

from __future__ import annotations

import json
import re

from msd_tools.errors import Json
from msd_tools.plans.planning.settings import Settings
from msd_tools.policy.models import WEAKEST_FIRST, Choice, within_bounds
from msd_tools.store.config import RULES, Config

_TIERS = ("light", "standard", "heavy")
_TABLE: Json = json.loads((RULES / "profiles.json").read_bytes())


def is_known_agent(agent: str) -> bool:
    return _bare(agent) in _TABLE["agents"]


def phase_model(agent: str, raw: Json, config: Config, attempt: int = 1) -> Choice:
    """An agent's model under `raw`, the parsed config.json. The first attempt is 1."""
    model, reason = _choose(_bare(agent), Settings(raw), attempt)
    # The Agent tool takes only aliases, so a full model id stands for its family.
    alias = next((each for each in WEAKEST_FIRST if each in model.lower()), None)
    if model not in (alias, "inherit"):
        reason += f", {alias or 'inherit'} in place of {model}"
    return within_bounds(Choice(alias, None, reason), config)


def _bare(agent: str) -> str:
    return re.sub(r"^(msd:)?([gm]sd-)?", "", agent.lower())


def _choose(name: str, settings: Settings, attempt: int) -> tuple[str, str]:
    """The model from the first setting that gives one, and the reason."""
    row = _TABLE["other_agents"] | _TABLE["agents"].get(name, {})
    for key in (f"msd-{name}", f"gsd-{name}", name):
        if model := settings.model("model_overrides", key):
            return model, f"model_overrides: {key}"
    if routed := _routed(row["tier"], attempt, settings):
        return routed
    if settings.raw.get("resolve_model_ids") == "omit":
        return "inherit", "resolve_model_ids: omit"
    if model := settings.model("models", row["stage"]):
        return model, f"models: {row['stage']}"
    written = settings.get("model_profile", "balanced")
    profile = written.strip().lower()
    models = {each: row[each] for each in ("quality", "balanced", "budget")}
    models |= {"adaptive": _TABLE["adaptive"][row["tier"]], "inherit": "inherit"}
    if profile not in models:
        return row["balanced"], f"model_profile: balanced, since {written!r} is no profile"
    return models[profile], f"model_profile: {profile}"


def _routed(tier: str, attempt: int, settings: Settings) -> tuple[str, str] | None:
    """The model under `dynamic_routing`, where each failed attempt may climb one tier."""
    routing = settings.section("dynamic_routing")
    if not routing.get("enabled", False):
        return None
    allowed = routing.get("max_escalations", 1) if routing.get("escalate_on_failure", True) else 0
    start = _TIERS.index(tier)
    climbed = _TIERS[start : start + max(min(attempt - 1, allowed), 0) + 1]
    for reached in reversed(climbed):
        if model := routing.model("tier_models", reached):
            note = "" if reached == climbed[0] else f", escalated, attempt={attempt}"
            return model, f"dynamic_routing: {reached}{note}"
    return None
