"""The time, as plans' files record it."""

from datetime import datetime, timezone


def timestamp() -> str:
    return datetime.now(timezone.utc).strftime("%Y-%m-%dT%H:%M:%SZ")
