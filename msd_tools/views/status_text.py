"""The status as plain text, short enough for the Bash tool however long the plan."""

from __future__ import annotations

from collections import Counter

from msd_tools.errors import Json
from msd_tools.messages import listing
from msd_tools.store.roles import label_of
from msd_tools.views.text import amount, clean, count, duration, more, table

MOST_ROWS = 60
MOST_FINDINGS = 20
_LONGEST_LINE = 1000


def status_text(status: Json, whole: bool = False) -> str:
    tasks, left_out = pick(status["tasks"], None if whole else MOST_ROWS)
    rest = [f"Not shown: {left_out}. --all shows them."] if left_out else []
    findings = finding_lines(status)
    if not whole and len(findings) > MOST_FINDINGS:
        findings[MOST_FINDINGS:] = more(len(findings) - MOST_FINDINGS)
    return paragraphs(
        [status["plan"], headline(status)],
        table(task_rows(tasks)) + rest,
        *(_account(task) for task in tasks if task["account"]),
        ["Open findings:", *findings] if findings else [],
        [*notes(status), *(f"Warning: {text}" for text in status["warnings"])],
        closing(status),
    )


def _account(task: Json) -> list[str]:
    lines = [f"  {clean(line, _LONGEST_LINE)}" for line in task["account"]]
    return [f"Why {clean(task['id'], 30)} is blocked:", *lines]


def paragraphs(*blocks: list[str]) -> str:
    return "\n\n".join("\n".join(block) for block in blocks if block)


def headline(status: Json) -> str:
    time = f", {duration(status['cost']['seconds'])}" if status["cost"] else ""
    return f"{status['state']}: {status['done']:,} of {count(status['total'], 'task')} done{time}"


def pick(tasks: list[Json], most: int | None) -> tuple[list[Json], str]:
    """Work under way comes before work to come, and that before the work done last."""

    def urgency(at: int) -> tuple[int, int]:
        step = tasks[at]["step"]
        return (2, -at) if step == "done" else (step == "waiting", at)

    order = sorted(range(len(tasks)), key=urgency)
    shown = order[:most]
    steps = Counter(tasks[at]["step"] for at in order[len(shown) :])
    left_out = ", ".join(f"{number:,} {step}" for step, number in steps.items())
    return [tasks[at] for at in sorted(shown)], left_out


def task_rows(tasks: list[Json]) -> list[list[str]]:
    heading = ["Task", "Step", "Try", "Model", "Time", "Tokens", "Waits for", "Title"]
    return [heading, *map(_row, tasks)]


def _row(task: Json) -> list[str]:
    return [
        clean(task["id"], 30),
        task["step"],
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
            f"{task['id']} {found['severity']} ({label_of(found['gate'])}) "
            f"{'' if found['place'] == '-' else found['place']} {found['problem']}",
            240,
        )
        for task in status["tasks"]
        for found in task["findings"]
    ]


def notes(status: Json) -> list[str]:
    running = status["state"] == "running"
    lines = [
        "Claude Code ended before the run did." if status["state"] == "interrupted" else "",
        status["reason"],
        f"Problem: {status['problem']}" if status["problem"] else "",
        f"Checking: {status['checking']}" if running and status["checking"] else "",
        *(f"Question: {text}" for text in status["questions"]),
    ]
    return [clean(line, _LONGEST_LINE) for line in lines if line]


def closing(status: Json) -> list[str]:
    cost = status["cost"]
    limit = f"; the limit is {cost['max_tokens']:,}" if cost and cost["max_tokens"] else ""
    own = cost["orchestrator"]["tokens"] if cost else None
    share = f", of which the orchestrator's {own:,}" if own else ""
    tokens = [f"Tokens: {cost['summary']}{share}{limit}"] if cost else []
    return [*tokens, next_line(status)]


def next_line(status: Json) -> str:
    label = "Next, if it stops" if status["state"] == "running" else "Next"
    return f"{label}: {status['next']}"
