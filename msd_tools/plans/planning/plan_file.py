"""One PLAN.md."""

from __future__ import annotations

import posixpath
import re
from bisect import bisect_left
from functools import cached_property
from itertools import accumulate
from pathlib import Path

from msd_tools.plans.planning import tags
from msd_tools.plans.planning.automated import command_in, discards_work, in_this_checkout
from msd_tools.plans.planning.roadmap import list_items
from msd_tools.store import frontmatter
from msd_tools.store.files import read_text

_INSTALLS = (
    "get-shit-done/",
    "gsd-core/",
    "msd-core/",
    "~/.claude/",
    "HOME/.claude/",
    "HOME}/.claude/",
)
_SUCCESS_SECTION = r"(?i)\n#+ Success Criteria.*((?:\n(?!#).*)*)"
_RED = r"\bRED\b|(?i:failing\W+(\w+\W+){0,2}(test|spec)|(must|should|expected to) fail)"
_CHECKPOINTS = ("human-verify", "decision", "human-action")
_NOTHING = {"", "none", "null", "n/a", "~", "false"}
_FILE_KEYS = ("files_modified", "files_created", "files_deleted")


def _points_into_install(line: str) -> bool:
    pointer = line.lstrip(" \t-").replace("\\", "/")
    return pointer.startswith("@") and any(folder in pointer for folder in _INSTALLS)


def _is_test(path: str) -> bool:
    return any(word in path.lower() for word in ("test", "spec", "fixture"))


class PlanFile:
    def __init__(self, plan_id: str, path: Path, folder: str, top: Path) -> None:
        self.id, self.file, self.top = plan_id, f"{folder}/{path.name}", top
        self.source = read_text(path)
        self.keys, self.body_start = frontmatter.split(self.source)
        self.elements = tags.elements(self.source, self.body_start)

    def entry(self, key: str) -> frontmatter.Entry:
        return self.keys.get(key) or frontmatter.Entry()

    @cached_property
    def _line_ends(self) -> list[int]:
        return list(accumulate(len(line) + 1 for line in self.source.split("\n")))

    def line_at(self, offset: int) -> int:
        return bisect_left(self._line_ends, offset + 1) + 1

    def inside(self, element: tags.Element) -> str:
        return self.source[element.start : element.end]

    def _first(self, tag: str) -> str:
        return self.inside(self.elements[tag][0]) if self.elements[tag] else ""

    def has_child(self, task: tags.Element, tag: str) -> bool:
        children = self.elements[tag]
        index = bisect_left(children, task.start, key=lambda child: child.start)
        if index == len(children) or children[index].end > task.end:
            return False
        return bool(self.inside(children[index]).strip())

    @cached_property
    def wave(self) -> int | None:
        text = self.entry("wave").text
        return int(text) if text.isdecimal() and len(text) < 9 else None

    @property
    def title(self) -> str:
        line = self._first("objective").strip().partition("\n")[0]
        if not line and (heading := re.search(r"(?m)^# (.+)", self.source[self.body_start :])):
            line = heading[1]
        line = self.entry("title").text or line.partition(". ")[0].rstrip(".: ") or self.id
        return line if len(line) <= 100 else line[:99].rsplit(" ", 1)[0] + "…"

    @cached_property
    def paths(self) -> list[str]:
        paths = []
        for key in _FILE_KEYS:
            for item in self.entry(key).items:
                for written in item.partition(" (")[0].split(", "):
                    path = written.strip("` ").replace("\\", "/")
                    if path.lower() not in _NOTHING:
                        paths.append(posixpath.normpath(path) + ("/" if path.endswith("/") else ""))
        return list(dict.fromkeys(paths))

    @property
    def truths(self) -> list[str]:
        must_haves = self.entry("must_haves")
        if truths := must_haves.children.get("truths"):
            return truths.items
        return must_haves.items if must_haves.raw.lstrip().startswith(("-", "[")) else []

    @property
    def criteria(self) -> dict[str, str]:
        text = self._first("success_criteria")
        if not text and (section := re.search(_SUCCESS_SECTION, self.source[self.body_start :])):
            text = section[1]
        stated = list_items(text) or [" ".join(text.split())]
        unique = dict.fromkeys(each for each in (*self.truths, *stated) if each)
        return {f"AC-{number}": each for number, each in enumerate(unique, 1)}

    @cached_property
    def automated(self) -> list[tuple[tags.Element, str | None]]:
        found = []
        for element in self.elements["automated"]:
            command = command_in(self.inside(element))
            found.append((element, command and in_this_checkout(command, self.top)))
        return found

    @property
    def commands(self) -> list[str]:
        commands = dict.fromkeys(command for _, command in self.automated)
        return [command for command in commands if command and not discards_work(command)]

    @property
    def checkpoints(self) -> list[dict[str, str]]:
        found = []
        for task in self.elements["task"]:
            family, _, kind = task.attribute("type").partition(":")
            if family in ("checkpoint", "manual"):
                usual = "human-action" if family == "manual" else "human-verify"
                kind = kind if kind in _CHECKPOINTS else usual
                gate = task.attribute("gate") or "blocking"
                found.append({"type": kind, "gate": gate, "text": self.inside(task).strip()})
        return found

    @property
    def only_adds_failing_tests(self) -> bool:
        if not self.paths or not all(map(_is_test, self.paths)):
            return False
        said = [
            self.inside(each)
            for tag in ("objective", "action", "done")
            for each in self.elements[tag]
        ]
        return self.entry("type").text.lower() == "tdd" or bool(re.search(_RED, "\n".join(said)))

    @property
    def user_setup(self) -> list[str]:
        return [item for item in self.entry("user_setup").items if item.lower() not in _NOTHING]

    @property
    def text(self) -> str:
        """The plan without its pointers into a GSD install, whose workflow is not MSD's."""
        if not self.elements["execution_context"]:
            return self.source
        block = self.elements["execution_context"][0]
        lines = self.inside(block).lstrip("\n").split("\n")
        kept = "".join(f"\n{line}" for line in lines if not _points_into_install(line))
        before, after = self.source[: block.start], self.source[block.end :]
        if kept.strip():
            return before + kept + after
        return before[: before.rindex("<")] + after.partition(">")[2].lstrip("\n")
