"""What a step's words say of its kind: by hand, test-first, or only a run of the tests."""

from __future__ import annotations

import re

from msd_tools.plans.checklist.boxes import LEGEND, Box
from msd_tools.plans.checklist.steps import Steps

_TAGS = re.compile(r"^(?:(?:\[[\w?-]{1,12}\]|\(P\)|[-–—:])\s+)+")
_FAILING_TESTS = re.compile(
    r"\b(?:write|add|create) (?:an? )?failing\b|\btests? (?:\w{1,20} ){0,2}(?:must|should|to) fail"
    r"|\b(?:ensure|confirm|verify|watch) (?:that )?(?:they|it|the tests?) fails?\b"
    r"(?! with| when)|\btests?[- ]first\b|\bdevem falhar\b",
    re.I,
)
_MUST_FAIL = re.compile(r"\b(?:must|should|ensure they|devem) (?:fail|falhar)\b", re.I)
_TESTS_TITLE = re.compile(r"\W*(?:tests for|testes para)\b", re.I)
_MANUAL = re.compile(r"\bmanual(?:ly|mente)?\b|\bby hand\b|手[动動]", re.I)
_CHECKPOINT = re.compile(r"\W*(?:final )?checkpoint\b", re.I)
_RUNS = re.compile(r"\b(?:run|ensure|verify|confirm|check|checkpoint|make sure)\b", re.I)
_ROUTINE = re.compile(r"(?:step [\d.]+\W+)?(?:commit\b|run\b.*\b(?:fail|pass))", re.I)


def untagged(text: str) -> str:
    return " ".join(_TAGS.sub("", text).replace("**", "").split())


def is_routine(detail: Box) -> bool:
    """Whether the box leaves nothing for QA to see: "Commit", "Run it and see it fail", "Done"."""
    return bool(_ROUTINE.match(untagged(detail.text)) or LEGEND.fullmatch(detail.text))


def is_manual(box: Box) -> bool:
    texts = [box.heading.title, *(each.text for each in (box, *box.details))]
    return any(map(_MANUAL.search, texts))


def leaves_tests_failing(box: Box, steps: Steps) -> bool:
    """Whether the step writes tests ahead of their code, by its section or its own words."""
    heading = box.heading
    if steps.kind == "spec-kit" and _TESTS_TITLE.match(heading.title):
        return True
    # A section holds a whole cycle of red and green, so only its title tells.
    own = box.text if box.is_section else steps.page.words(box.lines)
    if _FAILING_TESTS.search(f"{heading.title}\n{own}".replace("*", "")):
        return True
    note = steps.page.words([line for line in heading.prose[:5] if line < box.line])
    return heading.level > 1 and "test" in own.lower() and bool(_MUST_FAIL.search(note))


def only_runs_tests(box: Box, steps: Steps, words: set[str]) -> bool:
    """Whether it uses no word but these, so that the checks do all that it asks."""
    body = steps.page.quote(box.lines[1:])
    is_labelled = _CHECKPOINT.match(box.text) and body.strip() and not is_manual(box)
    text = body if is_labelled else f"{untagged(box.text)} {body}"
    used = set(re.findall(r"\w+", text.lower()))
    return used <= words and bool(used & {"tests", "suite"}) and bool(_RUNS.search(text))
