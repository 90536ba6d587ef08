"""The files that a step's sentences name. They are hints: a step may name too few or too many."""

from __future__ import annotations

import re

from msd_tools.plans.model import ABSOLUTE_PATH
from msd_tools.store.config import Config

_TOKEN = re.compile(r"`([^`\n]{1,300})`|([^\s`,;\"'“”|]{1,300})")
_LINES = re.compile(r"(?::\d+(?:[-–:]\d+)?|#L?[\w-]+|::\w+)$")
_PATH = re.compile(r"(?:[A-Za-z]:)?[\w.~/*\[(][\w.~/*@+$\[\](){},<> -]*")
_DOTFILE = re.compile(r"\.(?:\w+(?:rc|ignore)|env[\w.]*)")


class Mentions:
    def __init__(self, config: Config, project_name: str) -> None:
        self.words = {name: set(words) for name, words in config.table("mentions").items()}
        self.project_name = project_name

    def files_in(self, text: str) -> list[str]:
        """The files to write, without those that are named only to be read."""
        targets: dict[str, None] = {}
        before = ""
        for token in _TOKEN.finditer(text.replace("](", "] (")):
            word = token[1] or _trimmed(token[2])
            if path := self._as_path(word, in_code=bool(token[1])):
                is_source = path in self.words["specs"] or before in self.words["before_a_source"]
                if not is_source:
                    targets[path] = None
            before = word.lower()
        return list(targets)

    def _as_path(self, word: str, in_code: bool) -> str | None:
        if not ("." in word or "/" in word or "\\" in word or word in self.words["files"]):
            return None
        path = _LINES.sub("", word.strip()).replace("\\", "/").removeprefix("./")
        if _is_command(path) or not _PATH.fullmatch(path) or ".." in path.split("/"):
            return None
        if ABSOLUTE_PATH.match(path):
            path = self._from_project(path.split("/"))
        return path if self._looks_like_path(path, in_code) else None

    def _looks_like_path(self, path: str, in_code: bool) -> bool:
        *folders, name = path.split("/")
        stem, dot, extension = name.rpartition(".")
        if name.lower() in self.words["not_files"] and not in_code:
            return False
        if name in self.words["files"] or (stem and extension in self.words["extensions"]):
            return True
        if not folders:
            return in_code and bool(_DOTFILE.fullmatch(name))
        is_folder = not name.strip("*") or (in_code and folders[0] in self.words["folders"])
        has_extension = dot and extension.isalpha() and extension.islower()
        return bool(folders[0] and (is_folder or has_extension))

    def _from_project(self, parts: list[str]) -> str:
        """The project's part of a path on its author's machine. Empty for a URL's route."""
        if self.project_name in parts[:-1]:
            return "/".join(parts[parts.index(self.project_name) + 1 :])
        starts = (at for at, part in enumerate(parts[:-1]) if part in self.words["folders"])
        tail = parts[next(starts, len(parts)) :]
        return "/".join(tail) if tail and "." in tail[-1] else ""


def _trimmed(word: str) -> str:
    """Without the sentence's punctuation; `app/(shop)/[id]/page.tsx` keeps its own."""
    word = word.lstrip("([").removeprefix("**").rstrip(".:!?)]")
    return word if word.endswith("/**") else word.removesuffix("**").rstrip(".:")


def _is_command(text: str) -> bool:
    """Whether it is a command, such as `pytest tests/a.py`, unlike `docs/user guide.md`."""
    return " " in text and ("/" not in text.split()[0] or " -" in text or text.count(".") > 1)
