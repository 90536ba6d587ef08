"""`_run/run-report.md`. People and earlier runs write there too, so it is merged, not replaced."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from msd_tools.plans.agent_spec.ids import id_in
from msd_tools.plans.findings import Finding
from msd_tools.plans.markdown import Outline
from msd_tools.plans.text import escape_cell, escape_comments, fold, table_row
from msd_tools.plans.writer import Outcome, Progress

_TABLE = ["| Task | Nome | Modelo | Arquivos | QA | Tech Review |", "|---|---|---|---|---|---|"]
_SEVERITIES = {"critical": "crítico", "high": "alto", "medium": "médio", "low": "baixo"}
_GATES = {"qa": "QA", "tech_review": "Tech Review"}
_COUNT = re.compile(r"^(\W*Status\W*)\d+/\d+")
_PLACEHOLDER = re.compile(r"[\W_]*nenhum(a task bloqueada| debito[\w ]{0,30}|a)?[\W_]*")
_FAULT = "- **O que falhou:**"


def with_progress(text: str, feature: str, progress: Progress) -> str:
    text = text or f"# Relatório do Run — {feature}\n"
    outcomes = progress.outcomes
    text = _edit(text, "1. Resumo do Run", "resumo", lambda old: _summary(old, progress))
    title = "2. Débitos Técnicos Não Resolvidos"
    text = _edit(text, title, "debitos", lambda old: _debts(old, outcomes))
    text = _edit(text, "3. Tasks Bloqueadas", "tasks bloq", lambda old: _blocked(old, outcomes))
    return _edit(text, "4. Notas para Revisão Humana", "notas", list)


def _edit(text: str, title: str, name: str, change: Callable[[list[str]], list[str]]) -> str:
    """Change one section's lines, adding the section if it is missing."""
    lines = text.split("\n")
    section = Outline(text).find(name)
    if section is None:
        return "\n".join([*_trimmed(lines), "", f"## {title}", *_padded(change([]))])
    old = _trimmed(lines[section.line : section.end])
    new = change(list(old))
    if new == old:
        return text
    return "\n".join([*lines[: section.line], *_padded(new), *lines[section.end :]])


def _trimmed(lines: list[str]) -> list[str]:
    filled = [index for index, line in enumerate(lines) if line.strip()]
    return lines[filled[0] : filled[-1] + 1] if filled else []


def _padded(lines: list[str]) -> list[str]:
    return ["", *_trimmed(lines), ""] if _trimmed(lines) else [""]


def _summary(lines: list[str], progress: Progress) -> list[str]:
    count = f"{progress.done}/{progress.total}"
    if not any(map(_COUNT.match, lines)):
        lines = _trimmed([f"Status: {count} tasks concluídas", "", *lines])
    lines = [_COUNT.sub(rf"\g<1>{count}", line) for line in lines]
    tables = Outline("\n".join(lines)).tables()
    table = next((table for table in tables if table.column("task") == 0), None)
    rows = {outcome.id: _row(outcome) for outcome in progress.outcomes}
    if table is None:
        return [*lines, "", *_TABLE, *rows.values()]
    for row in table.rows:
        if (task_id := id_in(row.cell(0))) in rows:
            added = "".join(f" {escape_cell(cell)} |" for cell in row.cells[6:])
            lines[row.line - 1] = rows.pop(task_id) + added
    return [*lines[: table.last_line], *rows.values(), *lines[table.last_line :]]


def _row(outcome: Outcome) -> str:
    files = f"{outcome.created} criados, {outcome.modified} mod"
    verdicts = (outcome.verdicts.get(gate, "—") for gate in _GATES)
    return table_row((outcome.id, outcome.title, outcome.model, files, *verdicts))


def _debts(lines: list[str], outcomes: Sequence[Outcome]) -> list[str]:
    entries = [entry for entry in _entries(lines) if re.match(r"### D\d", entry[0])]
    known = {(word, line) for entry in entries for word in entry[0].split() for line in entry}
    number = max(map(int, re.findall(r"(?m)^### D(\d{1,9})", "\n".join(lines))), default=0)
    new: list[str] = []
    for outcome in (outcome for outcome in outcomes if outcome.status == "done"):
        for debt in outcome.debt:
            where = f"- **Onde:** {_place(debt) or '—'}"
            problem = f"- **Problema:** {_line(debt.problem)}"
            if {(outcome.id, where), (outcome.id, problem)} <= known:
                continue
            number += 1
            severity = _SEVERITIES.get(debt.severity, debt.severity)
            gate = _GATES.get(debt.gate, "Gate")
            category = _line(debt.category)
            new += ["", f"### D{number} · {severity} · {category} · {outcome.id} · {gate}"]
            new += [where, problem, f"- **Impacto:** {severity}; não bloqueou a task."]
            new.append(f"- **O que fazer:** {_line(debt.fix)}")
    return _without_placeholder(lines) + new if new else lines


def _blocked(lines: list[str], outcomes: Sequence[Outcome]) -> list[str]:
    by_id = {outcome.id: outcome for outcome in outcomes}
    fresh = {each.id: _blocked_entry(each) for each in outcomes if each.status == "blocked"}
    result: list[str] = []
    for entry in _entries(_without_placeholder(lines) if fresh else lines):
        title = re.match(r"### (\S+) — (?:DES)?BLOQUEADA", entry[0])
        if not title or title[1] not in by_id:
            result += entry
            continue
        notes = [line for line in entry[1:] if not line.startswith(_FAULT)]
        if title[1] in fresh:
            result += fresh.pop(title[1]) + notes
        elif _trimmed(notes):
            result += [f"### {title[1]} — DESBLOQUEADA", *notes]
    return result + [line for entry in fresh.values() for line in ("", *entry)]


def _blocked_entry(outcome: Outcome) -> list[str]:
    faults = (
        f"{_FAULT} {_line(each.category)}: {_line(each.problem)} {_place(each)}".rstrip()
        for each in outcome.findings
    )
    return [f"### {outcome.id} — BLOQUEADA após {outcome.rejections} tentativas", *faults]


def _entries(lines: list[str]) -> list[list[str]]:
    entries: list[list[str]] = []
    for line in lines:
        if line.startswith("### ") or not entries:
            entries.append([])
        entries[-1].append(line)
    return entries


def _without_placeholder(lines: list[str]) -> list[str]:
    return [] if len(lines) == 1 and _PLACEHOLDER.fullmatch(fold(lines[0])) else lines


def _place(finding: Finding) -> str:
    return f"`{_line(finding.place).replace('`', '')}`" if finding.file else ""


def _line(text: object) -> str:
    return escape_comments(" ".join(str(text or "—").split()))
