"""How long Claude Code's Bash tool has to let a check run."""

from __future__ import annotations

from msd_tools.machine.state import Run

# The tool's own limits. In the background, it kills a command at its timeout.
FOREGROUND_SECONDS = 600
BACKGROUND_SECONDS = 7200
BOOKKEEPING_SECONDS = 300


def bash_timeout(run: Run, command: str) -> tuple[int, bool]:
    """The tool's timeout in milliseconds, and whether to run in the background.

    The background costs the orchestrator turns, so it is for a check that has proved slow, or
    that was cut off in the foreground. There it has time for both runs of a red check.
    """
    is_slow = run.checks.seconds.get(command, 0) > FOREGROUND_SECONDS * 0.8
    if not is_slow and not run.checks.lost:
        return FOREGROUND_SECONDS * 1000, False
    return min(2 * run.config.check_timeout + BOOKKEEPING_SECONDS, BACKGROUND_SECONDS) * 1000, True
