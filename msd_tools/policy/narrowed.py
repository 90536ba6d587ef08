"""Changes to a test command or its settings after which fewer tests run, or count."""

from __future__ import annotations

import re
from collections.abc import Iterator

from msd_tools.errors import Json
from msd_tools.policy.patches import FilePatch, Hunk, Line
from msd_tools.policy.paths import matches_file
from msd_tools.policy.suites import compiled

MAX_ITEMS = 200

_ITEM = re.compile(r"""[^\s,"'\[\]]+""")


def find_narrowed(files: list[FilePatch], table: Json) -> Iterator[tuple[FilePatch, Line]]:
    """Each file with the changed line that shows it, once for a hunk and rule."""
    for rule in table["settings"]:
        chosen = [file for file in files if matches_file(file.path, rule.get("files", []))]
        added = [line for file in chosen for line in file.new_lines if line.changed]
        if _shows(rule.get("unless_added", ""), added):
            continue
        for file in chosen:
            if rule.get("old_files_only") and not file.old_path:
                continue
            before = {item for hunk in file.hunks for item in _items(rule, hunk.old)}
            for hunk in file.hunks:
                if _applies(rule, hunk) and (line := _sign(rule, hunk, before, table)):
                    yield file, line


def _code(lines: list[Line]) -> list[Line]:
    return [line for line in lines if not line.text.startswith(("#", "//", "<!--"))]


def _shows(pattern: str, lines: list[Line]) -> bool:
    return any(compiled(pattern).search(line.text) for line in _code(lines))


def _applies(rule: Json, hunk: Hunk) -> bool:
    visible = [Line(0, hunk.heading, False), *hunk.new]
    return (
        ("edits" not in rule or _shows(rule["edits"], [line for line in hunk.old if line.changed]))
        and ("near" not in rule or _shows(rule["near"], visible))
        and not _shows(rule.get("not_near", ""), visible)
    )


def _found(rule: Json, lines: list[Line]) -> list[re.Match[str]]:
    text = "\n".join(line.text for line in _code(lines))
    return list(compiled(rule.get("pattern", "")).finditer(text))


def _items(rule: Json, lines: list[Line]) -> list[str]:
    """The words that the rule's pattern captures, or its whole match if it has no group."""
    items: list[str] = []
    for found in _found(rule, lines):
        items += _ITEM.findall(found[found.lastindex]) if found.lastindex else [found[0]]
    return items


def _sign(rule: Json, hunk: Hunk, before: set[str], table: Json) -> Line | None:
    old, new = _items(rule, hunk.old), _items(rule, hunk.new)
    when = rule.get("when")
    if when == "fewer":
        return _line_with(old, hunk.old) if len(new) < len(old) else None
    if when == "more":
        harmless = compiled(table["never_tests"]).search
        return _line_with([i for i in new if i not in before and not harmless(i)], hunk.new)
    if when == "lower" and len(old) == len(new):
        pairs = (pair for pair in zip(old, new, strict=True) if "".join(pair).isdecimal())
        return _line_with([now for was, now in pairs if int(now) < int(was)], hunk.new)
    return _narrowed_path(rule, hunk, old, new) if when == "narrower" else None


def _narrowed_path(rule: Json, hunk: Hunk, old: list[str], new: list[str]) -> Line | None:
    """The line that drops one of the paths to test, or swaps it for a path below it."""
    was, now = _paths(old), _paths(new)
    emptied = len(_found(rule, hunk.new)) < len(_found(rule, hunk.old))  # which runs all
    has_options = any(item.startswith("-") for item in old)  # whose values look like paths
    if now and now < was and not emptied and not has_options:
        return _line_with(sorted(was - now), hunk.old)
    below = [path for path in now - was if any(_is_below(path, top) for top in was - now)]
    # One command split into several may well run the same tests.
    return _line_with(below, hunk.new) if len(now) <= len(was) else None


def _paths(items: list[str]) -> set[str]:
    """The items other than options and numbers."""
    words = (item for item in items[:MAX_ITEMS] if item[0] != "-" and not item[0].isdigit())
    return {word.removesuffix("/") for word in words}


def _is_below(path: str, top: str) -> bool:
    folder = re.split(r"\.\.\.|\*", top)[0].rstrip("/")
    rest = path.removeprefix(f"{folder}/")
    return bool(folder) and rest != path and not rest.startswith("*")


def _line_with(items: list[str], lines: list[Line]) -> Line | None:
    for line in _code(lines):
        if line.changed and any(item in line.text for item in items[:MAX_ITEMS]):
            return line
    return None
