"""What `msd-tools exec` can run. Each target is checked before a client is paid for."""

from __future__ import annotations

import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import click

from msd_tools.cli.review import review_here
from msd_tools.engine.context import require_git
from msd_tools.errors import Json, MsdError
from msd_tools.plans.load import load_plan
from msd_tools.plans.planning.names import order
from msd_tools.setup import headless
from msd_tools.store.paths import top_or_here
from msd_tools.views import overview


class Target(NamedTuple):
    top: Path
    words: list[str]
    outcome: Callable[[headless.Session], Json]
    """Read from the files once the client has ended, since its own exit code says nothing."""


def find_target(argument: str, options: list[str]) -> Target:
    name, *words = re.sub(r"^/msd:", "/", argument).split() or [""]
    if name == "/msd-review":
        if options:
            raise click.UsageError(f"/msd-review takes no {options[0]}")
        return _review(words)
    if name == "/msd-autonomous":
        return _autonomous([*words, *options])
    plan = load_plan(argument, Path.cwd())
    require_git(plan.top)
    earlier_events = headless.count_events(plan)
    words = ["/msd:msd-run", plan.path, "--yes", *options]
    return Target(plan.top, words, lambda session: headless.outcome(plan, session, earlier_events))


def _review(words: list[str]) -> Target:
    review = review_here()
    (review.folder / "review.json").unlink(missing_ok=True)  # An earlier review must not pass.

    def outcome(session: headless.Session) -> Json:
        try:
            return review.result() | {"denied": session.denied}
        except MsdError:
            raise headless.ended_early(session, "not_reviewed", "finishing the review") from None

    return Target(review.repo.top, ["/msd:msd-review", *words, "--report-only"], outcome)


def _autonomous(words: list[str]) -> Target:
    top = top_or_here(Path.cwd())
    require_git(top)
    span = words[0] if words and not words[0].startswith("--") else "0-"
    if not (ends := re.fullmatch(r"(\d[\w.]*)(?:-(\d[\w.]*)?)?", span)):
        raise click.UsageError(f"{span} is no range of phases, such as 3-5, 3- or 3")
    first, last = ends[1], ends[2] if "-" in span else span

    def phases() -> list[Json]:
        project = overview.project(Path.cwd(), top, overview.plans(top)) or {}
        found = [
            each for each in project.get("phases", []) if order(each["number"]) >= order(first)
        ]
        found = [each for each in found if not last or order(each["number"]) <= order(last)]
        if not found:
            message = project.get("problem") or f"no roadmap here has a phase in {span}"
            raise MsdError("no_phase", message, "`msd-tools status` lists the phases.")
        return found

    def outcome(session: headless.Session) -> Json:
        left = [each for each in phases() if each["next"] and not each["shipped"]]
        states = {each["state"] for each in left}
        state = "paused" if left else "completed"
        if states & {"blocked", "gaps_found", "human_needed"} and "paused" not in states:
            state = "blocked"
        return {
            "state": state,
            "reason": session.final_message,
            "open": left,
            "denied": session.denied,
        }

    phases()
    return Target(Path.cwd(), ["/msd:msd-autonomous", *words], outcome)
