"""What `status` shows with no plan named: the repository's plans."""

from __future__ import annotations

from pathlib import Path

from msd_tools.engine.journal import Journal
from msd_tools.errors import Json, MsdError
from msd_tools.plans.load import discover_plans
from msd_tools.store.paths import has_git, msd_dir
from msd_tools.views.run_view import look
from msd_tools.views.status import standing
from msd_tools.views.status_text import MOST_FINDINGS, MOST_ROWS, next_line, paragraphs
from msd_tools.views.text import clean, more, table

_URGENCY = ("running", "interrupted", "paused", "blocked", "unfinished", "not started")


def plans(top: Path) -> list[Json]:
    """Every plan in the repository, those that need attention first."""
    found = [_listed(top, path) for path in dict.fromkeys([*discover_plans(top), *_run_here(top)])]
    order = {state: at for at, state in enumerate(_URGENCY)}
    return sorted(found, key=lambda plan: order.get(plan["state"], len(order)))


def _listed(top: Path, path: str) -> Json:
    try:
        return standing(look(f"./{path}", top))
    except (MsdError, OSError) as error:
        return {"plan": path, "state": "unreadable", "problem": str(error)}


def _run_here(top: Path) -> list[str]:
    """The plans that have a journal, which finds those kept in an unusual place."""
    names = []
    for folder in sorted(msd_dir(top).glob("runs/*/")) if has_git(top) else []:
        try:
            names.append(Journal(folder).run.plan)
        except MsdError:
            continue
    return [name for name in names if name and (top / name).exists()]


def plans_text(plans: list[Json], whole: bool = False) -> str:
    if not plans:
        return "There is no plan here.\nNext: /msd:msd-new-project, or /msd:msd-quick for one task"
    shown = plans if whole else plans[:MOST_ROWS]
    rows = [
        [each["state"], f"{each['done']}/{each['total']}" if "done" in each else "", each["plan"]]
        for each in shown
    ]
    problems = [f"Problem: {clean(each['problem'])}" for each in shown if each["problem"]]
    first = next((each for each in plans if each["state"] not in ("completed", "unreadable")), None)
    return paragraphs(
        table([["State", "Done", "Plan"], *rows]) + more(len(plans) - len(shown)),
        problems[:MOST_FINDINGS],
        [next_line(first) if first else "Next: /msd:msd-quick, or plan more work"],
    )
