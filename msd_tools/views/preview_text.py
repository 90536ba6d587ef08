"""The preview as plain text."""

from __future__ import annotations

from msd_tools.errors import Json
from msd_tools.messages import entry, listing, say, word
from msd_tools.store.roles import label_of
from msd_tools.text import clean, count, more, number, table
from msd_tools.views.status_text import MOST_ROWS, paragraphs

_MOST_CHECKS = 15


def preview_text(preview: Json, whole: bool = False) -> str:
    tasks = preview["tasks"]
    shown = tasks if whole else tasks[:MOST_ROWS]
    calls = {bound: number(size) for bound, size in preview["calls"].items()}
    verifier, saving = preview["verifier"], preview["eager_saving"]
    executor = word(preview["executor"] or "") or _choice(preview["executor_choices"])
    return paragraphs(
        [preview["plan"], *_headline(preview)],
        table([entry("preview.columns"), *map(_row, shown)]) + more(len(tasks) - len(shown)),
        table([entry("preview.reason_columns"), *map(_reasons, shown)]),
        [clean(line, 400) for line in _checks(preview, shown, whole)],
        [
            clean(say("preview.executor", name=executor)),
            *([say("preview.verifier", model=_model(verifier))] if verifier else []),
            *([say("preview.whole_review")] if preview["whole_review"] else []),
            say("preview.calls", **calls),
            *([say("progress.eager", **saving)] if saving else []),
            *_instructions(preview["instructions"]),
        ],
        [] if preview["has_git"] else [say("preview.no_git")],
        [say("status.next", command=preview["next"])],
    )


def _headline(preview: Json) -> list[str]:
    tasks, held = preview["tasks"], preview["held_back"]
    to_run = count(len(tasks), "task")
    if preview["schedule"] == "eager":
        line = say("preview.eager", tasks=to_run, most=preview["max_parallel"])
    elif tasks:
        line = say("preview.in_waves", tasks=to_run, waves=count(tasks[-1]["wave"], "wave"))
    else:
        line = say("preview.nothing")
    done = say("preview.done", count=number(preview["done"])) if preview["done"] else ""
    blocked = [clean(say("preview.held_back", tasks=listing(held)))] if held else []
    return [line + done, *blocked]


def _model(choice: Json) -> str:
    return clean(" ".join(filter(None, (choice["model"] or word("inherit"), choice["effort"]))), 30)


def _row(task: Json) -> list[str]:
    gates = ", ".join(
        f"{word(label_of(role))} ({_model(each)})" for role, each in task["gates"].items()
    )
    return [
        str(task["wave"] or ""),
        clean(task["id"], 30),
        clean(listing(task["after"], 3), 30),
        _model(task["executor"]),
        gates or word("none"),
        clean(task["title"], 50),
    ]


def _reasons(task: Json) -> list[str]:
    reasons = (task["executor"]["reason"], task["gates_reason"], task["order_reason"])
    return [clean(task["id"], 30), *map(clean, reasons, (30, 50, 80))]


def _choice(names: list[str]) -> str:
    return say("preview.choice", names=listing(names))


def _checks(preview: Json, tasks: list[Json], whole: bool) -> list[str]:
    lines = []
    for check in preview["checks"] or []:
        name = "check_for" if check["paths"] else "check"
        lines.append(
            say(f"preview.{name}", command=check["command"], paths=listing(check["paths"]))
        )
    if choices := [" ; ".join(each) for each in preview["check_choices"]]:
        lines = [say("preview.checks", choice=_choice(choices))]
    lines = lines or [say("preview.no_checks")]
    for task in tasks:
        lines += [say("preview.check_of", task=task["id"], command=c) for c in task["commands"]]
    if not whole and len(lines) > _MOST_CHECKS:
        lines[_MOST_CHECKS:] = more(len(lines) - _MOST_CHECKS)
    return lines


def _instructions(loaded: Json) -> list[str]:
    files = listing((f"{name} {number(size)}" for name, size in loaded["files"].items()), 5)
    scoped = say("preview.scoped", size=count(loaded["scoped_bytes"], "byte"))
    return [
        say("preview.instructions", size=count(loaded["bytes"], "byte")),
        *([f"  {clean(files)}"] if files else []),
        *([f"  {scoped}"] if loaded["scoped_bytes"] else []),
    ]
