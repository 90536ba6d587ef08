"""What becomes of an exception that MSD did not expect."""

from __future__ import annotations

import traceback
from contextlib import suppress
from pathlib import Path

from msd_tools.errors import MsdError
from msd_tools.store.files import write_atomic
from msd_tools.store.paths import cache_folder, find_top, msd_dir

# EX_SOFTWARE in sysexits.h. `exec` uses the codes up to 4.
CRASH_EXIT_CODE = 70


def log_crash(error: Exception) -> MsdError:
    """Save the traceback over the previous one, and return a one-line error that says where."""
    log = _write_log("".join(traceback.format_exception(error)))
    where = f"The traceback is in {log}" if log else "The traceback could not be saved"
    cause = " ".join(f"{type(error).__name__}: {error}".split())[:200]
    return MsdError("internal_error", f"MSD hit a bug ({cause}). {where}")


def _write_log(text: str) -> Path | None:
    with suppress(OSError, ValueError):
        if top := find_top(Path.cwd()):
            write_atomic(log := msd_dir(top) / "crash.log", text)
            return log
    with suppress(OSError):
        write_atomic(log := cache_folder() / "crash.log", text)
        return log
    return None
