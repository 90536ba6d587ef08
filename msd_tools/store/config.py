"""`.msd/config.yaml`, and the rule tables that it overrides."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, Literal, get_args

from msd_tools.store.paths import REFERENCES
from msd_tools.store.roles import GATE_AGENTS

CONFIG_FILE = ".msd/config.yaml"
RULES = REFERENCES / "rules"
# Importing the YAML parser would be an eighth of the time of `plan waves`.
_JSON_TABLES = ("contention",)
Severity = Literal["critical", "high", "medium", "low"]
Language = Literal["en", "pt"]
SEVERITIES: tuple[Severity, ...] = get_args(Severity)
SERIOUS = ("critical", "high")


@dataclass(frozen=True)
class Check:
    command: str
    paths: list[str] = field(default_factory=list)
    """Patterns of the files that it concerns. Empty for any."""


# Compared by identity, so that what is compiled from a config can be cached by it.
@dataclass(frozen=True, eq=False)
class Config:
    checks: list[Check] | None = None
    """None means: discover them."""
    check_timeout: int = 1800
    max_attempts: int = 3
    max_parallel: int = 4
    schedule: Literal["plan", "eager"] | None = None
    """None leaves it to the plan's format."""
    language: Language | None = None
    """None leaves it to GSD's settings, then to the plan's own words."""
    blocking_severities: list[str] = field(default_factory=lambda: list(SERIOUS))
    blocking_categories: list[str] = field(default_factory=list)
    model_floor: str | None = None
    model_ceiling: str | None = None
    gate_agents: dict[str, str] = field(default_factory=GATE_AGENTS.copy)
    instructions: dict[str, str] = field(default_factory=dict)
    paths: dict[str, str] = field(default_factory=dict)
    rules: dict[str, Any] = field(default_factory=dict)

    def table(self, name: str) -> Any:
        """A table of `references/rules/` with the user's override. It is shared: only read it."""
        table = shipped_table(name)
        return _merge(table, self.rules[name]) if name in self.rules else table


def load_config(top: Path) -> Config:
    path = top / CONFIG_FILE
    if not path.exists():
        return Config()
    from msd_tools.store.config_file import read_config

    return read_config(path)


def table_names() -> list[str]:
    """The tables that a config may override."""
    names = {*_JSON_TABLES, *(path.stem for path in RULES.glob("*.yaml"))}
    return sorted(names - {"secret_files"})  # Snapshots are taken with no config at hand.


@cache
def shipped_table(name: str) -> Any:
    if name in _JSON_TABLES:
        return json.loads((RULES / f"{name}.json").read_bytes())
    import yaml

    return yaml.load((RULES / f"{name}.yaml").read_bytes(), yaml.CSafeLoader)


def _merge(shipped: Any, override: Any) -> Any:
    """Maps merge by key, a list takes `add` and `remove`, and anything else is replaced."""
    if isinstance(override, dict) and isinstance(shipped, list):
        kept = [item for item in shipped if item not in override.get("remove", [])]
        return [*kept, *override.get("add", [])]
    if isinstance(override, dict) and isinstance(shipped, dict):
        return shipped | {key: _merge(shipped.get(key), value) for key, value in override.items()}
    return override
