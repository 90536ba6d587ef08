"""Finds the code fences and comments of a Markdown text, so that readers can skip them."""

from __future__ import annotations

import re
from collections.abc import Iterator

_FENCE = re.compile(r"\s*(?:[-*+] +)?(`{3,}(?=[^`]*$)|~{3,}(?=[^~]*$))")
_CODE_OR_COMMENT = re.compile(r"`[^`]*`|<!--")


def visible_lines(text: str, lenient: bool = False) -> tuple[list[str], int | None]:
    """The lines with fences and comments blanked, and the line of one that never ends.

    Comments become spaces, so that what is left of a line keeps its columns. With `lenient`, a
    comment must start its line, and text may follow the end of a fence.
    """
    lines = text.split("\n")
    fence, in_comment, opened = "", False, 0
    for index, line in enumerate(lines):
        if fence:
            bare = line.strip()
            if bare.startswith(fence) and (lenient or not bare.strip(fence[0])):
                fence = ""
            lines[index] = ""
        elif in_comment:
            lines[index], in_comment = _without_comments(line, in_comment)
        elif ("```" in line or "~~~" in line) and (opening := _FENCE.match(line)):
            fence, opened, lines[index] = opening[1], index + 1, ""
        elif "<!--" in line and (not lenient or line.lstrip().startswith("<!--")):
            opened = index + 1
            lines[index], in_comment = _without_comments(line, in_comment)
    return lines, opened if fence or in_comment else None


def prose_lines(text: str, start: int = 0) -> Iterator[tuple[int, str]]:
    """Each line from `start` on with its offset, except in code fences and comments."""
    body = text[start:]
    for line, visible in zip(body.split("\n"), visible_lines(body, lenient=True)[0], strict=True):
        if visible == line:
            yield start, line
        start += len(line) + 1


def _without_comments(line: str, in_comment: bool) -> tuple[str, bool]:
    kept, at = [], 0
    while at < len(line):
        if in_comment:
            close = line.find("-->", at)
            end, in_comment = (len(line), True) if close < 0 else (close + 3, False)
            kept.append(" " * (end - at))
        else:
            matches = _CODE_OR_COMMENT.finditer(line, at)
            end = next((match.start() for match in matches if match[0] == "<!--"), len(line))
            in_comment = end < len(line)
            kept.append(line[at:end])
        at = end
    return "".join(kept), in_comment
