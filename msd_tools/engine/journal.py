"""The append-only record of a run, kept in the git directory."""

from __future__ import annotations

import hashlib
import json
import os
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from msd_tools.engine.journal_format import FORMAT, decode, encode, upgrade
from msd_tools.errors import MsdError
from msd_tools.machine.events.base import Event
from msd_tools.machine.state import Run
from msd_tools.messages import say
from msd_tools.store.paths import has_git, msd_dir

LOCK_WAIT_SECONDS = 120
_FILE = "journal.jsonl"


def run_key(plan: str) -> str:
    """A name for the plan that is safe as a folder and as a ref."""
    return f"{readable_name(plan)}-{hashlib.sha256(os.fsencode(plan)).hexdigest()[:8]}"


def readable_name(plan: str) -> str:
    return re.sub(r"[^A-Za-z0-9]+", "-", plan).strip("-")[-48:].lstrip("-")


def run_folder(top: Path, plan: str) -> Path:
    return msd_dir(top) / "runs" / run_key(plan)


def size_in(folder: Path) -> int:
    path = folder / _FILE
    return path.stat().st_size if path.exists() else 0


def read_run(top: Path, plan: str) -> Run | None:
    """The run as last recorded, for looking at; None if the plan was never run here."""
    if not has_git(top):
        return None
    run = Journal(run_folder(top, plan)).run
    return run if run.events else None


def all_runs(top: Path) -> list[Run]:
    runs = (Journal(folder).run for folder in sorted(msd_dir(top).glob("runs/*/")))
    return [run for run in runs if run.events]


@contextmanager
def locked(top: Path) -> Iterator[None]:
    """Be the one writer in a working tree. The lock dies with its holder."""
    from filelock import FileLock, Timeout  # Slow to import, and most guards take no lock.

    msd_dir(top).mkdir(exist_ok=True)
    try:
        lock = FileLock(msd_dir(top) / "run.lock").acquire(LOCK_WAIT_SECONDS, poll_interval=0.01)
    except Timeout:
        raise MsdError("busy", "another msd-tools call holds the run", "Try again.") from None
    with lock:
        yield


class Journal:
    def __init__(self, folder: Path) -> None:
        self.path = folder / _FILE
        self.run = Run()
        self._format = 0
        data = self.path.read_bytes() if self.path.exists() else b""
        # A line without its newline was cut short by a kill or a full disk, and never happened.
        self._size = data.rfind(b"\n") + 1
        for number, line in enumerate(data[: self._size].split(b"\n")[:-1], 1):
            try:
                self._replay(line)
            except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
                message = f"is damaged ({error!r:.200})"
                hint = say("hint.bad_journal")
                raise MsdError("bad_journal", message, hint, str(self.path), number) from None

    def _replay(self, line: bytes) -> None:
        stored = json.loads(line)
        self._format = stored.get("journal_format", self._format)
        if self._format > FORMAT:
            raise MsdError("bad_journal", "is from a newer MSD", "Update MSD.", str(self.path))
        current = stored if self._format == FORMAT else upgrade(stored)
        if current is not None:
            self.run.apply(decode(current))

    def record(self, event: Event) -> None:
        """Apply an event as a replay would, then append it. So a bad one is never written."""
        stamp = {} if self._format == FORMAT else {"journal_format": FORMAT}
        stored = {**encode(event), **stamp, "at": round(time.time(), 3)}
        line = json.dumps(stored).encode() + b"\n"
        self._replay(line)
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self.path.open("ab") as stream:
            stream.truncate(self._size)
            stream.write(line)
            stream.flush()
            os.fsync(stream.fileno())
        self._size += len(line)
