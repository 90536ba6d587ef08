"""The files and symbols that a task declares, in a form that is quick to compare."""

from __future__ import annotations

import posixpath
from functools import lru_cache
from itertools import accumulate

from msd_tools.messages import say
from msd_tools.plans.model import Task
from msd_tools.policy.paths import is_exact, matches, matches_file, normalise
from msd_tools.store.config import Config

MAX_DEPTH = 40


class Footprint:
    """What one task claims and needs. Two tasks clash where one claims what the other needs."""

    def __init__(self, task: Task, config: Config) -> None:
        self.task = task
        self.doubt = _doubt(task)
        """Why nothing can be proved about this task."""
        # A NUL starts a symbol's key, since no path has one.
        self.claims = {f"\0{symbol}": ("symbol", symbol) for symbol in task.symbols_created}
        """By key, the kind and name of each file that it writes and symbol that it creates."""
        self.needs = {f"\0{symbol}" for symbol in task.symbols_consumed}
        for path in task.paths:
            key, name, overlapping = _resource(path, config)
            self.claims[key] = name
            self.needs |= overlapping

    def clash(self, other: Footprint) -> str | None:
        if doubt := self.doubt or other.doubt:
            return doubt
        for owner, user in ((other, self), (self, other)):
            if not user.needs.isdisjoint(owner.claims):
                kind, name = owner.claims[min(user.needs.intersection(owner.claims))]
                if kind == "symbol":
                    return say("order.consumes", task=user.task.id, name=name, other=owner.task.id)
                name = say(f"order.{kind}", path=name)
                return say("order.share", task=self.task.id, other=other.task.id, name=name)
        return None


def _doubt(task: Task) -> str | None:
    if not task.declares_symbols:
        return say("order.no_symbols", task=task.id)
    if not task.paths:
        return say("order.no_paths", task=task.id)
    if vague := next((path for path in task.paths if not is_exact(path)), None):
        return say("order.vague", task=task.id, path=vague)
    return None


@lru_cache(maxsize=32_768)
def _resource(path: str, config: Config) -> tuple[str, tuple[str, str], frozenset[str]]:
    """What writing this path claims: its key, its kind and name, and the keys that overlap it."""
    table = config.table("contention")
    path = normalise(path)
    parts = path.split("/")
    manifests = (main for main, locks in table["manifests"].items() if parts[-1] in (main, *locks))
    if matches(path, table["folders"]):
        folders = accumulate(parts, posixpath.join)
        held = next((folder for folder in folders if matches(folder, table["folders"])), path)
        kind = "busy_folder"
    elif manifest := next(manifests, None):
        held = posixpath.join(*parts[:-1], manifest)
        kind = "busy_file"
    else:
        held = path
        kind = "busy_file" if matches_file(path, table["files"]) else "path"
    # Another task may name a folder above it, or write it from a subfolder; and some file systems
    # ignore case.
    keys = held.casefold().split("/", MAX_DEPTH)
    above = ("/".join(keys[: at + 1]) for at in range(len(keys)))
    tails = ("/".join(keys[at:]) for at in range(len(keys) - 1))
    return held.casefold(), (kind, held), frozenset([*above, *tails])
