"""A task's lazy memory, as MSD or the original agent-spec wrote it."""

from __future__ import annotations

import json
import re

from msgspec import ValidationError, convert, to_builtins

from msd_tools.errors import Json
from msd_tools.plans.agent_spec.log import SHA
from msd_tools.plans.agent_spec_reports import from_original
from msd_tools.plans.coerce import coerce
from msd_tools.plans.findings import Finding
from msd_tools.plans.text import fold
from msd_tools.plans.writer import Memory
from msd_tools.store.config import SERIOUS
from msd_tools.store.schemas import load_schema

_GATE_TITLES = {
    "qa": "JSON QA Validator",
    "tech_review": "JSON Tech Review",
    "checks": "JSON Checks",
}
_OWN_TITLE = re.compile(r"attempt_count|base_sha|last_severity|sumario do executor|json")
_FENCED = re.compile(r"^ *```.*\n((?s:.*?))^ *```", re.MULTILINE)


def parse(text: str) -> Memory:
    sections = _sections(text)
    count = re.search(r"[0-9]{1,6}", _value(text, "attempt_count"))
    word = re.search(r"[^\W_]+", _value(text, "last_severity"))
    severity = _finding_schema()["properties"]["severity"]
    level = coerce(word[0], severity) if word else None
    summary = next((body for title, body in sections if fold(title).startswith("sumario")), "")
    # Where a gate has a section for each round, the last counts.
    reports = {_gate_of(title): body for title, body in sections if "json" in fold(title)}
    return Memory(
        rejections=int(count[0]) if count else 0,
        bases=[sha.lower() for sha in re.findall(SHA, _value(text, "base_sha"))],
        last_severity=level if level in severity["enum"] else None,
        summary=re.sub(r"(?m)^> ?", "", summary.strip()),
        findings=[
            _as_finding({"gate": gate} | found)
            for gate, body in reports.items()
            for found in _open_findings(body)
        ],
    )


def render(old: str, task_id: str, memory: Memory) -> str:
    """Sections of `old` that MSD does not write are kept."""
    sections = [
        ("attempt_count", str(memory.rejections)),
        ("base_sha", " ".join(memory.bases)),
        ("last_severity", memory.last_severity or "—"),
        # Quoted, so that a heading in the summary is not one of this file's.
        ("Sumário do executor", "\n".join(f"> {line}" for line in memory.summary.splitlines())),
    ]
    by_title: dict[str, list[Finding]] = {}
    for found in memory.findings:
        title = _GATE_TITLES.get(found.gate, _GATE_TITLES["checks"])
        by_title.setdefault(title, []).append(found)
    for title, findings in by_title.items():
        report = json.dumps({"findings": to_builtins(findings)}, ensure_ascii=False, indent=1)
        sections.append((title, f"```json\n{report}\n```"))
    sections += [each for each in _sections(old) if not _OWN_TITLE.match(fold(each[0]))]
    body = "".join(f"\n## {title}\n{text.strip()}\n" for title, text in sections)
    return f"# Memória temporária — {task_id}\n{body}"


def _sections(text: str) -> list[tuple[str, str]]:
    pieces = re.split(r"(?m)^## +(.*)\n?", text)
    return list(zip(pieces[1::2], pieces[2::2], strict=True))


def _value(text: str, key: str) -> str:
    """What follows the key on its line, as in `- key: value`; else the line under it."""
    found = re.search(rf"(?im)^[#*`\- ]*{key}[*`:= \t]*(?:\([^)\n]*\))?\s*([^#\s].*)?", text)
    return (found[1] or "") if found else ""


def _gate_of(title: str) -> str:
    name = fold(title)
    return "checks" if "checks" in name else "tech_review" if "review" in name else "qa"


def _finding_schema() -> Json:
    schema: Json = load_schema("gate")["properties"]["findings"]["items"]
    return schema


def _open_findings(body: str) -> list[Json]:
    fenced = _FENCED.search(body)
    try:
        data = json.loads(fenced[1] if fenced else body)
    except (ValueError, RecursionError):
        return []
    if not isinstance(data, dict):
        return []
    if isinstance(own := data.get("findings"), list):
        return [each for each in own if isinstance(each, dict) and each.get("problem")]
    report = from_original(data) or {"findings": []}
    grave = [each for each in report["findings"] if each.get("severity") in SERIOUS]
    unmet = [f"{each['id']}: {each['evidence']}" for each in report.get("criteria", [])]
    unmet += [f"{each['test']}: {each['evidence']}" for each in report.get("failures", [])]
    return grave + [{"problem": problem} for problem in unmet]


def _as_finding(written: Json) -> Finding:
    """The finding, or only its text where the file was edited into another shape."""
    try:
        return convert(coerce(written, _finding_schema()), Finding)
    except ValidationError:
        return Finding(problem=str(written["problem"]))
