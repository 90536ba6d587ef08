"""A phase's verdict and debt as Markdown. Gap planning reads `gaps` in NN-VERIFICATION.md."""

from __future__ import annotations

import json
import re
import textwrap
from collections.abc import Mapping, Sequence

import yaml

from msd_tools.errors import Json
from msd_tools.messages import say, word
from msd_tools.plans.clock import timestamp
from msd_tools.plans.findings import Criterion, Finding
from msd_tools.plans.planning.project import Phase
from msd_tools.plans.planning.verdicts import SEEN_PLANS, with_seen_plans
from msd_tools.store import frontmatter
from msd_tools.store.config import SERIOUS
from msd_tools.store.files import read_text
from msd_tools.store.paths import REFERENCES

_TEMPLATE = REFERENCES / "views" / "verification.md"
_FIX_LABEL = re.compile(r" \w+: ")
_MARKUP = re.compile(r"[\\`*_\[\]<>|&#~]")
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")


def _line(text: str) -> str:
    return " ".join(_UNPRINTABLE.sub(" ", text).split())


def _inert(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", _line(text))


def _yaml(value: object) -> str:
    return yaml.safe_dump(value, sort_keys=False, allow_unicode=True, width=10**9)


def _gaps(
    findings: Sequence[Finding], criteria: Sequence[Criterion], truths: Mapping[str, str]
) -> list[Json]:
    unmet = [criterion for criterion in criteria if not criterion.met]
    serious = [finding for finding in findings if finding.severity in SERIOUS]
    gaps = []
    for criterion in unmet:
        truth = _line(truths.get(criterion.id) or criterion.id)
        gaps.append(_gap(truth, _line(criterion.evidence), [], [truth]))
    # With neither, it was a milder finding that the user's settings make block.
    for finding in serious if serious or unmet else findings:
        problem, fix = _line(finding.problem), _line(finding.fix)
        files = [{"path": _line(finding.file), "issue": problem}] if finding.file else []
        gaps.append(_gap(f"This is mended: {problem}", problem, files, [fix] if fix else []))
    return gaps


def _gap(truth: str, reason: str, artifacts: list[Json], missing: list[str]) -> Json:
    facts = {"reason": reason, "artifacts": artifacts, "missing": missing}
    return {"truth": truth, "status": "failed", **facts}


def render(
    phase: Phase,
    status: str,
    findings: Sequence[Finding],
    criteria: Sequence[Criterion],
    human_checks: Sequence[str],
    truths: Mapping[str, str],
) -> str:
    """The file's text. `truths` has the wording of the criteria that the report names by id."""
    from jinja2 import Template  # Slow to import, and most writes are not of a verification.

    gaps = _gaps(findings, criteria, truths) if status == "gaps_found" else []
    checks = list(dict.fromkeys(map(_line, human_checks)))
    keys = {
        "phase": phase.folder.path.name,
        "verified": timestamp(),
        "status": status,
        "score": f"{sum(each.met for each in criteria)}/{len(criteria)} must-haves verified",
        SEEN_PLANS: phase.folder.done,
        "gaps": gaps,
        "human_verification": [{"test": check} for check in checks if status != "passed"],
    }
    template = Template(read_text(_TEMPLATE), trim_blocks=True, keep_trailing_newline=True)
    facts = {"findings": findings, "criteria": criteria, "truths": truths, "checks": checks}
    body = template.render(facts, phase=phase, status=status, gaps=gaps, inert=_inert)
    return f"---\n{_yaml(keys)}---\n\n{body}"


def with_failed_check(text: str, words: str, plans: Sequence[str]) -> str:
    """A verification with the user's words as one more gap. `plans` are those built so far."""
    said = _line(words)
    item = _yaml([_gap(f"This is mended: {said}", f"User reported: {said}", [], [])]).rstrip()
    # The earlier gaps stay as written, since they may not be valid YAML.
    earlier = frontmatter.split(text)[0].get("gaps", frontmatter.Entry())
    if block := re.search(r"\n( *)- ", earlier.raw):
        gaps, item = earlier.raw.lstrip(" "), textwrap.indent(item, block[1])
    else:
        gaps = "".join(f"\n- {json.dumps(each, ensure_ascii=False)}" for each in earlier.items)
    if item not in gaps:
        text = frontmatter.put(text, "gaps", f"{gaps}\n{item}")
        text = f"{text.rstrip()}\n\n## Failed Human Check\n\n{_inert(words)}\n"
    text = re.sub(r"(?m)^\*\*Status:\*\* .*", "**Status:** gaps_found", text, count=1)
    return frontmatter.put(with_seen_plans(text, plans), "status", "gaps_found")


def with_debt(text: str, debt: Sequence[tuple[str, Finding]]) -> str:
    """deferred-items.md with a box for each plan's finding that it does not have yet."""
    for plan_id, finding in debt:
        place = f", {finding.place}" if finding.file else ""
        task, problem = f"{_inert(plan_id)} (", _inert(f"{place}): {finding.problem}")
        fix = _inert(finding.fix)
        if not _has_item(text, task, problem, fix):
            labelled = " " + say("debt.fix", fix=fix) if fix else ""
            before = text.rstrip("\n") or say("debt.heading") + "\n"
            text = f"{before}\n- [ ] {task}{word(finding.severity)}{problem}{labelled}\n"
    return text


def _has_item(text: str, task: str, problem: str, fix: str) -> bool:
    """The severity and the fix's label may be there in another language."""
    start = text.find(problem)
    while start >= 0:
        end = start + len(problem)
        label = _FIX_LABEL.match(text, end)
        has_fix = not fix or (label and text.startswith(fix, label.end()))
        if has_fix and f" {task}" in text[text.rfind("\n", 0, start) + 1 : start]:
            return True
        start = text.find(problem, end)
    return False
