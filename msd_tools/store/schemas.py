"""The JSON Schemas in `references/schemas/`, and their errors in plain words."""

from __future__ import annotations

import json
import re
import reprlib
from collections.abc import Iterable, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from msd_tools.errors import Json
from msd_tools.store.paths import REFERENCES

if TYPE_CHECKING:
    from jsonschema import ValidationError

TYPE_NAMES = {str: "string", bool: "boolean", int: "integer", list: "array", dict: "object"}
_PLAIN_KEYWORDS = {
    *("$schema", "$defs", "$ref", "title", "default", "x-also", "type", "enum", "pattern"),
    *("minimum", "items", "minItems", "required", "properties", "propertyNames"),
    "additionalProperties",
}
_KINDS = {
    "array": "a list",
    "boolean": "true or false",
    "integer": "a whole number",
    "number": "a number",
    "object": "a map",
    "string": "text",
}

Keys = Sequence[str | int]


class Fault(NamedTuple):
    keys: Keys
    """The way to the wrong value."""
    problem: str

    def __str__(self) -> str:
        steps = (f"[{key}]" if isinstance(key, int) else f".{key}" for key in self.keys)
        return f"{''.join(steps).removeprefix('.') or 'the top level'} {self.problem}"


@cache
def load_schema(name: str) -> Json:
    schema: Json = json.loads((REFERENCES / "schemas" / f"{name}.json").read_bytes())
    return schema


def first_fault(schema: Json, data: Any) -> Fault | None:
    # Importing jsonschema would double the time of a hook, so sound data gets by without it.
    if plainly_fits(schema, data, schema.get("$defs", {})):
        return None
    from jsonschema import Draft202012Validator

    error = next(Draft202012Validator(schema).iter_errors(data), None)
    return _in_words(error) if error else None


def plainly_fits(schema: Json | bool, value: Any, defs: Json) -> bool:
    """True only if it is valid. Anything doubtful, an unknown keyword too, is jsonschema's call."""
    if isinstance(schema, bool):
        return schema
    kind = TYPE_NAMES.get(type(value))
    if kind is None or not schema.keys() <= _PLAIN_KEYWORDS:
        return False
    if "$ref" in schema and not plainly_fits(defs[schema["$ref"].split("/")[-1]], value, defs):
        return False
    if kind not in _listed(schema.get("type", kind)) or value not in schema.get("enum", [value]):
        return False
    if kind == "string":
        return bool(re.search(schema.get("pattern", ""), value))
    if kind == "array":
        fitting = (plainly_fits(schema.get("items", True), item, defs) for item in value)
        return len(value) >= schema.get("minItems", 0) and all(fitting)
    if kind == "object":
        known, others = schema.get("properties", {}), schema.get("additionalProperties", True)
        return value.keys() >= set(schema.get("required", [])) and all(
            plainly_fits(schema.get("propertyNames", True), key, defs)
            and plainly_fits(known.get(key, others), each, defs)
            for key, each in value.items()
        )
    return bool(value >= schema.get("minimum", value))


def nearest(word: object, choices: Iterable[object]) -> str:
    """The end of a sentence about a wrong `word`: what was probably meant, or all that fits."""
    from difflib import get_close_matches

    names = [str(choice) for choice in choices]
    close = get_close_matches(str(word)[:100].lower(), names, 1)
    return f"did you mean {close[0]}?" if close else f"use one of: {', '.join(names)}"


def _in_words(error: ValidationError) -> Fault:
    keys = list(error.absolute_path)
    value: Any = error.instance
    wanted: Any = error.validator_value
    schema: Any = error.schema
    if "propertyNames" in error.absolute_schema_path:
        return Fault([*keys, str(value)], f"is not a known key; {nearest(value, wanted)}")
    match str(error.validator):
        case "additionalProperties":
            key = next(key for key in value if key not in schema["properties"])
            advice = nearest(key, schema["properties"])
            return Fault([*keys, str(key)], f"is not a known key; {advice}")
        case "required":
            return Fault([*keys, next(key for key in wanted if key not in value)], "is missing")
        case "enum":
            return Fault(keys, f"cannot be {reprlib.repr(value)}; {nearest(value, wanted)}")
        case "type":
            kinds = " or ".join(map(_KINDS.__getitem__, _listed(wanted)))
            return Fault(keys, f"must be {kinds}, not {reprlib.repr(value)}")
        case "minimum":
            return Fault(keys, f"must be {wanted} or more")
        case "pattern" | "minItems":
            return Fault(keys, "must not be empty")
    return Fault(keys, f"is wrong: {error.message}")


def _listed(kinds: str | list[str]) -> list[str]:
    return [kinds] if isinstance(kinds, str) else kinds
