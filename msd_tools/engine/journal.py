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

from msd_tools.errors import Json, MsdError
from msd_tools.machine import events
from msd_tools.machine.state import Run
from msd_tools.store.paths import has_git, msd_dir

FORMAT = 1
LOCK_WAIT_SECONDS = 120
_FILE = "journal.jsonl"


def run_key(plan: str) -> str:
    """A name for the plan that is safe as a folder and as a ref."""
    readable = re.sub(r"[^A-Za-z0-9]+", "-", plan).strip("-")[-48:].lstrip("-")
    return f"{readable}-{hashlib.sha256(os.fsencode(plan)).hexdigest()[:8]}"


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
    """One writer at a time in a working tree. The lock dies with its holder."""
    from filelock import FileLock, Timeout

    msd_dir(top).mkdir(exist_ok=True)
    lock = FileLock(msd_dir(top) / "run.lock")
    try:
        lock.acquire(timeout=LOCK_WAIT_SECONDS, poll_interval=0.01)
    except Timeout:
        raise MsdError("busy", "another msd-tools call holds the run", "Try again.") from None
    try:
        yield
    finally:
        lock.release()


class Journal:
    def __init__(self, folder: Path) -> None:
        self.path = folder / _FILE
        data = self.path.read_bytes() if self.path.exists() else b""
        # A line without its newline was cut short by a kill or a full disk, and never happened.
        self._size = data.rfind(b"\n") + 1
        lines = data[: self._size].split(b"\n")[:-1]
        self.run = events.replay(self._decode(line, n) for n, line in enumerate(lines, 1))

    def _decode(self, line: bytes, number: int) -> Json:
        try:
            event: Json = json.loads(line)
        except ValueError:
            hint = "Move the file away; the run then resumes from the plan's own files."
            raise MsdError("bad_journal", "is damaged", hint, str(self.path), number) from None
        if event.get("journal_format", FORMAT) > FORMAT:
            raise MsdError("bad_journal", "is from a newer MSD", "Update MSD.", str(self.path))
        return event

    def record(self, event: Json) -> None:
        stamp = {"journal_format": FORMAT} if not self._size else {}
        line = json.dumps({**event, **stamp, "at": round(time.time(), 3)}).encode() + b"\n"
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self.path.open("ab") as stream:
            stream.truncate(self._size)
            stream.write(line)
            stream.flush()
            os.fsync(stream.fileno())
        self._size += len(line)
        events.apply(self.run, json.loads(line))
