"""The tables of the recorded runs. Nothing is run here; README.md says how they were made."""

from __future__ import annotations

import json
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks.table import Table, times, verdict
from msd_tools.errors import Json
from msd_tools.views.cost import covered

_HERE = Path(__file__).parent
_WAYS = {"plain": "One agent", "released": "MSD at 07aea95", "eager": "MSD, `eager`"}
_REVIEWERS = {"baseline": '"Review this diff"', "released": "QA at 07aea95", "qa": "QA"}


def tables() -> Iterator[Table]:
    features = json.loads((_HERE / "features.json").read_bytes())
    yield _features(features)
    yield _targets(features)
    yield _regressions(json.loads((_HERE / "regressions.json").read_bytes()))


def _seconds(way: Json) -> float:
    """How long at least one agent or check was at work."""
    return covered((step["start"], step["end"]) for step in way["steps"])


def _serious(way: Json) -> int:
    return sum(defect["serious"] for defect in way["defects"])


def _features(features: list[Json]) -> Table:
    rows = []
    for feature in features:
        for name, label in _WAYS.items():
            way = feature["ways"][name]
            dispatches = sum(step["role"] != "check" for step in way["steps"])
            effort = [_seconds(way), way["fresh_agents"], dispatches, way["rejections"]]
            failed = f"{way['probes_failed']} of {feature['probes']}"
            rows.append([feature["library"], label, *effort, failed, _serious(way)])
    effort_header = ["Seconds", "Fresh agents", "Dispatches", "Rejections"]
    header = ["Library", "Way", *effort_header, "Probes failed", "Serious defects"]
    return Table("Real features", header, rows)


def _targets(features: list[Json]) -> Table:
    rows = []
    for feature in features:
        plain, released, eager = (feature["ways"][name] for name in _WAYS)
        speed = _seconds(released) / _seconds(eager)
        share = eager["fresh_agents"] / released["fresh_agents"]
        rows.append(
            [
                feature["library"],
                f"{times(speed)} ({verdict('2x', speed >= 2)})",
                f"{share:.0%} ({verdict('half', share <= 0.5)})",
                verdict("no more", _serious(eager) <= _serious(released)),
                times(_seconds(eager) / _seconds(plain)),
            ]
        )
    header = ["Library", "Speed", "Fresh agents", "Serious defects", "Time, of one agent's"]
    return Table("`eager` beside 07aea95", header, rows)


def _regressions(cases: list[Json]) -> Table:
    rows = []
    for name, label in _REVIEWERS.items():
        reviews = [case["reviewers"][name] for case in cases]
        on_bugs = [case["reviewers"][name] for case in cases if case["is_bug"]]
        minor = sum(review["minor_blocking_findings"] for review in reviews)
        rows.append(
            [
                label,
                f"{sum(review['blocked_on_bug'] for review in on_bugs)} of {len(on_bugs)}",
                f"{sum(review['only_minor'] for review in reviews)} of {len(reviews)}",
                f"{minor} of {sum(review['blocking_findings'] for review in reviews)}",
                median(review["seconds"] for review in reviews),
            ]
        )
    minor_header = ["Blocked only for minor things", "Blocking findings that were minor"]
    header = ["Reviewer", "Blocked on the bug", *minor_header, "Median seconds"]
    return Table("Real regressions", header, rows)
