"""What a path in a plan means. Brackets are never a glob: `app/[id]/page.tsx` is a file."""

from __future__ import annotations

import fnmatch
import posixpath
import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache

from msd_tools.policy.word_match import has_word
from msd_tools.store.config import Config

_ANY_DEPTH = ("**", "...", "…")
_WILDCARD = re.compile(r"[*?…]|<[^<>/]*>|\{[^{}/]*\}|(?<!\[)\.\.\.")
_OUTSIDE = re.compile(r"/|~/|[A-Za-z]:/|\.\.(/|$)")


@lru_cache(maxsize=32_768)
def normalise(path: str) -> str:
    """One spelling for each path. A folder keeps its final slash."""
    path = unicodedata.normalize("NFC", path.strip()).replace("\\", "/")
    tidy = posixpath.normpath(path) if path else ""
    return tidy + "/" if path.endswith("/") and not tidy.endswith("/") else tidy


def is_exact(path: str) -> bool:
    """Whether it names one file inside the repository."""
    path = normalise(path)
    is_folder = path in ("", ".") or path.endswith("/")
    return not (is_folder or _OUTSIDE.match(path) or _WILDCARD.search(path))


def covers(declared: str, path: str) -> bool:
    """Whether `path` is the declared file, lies in the declared folder, or fits the pattern."""
    declared, path = normalise(declared).removesuffix("/"), normalise(path)
    if not _WILDCARD.search(declared):
        return declared in (path, ".") or path.startswith(declared + "/")
    parts = path.split("/")
    reached = {0}
    for wanted in declared.split("/"):
        if wanted in _ANY_DEPTH:
            reached = set(range(min(reached), len(parts) + 1))
        else:
            fits = _glob(wanted).match
            reached = {at + 1 for at in reached if at < len(parts) and fits(parts[at])}
        if not reached:
            return False
    return True


def matches(path: str, patterns: Sequence[str]) -> bool:
    """Whether the path fits a rule table's pattern, at any depth and whatever the case.

    A pattern is a file's name or last segments, or with a final slash a folder above it.
    """
    return bool(_table_glob(tuple(patterns)).match("/" + normalise(path)))


def critical_category(paths: Iterable[str], config: Config) -> str | None:
    return next(filter(None, (_category(path, config) for path in paths)), None)


def is_litter(path: str, config: Config) -> bool:
    """Whether it is, or lies in, a cache that running tests leaves behind."""
    patterns = config.table("litter")["patterns"]
    return matches(f"{path}/", [f"{pattern.removesuffix('/')}/" for pattern in patterns])


@lru_cache(maxsize=32_768)
def _category(path: str, config: Config) -> str | None:
    for category, entries in config.table("risk")["critical_paths"].items():
        globs = [entry for entry in entries if "*" in entry or "/" in entry]
        words = [entry for entry in entries if entry not in globs]
        folders = [f"{glob.removesuffix('/')}/" for glob in globs]
        if has_word(path, words) or matches(f"{path}/", folders):
            return str(category)
    return None


@lru_cache(maxsize=4096)
def _glob(segment: str) -> re.Pattern[str]:
    pattern = _WILDCARD.sub(lambda found: "?" if found[0] == "?" else "*", segment)
    return re.compile(fnmatch.translate(pattern.replace("[", "[[]")))


@lru_cache(maxsize=256)
def _table_glob(patterns: tuple[str, ...]) -> re.Pattern[str]:
    def translate(pattern: str) -> str:
        escaped = re.escape(normalise(pattern).removeprefix("**/").lstrip("/"))
        ending = "" if pattern.endswith("/") else "$"
        return escaped.replace(r"\*\*", ".*").replace(r"\*", "[^/]*") + ending

    return re.compile(f".*/(?:{'|'.join(map(translate, patterns)) or '(?!)'})", re.I | re.S)
