"""From the text of an `<automated>` tag to a shell command."""

from __future__ import annotations

import os
import re
import shlex
import textwrap
from pathlib import Path

_ENTITY = re.compile(r"&(amp|lt|gt|quot|apos|#39|#x27|#34);")
_CHARACTERS = {"amp": "&", "lt": "<", "gt": ">", "quot": '"', "#34": '"'}
_WRAPPER = re.compile(r"<!\[CDATA\[(.*)\]\]>|```\w*\n(.*)```", re.S)
_CODE_SPAN = re.compile(r"`([^`\n]+)`")
_PLACEHOLDER = re.compile(r"[(\[]?(missing|n/a|none|manual|tbd|todo|skip(ped)?)(?![\w./])", re.I)
_SENTENCE = re.compile(r"(?!Rscript )[A-Z][a-z]+:? |\W*$|<!--")
_REMARK = re.compile(r" [—→] [^'\"\n]{0,200}\Z")
# A pipeline exits as its last command does, and `tail` never fails.
_TRIMMING = re.compile(r"(?m)(?<=2>&1) ?\| ?(?:tail|head)(?: -n)?(?: -?\d+)?(?= ?(?:$|&&|;))")
_CD = re.compile(r"""(?<![^\s;&(])cd ("[^"\n]*"|'[^'\n]*'|(?:\\ |[^\s;&|()'"])+)(?![^\s;&|)])""")
_ROOTED = re.compile(r"[/~]|\$HOME/|[A-Za-z]:/")
_DISCARDS = re.compile(
    r"(?:^|[;&|(\n])[ \t]{0,20}git (?:stash(?! list| show)|reset|checkout|restore|clean)\s"
)
_CONTINUES = ("&&", "||", "|", "\\")


def command_in(written: str) -> str | None:
    """The tag's shell command; None for a sentence, or a placeholder such as `MISSING`."""
    text = written.strip()
    if wrapped := _WRAPPER.fullmatch(text):
        written = wrapped[1] or wrapped[2] or ""
    if not text.startswith("<![CDATA["):
        written = _ENTITY.sub(lambda entity: _CHARACTERS.get(entity[1], "'"), written)
    text = (textwrap.dedent(written) if "\n" in written else written).strip()
    if text.startswith(("`", "- `", "Run `", "Run: `")):
        firsts = (_CODE_SPAN.search(line) for line in text.split("\n"))
        text = "\n".join(span[1] for span in firsts if span)
    lines = [line.strip() for line in text.split("\n") if line.strip()[:1] not in ("", "#")]
    if not lines or _PLACEHOLDER.match(lines[0]) or _SENTENCE.match(lines[0]):
        return None
    if all(line.endswith(_CONTINUES) for line in lines[:-1]):
        return _TRIMMING.sub("", _REMARK.sub("", text))
    # Otherwise only the last line's exit code would count.
    return "set -e\n" + _TRIMMING.sub("", text)


def discards_work(command: str) -> bool:
    """Whether the command could discard the uncommitted edits in the user's working tree."""
    return bool(_DISCARDS.search(f"{command}\n"))


def in_this_checkout(command: str, top: Path) -> str:
    """Point an absolute `cd`, such as `cd /Users/me/shop/api`, at this checkout of `shop`."""

    def moved(cd: re.Match[str]) -> str:
        written = cd[1].strip("\"'").replace("\\ ", " ").replace("\\", "/")
        if not _ROOTED.match(written) or Path(written).is_relative_to(top):
            return cd[0]
        parts, names = written.split("/"), _checkout_names(top)
        if any(part.startswith(".") or "$" in part for part in parts[1:]):
            return cd[0]
        folders = [top.joinpath(*parts[n + 1 :]) for n, part in enumerate(parts) if part in names]
        folders.sort(key=lambda folder: not os.path.isdir(folder))
        return f"cd {shlex.quote(str(folders[0]))}" if folders else cd[0]

    return _CD.sub(moved, command)


def _checkout_names(top: Path) -> set[str]:
    """This checkout's folder name, and the main checkout's if this is a linked worktree."""
    link = (top / ".git").read_text(errors="replace") if (top / ".git").is_file() else ""
    return {top.name, *re.findall(r"([^/]+)/\.git/worktrees/", link)}
