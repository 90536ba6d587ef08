"""For the skills that write a plan or a card: where each file goes, and what is left to do."""

from __future__ import annotations

import hashlib
import os
import re
from contextlib import suppress
from pathlib import Path

from msd_tools.engine.journal import read_run
from msd_tools.errors import Json, MsdError
from msd_tools.plans.agent_spec import state
from msd_tools.plans.agent_spec.layout import Layout, feature_layouts
from msd_tools.plans.agent_spec.reader import read
from msd_tools.plans.graph import natural_key
from msd_tools.plans.load import existing_path, load_plan
from msd_tools.plans.model import Task
from msd_tools.plans.text import folded_words
from msd_tools.store.files import is_written, read_text
from msd_tools.store.paths import has_git, top_or_here

MAX_SLUG = 40
MAX_CARD_NAME = 28
MAX_LISTED = 50


def generate_task_plan(cwd: Path, argument: str | None) -> Json:
    """A feature's files and next step. `argument` is its name, a path in it or a description."""
    top = top_or_here(cwd)
    answer: Json = {"top": top.as_posix(), "git": has_git(top)}
    argument = (argument or "").strip()
    if not argument:
        waiting = [
            each for each in feature_layouts(top) if not (each.plan.exists() or each.cards())
        ]
        folders = [each.name_of(each.folder) for each in waiting[:MAX_LISTED]]
        return answer | {"next_step": "describe", "features_without_plan": folders}
    layout, source = _feature(argument, cwd, top)
    paths = {key: layout.documents[key] for key in ("prd", "tech_spec", "qa_context", "adr_index")}
    paths |= {"task_plan": layout.plan, "test_cases": layout.test_cases, "state": layout.state}
    paths |= {"intent": layout.documents["intent"], "challenge": layout.folder / "challenge.md"}
    # A miniSpec goes through the same steps, with its intent and scope as PRD and tech spec.
    is_minispec = is_written(paths["intent"]) and not is_written(paths["tech_spec"])
    if is_minispec:
        paths |= {"prd": paths["intent"], "tech_spec": layout.documents["scope"]}
    elif source and source.name.lower() == "prd.md":
        paths["prd"] = source
    exists = {key: is_written(path) for key, path in paths.items()}
    tasks = read(layout.plan, top).tasks if exists["task_plan"] else []
    missing = [task.file for task in tasks if task.file and not is_written(top / task.file)]
    return answer | {
        "feature": layout.feature,
        "minispec": is_minispec,
        "version": layout.version,
        "folder": layout.name_of(layout.folder),
        "source": Path(os.path.relpath(source, top)).as_posix() if source else None,
        "paths": {key: layout.name_of(path) for key, path in paths.items()},
        "exists": exists,
        "missing_task_files": missing[:MAX_LISTED],
        "next_step": _next_step(layout, exists, tasks, missing),
    }


def _next_step(
    layout: Layout, exists: dict[str, bool], tasks: list[Task], missing: list[str]
) -> str:
    if not tasks:
        if exists["tech_spec"]:
            return "task_plan" if exists["challenge"] else "challenge"
        return "tech_spec" if exists["prd"] else "prd"
    if missing:
        return "task_files"
    has_begun = any(task.status != "pending" for task in tasks)
    return "run" if has_begun or _is_approved(layout) else "approval"


def quick(cwd: Path, argument: str | None) -> Json:
    """A card's path and next step. A sentence always gives the same card, so a call can repeat."""
    top = top_or_here(cwd)
    answer: Json = {"top": top.as_posix(), "git": has_git(top)}
    if not argument or not argument.strip():
        return answer | {"next_step": "describe"}
    folders = [".planning/quick", ".msd-plans"] if (top / ".planning").is_dir() else [".msd-plans"]
    cards = [f"{folder}/{_slug(argument, MAX_CARD_NAME)}.md" for folder in folders]
    card = next((each for each in cards if (top / each).exists()), cards[0])
    try:
        is_ticked = all(task.status == "done" for task in load_plan(card, top).tasks)
    except MsdError:  # A card that was cut short is written again.
        return answer | {"card": card, "next_step": "card"}
    if run := answer["git"] and read_run(top, card):
        return answer | {"card": card, "next_step": "done" if run.state == "completed" else "run"}
    return answer | {"card": card, "next_step": "done" if is_ticked else "approval"}


def _feature(argument: str, cwd: Path, top: Path) -> tuple[Layout, Path | None]:
    """The feature that is meant, and the document that was named, if any."""
    name = argument.removeprefix("@").replace("\\", "/")
    path = existing_path(name, cwd, top)
    source = path if path and path.is_file() else None
    layouts = sorted(feature_layouts(top), key=lambda each: natural_key(each.name), reverse=True)
    for layout in layouts:
        places = (layout.folder.parent, layout.documents["prd"], layout.documents["prd"].parent)
        if path and (path.is_relative_to(layout.folder) or path in places):
            return layout, source
        if name.strip("/") in (layout.name, layout.feature):
            return layout, source
    if path is None and re.fullmatch(r"\S+/\S*|\S+\.md", name):
        hint = "Name a feature's folder or its prd.md, or describe the feature in a sentence."
        raise MsdError("no_plan", f"there is nothing at {name}", hint)
    if path and path.is_relative_to(top):
        around = Layout.around(path, top)
        if around.folder.is_relative_to(top / "docs/prds/features"):
            return Layout.named(top, around.feature, around.version), source
        known = (around.plan, around.folder / "prd.md", around.folder / "tech_spec.md")
        if around.folder != top and any(each.exists() for each in known):
            return around, source
    return Layout.named(top, _slug(path.stem if path else argument)), source


def _slug(text: str, longest: int = MAX_SLUG) -> str:
    """A file name for the text. A cut one ends in a hash, to keep similar sentences apart."""
    slug = "-".join(folded_words(text))
    if 0 < len(slug) <= longest:
        return slug
    digest = hashlib.sha256((slug or text).encode(errors="replace")).hexdigest()[:6]
    return f"{slug[:longest].rsplit('-', 1)[0] or 'task'}-{digest}"


def _is_approved(layout: Layout) -> bool:
    with suppress(OSError, MsdError):
        return state.approval(read_text(layout.state))[1] == "completed"
    return False
