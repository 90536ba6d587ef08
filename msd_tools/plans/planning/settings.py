"""`.planning/config.json`."""

from __future__ import annotations

import json
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from msd_tools.errors import Json, MsdError
from msd_tools.plans.planning.names import phase_name
from msd_tools.store.config import Config
from msd_tools.store.files import read_text

Value = TypeVar("Value", bool, int, str)
_KINDS = {bool: "true or false", int: "a whole number", str: "text"}
_GRANULARITY_OF_DEPTH = {"quick": "coarse", "comprehensive": "fine"}


class Settings:
    def __init__(self, raw: Json) -> None:
        self.raw = raw

    def _find(self, name: str) -> Any:
        """The value of `section.key`, where the same key at the top level wins."""
        section, _, key = name.rpartition(".")
        nested = self.raw.get(section)
        value = self.raw.get(key)
        return nested.get(key) if value is None and isinstance(nested, dict) else value

    def get(self, name: str, default: Value) -> Value:
        value = self._find(name)
        if isinstance(value, str) and not isinstance(default, str):
            words = {"true": True, "false": False}
            value = int(value) if value.isdecimal() else words.get(value.lower(), value)
        if value is None:
            return default
        if type(value) is not type(default):
            message = f"{name} is {json.dumps(value)}, but must be {_KINDS[type(default)]}"
            raise MsdError("bad_config", message, "Correct it.", ".planning/config.json")
        return type(default)(value)

    def section(self, name: str) -> Settings:
        value = self.raw.get(name)
        return Settings(value if isinstance(value, dict) else {})

    def model(self, section: str, key: str) -> str:
        """An alias in lower case, a full model id as written, or nothing."""
        model = self.section(section).get(key, "").strip()
        return model.lower() if model.isalpha() else model

    @property
    def max_parallel(self) -> int | None:
        """How many plans may run at once. None leaves the limit to MSD's own settings."""
        if not isinstance(self.raw.get("parallelization"), dict):
            return None if self.get("parallelization", True) else 1
        if not all(self.get(f"parallelization.{key}", True) for key in ("enabled", "plan_level")):
            return 1
        return max(self.get("parallelization.max_concurrent_agents", 0), 0) or None

    def capping(self, config: Config) -> Config:
        """MSD's settings, under this project's limit where that is the lower."""
        limit = min(self.max_parallel or config.max_parallel, config.max_parallel)
        return replace(config, max_parallel=limit)

    @property
    def yolo(self) -> bool:
        return self.get("mode", "interactive").lower() == "yolo"

    @property
    def commit_docs(self) -> bool:
        return self.get("planning.commit_docs", True)

    def for_phase(self, number: str) -> Settings:
        """These settings, with what `phase_commit_docs` says of that phase as `commit_docs`."""
        for key, value in self.section("phase_commit_docs").raw.items():
            if phase_name(key)[0] == number != "" and value is not None:
                return Settings(self.raw | {"commit_docs": value})
        return self

    @property
    def commands(self) -> list[str]:
        """The project's own build and test commands."""
        written = (self.get(f"workflow.{kind}_command", "").strip() for kind in ("build", "test"))
        return [command for command in written if command]

    @property
    def sub_repos(self) -> list[str]:
        """The project's folders that are repositories of their own."""
        folders = self._find("planning.sub_repos")
        return [str(each) for each in folders] if isinstance(folders, list) else []

    @property
    def response_language(self) -> str | None:
        """The language in which to address the user, if the project names one."""
        return self.get("response_language", "").strip() or None

    @property
    def verifier(self) -> bool:
        return self.get("workflow.verifier", True)

    @property
    def context_window(self) -> int:
        return self.get("context_window", 200_000)

    @property
    def granularity(self) -> str:
        return self.get("granularity", _GRANULARITY_OF_DEPTH.get(self.get("depth", ""), "standard"))


def load_settings(planning_dir: Path | None) -> Settings:
    """Read config.json. Broken JSON is refused, since defaults could undo what it turns off."""
    if planning_dir is None or not (path := planning_dir / "config.json").is_file():
        return Settings({})
    try:
        raw = json.loads(read_text(path).strip() or "{}")
    except json.JSONDecodeError as error:
        message = f"is not valid JSON: {error.msg}"
        raise MsdError("bad_config", message, "Correct it.", str(path), error.lineno) from None
    except (ValueError, RecursionError):
        raw = None
    if not isinstance(raw, dict):
        raise MsdError("bad_config", "must hold a JSON object", "Correct it.", str(path))
    return Settings(raw)
