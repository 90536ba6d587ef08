"""The preview as plain text."""

from __future__ import annotations

from msd_tools.errors import Json
from msd_tools.messages import listing
from msd_tools.store.roles import label_of
from msd_tools.views.status_text import MOST_ROWS, paragraphs
from msd_tools.views.text import clean, count, more, table

_MOST_CHECKS = 15


def preview_text(preview: Json, whole: bool = False) -> str:
    tasks = preview["tasks"]
    shown = tasks if whole else tasks[:MOST_ROWS]
    heading = ["Wave", "Task", "After", "Model", "Gates", "Title"]
    calls, verifier = preview["calls"], preview["verifier"]
    return paragraphs(
        [preview["plan"], *_headline(preview)],
        table([heading, *map(_row, shown)]) + more(len(tasks) - len(shown)),
        table([["Task", "Why this model", "Why these gates", "Why then"], *map(_reasons, shown)]),
        [clean(line, 400) for line in _checks(preview, shown, whole)],
        [
            clean(f"Executor: {preview['executor'] or _choice(preview['executor_choices'])}"),
            *([f"Verifier: {_model(verifier)}, after the last wave"] if verifier else []),
            *(["Review: once, on the whole change"] if preview["whole_review"] else []),
            f"Agent calls: {calls['least']:,} at least, {calls['most']:,} with every retry",
            *_instructions(preview["instructions"]),
        ],
        [] if preview["has_git"] else ["A run needs a git repository: run `git init` first."],
        [f"Next: {preview['next']}"],
    )


def _headline(preview: Json) -> list[str]:
    tasks, held = preview["tasks"], preview["held_back"]
    if preview["schedule"] == "eager":
        order = f", each as soon as it can start, {preview['max_parallel']} at most at a time"
    else:
        order = f" in {count(tasks[-1]['wave'], 'wave')}" if tasks else ""
    done = f"; {preview['done']:,} already done" if preview["done"] else ""
    blocked = [clean(f"Blocked, or behind a blocked task: {listing(held)}")] if held else []
    return [f"{count(len(tasks), 'task')} to run{order}{done}", *blocked]


def _model(choice: Json) -> str:
    return clean(" ".join(filter(None, (choice["model"] or "inherit", choice["effort"]))), 30)


def _row(task: Json) -> list[str]:
    gates = ", ".join(f"{label_of(role)} ({_model(each)})" for role, each in task["gates"].items())
    return [
        str(task["wave"] or ""),
        clean(task["id"], 30),
        clean(listing(task["after"], 3), 30),
        _model(task["executor"]),
        gates or "none",
        clean(task["title"], 50),
    ]


def _reasons(task: Json) -> list[str]:
    reasons = (task["executor"]["reason"], task["gates_reason"], task["order_reason"])
    return [clean(task["id"], 30), *map(clean, reasons, (30, 50, 80))]


def _choice(names: list[str]) -> str:
    return f"you will be asked to choose among {listing(names)}"


def _checks(preview: Json, tasks: list[Json], whole: bool) -> list[str]:
    lines = [
        f"Check: {check['command']}" + f" (for {listing(check['paths'])})" * bool(check["paths"])
        for check in preview["checks"] or []
    ]
    if preview["check_choices"]:
        lines = [f"Checks: {_choice([' ; '.join(each) for each in preview['check_choices']])}"]
    lines = lines or ["Checks: none is known, so QA runs what it can"]
    lines += [f"Check of {task['id']}: {each}" for task in tasks for each in task["commands"]]
    if not whole and len(lines) > _MOST_CHECKS:
        lines[_MOST_CHECKS:] = more(len(lines) - _MOST_CHECKS)
    return lines


def _instructions(loaded: Json) -> list[str]:
    files = listing((f"{name} {size:,}" for name, size in loaded["files"].items()), 5)
    scoped = f"Rules for some paths add up to {count(loaded['scoped_bytes'], 'byte')}"
    return [
        f"Project instructions loaded by each agent: {count(loaded['bytes'], 'byte')}",
        *([f"  {clean(files)}"] if files else []),
        *([f"  {scoped}"] if loaded["scoped_bytes"] else []),
    ]
