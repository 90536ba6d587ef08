"""What a check tells beyond its exit code. The patterns are in `rules/check_output.yaml`."""

from __future__ import annotations

import re
from pathlib import Path
from typing import NamedTuple

from msd_tools.errors import Json
from msd_tools.machine.check_state import plain_text

NOT_FOUND = 127
MAX_LINE = 500
# `head` reads on to the end, or the command before it would fail on the closed pipe.
_STRICT_PIPES = 'set -o pipefail; head() { command head "$@" && cat >/dev/null; }; '


class Output(NamedTuple):
    failing: set[str]
    stopped_early: bool
    no_tests: bool
    missing_tool: bool


def with_strict_pipes(command: str, table: Json, is_tasks_own: bool) -> str:
    """The command, made to fail where `tests | tail` would hide a failure."""
    patterns = table["pipe_decides"] + (table["tasks_pipe_decides"] if is_tasks_own else [])
    has_pipe = "|" in command.replace("||", "")
    return _STRICT_PIPES + command if has_pipe and not _shows(patterns, command) else command


def read_output(log: Path, code: int, table: Json) -> Output:
    # A check that cleans thoroughly may have removed its own log.
    lines = plain_text(log.read_text("utf-8", "replace")).split("\n") if log.exists() else []
    text = "\n".join(line[:MAX_LINE] for line in lines)
    failing = set()
    for pattern in table["failing"].values() if code else ():
        for found in re.finditer(pattern, text, re.M):
            failing.add(found[found.lastindex or 0].strip())
    none_ran = _shows(table["none_ran"], text) and not _shows(table["some_ran"], text)
    missing_tool = code == NOT_FOUND or bool(code and _shows(table["missing_tool"], text))
    return Output(
        failing,
        stopped_early=bool(failing) and _shows(table["stopped_early"], text),
        no_tests=none_ran and not failing and not missing_tool,
        missing_tool=missing_tool and not failing,
    )


def _shows(patterns: list[str], text: str) -> bool:
    return any(re.search(pattern, text, re.M) for pattern in patterns)
