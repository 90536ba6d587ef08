"""The planning documents that go into an executor's or the verifier's brief, sized by window."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

from msd_tools.errors import Json, MsdError
from msd_tools.plans.model import Plan
from msd_tools.plans.planning.project import Phase
from msd_tools.store.config import load_config
from msd_tools.store.files import read_text
from msd_tools.store.roles import VERIFIER

_SHORTEST_EXCERPT = 200
_MOST_DOCUMENTS = 200
# The other kinds are the same for every agent of a role in one phase.
_VARYING = ("state", "summary")


def documents(plan: Plan, role: str, task_id: str | None = None) -> list[Json]:
    """The documents for an agent's brief, stable ones first. Gates get the executor's."""
    phase = Phase.at(plan.top / plan.path)
    rules = load_config(plan.top).table("context")
    large = phase.project.settings.context_window >= rules["large_window"]
    kinds = _for_verifier(phase) if role == VERIFIER else _for_executor(plan, phase, task_id, large)
    paths = [path for path in kinds if path.is_file()][:_MOST_DOCUMENTS]
    found = []
    for stable, group in ((True, "stable"), (False, "varying")):
        texts = {path: _read(path) for path in paths if (kinds[path] not in _VARYING) == stable}
        sizes = []
        for path, text in texts.items():
            size = len(text or "")
            sizes.append(size if large else min(size, rules["trimmed"][kinds[path]]["size"]))
        shares = _shares(sizes, rules["large" if large else "standard"][group])
        for (path, text), share in zip(texts.items(), shares, strict=True):
            shown, kind = text or "", kinds[path]
            if len(shown) > share:
                shown = _cut(_excerpt(shown, kind, rules["trimmed"][kind]["keep"], phase), share)
            place = {"label": path.name, "path": path.relative_to(plan.top).as_posix()}
            found.append(place | {"text": shown, "trimmed": shown != text, "stable": stable})
    return found


def _for_executor(plan: Plan, phase: Phase, task_id: str | None, large: bool) -> dict[Path, str]:
    folder, planning = phase.folder, phase.project.planning
    needs = {each for task in plan.tasks if task.id == task_id for each in task.waits_for}
    earlier = [each for each in folder.done if each != task_id and (large or each in needs)]
    earlier.sort(key=lambda each: each not in needs)
    return {
        planning / "PROJECT.md": "project",
        folder.document_path("CONTEXT"): "context",
        **dict.fromkeys(folder.documents("RESEARCH"), "research"),
        folder.document_path("UI-SPEC"): "ui-spec",
        planning / "STATE.md": "state",
        **{folder.summaries[each]: "summary" for each in earlier},
    }


def _for_verifier(phase: Phase) -> dict[Path, str]:
    folder = phase.folder
    return {
        phase.project.planning / "REQUIREMENTS.md": "requirements",
        folder.document_path("CONTEXT"): "context",
        **{folder.plan_files[each]: "plan" for each in folder.progress},
        **{folder.summary_path(each): "summary" for each in folder.progress},
    }


def _read(path: Path) -> str | None:
    """The file's text, or None if it is too large or not text. The agent still gets its path."""
    try:
        return read_text(path)
    except MsdError:
        return None


def _shares(sizes: Sequence[int], room: int) -> list[int]:
    """Divide `room` among documents: small ones stay whole, and the others share the rest."""
    shares = list(sizes)
    for placed, index in enumerate(sorted(range(len(sizes)), key=sizes.__getitem__)):
        shares[index] = min(sizes[index], room // (len(sizes) - placed))
        room -= shares[index]
    return shares


def _excerpt(text: str, kind: str, keep: Sequence[str], phase: Phase) -> str:
    """The parts that matter most, or the text from its start if it has none of them."""
    if kind == "requirements":
        parts = [f"- {each}: {wording}" for each, wording in phase.requirements.items()]
        return "\n".join(parts) or text
    return "\n\n".join(filter(None, (_section(text, name) for name in keep))) or text


def _section(text: str, name: str) -> str:
    start = text.find(f"<{name}>")
    if start >= 0 and (end := text.find(f"</{name}>", start)) >= 0:
        return text[start : end + len(name) + 3]
    heading = re.search(rf"(?im)^(#{{2,4}}) +{re.escape(name)}\b.*", text)
    if not heading:
        return ""
    following = re.compile(rf"\n#{{1,{len(heading[1])}}} ").search(text, heading.end())
    return text[heading.start() : following.start() if following else None].strip()


def _cut(text: str, size: int) -> str:
    if len(text) <= size:
        return text
    if size < _SHORTEST_EXCERPT:
        return ""
    line_end = text.rfind("\n", size // 2, size)
    return text[: line_end if line_end > 0 else size]
