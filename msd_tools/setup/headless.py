"""One slash command in a client that has no terminal."""

from __future__ import annotations

import json
import os
import re
import signal
import subprocess
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from msd_tools.engine.journal import read_run
from msd_tools.errors import Json, MsdError
from msd_tools.plans.model import Plan
from msd_tools.setup.client import find_client
from msd_tools.store.paths import PLUGIN_ROOT

STREAM_FLAGS = ("--output-format", "stream-json", "--verbose")
EXIT_CODES = {"completed": 0, "blocked": 3, "paused": 4}
Show = Callable[[str], None]


@dataclass
class Session:
    final_message: str = ""
    denied: list[str] = field(default_factory=list)
    """Tool calls that the permissions refused."""


def start_client(
    line: str, top: Path, flags: Sequence[str], waits: bool = False
) -> subprocess.Popen[str]:
    """If it `waits`, the client and its agents sit out a usage limit and then go on."""
    # Otherwise the client stops agents that take long, and exits as if all were well.
    env = {**os.environ, "CLAUDE_CODE_PRINT_BG_WAIT_CEILING_MS": "0"}
    env["CLAUDE_CODE_RETRY_WATCHDOG"] = str(int(waits))
    return subprocess.Popen(
        [find_client(), "-p", line, "--plugin-dir", str(PLUGIN_ROOT), *STREAM_FLAGS, *flags],
        cwd=top,
        env=env,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
    )


def follow(client: subprocess.Popen[str], show: Show) -> Session:
    """Show the lines that hooks address to the user, until the client ends."""
    assert client.stdout
    session = Session()
    # A job that is cancelled must not leave the client working, and spending, behind it.
    previous = signal.signal(signal.SIGTERM, lambda *_: client.terminate())
    try:
        for line in client.stdout:
            try:
                _read_message(json.loads(line), session, show)
            except json.JSONDecodeError:
                show(line.rstrip())
        client.wait()
    finally:
        client.terminate()
        signal.signal(signal.SIGTERM, previous)
    return session


def _read_message(message: Json, session: Session, show: Show) -> None:
    if message.get("subtype") == "informational":
        show(re.sub(r"(?m)^\S+ says: ", "", message["content"]))
    elif message.get("subtype") == "api_retry":
        seconds = round(message["retry_delay_ms"] / 1000)
        show(f"MSD: waiting {seconds} s for the API ({message.get('error')})")
    elif message.get("type") == "result":
        session.final_message = message.get("result") or " ".join(message.get("errors", []))
        for denial in message.get("permission_denials", []):
            given = denial["tool_input"]
            call = f"{denial['tool_name']}({given.get('command') or given.get('file_path', '')})"
            if call not in session.denied:
                session.denied.append(call)


def count_events(plan: Plan) -> int:
    run = read_run(plan.top, plan.path)
    return len(run.events) if run else 0


def outcome(plan: Plan, session: Session, earlier_events: int = 0) -> Json:
    """How the run stands. The journal decides, since the client exits with 0 whatever happened."""
    run = read_run(plan.top, plan.path)
    if run is None or len(run.events) == earlier_events:
        raise ended_early(session, "not_started", "starting the run")
    state, reason = str(run.state), run.reason
    if state == "running":
        state, reason = "paused", f"Claude Code ended before the run did. {session.final_message}"
    return {"plan": plan.path, "state": state, "reason": reason.strip(), "denied": session.denied}


def ended_early(session: Session, code: str, without: str) -> MsdError:
    refused = f" It was refused: {', '.join(session.denied)}." if session.denied else ""
    said = session.final_message or "it gave no reason."
    message = f"Claude Code ended without {without}: {said}{refused}"
    return MsdError(code, message, "`msd-tools doctor` checks the setup.")
