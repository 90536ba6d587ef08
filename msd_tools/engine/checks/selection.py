"""Where a run's checks come from: the flag, the config, or the plan and the manifests.

The recipes for manifests are in `rules/checks.yaml`.
"""

from __future__ import annotations

import json
import re
import shlex
from pathlib import Path

from msd_tools.engine.context import RunContext
from msd_tools.errors import Json
from msd_tools.machine.enums import RunState
from msd_tools.machine.events.run import CheckChoice
from msd_tools.store.config import Check, Config
from msd_tools.store.paths import has_git, top_or_here

MAX_FILES_READ = 50
MAX_BYTES_READ = 1_000_000


def as_checks(commands: list[str]) -> list[Check]:
    return [Check(command) for command in dict.fromkeys(commands)]


def candidates(context: RunContext, config: Config) -> list[list[str]]:
    """Lists of commands, best first. More than one means that the user has to choose."""
    plan = context.plan
    found = discover_checks(plan.top / plan.project, config)
    if not found:
        return [plan.commands] if plan.commands else []
    named = [commands for commands in found if set(commands) & set(plan.commands)]
    return [[*plan.commands, *commands] for commands in named or found]


def choose_checks(context: RunContext, config: Config, flag: list[str]) -> CheckChoice:
    """The run's checks. An earlier start's hold, so that no agent narrows them in a manifest."""
    earlier = context.run.checks
    if flag:
        return CheckChoice(as_checks(flag), "flag")
    flag_holds = earlier.source == "flag" and context.run.state is not RunState.COMPLETED
    if config.checks is not None and not flag_holds:
        return CheckChoice(config.checks, "config")
    if earlier.source in ("flag", "user") or (earlier.chosen and earlier.source == "project"):
        return CheckChoice(earlier.chosen, earlier.source)
    found = candidates(context, config)
    if len(found) > 1:
        return CheckChoice(None, "project", found)
    return CheckChoice(as_checks(found[0] if found else []), "project")


def discover_checks(folder: Path, config: Config) -> list[list[str]]:
    """Candidate lists of commands to run in `folder`, best first. Nothing is run."""
    table = config.table("checks")
    own = [rule["run"] for rule in table["task_runners"] if _holds(rule, folder, table)]
    found = _of_toolchains(folder, table) or ([] if own else _of_subfolders(folder, table))
    together = [[command for each in found for command in each]] if len(found) > 1 else []
    return [list(commands) for commands in (*own, *together, *found)]


def _of_toolchains(folder: Path, table: Json) -> list[list[str]]:
    def first(rules: list[Json]) -> Json:
        return next((rule for rule in rules if _holds(rule, folder, table)), {})

    found = []
    for toolchain in table["toolchains"].values():
        if recipe := first(toolchain.get("recipes", [])):
            prefix = _prefix(first(toolchain.get("runners", [])), folder)
            dashes = " --" if prefix == "npm" else ""
            commands = [*first(toolchain.get("before", [])).get("run", []), *recipe["run"]]
            found.append([c.replace("{run}", prefix).replace("{dashes}", dashes) for c in commands])
    return found


def _prefix(runner: Json, folder: Path) -> str:
    said = _said(runner, folder)
    name = said.groupdict().get("name") if said else None
    return str(runner.get("prefix", "")).replace("{name}", name or "")


def _of_subfolders(folder: Path, table: Json) -> list[list[str]]:
    found = []
    for inner in sorted({path for pattern in table["subfolders"] for path in folder.glob(pattern)}):
        is_foreign = inner.name.startswith(".") or inner.name in table["not_projects"]
        if not is_foreign and _may_be_project(inner):
            enter = f"cd {shlex.quote(f'./{inner.relative_to(folder)}')} && "
            found += [[enter + each for each in run] for run in _of_toolchains(inner, table)]
    return found


def _may_be_project(folder: Path) -> bool:
    try:
        return folder.is_dir() and not folder.is_symlink() and not has_git(folder)
    except PermissionError:
        return False


def _holds(rule: Json, folder: Path, table: Json) -> bool:
    """Whether the folder meets every condition of the rule."""
    if "has" in rule and not any(_has(folder, name) for name in rule["has"]):
        return False
    if "above" in rule:
        top = top_or_here(folder)
        places = (folder.resolve(), *folder.resolve().parents)
        inside = (place for place in places if place.is_relative_to(top))
        if not any((place / name).exists() for place in inside for name in rule["above"]):
            return False
    if "script" in rule and re.search(table["placeholder"], _script(folder, rule["script"])):
        return False
    return "says" not in rule or bool(_said(rule, folder))


def _has(folder: Path, name: str) -> bool:
    return (folder / name).exists() or ("*" in name and any(folder.glob(name)))


def _said(rule: Json, folder: Path) -> re.Match[str] | None:
    for name, pattern in rule.get("says", {}).items():
        for path in sorted(folder.glob(name))[:MAX_FILES_READ]:
            if found := re.search(pattern, _text(path), re.M):
                return found
    return None


def _script(folder: Path, name: str) -> str:
    text = _text(folder / "package.json")
    try:
        script = json.loads(text)["scripts"][name]
    except (LookupError, TypeError):
        return ""
    except (ValueError, RecursionError):
        # The check will then fail and name the fault, where "no tests" would hide it.
        return name if f'"{name}"' in text else ""
    return script if isinstance(script, str) else ""


def _text(path: Path) -> str:
    """The start of the file's text; empty if it is missing, unreadable or no plain file."""
    try:
        if not path.is_file():
            return ""
        with path.open("rb") as stream:
            data = stream.read(MAX_BYTES_READ)
    except OSError:
        return ""
    # PowerShell's `pip freeze > requirements.txt` writes UTF-16.
    encoding = "utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
    return data.decode(encoding, errors="replace").replace("\r\n", "\n")
