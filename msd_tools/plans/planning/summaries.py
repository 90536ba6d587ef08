"""Holding back a summary until its plan has passed.

A summary makes a plan done for every tool, unless it says `status: blocked`. So one that has not
passed yet says that, and keeps the executor's own status beside it.
"""

from __future__ import annotations

import json
import re
from collections.abc import Sequence

from msd_tools.store import frontmatter

_HELD = "status_once_passed"
_OWED = "human_checks_owed"
_OPEN = "checkpoint|partial|pending|await|incomplete|in.progress|paused|failed"


def status_of(text: str) -> str:
    return frontmatter.value_of(text, "status").lower()


def own_status(text: str) -> str:
    """The status that the executor wrote, whether or not the summary is held back."""
    status = status_of(text)
    return frontmatter.value_of(text, _HELD) or status if status == "blocked" else status


def owed(text: str) -> list[str]:
    """The human checks that were put off. They are kept here so that a clone owes them too."""
    return frontmatter.split(text)[0].get(_OWED, frontmatter.Entry()).items


def owing(text: str, checks: Sequence[str]) -> str:
    raw = json.dumps(list(checks), ensure_ascii=False) if checks else None
    return frontmatter.put(text, _OWED, raw)


def admission(text: str) -> str:
    """Where the summary says that work is open, such as `status: checkpoint-pending`."""
    if re.search(_OPEN, status := own_status(text)):
        return f"status: {status[:80]}"
    return "Self-Check: FAILED" if re.search(r"(?m)^#+ Self-Check: FAILED", text) else ""


def is_finished(text: str) -> bool:
    """Whether its executor got to the end, whatever the run has decided since."""
    blocked = status_of(text) == "blocked"
    return bool(text.strip()) and (not blocked or bool(frontmatter.value_of(text, _HELD)))


def held(text: str) -> str:
    status = status_of(text)
    if status == "blocked":
        return text
    marked = frontmatter.put(text, "status", "blocked")
    return frontmatter.put(marked, _HELD, _word(status)) if text.strip() else marked


def released(text: str) -> str:
    if status_of(text) == "blocked":
        text = frontmatter.put(text, "status", _word(frontmatter.value_of(text, _HELD)))
    return frontmatter.put(text, _HELD, None)


def _word(status: str) -> str:
    return "-".join(re.findall(r"\w+", status)) or "complete"
