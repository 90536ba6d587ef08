"""Which language a run speaks: the setting, else GSD's `response_language`, else the plan's."""

from __future__ import annotations

import re
from contextlib import suppress
from pathlib import Path

from msd_tools.errors import MsdError
from msd_tools.plans.model import AGENT_SPEC_FORMATS, Plan
from msd_tools.plans.planning.settings import load_settings
from msd_tools.store.config import Language, load_config

# agent-spec's headings and labels are Portuguese in any plan, so none of these words is in a label.
_ENGLISH = {"the", "and", "of", "to", "with", "that", "is", "it", "when", "for"}
_PORTUGUESE = {"o", "os", "e", "é", "que", "com", "para", "um", "uma", "quando"}
_NOT_PROSE = re.compile(r"```.*?```|`[^`\n]*`|^#[^\n]*", re.S | re.M)


def stated_language(top: Path, project: str = "") -> Language | None:
    """What the project's settings say. GSD's may name any language; MSD then speaks English."""
    with suppress(MsdError):  # Whatever needs a broken file says that it is broken.
        if language := load_config(top).language:
            return language
        if named := load_settings(top / project / ".planning").response_language:
            return "pt" if re.search(r"\bpt|portugu", named, re.I) else "en"
    return None


def language_of(plan: Plan) -> Language:
    if stated := stated_language(plan.top, plan.project):
        return stated
    words = []
    for task in plan.tasks[:20]:
        prose = _NOT_PROSE.sub(" ", f"{task.title}\n{task.text}").lower()
        words += [word.rstrip(".,;:") for word in prose.split()]
    english = sum(word in _ENGLISH for word in words)
    portuguese = sum(word in _PORTUGUESE for word in words)
    if plan.format in AGENT_SPEC_FORMATS:
        return "en" if english > 2 * portuguese else "pt"
    return "pt" if portuguese > english else "en"
