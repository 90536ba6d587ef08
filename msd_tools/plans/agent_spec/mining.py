"""Rule candidates of all features, grouped so that what repeats stands out."""

from __future__ import annotations

from collections import defaultdict
from datetime import date
from pathlib import Path

from msd_tools.errors import Json, MsdError
from msd_tools.plans.agent_spec import candidates, values
from msd_tools.plans.agent_spec.layout import feature_layouts
from msd_tools.plans.agent_spec.task_file import read_composed

MAX_EVIDENCE = 6
MAX_TEXT = 300
REPORTS = "docs/specs/.rule-mining"


def mine(top: Path) -> Json:
    """Groups by signal and topic, those seen in most features first."""
    grouped: dict[tuple[str, str], list[Json]] = defaultdict(list)
    unread = []
    for layout in feature_layouts(top):
        for path in layout.rule_candidate_files():
            try:
                found = candidates.parse(read_composed(path))
            except MsdError as error:
                unread.append(str(error))
                continue
            for each in found:
                topic = " ".join(values.words(each["topic"] or each["evidence"]))
                grouped[each["signal"], topic].append(each | {"feature": layout.name})
    groups = sorted(map(_group, grouped.values()), key=lambda g: (-len(g["features"]), -g["count"]))
    rules = sorted((top / ".claude/rules").rglob("*.md"))
    reports = sorted((top / REPORTS).glob("*-mining-report.md"), reverse=True)
    return {
        "report_path": f"{REPORTS}/{date.today().isoformat()}-mining-report.md",
        "earlier_reports": [f"{REPORTS}/{path.name}" for path in reports[:20]],
        "existing_rules": [path.relative_to(top).as_posix() for path in rules[:50]],
        "unread": unread[:10],
        "groups": groups,
    }


def _group(members: list[Json]) -> Json:
    # Two versions of a feature are one feature.
    by_feature = {each["feature"].partition("/")[0]: each for each in reversed(members)}
    firsts = list(by_feature.values())[::-1]
    shown = [*firsts, *(each for each in members[:MAX_EVIDENCE] if each not in firsts)]
    return {
        "signal": members[0]["signal"],
        "topic": (members[0]["topic"] or members[0]["evidence"])[:MAX_TEXT],
        "rule": next((each["rule"][:MAX_TEXT] for each in members if each["rule"]), None),
        "repeated": len(by_feature) > 1,
        "features": sorted(by_feature),
        "count": len(members),
        "evidence": [
            {key: each[key][:MAX_TEXT] for key in ("feature", "evidence", "context")}
            for each in shown[:MAX_EVIDENCE]
        ],
    }
