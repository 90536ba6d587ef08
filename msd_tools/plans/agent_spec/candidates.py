"""rule-candidates.md in both of its forms, and the signals that a pre-refinement holds."""

from __future__ import annotations

import re
from collections.abc import Sequence

from msd_tools.errors import Json
from msd_tools.plans.clock import timestamp
from msd_tools.plans.markdown import Outline
from msd_tools.plans.text import escape_comments, fold, plain, table_row, unescape_comments

ORCHESTRATOR = "agent-spec-sdd-run-tasks"
SIGNALS = (
    "pre_refinement_decision", "executor_askquestion", "exemplar_file_read", "repeated_fixture",
    "repeated_assertion_shape", "convention_drift", "scope_deviation", "speculative_complexity",
)  # fmt: skip
_COLUMNS = ("timestamp", "source", "signal", "evidence", "context")
_HEADER = "| timestamp (ISO-8601) | source | signal | evidence | context |\n|---|---|---|---|---|\n"
# The table has no column for these, so they follow the context.
_LABELS = {"topic": " · tema: ", "rule": " · regra: "}
_KEYS = (*_COLUMNS[1:], *_LABELS)
_BLOCK_TITLE = re.compile(r"\[`?(\w+)`?\] *(.*)")
_DECISIONS = re.compile(r"[\W\d]*decisoes ja tomadas")


def parse(text: str) -> list[Json]:
    """The candidates, each with `signal`, `source`, `evidence`, `context`, `topic`, `rule`."""
    outline = Outline(text)
    found: list[Json] = []
    for table in outline.tables():
        columns = {key: table.column(key) for key in _COLUMNS[1:]}
        for row in table.rows:
            each = {key: row.cell(column) for key, column in columns.items()}
            for key, label in reversed(_LABELS.items()):
                each["context"], _, each[key] = f" {each['context']}".partition(label)
            found.append(each | {"signal": plain(each["signal"])})
    for section in outline.walk():
        if title := _BLOCK_TITLE.fullmatch(section.title):
            found.append(_from_block("\n".join(section.prose()), title[1], title[2]))
    return _sound(found)


def with_candidates(text: str, feature: str, candidates: Sequence[Json]) -> str:
    known = set(map(_key, parse(text)))
    new = []
    for each in _sound(candidates):
        if _key(each) not in known:
            known.add(_key(each))
            new.append(each | {"timestamp": timestamp()})
    if not new:
        return text
    text = text or f"# Rule candidates — {feature}\n"
    text += "" if text.endswith("\n") else "\n"
    outline = Outline(text)
    if any(_BLOCK_TITLE.fullmatch(section.title) for section in outline.walk()):
        return text + "".join(map(_as_block, new))
    rows = "".join(map(_as_row, new))
    for table in reversed(outline.tables()):
        if [table.column(f"{key}.*") for key in _COLUMNS] == list(range(len(_COLUMNS))):
            lines, last = text.split("\n"), table.last_line
            return "\n".join(lines[:last]) + "\n" + rows + "\n".join(lines[last:])
    return f"{text}\n{_HEADER}{rows}"


def decisions(text: str) -> list[Json]:
    """One signal for each bullet under "Decisões já tomadas", be that a label or a heading."""
    outline = Outline(text)
    bullets = {bullet.line: bullet for bullet in outline.bullets()}
    found: list[str] = []
    floor: int | None = None
    indent: int | None = None
    for line, content in outline.lines():
        bullet = bullets.get(line)
        if _DECISIONS.match(fold(content)):
            floor = bullet.indent + 1 if bullet else 0
            indent = None
        elif floor is not None and bullet and bullet.indent >= floor:
            indent = bullet.indent if indent is None else indent
            found += [bullet.text] if bullet.indent <= indent else []
        elif bullet or content.startswith(("#", "**")):
            floor = None
    source = {"signal": SIGNALS[0], "source": ORCHESTRATOR, "context": "pre-refinement"}
    void = re.compile(r"[\W_]*(n/a\b.*|nenhuma?( decisao)?( declarada\b.*)?)?[\W_]*")
    return [source | {"evidence": each} for each in found if not void.fullmatch(fold(plain(each)))]


def _sound(candidates: Sequence[Json]) -> list[Json]:
    """Those with a known signal and with evidence, each value on one line."""
    found = []
    for candidate in candidates:
        each = {key: " ".join(str(candidate.get(key) or "").split()) for key in _KEYS}
        each["evidence"] = re.sub(r'^"([^"]*)"$', r"\1", each["evidence"])
        if each["signal"] in SIGNALS and each["evidence"]:
            found.append(each)
    return found


def _key(candidate: Json) -> tuple[str, str]:
    return candidate["signal"], fold(candidate["evidence"].replace("\\", "")).strip('"')


def _from_block(body: str, signal: str, topic: str) -> Json:
    def labelled(label: str) -> str:
        found = re.search(rf"(?i){label}[*:]+ *(.*)", body)
        return unescape_comments(found[1]) if found else ""

    evidence = labelled("evid[eê]ncia")
    context = re.search(r" — `([^`]*)`$", evidence)
    return {
        "signal": signal,
        "source": plain(labelled("origem").partition(" · ")[0]),
        "evidence": evidence[: context.start()] if context else evidence,
        "context": context[1] if context else "",
        "topic": topic,
        "rule": labelled("regra que isto sugere"),
    }


def _as_row(each: Json) -> str:
    extras = "".join(label + each[key] for key, label in _LABELS.items() if each[key])
    cells = each | {"context": each["context"] + extras}
    return table_row(cells[key] for key in _COLUMNS) + "\n"


def _as_block(each: Json) -> str:
    rule = f"**Regra que isto sugere:** {each['rule']}\n\n" if each["rule"] else ""
    block = (
        f"\n## [{each['signal']}] {each['topic']}".rstrip() + f"\n\n{rule}"
        f"- Evidência: {each['evidence']} — `{each['context'].replace('`', '') or '-'}`\n"
        f"- Sinal: `{each['signal']}` · Origem: `{each['source']}` · {each['timestamp']}\n\n---\n"
    )
    return escape_comments(block)
