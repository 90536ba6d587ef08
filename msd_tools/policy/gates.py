"""Which gates a task must pass."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from msd_tools.errors import Json
from msd_tools.messages import say, word
from msd_tools.plans.findings import Finding
from msd_tools.plans.model import Task
from msd_tools.policy.models import risks
from msd_tools.policy.paths import matches_file, normalise
from msd_tools.policy.verdict import category_of
from msd_tools.policy.word_match import has_word
from msd_tools.store.config import Config
from msd_tools.store.roles import GATES, QA

_NAMED_ERROR = re.compile(r"\b(?:Erro?[A-Z]\w+|[A-Z]\w+(?:Error|Exception))\b")


@dataclass(frozen=True)
class GateChoice:
    gates: list[str]
    reason: str
    later: list[str] = field(default_factory=list)
    """Gates that are left to the review of the whole change."""


def choose_gates(task: Task, config: Config, touched: Iterable[str] = ()) -> GateChoice:
    """Declared gates hold. Inferred ones can only grow with what the task really `touched`."""
    if task.gates is not None:
        return GateChoice(list(task.gates), say("why.declared_gates"))
    planned = _infer(task, task.paths, config)
    if len(planned.gates) < len(GATES) and (changed := list(touched)):
        actual = _infer(task, [*task.paths, *changed], config)
        if len(actual.gates) > len(planned.gates):
            return GateChoice(actual.gates, say("why.grown", reason=actual.reason))
    return planned


def leave_to_whole_review(
    choice: GateChoice, task: Task, config: Config, touched: Iterable[str]
) -> GateChoice:
    """Keep only QA for a task, unless it declares its gates, is critical or has a high risk."""
    holds = risks(task, config, touched)
    later = [gate for gate in choice.gates if gate != QA]
    if not later or task.gates is not None or holds["critical_path"] or holds["high_risk"]:
        return choice
    return GateChoice([QA], say("why.whole_review", reason=choice.reason), later)


def qa_must_repeat(
    blocking_findings: Sequence[Finding],
    task: Task,
    config: Config,
    *,
    touched: Iterable[str] = (),
    security_flags: Sequence[str] = (),
    files_changed: bool = False,
) -> tuple[bool, str]:
    """Whether the fix for these findings goes through QA again, and why."""
    style = config.table("gates")["style_categories"]
    categories = sorted({category_of(finding) for finding in blocking_findings})
    others = [category for category in categories if category not in style]
    raised_by = {finding.gate for finding in blocking_findings}
    holds = risks(task, config, touched)
    causes = {
        "not_by_review": not raised_by or not raised_by <= GATES.keys() - {QA},
        "behaviour": others,
        "critical_path": holds["critical_path"],
        "security_flags": security_flags,
        "high_risk": holds["high_risk"],
        "files_changed": files_changed,
    }
    for cause, applies in causes.items():
        if applies:
            return True, say(f"why.repeat_qa.{cause}", categories=", ".join(others))
    return False, say("why.only_style", categories=", ".join(categories))


def _infer(task: Task, paths: Sequence[str], config: Config) -> GateChoice:
    for risk, holds in risks(task, config, paths).items():
        if holds:
            return GateChoice(list(GATES), say("why.risk", risk=risk))
    table = config.table("gates")
    not_docs = [path for path in paths if not matches_file(path, table["docs"])]
    code = [path for path in not_docs if not matches_file(path, table["tests"])]
    if len({posixpath.dirname(normalise(path)) for path in code}) >= table["cross_module_folders"]:
        return GateChoice(list(GATES), _of_kind("kind", "refactor_cross_module"))
    fast_path = None
    for name, kind in table["kinds"].items():
        gates = list(kind.get("gates", GATES))
        if not _fits(kind, task, paths, code if gates else not_docs):
            continue
        if set(gates) - {QA}:
            return GateChoice(gates, _of_kind("kind", name))
        fast_path = fast_path or GateChoice(gates, _of_kind("fast_kind", name))
    return fast_path or GateChoice(list(table["default"]), say("why.default"))


def _of_kind(message: str, kind: str) -> str:
    return say(f"why.{message}", kind=kind, name=word(kind))


def _fits(kind: Json, task: Task, paths: Sequence[str], main_paths: Sequence[str]) -> bool:
    if "name" in kind and not has_word(task.title, kind["name"]):
        return False
    if "files" in kind and not (
        any(matches_file(path, kind["files"]) for path in paths)
        and all(matches_file(path, kind["files"]) for path in main_paths)
    ):
        return False
    if "text" in kind and not has_word(task.text, kind["text"]):
        return False
    wanted = kind.get("named_errors", 0)
    return not wanted or len(set(_NAMED_ERROR.findall(task.text))) >= wanted
