"""Which gates a task must pass."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from msd_tools.errors import Json
from msd_tools.plans.model import Task
from msd_tools.policy.models import risks
from msd_tools.policy.paths import matches, normalise
from msd_tools.policy.verdict import category_of
from msd_tools.policy.word_match import has_word
from msd_tools.store.config import Config

BOTH = ("qa", "tech_review")
_NAMED_ERROR = re.compile(r"\b(?:Erro?[A-Z]\w+|[A-Z]\w+(?:Error|Exception))\b")


@dataclass(frozen=True)
class GateChoice:
    gates: list[str]
    reason: str


def choose_gates(task: Task, config: Config, touched: Iterable[str] = ()) -> GateChoice:
    """Declared gates hold. Inferred ones can only grow with what the task really `touched`."""
    if task.gates is not None:
        return GateChoice(list(task.gates), "declarado no frontmatter")
    planned = _infer(task, task.paths, config)
    if len(planned.gates) < len(BOTH) and (changed := list(touched)):
        actual = _infer(task, [*task.paths, *changed], config)
        if len(actual.gates) > len(planned.gates):
            return GateChoice(actual.gates, f"{actual.reason}; fast path retirado pelo diff")
    return planned


def qa_must_repeat(
    blocking_findings: Sequence[Json],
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
    gates = {finding.get("gate", "tech_review") for finding in blocking_findings}
    holds = risks(task, config, touched)
    causes = (
        (gates != {"tech_review"}, "a rejeição não veio do Tech Review"),
        (others, f"categorias que podem mudar o comportamento: {', '.join(others)}"),
        (holds["critical_path"], "a task toca área crítica"),
        (security_flags, "o QA levantou security_flags"),
        (holds["high_risk"], "risk: high"),
        (files_changed, "a correção mudou o conjunto de arquivos"),
    )
    cause = next((text for applies, text in causes if applies), None)
    return (True, cause) if cause else (False, f"só bloqueios de estilo: {', '.join(categories)}")


def _infer(task: Task, paths: Sequence[str], config: Config) -> GateChoice:
    if risk := next((name for name, holds in risks(task, config, paths).items() if holds), None):
        return GateChoice(list(BOTH), f"inferido: {risk}")
    table = config.table("gates")
    not_docs = [path for path in paths if not matches(path, table["docs"])]
    code = [path for path in not_docs if not matches(path, table["tests"])]
    if len({posixpath.dirname(normalise(path)) for path in code}) >= table["cross_module_folders"]:
        return GateChoice(list(BOTH), "inferido: tipo=refactor_cross_module")
    kinds = [(name, {"gates": BOTH} | kind) for name, kind in table["kinds"].items()]
    fitting = [
        (name, list(kind["gates"]))
        for name, kind in kinds
        if _fits(kind, task, paths, code if kind["gates"] else not_docs)
    ]
    if not fitting:
        return GateChoice(list(table["default"]), "default")
    name, gates = next((kind for kind in fitting if len(kind[1]) == len(BOTH)), fitting[0])
    note = ", sem critical_paths" if len(gates) < len(BOTH) else ""
    return GateChoice(gates, f"inferido: tipo={name}{note}")


def _fits(kind: Json, task: Task, paths: Sequence[str], main_paths: Sequence[str]) -> bool:
    if "name" in kind and not has_word(task.title, kind["name"]):
        return False
    if "files" in kind and not (
        any(matches(path, kind["files"]) for path in paths)
        and all(matches(path, kind["files"]) for path in main_paths)
    ):
        return False
    if "text" in kind and not has_word(task.text, kind["text"]):
        return False
    wanted = kind.get("named_errors", 0)
    return not wanted or len(set(_NAMED_ERROR.findall(task.text))) >= wanted
