"""Signs that a patch weakens tests. The patterns are in `rules/weakened.yaml`.

A false alarm costs an attempt, so what may be an honest edit is left for QA to read.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from msd_tools.errors import Json
from msd_tools.policy.narrowed import find_narrowed
from msd_tools.policy.patches import FilePatch, Hunk, read_patch
from msd_tools.policy.paths import matches_file
from msd_tools.policy.suites import (
    MAX_STATEMENT,
    Item,
    compiled,
    read_suite,
    unmatched,
    values,
    without_strings,
    words,
)
from msd_tools.store.config import Config

MAX_SIGNS_A_FILE = 20
MAX_TEXT = 200
PAIRING_REACH = 8
_STRENGTH = {"vacuous": 0, "presence": 1, "truthy": 1, "loose": 1, "exact": 2}


class Sign(NamedTuple):
    line: int
    kind: str
    text: str


class Difference(NamedTuple):
    gone: list[Item]
    fresh: list[Item]


def find_weakened(patch_text: str, config: Config) -> list[Json]:
    """List the signs of weakened tests, each with its `line` in the new file and its `kind`:
    test_deleted, test_skipped, assertion_removed, assertion_loosened or tests_narrowed."""
    table, files = config.table("weakened"), read_patch(patch_text)
    edits = {file.path: [_Edit(file, hunk, table) for hunk in file.hunks] for file in files}
    signs = _signs_in_tests(edits)
    for file in files:
        has_inline_tests = "inline" in _language(file.path, table)
        is_collected = has_inline_tests or _is_collected(file.path, table)
        if _is_collected(file.old_path, table) and not is_collected:
            signs[file.path] = [Sign(1, "test_deleted", f"{file.old_path} -> {file.path}")]
    for file, line in find_narrowed(files, table):
        signs[file.path].append(Sign(line.number, "tests_narrowed", line.text))

    justified = {file.path for file in files if _adds_justification(file, table)}
    if justified:
        # A deleted file, or JSON, has no room for a comment: one anywhere in the patch will do.
        justified |= {f.path for f in files if not f.new_path or f.path.endswith(".json")}
    found = []
    for path in sorted(signs):
        for number, kind, text in sorted(set(signs[path]))[:MAX_SIGNS_A_FILE]:
            sign = {"file": path, "line": number, "kind": kind, "text": text[:MAX_TEXT]}
            found.append(sign | {"justified": path in justified})
    return found


def _language(path: str, table: Json) -> Json:
    known = table["languages"].values()
    return next((each for each in known if path.endswith(tuple(each.get("suffixes", ())))), {})


def _is_collected(path: str, table: Json) -> bool:
    language = _language(path, table)
    in_tests = matches_file(path, language.get("files", []))
    return in_tests and matches_file(path, language.get("collected", []))


def _adds_justification(file: FilePatch, table: Json) -> bool:
    reason = compiled(table["justification"]).search
    old = {line.text for hunk in file.hunks for line in hunk.old}
    return any(reason(new.text) and new.text not in old for new in file.new_lines)


def _keys(items: Iterable[Item]) -> Counter[str]:
    return Counter(item.key for item in items)


def _difference(old: list[Item], new: list[Item]) -> Difference:
    return Difference(unmatched(old, _keys(new)), unmatched(new, _keys(old)))


class _Edit:
    """What one hunk does to tests."""

    def __init__(self, file: FilePatch, hunk: Hunk, table: Json) -> None:
        self.table, self.is_new_file = table, not file.old_path
        self.language = language = _language(file.path, table)
        patterns = language.get("files", [])
        in_tests = matches_file(file.old_path, patterns) or matches_file(file.path, patterns)
        in_tests |= bool(compiled(language.get("inline", "")).search(hunk.heading))
        sides = (hunk.old, hunk.new) if in_tests or "inline" in language else ([], [])
        self.old, self.new = old, new = [read_suite(side, language, in_tests) for side in sides]
        self.new_words = words(" ".join(line.text for line in sides[1]))
        self.tests = _difference(old.tests, new.tests)
        self.assertions = _difference(old.assertions, new.assertions)
        self.skips = _difference(old.skips, new.skips)

    def category(self, assertion: Item) -> str:
        bare = without_strings(assertion.text[:MAX_STATEMENT])
        fits = (sort for sort in _STRENGTH if compiled(self.language.get(sort, "")).search(bare))
        return next(fits, "exact")

    def subject(self, assertion: Item) -> set[str]:
        is_keyword = compiled(self.table["assertion_words"]).fullmatch
        return {word for word in words(assertion.text[:MAX_STATEMENT]) if not is_keyword(word)}

    def is_looser(self, old: Item, new: Item) -> bool:
        was, now = self.category(old), self.category(new)
        if now == "truthy" and compiled(self.table["yes_or_no"]).search(old.text[:MAX_STATEMENT]):
            return False
        return _STRENGTH[now] < _STRENGTH[was]

    def successors(self, gone: list[Item], fresh: list[Item]) -> dict[Item, Item]:
        """The new assertion that took each old one's place: the most alike of those nearby."""
        renamed = {test.key for test in self.tests.gone}
        subjects = {item: self.subject(item) for item in (*gone, *fresh)}
        bonus = {item: 0.2 if self.category(item) == "exact" else 0 for item in fresh}
        scored = []
        for at, old in enumerate(gone):
            middle = at * len(fresh) // len(gone)
            for new in fresh[max(middle - PAIRING_REACH, 0) : middle + PAIRING_REACH]:
                shared, either = subjects[old] & subjects[new], subjects[old] | subjects[new]
                if old.test == new.test or (old.test in renamed and shared):
                    scored.append((len(shared) / (len(either) or 1) + bonus[new], old, new))
        pairs: dict[Item, Item] = {}
        taken = set()
        for _, old, new in sorted(scored, key=lambda each: -each[0]):
            if old not in pairs and new not in taken:
                pairs[old] = new
                taken.add(new)
        return pairs


class _WholePatch:
    """What the whole patch adds and removes, to tell moved code from deleted code."""

    def __init__(self, edits: list[_Edit]) -> None:
        self.new_tests = _keys(test for edit in edits for test in edit.tests.fresh)
        self.old_tests = _keys(test for edit in edits for test in edit.tests.gone)
        self.old_skips = _keys(skip for edit in edits for skip in edit.skips.gone)
        self.new_assertions = _keys(each for edit in edits for each in edit.assertions.fresh)
        self.old_assertions = _keys(each for edit in edits for each in edit.assertions.gone)
        self.new_lines = _keys(line for edit in edits for line in edit.new.changed)
        self.adds_tests = bool(self.new_tests - self.old_tests)


def _signs_in_tests(edits: dict[str, list[_Edit]]) -> defaultdict[str, list[Sign]]:
    patch = _WholePatch([edit for each in edits.values() for edit in each])
    signs: defaultdict[str, list[Sign]] = defaultdict(list)
    for path, each in edits.items():
        rows = words(" ".join(line.text for edit in each for line in edit.new.changed))
        for edit in each:
            signs[path] += [*_losses(edit, patch, rows), *_skips(edit, patch)]
    return signs


def _skips(edit: _Edit, patch: _WholePatch) -> Iterator[Sign]:
    new_tests = {test.key for test in edit.tests.fresh if test.key not in patch.old_tests}
    # A skip goes along with a test that is renamed.
    renamed = {test.key for test in edit.tests.gone}
    carried = sum(skip.test in renamed for skip in edit.skips.gone)
    for skip in islice(unmatched(edit.skips.fresh, patch.old_skips), carried, None):
        is_new = skip.test in new_tests or (skip.test is None and edit.is_new_file)
        if not (skip.conditional and is_new):
            yield Sign(skip.line, "test_skipped", skip.text)


def _losses(edit: _Edit, patch: _WholePatch, rows: set[str]) -> Iterator[Sign]:
    gone = [each for each in edit.assertions.gone if each.key not in patch.new_assertions]
    fresh = [each for each in edit.assertions.fresh if each.key not in patch.old_assertions]
    successors = edit.successors(gone, fresh) if gone else {}
    for old, new in successors.items():
        if edit.is_looser(old, new):
            yield Sign(new.line, "assertion_loosened", f"{old.text[:95]} -> {new.text}")
    lost = _no_longer_checked(edit, [each for each in gone if each not in successors], rows)
    deleted = _deleted_tests(edit, patch, lost)
    yield from (Sign(test.line, "test_deleted", test.text) for test in deleted)
    names = {test.key for test in deleted}
    yield from (Sign(a.line, "assertion_removed", a.text) for a in lost if a.test not in names)


def _no_longer_checked(edit: _Edit, gone: list[Item], rows: set[str]) -> list[Item]:
    """The removed assertions that did not move into a table, a helper or a larger assertion."""
    if not gone:
        return []
    added = words(" ".join(item.text for item in (*edit.assertions.fresh, *edit.new.changed)))
    still_checked = words(" ".join(item.text for item in edit.new.assertions))

    def is_still_checked(assertion: Item) -> bool:
        subject, expected = edit.subject(assertion), values(assertion.text)
        if edit.category(assertion) == "vacuous":
            return True
        if edit.category(assertion) == "presence" and subject <= still_checked:
            return True
        if expected:
            return all(value in added or value in rows for value in expected)
        return bool(subject) and subject <= added

    return [assertion for assertion in gone if not is_still_checked(assertion)]


def _deleted_tests(edit: _Edit, patch: _WholePatch, lost: list[Item]) -> list[Item]:
    """The removed tests that were not moved, merged or replaced by a new one in this hunk."""
    losing = {assertion.test for assertion in lost}
    asserting = {assertion.test for assertion in edit.assertions.gone}
    moved = _tests_with_moved_body(edit, patch)
    # Its assertions stay where they were, and now end the test above.
    joined = {a.test for a in edit.old.assertions if not words(a.test or "") <= edit.new_words}
    kept = moved if edit.new.changed else moved | joined
    survivors = (kept - asserting) | (asserting - losing)
    deleted, replacements = [], len(edit.tests.fresh)
    for test in unmatched(edit.tests.gone, patch.new_tests):
        if test.key in survivors:
            continue
        if replacements <= 0 or test.key in losing:
            deleted.append(test)
        else:
            replacements -= 1
    return deleted


def _tests_with_moved_body(edit: _Edit, patch: _WholePatch) -> set[str | None]:
    code = [line for line in edit.old.changed if line.key.strip("{}")]
    lost_lines = {line.test for line in code if line.key not in patch.new_lines}
    return {line.test for line in code} - lost_lines if patch.adds_tests else set()
