"""From the text of an `<automated>` tag to a shell command."""

from __future__ import annotations

import os
import re
import shlex
from pathlib import Path

# Compiling a pattern costs more than reading a plan, so each is compiled when a command needs it.
_ENTITY = r"&(amp|lt|gt|quot|apos|#39|#x27|#34);"
_CHARACTERS = {"amp": "&", "lt": "<", "gt": ">", "quot": '"', "#34": '"'}
_WRAPPER = r"(?s)<!\[CDATA\[(.*)\]\]>|```\w*\n(.*)```"
_CODE_SPAN = r"`([^`\n]+)`"
_PLACEHOLDER = r"[(\[]?(missing|n/a|none|manual|tbd|todo|skip(ped)?)(?![\w./])"
_SENTENCE = r"(?!Rscript )[A-Z][a-z]+:? |\W*$|<!--"
_REMARK = r" [—→] [^'\"\n]{0,200}\Z"
# A pipeline exits as its last command does, and `tail` never fails.
_TRIMMING = r"(?m)(?<=2>&1) ?\| ?(?:tail|head)(?: -n)?(?: -?\d+)?(?= ?(?:$|&&|;))"
_CD = r"""(?<![^\s;&(])cd ("[^"\n]*"|'[^'\n]*'|(?:\\ |[^\s;&|()'"])+)(?![^\s;&|)])"""
_ROOTED = r"[/~]|\$HOME/|[A-Za-z]:/"
_DISCARDS = r"(?:^|[;&|(\n])[ \t]{0,20}git (?:stash(?! list| show)|reset|checkout|restore|clean)\s"
_CONTINUES = ("&&", "||", "|", "\\")


def command_in(written: str) -> str | None:
    """The tag's shell command; None for a sentence, or a placeholder such as `MISSING`."""
    text = _unwrapped(written)
    lines = [line.strip() for line in text.split("\n") if line.strip()[:1] not in ("", "#")]
    if not lines or re.match(_PLACEHOLDER, lines[0].lower()) or re.match(_SENTENCE, lines[0]):
        return None
    if not all(line.endswith(_CONTINUES) for line in lines[:-1]):
        text = f"set -e\n{text}"  # Otherwise only the last line's exit code would count.
    elif not text.isascii():
        text = re.sub(_REMARK, "", text)
    return re.sub(_TRIMMING, "", text) if "2>&1" in text else text


def _unwrapped(written: str) -> str:
    """The text without its XML or Markdown wrapping and its indentation."""
    text = written.strip()
    if text.startswith(("<", "`")) and (wrapped := re.fullmatch(_WRAPPER, text)):
        written = wrapped[1] or wrapped[2] or ""
    if ";" in written and not text.startswith("<![CDATA["):
        written = re.sub(_ENTITY, lambda entity: _CHARACTERS.get(entity[1], "'"), written)
    text = written.strip()
    if "\n" in text:
        from textwrap import dedent

        text = dedent(written).strip()
    if text.startswith(("`", "- `", "Run `", "Run: `")):
        firsts = (re.search(_CODE_SPAN, line) for line in text.split("\n"))
        return "\n".join(span[1] for span in firsts if span)
    return text


def discards_work(command: str) -> bool:
    """Whether the command could discard the uncommitted edits in the user's working tree."""
    return "git " in command and bool(re.search(_DISCARDS, f"{command}\n"))


def in_this_checkout(command: str, top: Path) -> str:
    """Point an absolute `cd`, such as `cd /Users/me/shop/api`, at this checkout of `shop`."""

    def moved(cd: re.Match[str]) -> str:
        written = cd[1].strip("\"'").replace("\\ ", " ").replace("\\", "/")
        if not re.match(_ROOTED, written) or Path(written).is_relative_to(top):
            return cd[0]
        parts, names = written.split("/"), _checkout_names(top)
        if any(part.startswith(".") or "$" in part for part in parts[1:]):
            return cd[0]
        folders = [top.joinpath(*parts[n + 1 :]) for n, part in enumerate(parts) if part in names]
        folders.sort(key=lambda folder: not os.path.isdir(folder))
        return f"cd {shlex.quote(str(folders[0]))}" if folders else cd[0]

    return re.sub(_CD, moved, command) if "cd " in command else command


def _checkout_names(top: Path) -> set[str]:
    """This checkout's folder name, and the main checkout's if this is a linked worktree."""
    link = (top / ".git").read_text(errors="replace") if (top / ".git").is_file() else ""
    return {top.name, *re.findall(r"([^/]+)/\.git/worktrees/", link)}
