"""The `<file>.lock` convention that GSD also follows: `O_EXCL`, holding a bare PID.

PIDs repeat across sandboxes, so MSD's writers first take an operating-system lock, which dies
with its holder. Only the one who has it may judge a lock file abandoned.
"""

from __future__ import annotations

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from msd_tools.errors import MsdError

WAIT_SECONDS = 30.0
POLL_SECONDS = 0.01
OWNERLESS_SECONDS = 10
# GSD gives up its own locks at this age, so an older file's PID belongs to something else.
LIVE_PID_SECONDS = 60


@contextmanager
def locked(path: Path, wait: float = WAIT_SECONDS) -> Iterator[None]:
    """Be the only writer of `path`, or fail with `locked` after `wait` seconds."""
    from filelock import lock_descriptor  # Slow to import, and readers take no lock.

    lock = path.with_name(f"{path.name}.lock")
    receipt = path.with_name(f".{path.name}.lock.msd")
    deadline = time.monotonic() + wait
    # Locking the folder itself leaves no file behind.
    folder = os.open(path.parent, os.O_RDONLY)
    try:
        while not (lock_descriptor(folder, blocking=False) and _take(lock, receipt)):
            if time.monotonic() > deadline:
                hint = "Nothing was written. Run the command again once that process has finished."
                raise MsdError("locked", "is held by another running process", hint, str(lock))
            time.sleep(POLL_SECONDS)
        mine = _identity(lock)
        try:
            receipt.write_text(mine)
            yield
        finally:
            if _identity(lock) == mine:
                lock.unlink(missing_ok=True)
            receipt.unlink(missing_ok=True)
    finally:
        os.close(folder)


def is_alive(pid: int) -> bool:
    """Whether a process with this id exists, whoever owns it."""
    from psutil import pid_exists  # Slow to import, and seldom needed.

    return pid_exists(pid)


def _take(lock: Path, receipt: Path) -> bool:
    """Create the lock file, in place of an abandoned one. False if another process holds it."""
    if _is_abandoned(lock, receipt):
        lock.unlink(missing_ok=True)
    try:
        with lock.open("x") as stream:
            stream.write(str(os.getpid()))
    except FileExistsError:
        return False
    return True


def _identity(lock: Path) -> str:
    try:
        status = lock.stat()
        return f"{status.st_ino} {status.st_mtime_ns} {lock.read_bytes().hex()}"
    except FileNotFoundError:
        return ""


def _is_abandoned(lock: Path, receipt: Path) -> bool:
    seen = _identity(lock)
    try:
        age, content = abs(time.time() - lock.stat().st_mtime), lock.read_bytes().strip()
    except FileNotFoundError:
        return False
    if receipt.exists() and receipt.read_text() == seen:
        return True  # MSD made it, and its maker no longer has the operating-system lock.
    if content.isdigit() and len(content) < 10 and int(content):
        pid = int(content)
        stale = age > LIVE_PID_SECONDS or pid == os.getpid() or not is_alive(pid)
    else:
        stale = age > OWNERLESS_SECONDS
    return stale and _identity(lock) == seen
