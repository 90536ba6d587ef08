"""The JSON Schemas in `references/schemas/`, and their errors in plain words."""

from __future__ import annotations

import json
import reprlib
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from msd_tools.errors import Json
from msd_tools.store.paths import REFERENCES

if TYPE_CHECKING:
    from jsonschema import ValidationError

TYPE_NAMES = {str: "string", bool: "boolean", int: "integer", list: "array", dict: "object"}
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
    """The keys and indexes that lead to the wrong value."""
    problem: str

    def __str__(self) -> str:
        steps = (f"[{key}]" if isinstance(key, int) else f".{key}" for key in self.keys)
        return f"{''.join(steps).removeprefix('.') or 'the top level'} {self.problem}"


@cache
def load_schema(name: str) -> Json:
    schema: Json = json.loads((REFERENCES / "schemas" / f"{name}.json").read_bytes())
    return schema


def faults(schema: Json, data: Any) -> list[Fault]:
    """Every way in which `data` breaks `schema`."""
    from jsonschema import Draft202012Validator  # Slow to import, and most calls validate nothing.

    found = []
    for error in Draft202012Validator(schema).iter_errors(data):
        found += _in_words(error)
    # Each missing key has an error of its own, from which all of them are listed.
    return list({str(fault): fault for fault in found}.values())


def nearest(word: object, choices: Iterable[object]) -> str:
    """The end of a sentence about a wrong `word`: what was probably meant, or all that fits."""
    names = [str(choice) for choice in choices]
    close = get_close_matches(str(word)[:100].lower(), names, 1)
    return f"did you mean {close[0]}?" if close else f"use one of: {', '.join(names)}"


def _in_words(error: ValidationError) -> list[Fault]:
    keys = list(error.absolute_path)
    value: Any = error.instance
    wanted: Any = error.validator_value
    schema: Any = error.schema
    if "propertyNames" in error.absolute_schema_path and error.validator == "enum":
        return [_unknown_key(keys, value, wanted)]
    if error.validator == "additionalProperties":
        known = schema.get("properties", {})
        return [_unknown_key(keys, key, known) for key in value if key not in known]
    if error.validator == "required":
        return [Fault([*keys, key], "is missing") for key in wanted if key not in value]
    return [Fault(keys, _problem(error))]


def _unknown_key(keys: Keys, key: object, known: Iterable[object]) -> Fault:
    return Fault([*keys, str(key)], f"is not a known key; {nearest(key, known)}")


def _problem(error: ValidationError) -> str:
    wanted: Any = error.validator_value
    match str(error.validator):
        case "enum":
            return f"cannot be {reprlib.repr(error.instance)}; {nearest(error.instance, wanted)}"
        case "type":
            kinds = [wanted] if isinstance(wanted, str) else wanted
            names = " or ".join(_KINDS.get(kind, kind) for kind in kinds)
            return f"must be {names}, not {reprlib.repr(error.instance)}"
        case "minimum":
            return f"must be {wanted} or more"
        case "pattern" | "minItems":
            return "must not be empty"
    return f"is wrong: {error.message}"
