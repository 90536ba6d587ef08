"""The test command that a plan names, on a line such as "Test command: `npm test`"."""

from __future__ import annotations

import re
from collections.abc import Iterable

NAMED_COMMAND = re.compile(
    r"(?:comando d[eo]s? testes?|test command)[*_]{0,2} ?[:|][*_ ]{0,4}`([^`\n]+)`", re.IGNORECASE
)


def named_commands(lines: Iterable[str]) -> list[str]:
    """The first such command, or nothing."""
    return [found[1].strip() for found in map(NAMED_COMMAND.search, lines) if found][:1]
