"""Other people's text, kept as text in Markdown and Mermaid, and rid of this machine's paths."""

from __future__ import annotations

import os
import re
from pathlib import Path

from msd_tools.store.paths import git_dir
from msd_tools.text import clean

_LONGEST = 600
_MARKDOWN = re.compile(r"[\\`*\[\]<>|&~$#]|(?<![^\W_])_|_(?![^\W_])")
_ABSOLUTE = re.compile(r"(?<![\w./…~-])(?:file://)?(/[\w.@+-]+)((?:/[\w.@+-]+)+)")


class Markup(str):
    """Text that has been escaped already."""


class Escaper:
    def __init__(self, top: Path) -> None:
        known = {git_dir(top): ".git", top: ".", Path.home(): "~"}
        self._folders = [
            (re.compile(rf"(?<![\w.-]){re.escape(str(folder))}(/|(?![\w-]))"), short)
            for folder, short in known.items()
            if folder.name
        ]

    def plain(self, text: object, most: int = _LONGEST) -> str:
        words = str(text)
        for folder, short in self._folders:
            if short == ".":
                words = folder.sub(lambda found: "" if found[1] else ".", words)
            else:
                words = folder.sub(rf"{short}\1", words)
        return clean(_ABSOLUTE.sub(_without_folders, words), most)

    def markdown(self, text: object) -> str:
        """Escape text for the middle of a Markdown line, so that an @name notifies nobody."""
        if isinstance(text, Markup):
            return text
        return _MARKDOWN.sub(r"\\\g<0>", self.plain(text)).replace("@", "@&#8203;")

    def code(self, text: object, in_table: bool = False) -> Markup:
        words = self.plain(text)
        if in_table and "|" in words:
            return Markup(f"<code>{self.markdown(words)}</code>")
        fence = "`" * (1 + max(map(len, re.findall("`+", words)), default=0))
        space = " " if "`" in words else ""
        return Markup(f"{fence}{space}{words}{space}{fence}")

    def mermaid(self, text: object, most: int) -> str:
        """Write punctuation as numbered entities, which none of Mermaid's parsers interprets."""
        return re.sub(r"[^\w ,…]|_", lambda sign: f"#{ord(sign[0])};", self.plain(text, most))


def _without_folders(path: re.Match[str]) -> str:
    """Shorten a path on this disk to its last name. A route such as /api/users stays whole."""
    deep = path[2].count("/") > 1
    on_disk = os.path.exists(path[1] if deep else path[1] + path[2])
    return f"…/{path[2].rpartition('/')[2]}" if on_disk and path[1] != "/dev" else path[0]
