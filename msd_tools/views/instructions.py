"""The project's own instructions, which Claude Code loads into every agent."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from markdown_it import MarkdownIt

from msd_tools.errors import Json, MsdError
from msd_tools.store import frontmatter
from msd_tools.store.files import read_text

_NAMES = ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")
_IMPORT = re.compile(r"(?<!\S)@((?:\\ |[^\s\\#])+)")
_MOST_HOPS = 4


def instructions(top: Path, cwd: Path) -> Json:
    """Measure the instructions. `scoped_bytes` counts rules that load only for their `paths`."""
    always: dict[Path, int] = {}
    scoped: dict[Path, int] = {}
    for path in _roots(top, cwd.resolve()):
        limited = path.name not in _NAMES and "paths" in frontmatter.split(_text(path))[0]
        _load(path, top, scoped if limited else always, _MOST_HOPS)
    largest = sorted(always.items(), key=lambda item: -item[1])
    return {
        "bytes": sum(always.values()),
        "files": {os.path.relpath(path, top): size for path, size in largest},
        "scoped_bytes": sum(size for path, size in scoped.items() if path not in always),
    }


def _roots(top: Path, cwd: Path) -> Iterator[Path]:
    folders = [folder for folder in (cwd, *cwd.parents) if folder.is_relative_to(top)]
    for folder in reversed(folders or [top]):
        yield from (folder / name for name in _NAMES)
        yield from sorted((folder / ".claude" / "rules").rglob("*.md"))


def _load(path: Path, top: Path, sizes: dict[Path, int], hops: int) -> None:
    # Any word may follow an @, and not every word can be a path.
    if not os.path.isfile(path) or (path := path.resolve()) in sizes:
        return
    sizes[path] = path.stat().st_size
    for name in _imports(_text(path)) if hops else ():
        target = Path(os.path.normpath(path.parent / name))
        if target.is_relative_to(top):
            _load(target, top, sizes, hops - 1)


def _imports(text: str) -> Iterator[str]:
    """The names after an `@`, outside code and comments."""
    for block in MarkdownIt().parse(text) if "@" in text else ():
        for token in block.children or ():
            if token.type == "text":
                yield from (name.replace("\\ ", " ") for name in _IMPORT.findall(token.content))


def _text(path: Path) -> str:
    with suppress(MsdError, OSError):
        return read_text(path)
    return ""
