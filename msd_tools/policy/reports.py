"""From an agent's last message to a report that fits its schema."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable
from typing import Any

from msd_tools.errors import Json, MsdError
from msd_tools.messages import listing, say
from msd_tools.plans.agent_spec_reports import REJECTIONS, SKIPS, from_original
from msd_tools.plans.coerce import coerce, word_of
from msd_tools.store.roles import QA
from msd_tools.store.schemas import faults, load_schema

MAX_REPORT_BYTES = 1_000_000
MAX_BROKEN_OBJECTS = 200
_OBJECT = re.compile(r"\{\s*[\"'“\w]")
_STATUS = r"""["'“]?status["'”]?\s*:\s*["'“]?(?:done|needs.input|failed)"""
# Keys that show an object to be meant as the report, even one that does not parse.
_GATE_KEYS = re.compile(r"""["'“](?:findings|resumo|veredito|problemas|problems)["'”]\s*:""")
_EXECUTOR_KEYS = re.compile(rf"""[{{,]\s*(?:{_STATUS}|["'“](?:summary|question)["'”]\s*:)""", re.I)
_MOST_PROBLEMS = 20


class _Malformed(Exception):
    """Says what is wrong with a report."""


def parse_report(role: str, text: str, criteria: Iterable[str] = ()) -> Json:
    """The report in `text`: bare JSON, fenced, or among prose.

    It must account for each of `criteria` by id, unless it has agent-spec's own shape.
    """
    kind = "executor" if role == "executor" else "gate"
    try:
        return _read(kind, text, list(criteria))
    except _Malformed as error:
        message = f"the report is malformed: {error}"
        shape = say(f"hint.report_shape.{'qa' if role == QA else kind}")
        raise MsdError("bad_report", message, say("hint.resend", shape=shape)) from None


def _read(kind: str, text: str, criteria: list[str]) -> Json:
    """The report. A refusal names all its faults, so that one repair is enough."""
    data = text.encode(errors="replace")
    if len(data) > MAX_REPORT_BYTES:
        raise _Malformed("it is over the limit of 1 MB a report")
    text = data.decode().removeprefix("\ufeff").strip()
    if not text:
        raise _Malformed("it is empty")
    found = _find_report(kind, text)
    report = _executor_report(found) if kind == "executor" else _gate_report(found)
    problems = [str(fault) for fault in faults(load_schema(kind), report)]
    if not report.get("original") and (missing := _untraced(report, criteria)):
        problems.insert(0, f"`criteria` has no entry for {listing(missing, 100)}")
    if problems:
        raise _Malformed("; ".join(problems[:_MOST_PROBLEMS]))
    if kind == "gate" and _rejects_without_cause(report):
        raise _Malformed("it rejects the task but names no finding")
    return report


def _untraced(report: Json, criteria: list[str]) -> list[str]:
    """The criteria that the report leaves out. Those that it has get the plan's spelling."""
    spelling = {word_of(each): each for each in criteria}
    entries = report.get("criteria")
    traced = set()
    for entry in entries if isinstance(entries, list) else []:
        if isinstance(entry, dict) and "id" in entry:
            if entry["id"] not in criteria:
                entry["id"] = spelling.get(word_of(entry["id"]), entry["id"])
            traced.add(str(entry["id"]))
    return [each for each in criteria if each not in traced]


def _executor_report(found: Json) -> Json:
    report: Json = coerce(found, load_schema("executor"))
    if report.get("status") == "needs_input":
        report["question"] = report.get("question") or report.get("summary")
        if not report["question"]:
            raise _Malformed("needs_input comes with no question")
        report.setdefault("summary", report["question"])
    return report


def _gate_report(found: Json) -> Json:
    own = {key: value for key, value in found.items() if key != "original"}
    report: Json = from_original(found) or coerce(own, load_schema("gate"))
    if report.get("original") and report["verdict"] in SKIPS:
        raise _Malformed("the review was skipped, although QA has not rejected the task")
    if isinstance(candidates := report.get("rule_candidates"), list):
        # They never decide a verdict, so a useless one is not worth another round.
        shape = load_schema("gate")["properties"]["rule_candidates"]["items"]
        sound = (each for each in candidates[:100] if not faults(shape, each))
        report["rule_candidates"] = [each for each in sound if each["signal"] and each["evidence"]]
    return report


def _rejects_without_cause(report: Json) -> bool:
    """Findings decide, but computing a pass from a bare "rejected" would hide a fault."""
    said = {word_of(report.get(key)) for key in ("verdict", "veredito", "status")}
    unmet = not all(criterion["met"] for criterion in report.get("criteria", []))
    return bool(said & REJECTIONS) and not (report["findings"] or unmet or report.get("failures"))


def _find_report(kind: str, text: str) -> Json:
    decoder = json.JSONDecoder(object_pairs_hook=_unique_keys, strict=False)
    keys = _EXECUTOR_KEYS if kind == "executor" else _GATE_KEYS
    reports: list[Json] = []
    outside, trouble, broken, at = [], "", 0, 0
    while start := _OBJECT.search(text, at):
        begin = start.start()
        outside.append(text[at:begin])
        try:
            found, at = decoder.raw_decode(text, begin)
        except json.JSONDecodeError as error:
            at = max(error.pos, begin + 1)
            outside.append(text[begin:at])
            broken += 1
            if not trouble or keys.search(text, begin, at + 20):
                trouble = f"{error.msg}, line {error.lineno}"
            if broken == MAX_BROKEN_OBJECTS:
                break
        except (ValueError, RecursionError) as error:
            raise _Malformed(f"its JSON cannot be read: {error}") from None
        else:
            alone = not text[max(begin - 1, 0) : begin].strip("\n")
            if _is_report(kind, found, alone, whole=at - begin == len(text)):
                reports.append(found)
    outside.append(text[at:])
    begun = kind == "executor" and re.match(r"(```\w*\s*)?\{", text) and not reports
    if trouble and (begun or keys.search("".join(outside))):
        raise _Malformed(f"its JSON is broken: {trouble}")
    if not reports:
        wanted = "a status" if kind == "executor" else "findings"
        raise _Malformed(f"it holds no JSON object with {wanted}")
    if any(report != reports[0] for report in reports):
        raise _Malformed("it holds more than one report")
    # An escaped half of a surrogate pair could not be written to any file.
    return dict(json.loads(json.dumps(reports[0], ensure_ascii=False).encode(errors="replace")))


def _is_report(kind: str, found: Json, starts_line: bool, whole: bool) -> bool:
    """Prose may quote other JSON, such as the answer of an endpoint that was just built."""
    if whole:
        return True
    if kind == "gate":
        return "findings" in found or from_original(found) is not None
    status = coerce(found.get("status"), load_schema("executor")["properties"]["status"])
    speaks = "summary" in found or "question" in found
    known = status in ("done", "needs_input", "failed")
    return ("status" in found and speaks) or (starts_line and (known or speaks))


def _unique_keys(pairs: list[tuple[str, Any]]) -> Json:
    data: Json = {}
    for key, value in pairs:
        if data.setdefault(key, value) != value:
            raise ValueError(f"the key {key[:50]} has two values")
    return data
