"""Added lines that look like a secret, or that turn off a security setting."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from msd_tools.errors import Json
from msd_tools.policy.patches import read_patch
from msd_tools.policy.paths import matches_file
from msd_tools.store.config import Config

if TYPE_CHECKING:
    from detect_secrets.plugins.base import BasePlugin

MAX_LINE = 2000


def risky_lines(patch_text: str, config: Config) -> list[tuple[str, int, str]]:
    """The file, line and kind of each. The line's text is left out, since it may be the secret."""
    table = config.table("risky_lines")
    found: list[tuple[str, int, str]] = []
    for file in read_patch(patch_text, MAX_LINE):
        skipped = table["not_secrets"]
        if matches_file(file.path, table["hash_files"]):
            skipped = skipped + table["guessing"]
        for line in file.new_lines:
            if line.changed and line.text:
                kinds = _kinds(file.path, line.text, skipped, table)
                found += [(file.path, line.number, kind) for kind in kinds]
    return found


def _kinds(path: str, text: str, skipped: list[str], table: Json) -> Iterator[str]:
    for detector in _detectors():
        if detector.secret_type not in skipped:
            hits = detector.analyze_line(path, text)
            if any(not _is_placeholder(hit.secret_value or "") for hit in hits):
                yield detector.secret_type
    for kind, patterns in table["settings"].items():
        if any(re.search(pattern, text, re.I) for pattern in patterns):
            yield kind


def _is_placeholder(value: str) -> bool:
    from detect_secrets.filters import heuristic

    return (
        heuristic.is_sequential_string(value)
        or heuristic.is_templated_secret(value)
        or heuristic.is_prefixed_with_dollar_sign(value)
        or heuristic.is_not_alphanumeric_string(value)
    )


@cache
def _detectors() -> list[BasePlugin]:
    """The scanner's detectors, called directly.

    So no comment in the patch can switch them off, and no value is sent anywhere to be verified:
    the scanner does both only through filters, which are not configured here.
    """
    from detect_secrets.settings import default_settings, get_plugins

    with default_settings():
        return sorted(get_plugins(), key=lambda detector: detector.secret_type)
