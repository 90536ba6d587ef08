"""Reading a config file that exists: each mistake is refused with its line."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from msd_tools.errors import Json, MsdError
from msd_tools.store.config import CONFIG_FILE, Check, Config, shipped_table, table_names
from msd_tools.store.files import read_text
from msd_tools.store.roles import AGENT_ROLES, GATE_AGENTS, GATES
from msd_tools.store.schemas import TYPE_NAMES, Fault, faults, load_schema

MAX_CHARACTERS = 100_000
MAX_VALUES = 20_000
_CLOSED = {"additionalProperties": False}

Lines = dict[tuple[str | int, ...], int]


def read_config(path: Path) -> Config:
    # Text pasted from a web page has no-break spaces, which neither YAML nor a shell splits at.
    data, lines = _parse(read_text(path).replace("\xa0", " "))
    if isinstance(data, dict):
        data = {key: value for key, value in data.items() if value is not None}
    if fault := next(_faults(data), None):
        ways = (tuple(fault.keys[:size]) for size in range(len(fault.keys), -1, -1))
        raise _refusal(str(fault), next((lines[way] for way in ways if way in lines), None))
    # JSON Schema takes 3.0 for a whole number.
    settings: Json = {key: int(v) if isinstance(v, float) else v for key, v in data.items()}
    if "checks" in data:
        checks = ({"command": each} if isinstance(each, str) else each for each in data["checks"])
        settings["checks"] = [Check(**check) for check in checks]
    settings["gate_agents"] = GATE_AGENTS | data.get("gate_agents", {})
    return Config(**settings)


def _schema() -> Json:
    """The config's schema, with the names of the roles filled in."""
    schema, gates = load_schema("config"), list(GATES)
    names = {
        "gate": {"enum": gates},
        "role": {"enum": list(AGENT_ROLES)},
        "gates": {"enum": [gates[:count] for count in range(len(gates) + 1)]},
    }
    return schema | {"$defs": schema["$defs"] | names}


def _refusal(message: str, line: int | None = None) -> MsdError:
    hint = "Mend that line; MSD's docs/configuration.md lists every key."
    return MsdError("bad_config", message, hint, CONFIG_FILE, line)


def _parse(text: str) -> tuple[Any, Lines]:
    if len(text) > MAX_CHARACTERS:
        raise _refusal("is over the limit of 100,000 characters")
    try:
        # The Python loader, since deep nesting crashes the C one instead of raising.
        loader = yaml.SafeLoader(text)
        root = loader.get_single_node()
        lines = _lines(root) if root else {}
        data = loader.construct_document(root) if root else None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        raise _refusal(f"is not valid YAML: {error.problem}", line) from None
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise _refusal(f"is not valid YAML: {error}") from None
    return {} if data is None else data, lines


def _lines(root: yaml.Node) -> Lines:
    """The line of every key and item. YAML would let a repeated key silently replace the first."""
    lines: Lines = {}
    pending: list[tuple[tuple[str | int, ...], yaml.Node]] = [((), root)]
    while pending:
        keys, node = pending.pop()
        if isinstance(node, yaml.ScalarNode):
            continue
        for index, child in enumerate(node.value):
            name, value = child if isinstance(child, tuple) else (child, child)
            key = name.value if name is not value and isinstance(name.value, str) else index
            if (*keys, key) in lines:
                raise _refusal(f"{key} is set twice", name.start_mark.line + 1)
            lines[(*keys, key)] = name.start_mark.line + 1
            pending.append(((*keys, key), value))
        if len(lines) > MAX_VALUES or len(keys) > 20:
            raise _refusal("is over the limit of 20,000 values or 20 levels")
    return lines


def _faults(data: Any) -> Iterator[Fault]:
    """Take only the first, since each test relies on those before it."""
    schema = _schema()
    yield from faults(schema, data)
    if "rules" in data:
        # An override must name a table, keep to its top-level keys, and have its shape.
        tables: Json = {name: {} for name in table_names()}
        for name in tables.keys() & data["rules"].keys():
            tables[name] = _shape([shipped_table(name)], extensible=True) | _CLOSED
        yield from faults({"properties": {"rules": {"properties": tables, **_CLOSED}}}, data)
    order = schema["$defs"]["model"]["enum"]
    floor, ceiling = data.get("model_floor", order[0]), data.get("model_ceiling", order[-1])
    if order.index(floor) > order.index(ceiling):
        yield Fault(["model_floor"], f"is {floor}, which is above model_ceiling ({ceiling})")
    # A run writes to these, and the config may come with someone else's repository.
    for key, path in data.get("paths", {}).items():
        if not {"..", ".git"}.isdisjoint(path.replace("\\", "/").lower().split("/")):
            yield Fault(["paths", key], "must stay inside the repository, and out of .git")


def _shape(examples: list[Any], extensible: bool) -> Json:
    """A schema for values like these. Only a shipped list is `extensible` by add and remove."""
    if not examples or any(type(each) is not type(examples[0]) for each in examples):
        return {}
    if isinstance(examples[0], list):
        items = _shape([item for each in examples for item in each], extensible=False)
        listed = {"type": "array", "items": items}
        edits = {"type": ["array", "object"], "properties": {"add": listed, "remove": listed}}
        return listed | edits | _CLOSED if extensible else listed
    if isinstance(examples[0], dict):
        values: dict[Any, list[Any]] = {}
        for each in examples:
            for key, value in each.items():
                values.setdefault(key, []).append(value)
        others = [value for alike in values.values() for value in alike]
        return {
            "type": "object",
            "properties": {key: _shape(alike, extensible) for key, alike in values.items()},
            "additionalProperties": _shape(others, extensible=False),
        }
    return {"type": kind} if (kind := TYPE_NAMES.get(type(examples[0]))) else {}
