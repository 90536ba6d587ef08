"""Matching paths against those that a plan declares, and against the config's patterns."""

from __future__ import annotations

import posixpath
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from msd_tools.policy.word_match import has_word
from msd_tools.store.config import Config

if TYPE_CHECKING:
    from pathspec import Pattern

_ANY_DEPTH = ("**", "...", "…")
_WILDCARD = re.compile(r"[*?…]|<[^<>/]*>|\{[^{}/]*\}|(?<!\[)\.\.\.")
_ALTERNATIVES = re.compile(r"\{([^{}]*,[^{}]*)\}")
_STARS_IN_NAME = re.compile(r"(?<=[^/*])\*{2,}|\*{2,}(?=[^/*])")
# A bracket that opens no set such as [jt] or [0-9].
_PLAIN_BRACKET = re.compile(r"\[(?!(?:a-[a-z]|[01]-9|\w)+\])")
_OUTSIDE = re.compile(r"/|~/|[A-Za-z]:/|\.\.(/|$)")


@lru_cache(maxsize=32_768)
def normalise(path: str) -> str:
    """The path in POSIX form, with composed accents and no `./`. A folder keeps its final slash."""
    path = unicodedata.normalize("NFC", path.strip()).replace("\\", "/")
    tidy = posixpath.normpath(path) if path else ""
    return tidy + "/" if path.endswith("/") and not tidy.endswith("/") else tidy


def is_exact(path: str) -> bool:
    """Whether it names one file inside the repository."""
    path = normalise(path)
    is_folder = path in ("", ".") or path.endswith("/")
    return not (is_folder or _OUTSIDE.match(path) or _WILDCARD.search(path))


def covers(declared: str, path: str) -> bool:
    """Whether `path` is the file that a plan declares, lies in its folder, or fits its glob.

    It starts at the repository's top, and brackets are literal: `app/[id]/page.tsx` is a file.
    """
    declared, path = normalise(declared).removesuffix("/"), normalise(path)
    if not _WILDCARD.search(declared):
        return declared in (path, ".") or path.startswith(declared + "/")
    return _fits(path, "/" + _with_git_wildcards(declared).replace("[", r"\["))


def matches(path: str, patterns: Sequence[str]) -> bool:
    """Whether the path, or a folder above it, fits a pattern of the config or a rule table.

    Patterns are those of `.gitignore` without `!`, at any depth and in any letter case.
    `{a,b}` is either, and brackets also stand for themselves.
    """
    path = normalise(path).lower()
    return any(text in path and _fits(path, glob) for text, glob in _globs(tuple(patterns)))


def matches_file(path: str, patterns: Sequence[str]) -> bool:
    """Like `matches`, to tell a file's kind: `wire_*` does not take `wire_transfer/send.py`."""
    folder, name = posixpath.split(normalise(path))
    for pattern in patterns if matches(path, patterns) else ():
        last = posixpath.basename(normalise(pattern))
        if name and "*" in last and "**" not in last and not matches(name, [last]):
            continue
        if matches(path if last or not name else folder, [pattern]):
            return True
    return False


def critical_category(paths: Iterable[str], config: Config) -> str | None:
    """The critical category, such as `auth`, of the first path that has one."""
    return next(filter(None, (_category(path, config) for path in paths)), None)


def follows_manifest(path: str, changed: Iterable[str], config: Config) -> bool:
    """Whether it is the lock file of one of the changed manifests."""
    folder, name = posixpath.split(path)
    manifests = config.table("lock_files").get(name)
    below = (each for each in changed if covers(folder or ".", each))
    return bool(manifests) and any(matches_file(each, manifests) for each in below)


def is_litter(path: str, config: Config) -> bool:
    """Whether it is, or lies in, a cache that running tests leaves behind."""
    return matches(path, config.table("litter")["patterns"])


@lru_cache(maxsize=32_768)
def _category(path: str, config: Config) -> str | None:
    for category, entries in config.table("risk")["critical_paths"].items():
        globs = [entry for entry in entries if "/" in entry or _WILDCARD.search(entry)]
        words = [entry for entry in entries if "/" not in entry and "*" not in entry]
        if has_word(path, words) or matches(path, globs):
            return str(category)
    return None


@lru_cache(maxsize=256)
def _globs(patterns: tuple[str, ...]) -> list[tuple[str, str]]:
    """The patterns in git's syntax, each with a piece of text that every match contains.

    That text rules out most paths at once, so that most commands never import pathspec.
    """
    globs = set()
    for pattern in filter(None, map(normalise, patterns)):
        for choice in _expand(pattern.lower()):
            relative = "**" if choice in (".", "./") else choice.lstrip("/")
            glob = "**/" + _with_git_wildcards(relative)
            globs |= {glob.replace("[", r"\["), _PLAIN_BRACKET.sub(r"\\[", glob)}
    return [(max(re.split(r"\[.*\]|[*?/\\[]", glob), key=len), glob) for glob in globs]


def _expand(pattern: str) -> Iterator[str]:
    """Spell out what git's syntax lacks: `{a,b}`, and a `**` inside a name, as in `src/**.py`."""
    if found := _ALTERNATIVES.search(pattern):
        choices = [choice.strip() for choice in found[1].split(",")]
    elif found := _STARS_IN_NAME.search(pattern):
        choices = ["*", "*/**/*"]
    else:
        yield pattern
        return
    for choice in choices:
        yield from _expand(pattern[: found.start()] + choice + pattern[found.end() :])


def _with_git_wildcards(pattern: str) -> str:
    """Turn a `...` folder into `**`, and a placeholder such as `<name>` into `*`."""
    parts = []
    for part in pattern.split("/"):
        name = _WILDCARD.sub(lambda found: "?" if found[0] == "?" else "*", part)
        parts.append("**" if part in _ANY_DEPTH else re.sub(r"\*+", "*", name))
    return "/".join(parts)


def _fits(path: str, glob: str) -> bool:
    # A folder stands for the files in it. A final slash lets `lib/` match the submodule `lib`.
    path += "*/" if path.endswith("/") else "/"
    return bool(_compiled(glob).match_file(path.replace("\n", " ")))  # `**` stops at a line break


@lru_cache(maxsize=4096)
def _compiled(glob: str) -> Pattern:
    from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

    return GitIgnoreSpecPattern(glob)
