"""The locks to hold while editing ROADMAP.md, REQUIREMENTS.md and STATE.md together."""

from __future__ import annotations

import json
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from msd_tools.errors import MsdError
from msd_tools.store import lock


@contextmanager
def planning_locked(planning: Path) -> Iterator[None]:
    """Take GSD's `.planning/.lock` and then STATE.md's, in the order that GSD does.

    The second is what makes MSD's own writers take turns.
    """
    path, deadline = planning / ".lock", time.monotonic() + lock.WAIT_SECONDS
    while not _take(path):
        if time.monotonic() > deadline:
            hint = "Nothing was written. Run the command again once GSD has finished."
            raise MsdError("locked", "is held by another running process", hint, str(path))
        time.sleep(lock.POLL_SECONDS)
    try:
        with lock.locked(planning / "STATE.md"):
            yield
    finally:
        path.unlink(missing_ok=True)


def _take(path: Path) -> bool:
    try:
        with path.open("x") as stream:
            json.dump({"pid": os.getpid(), "msd": True}, stream)
    except FileExistsError:
        if not _is_held_by_gsd(path):
            path.unlink(missing_ok=True)
        return False
    return True


def _is_held_by_gsd(path: Path) -> bool:
    try:
        age, holder = time.time() - path.stat().st_mtime, json.loads(path.read_bytes())
        return "msd" not in holder and age < lock.LIVE_PID_SECONDS and lock.is_alive(holder["pid"])
    except (FileNotFoundError, ValueError, TypeError, KeyError):
        return False
