"""`msd-tools budget`."""

from __future__ import annotations

import time
from pathlib import Path

import click

from msd_tools.cli import emit
from msd_tools.engine import journal, sessions
from msd_tools.errors import MsdError
from msd_tools.hooks.usage import tokens_since
from msd_tools.plans.planning.phases import require_planning
from msd_tools.plans.planning.project import Project
from msd_tools.store.paths import claude_folder, top_or_here


@click.command()
@click.argument("limit", type=click.IntRange(1))
@click.option("--since", type=float, default=time.time, help="The `since` of the first call.")
@click.option("--phase", help="Give `run_limit`, the --max-tokens for this phase's run.")
def budget(limit: int, since: float, phase: str | None) -> None:
    """Say how much of LIMIT tokens this conversation and its agents have left.

    \b
    Example:
      msd-tools budget 5000000 --since 1893456000 --phase 3
    """
    own = next(claude_folder().glob(f"projects/*/{sessions.current()}.jsonl"), None)
    if own is None:
        hint = "Run it inside Claude Code, in a session that is saved."
        raise MsdError("no_transcript", "this session has no transcript to count tokens in", hint)
    transcripts = [own, *own.with_suffix("").rglob("*.jsonl")]
    spent = tokens_since(transcripts, since)
    run_limit = left = max(limit - spent, 0)
    if phase:
        run_limit += _charged_so_far(phase, own)
    emit({"since": since, "spent": spent, "left": left, "run_limit": run_limit})


def _charged_so_far(phase: str, transcript: Path) -> int:
    """What the phase's run counts before its next step: its past, and this command's own turns."""
    top, session = top_or_here(Path.cwd()), transcript.stem
    folder = Project(require_planning(Path.cwd())).phase(phase).folder.path
    run = journal.read_run(top, folder.relative_to(top).as_posix())
    typed = sessions.known(top).get(session, {}).get("since", time.time())
    usage = run.usage.values() if run else []
    others = (each for each in usage if each.source != f"{session}@{typed:.0f}")
    return tokens_since([transcript], typed) + sum(sum(each.tokens.values()) for each in others)
