"""The names that a journal stores, read from the events' types.

`python -m tests.machine.stored_names` adds new ones to stored_names.txt, and never removes one.
"""

from pathlib import Path

from msgspec import inspect

from msd_tools.engine.journal_format import EVENTS

PINNED = Path(__file__).with_suffix(".txt")
_RECORDS = (inspect.StructType, inspect.DataclassType)
_SCALARS = {
    inspect.StrType: "é\n",
    inspect.IntType: 7,
    inspect.FloatType: 1.5,
    inspect.BoolType: True,
    inspect.AnyType: "any",
}


def pinned_names():
    """Each line has a place in an event, then the fields or the values that are stored there."""
    names = set()
    for line in PINNED.read_text("utf-8").splitlines():
        place, _, words = line.partition(":")
        names.update((place, word) for word in words.split())
    return names


def stored_names():
    return {name for event in EVENTS.values() for name in _names(inspect.type_info(event), "")}


def _names(kind, place):
    if isinstance(kind, _RECORDS):
        if tag := getattr(kind, "tag", None):
            place = f"{place}.{tag}".lstrip(".")
            yield place, kind.tag_field
        for field in kind.fields:
            yield place, field.encode_name
            yield from _names(field.type, f"{place}.{field.encode_name}")
    elif isinstance(kind, inspect.EnumType):
        yield from ((place, member.value) for member in kind.cls)
    elif isinstance(kind, inspect.LiteralType):
        yield from ((place, value) for value in kind.values if value)
    elif isinstance(kind, inspect.UnionType):
        for each in kind.types:
            yield from _names(each, place)
    elif inner := getattr(kind, "item_type", None) or getattr(kind, "value_type", None):
        yield from _names(inner, place)


def example(kind):
    """A stored value of this type, with every field filled in."""
    match kind:
        case inspect.StructType() | inspect.DataclassType():
            tag = {kind.tag_field: kind.tag} if getattr(kind, "tag", None) else {}
            return tag | {field.encode_name: example(field.type) for field in kind.fields}
        case inspect.EnumType():
            return list(kind.cls)[-1].value
        case inspect.LiteralType():
            return kind.values[-1]
        case inspect.UnionType():
            return example(next(t for t in kind.types if not isinstance(t, inspect.NoneType)))
        case inspect.ListType():
            return [example(kind.item_type)]
        case inspect.TupleType():
            return [example(each) for each in kind.item_types]
        case inspect.DictType():
            return {example(kind.key_type): example(kind.value_type)}
    return _SCALARS[type(kind)]


if __name__ == "__main__":
    places = {}
    for place, word in sorted(pinned_names() | stored_names()):
        places.setdefault(place, []).append(word)
    lines = [f"{place}: {' '.join(words)}\n" for place, words in places.items()]
    PINNED.write_text("".join(lines), "utf-8")
