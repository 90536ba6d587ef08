"""GSD's `covered_digest`, by which a verification records the files that it judged."""

from __future__ import annotations

import hashlib
import posixpath
from collections.abc import Iterable
from pathlib import Path


def digest(root: Path, files: Iterable[str]) -> str | None:
    """The digest of these files as they are now; None if one is gone or outside the project."""
    lines = ["v1"]
    for name in sorted({posixpath.normpath(each.replace("\\", "/")) for each in files}):
        path = root / name
        if not path.is_file() or not path.resolve().is_relative_to(root.resolve()):
            return None
        lines += [name, hashlib.sha256(path.read_bytes()).hexdigest()]
    text = "\n".join(lines) + "\n"
    return f"v1:sha256:{hashlib.sha256(text.encode()).hexdigest()}"
