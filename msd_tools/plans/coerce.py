"""Agents' JSON, converted to a schema's types and words wherever the meaning is clear."""

from __future__ import annotations

import re
from typing import Any

from msd_tools.errors import Json
from msd_tools.plans.text import fold

_TRUTH = {"true": True, "yes": True, "sim": True, "false": False, "no": False, "nao": False}


def word_of(value: object) -> str:
    """A verdict or other keyword without its case, accents and decoration."""
    return "_".join(re.findall(r"[a-z0-9]+", fold(str(value))))


def coerce(value: Any, schema: Json) -> Any:
    """`value` as `schema` wants it. What is unclear stays as it is, for validation to refuse.

    A schema's `x-also` lists other words for its `enum` values.
    """
    if "enum" in schema:
        if value == "":
            return None
        word, also = word_of(value), schema.get("x-also", {})
        same = (each for each in schema["enum"] if word in (word_of(each), *also.get(each, [])))
        return next(same, value)
    match schema.get("type"), value:
        case "object", dict():
            return _coerce_object(value, schema)
        case "array", list():
            return [coerce(item, schema["items"]) for item in value if item is not None]
        case "array", str() if schema["items"]["type"] == "string":
            return [value] if value.strip() else []
        case "string", int() | float() if not isinstance(value, bool):
            return str(value)
        case "string", list() if all(isinstance(item, str) for item in value):
            return "\n".join(value)
        case "boolean", str():
            return _TRUTH.get(word_of(value), value)
        case "integer", _:
            # The only integer is a line, which is optional; a range gives its start.
            number = re.search(r"[0-9]{1,9}", str(value))
            return int(number[0]) if number else None
    return value


def _coerce_object(data: Json, schema: Json) -> Json:
    known = schema.get("properties", {})
    given = {key: value for key, value in data.items() if value is not None}
    tidy = {key: coerce(value, known.get(key, {})) for key, value in given.items()}
    defaults = {key: each["default"] for key, each in known.items() if "default" in each}
    return defaults | {key: value for key, value in tidy.items() if value is not None}
