"""Which Claude Code sessions are at work in this tree.

A sandboxed command cannot see other processes, so the hook that fires when a command is typed
keeps the list, and drops the clients that have gone.
"""

from __future__ import annotations

import json
import os
import time
from pathlib import Path

from msd_tools.errors import Json
from msd_tools.store.files import write_atomic
from msd_tools.store.lock import is_alive as is_alive
from msd_tools.store.paths import msd_dir


def current() -> str | None:
    return os.environ.get("CLAUDE_CODE_SESSION_ID")


def attended() -> bool:
    return os.environ.get("CLAUDE_CODE_SESSION_ATTENDED") != "0"


def known(top: Path) -> dict[str, Json]:
    """For each live session, its `client` process and `since` when it has been running MSD."""
    path = msd_dir(top) / "sessions.json"
    sessions: dict[str, Json] = json.loads(path.read_bytes()) if path.exists() else {}
    return sessions


def client_of(top: Path, session: str | None) -> int | None:
    return known(top).get(session or "", {}).get("client")


def register(top: Path, session: str, client: int) -> None:
    live = {name: each for name, each in known(top).items() if is_alive(each["client"])}
    live[session] = {"client": client, "since": time.time()}
    write_atomic(msd_dir(top) / "sessions.json", json.dumps(live))
