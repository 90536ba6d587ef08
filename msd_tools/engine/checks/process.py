"""Running a project's command so that it cannot hang, flood or outlive the run."""

from __future__ import annotations

import os
import select
import signal
import subprocess
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

from msd_tools.errors import MsdError

TAIL_BYTES = 4000
LOG_HALF_BYTES = 1_000_000
GRACE_SECONDS = 2.0
TIMED_OUT = 124

# Reads a pipe that only this process writes to, so it also acts when this process gets SIGKILL.
_WATCHDOG = 'trap "" TERM; read -r _; kill -KILL 0'


class Exit(NamedTuple):
    code: int
    seconds: float
    timed_out: bool
    tail: str


class _Log:
    """Writes the start of the output as it comes, and its end when the command is over."""

    def __init__(self, pipe: int, file: BinaryIO) -> None:
        self.pipe, self.file, self.total, self.end = pipe, file, 0, bytearray()

    def copy(self, wait: float) -> bool:
        """Take in some output; False if none came."""
        chunk = os.read(self.pipe, 65536) if select.select([self.pipe], [], [], wait)[0] else b""
        self.file.write(chunk[: max(LOG_HALF_BYTES - self.total, 0)])
        self.file.flush()
        self.total += len(chunk)
        self.end += chunk
        del self.end[:-LOG_HALF_BYTES]
        return bool(chunk)

    def finish(self) -> str:
        unwritten = self.total - LOG_HALF_BYTES
        if unwritten > LOG_HALF_BYTES:
            self.file.write(f"\n[{unwritten - LOG_HALF_BYTES:,} bytes left out]\n".encode())
        if unwritten > 0:
            self.file.write(self.end[-unwritten:])
        return self.end[-TAIL_BYTES:].decode(errors="ignore")


def run_command(
    command: str, cwd: Path, log_path: Path, timeout: float, env: Mapping[str, str] | None = None
) -> Exit:
    """Run `command` in bash, with no input. `env`, if given, is the whole environment."""
    log_path.parent.mkdir(parents=True, exist_ok=True)
    started = time.monotonic()
    with log_path.open("wb") as file, _process_group(command, cwd, env) as (process, output):
        log = _Log(output, file)
        timed_out = not _follow(process, log, started + timeout)
        if timed_out:
            _signal_group(process, signal.SIGTERM)
            _follow(process, log, time.monotonic() + GRACE_SECONDS)
        seconds = round(time.monotonic() - started, 2)
        tail = log.finish()
    code = process.returncode if process.returncode >= 0 else 128 - process.returncode
    return Exit(TIMED_OUT if timed_out else code, seconds, timed_out, tail)


@contextmanager
def _process_group(
    command: str, cwd: Path, env: Mapping[str, str] | None
) -> Iterator[tuple[subprocess.Popen[bytes], int]]:
    """The running command and its output. All that it started is killed afterwards."""
    script = f'( ({_WATCHDOG}) <&3 >/dev/null 2>&1 & ); exec bash -c "$1" 3<&- </dev/null'
    try:
        process = subprocess.Popen(
            ["bash", "-c", f"exec 3<&0; {script}", "bash", command],
            cwd=cwd,
            env=env,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
    except (OSError, ValueError) as error:
        message = f"cannot start {command[:200]!r}: {error}"
        raise MsdError("cannot_start", message, "Mend that, then run the command again.") from None
    with process:
        assert process.stdout
        try:
            yield process, process.stdout.fileno()
        finally:
            _signal_group(process, signal.SIGKILL)


def _follow(process: subprocess.Popen[bytes], log: _Log, deadline: float) -> bool:
    """Log output until the command exits; False if the deadline comes first."""
    while process.poll() is None:
        if time.monotonic() > deadline:
            return False
        if not log.copy(wait=0.05):
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.01)
    # A child left in the background may hold the pipe open, or go on writing to it.
    limit = log.total + LOG_HALF_BYTES
    while log.total < limit and log.copy(wait=0):
        pass
    return True


def _signal_group(process: subprocess.Popen[bytes], number: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, number)
