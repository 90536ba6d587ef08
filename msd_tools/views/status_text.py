"""The status as plain text, short enough for the Bash tool however long the plan."""

from __future__ import annotations

from collections import Counter

from msd_tools.errors import Json
from msd_tools.messages import entry, listing, say, word
from msd_tools.store.roles import label_of
from msd_tools.text import amount, clean, count, duration, more, number, table

MOST_ROWS = 60
MOST_FINDINGS = 20
_LONGEST_LINE = 1000


def status_text(status: Json, whole: bool = False) -> str:
    tasks, left_out = pick(status["tasks"], None if whole else MOST_ROWS)
    rest = (
        [f"{say('status.not_shown', tasks=left_out)}. {say('status.show_all')}"] if left_out else []
    )
    findings = finding_lines(status)
    if not whole and len(findings) > MOST_FINDINGS:
        findings[MOST_FINDINGS:] = more(len(findings) - MOST_FINDINGS)
    return paragraphs(
        [status["plan"], headline(status)],
        table(task_rows(tasks)) + rest,
        *(_account(task) for task in tasks if task["account"]),
        [say("status.findings"), *findings] if findings else [],
        [*notes(status), *(say("status.warning", text=text) for text in status["warnings"])],
        closing(status),
    )


def _account(task: Json) -> list[str]:
    lines = [f"  {clean(line, _LONGEST_LINE)}" for line in task["account"]]
    return [say("status.why_blocked", task=clean(task["id"], 30)), *lines]


def paragraphs(*blocks: list[str]) -> str:
    return "\n\n".join("\n".join(block) for block in blocks if block)


def headline(status: Json) -> str:
    time = f", {duration(status['cost']['seconds'])}" if status["cost"] else ""
    done, tasks = number(status["done"]), count(status["total"], "task")
    return say("status.headline", state=word(status["state"]), done=done, tasks=tasks) + time


def pick(tasks: list[Json], most: int | None) -> tuple[list[Json], str]:
    """Work under way comes before work to come, and that before the work done last."""

    def urgency(at: int) -> tuple[int, int]:
        step = tasks[at]["step"]
        return (2, -at) if step == "done" else (step == "waiting", at)

    order = sorted(range(len(tasks)), key=urgency)
    shown = order[:most]
    steps = Counter(tasks[at]["step"] for at in order[len(shown) :])
    left_out = ", ".join(f"{number(size)} {word(step)}" for step, size in steps.items())
    return [tasks[at] for at in sorted(shown)], left_out


def task_rows(tasks: list[Json]) -> list[list[str]]:
    return [entry("status.columns"), *map(_row, tasks)]


def _row(task: Json) -> list[str]:
    return [
        clean(task["id"], 30),
        "+".join(map(word, task["step"].split("+"))),
        f"{task['attempt']}/{task['attempts_allowed']}" if task["attempt"] else "",
        clean(task["model"] or "", 24),
        duration(task["seconds"]) if task["calls"] else "",
        amount(task["tokens"], task["partial"]) if task["calls"] else "",
        clean(listing(task["waits_for"], 3), 40),
        clean(task["title"], 50),
    ]


def finding_lines(status: Json) -> list[str]:
    return [
        clean(
            f"{task['id']} {word(found['severity'])} ({word(label_of(found['gate']))}) "
            f"{'' if found['place'] == '-' else found['place']} {found['problem']}",
            240,
        )
        for task in status["tasks"]
        for found in task["findings"]
    ]


def notes(status: Json) -> list[str]:
    checking = status["state"] == "running" and status["checking"]
    lines = [
        say("status.interrupted") if status["state"] == "interrupted" else "",
        status["reason"],
        say("status.problem", text=status["problem"]) if status["problem"] else "",
        say("status.checking", command=checking) if checking else "",
        *(say("status.question", text=text) for text in status["questions"]),
    ]
    return [clean(line, _LONGEST_LINE) for line in lines if line]


def closing(status: Json) -> list[str]:
    if not (cost := status["cost"]):
        return [next_line(status)]
    line = say("status.tokens", summary=cost["summary"])
    for name, tokens in (("share", cost["orchestrator"]["tokens"]), ("limit", cost["max_tokens"])):
        line += say(f"status.{name}", tokens=number(tokens)) if tokens else ""
    return [line, next_line(status)]


def next_line(status: Json) -> str:
    name = "next_if_stopped" if status["state"] == "running" else "next"
    return say(f"status.{name}", command=status["next"])
