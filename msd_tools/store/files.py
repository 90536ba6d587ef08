"""Reading and replacing text files without disturbing bytes that are not the target."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from msd_tools.errors import MsdError

MAX_FILE_BYTES = 5_000_000
BOM = "\ufeff"
_LINE_END = re.compile(r"\r\n|\r|\n")


def read_exact(path: Path) -> str:
    """The file's text with its BOM and line ends as they are."""
    if path.stat().st_size > MAX_FILE_BYTES:
        raise MsdError("too_large", "is over the limit of 5 MB a file", "Split it.", str(path))
    data = path.read_bytes()
    try:
        return data.decode()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise MsdError("not_utf8", "is not UTF-8", "Save it as UTF-8.", str(path), line) from None


def read_text(path: Path) -> str:
    """The file's text for parsing: no BOM, and `\\n` line ends."""
    return read_exact(path).removeprefix(BOM).replace("\r\n", "\n").replace("\r", "\n")


def optional_text(path: Path) -> str:
    return read_text(path) if path.is_file() else ""


def is_written(path: Path) -> bool:
    return path.is_file() and path.stat().st_size > 0


def write_atomic(path: Path, content: str | bytes) -> None:
    """Replace a file whole: readers see the old one or the new one, even after a kill.

    Each call writes its own draft, and then removes the drafts of calls that began earlier. Those
    calls were killed, or their content is now out of date.
    """
    target = Path(os.path.realpath(path))
    target.parent.mkdir(parents=True, exist_ok=True)
    prefix = f".{target.name}.msd-draft"
    earlier = [name for name in os.listdir(target.parent) if name.startswith(prefix)]
    draft = target.with_name(f"{prefix}-{os.urandom(6).hex()}")
    try:
        with draft.open("xb") as stream:
            stream.write(content.encode(errors="replace") if isinstance(content, str) else content)
            stream.flush()
            os.fsync(stream.fileno())
        with suppress(FileNotFoundError):  # A later call has finished, and removed this draft.
            if target.exists():
                draft.chmod(target.stat().st_mode)
            os.replace(draft, target)
    finally:
        draft.unlink(missing_ok=True)
    for name in earlier:
        target.with_name(name).unlink(missing_ok=True)


def edit_text(path: Path, change: Callable[[str], str]) -> None:
    """Rewrite a file as `change(read_text(path))`; a missing file reads as empty.

    The BOM stays. Kept and edited lines keep their own ending, and new ones get the commonest.
    """
    exact = read_exact(path) if path.exists() else ""
    body = exact.removeprefix(BOM)
    old = _LINE_END.sub("\n", body)
    new = change(old)
    if new == old:
        return
    if "\r" in body:
        new = _with_line_ends_of(body, new)
    write_atomic(path, exact[: len(exact) - len(body)] + new)


def _with_line_ends_of(original: str, text: str) -> str:
    old_endings = _LINE_END.findall(original)
    usual = max(("\n", "\r\n", "\r"), key=old_endings.count)
    *lines, last = text.split("\n")
    endings = [usual] * len(lines)
    if len(set(old_endings)) > 1:
        for old_number, number in _paired_lines(_LINE_END.split(original)[:-1], lines):
            endings[number] = old_endings[old_number]
    for number in range(1, len(lines)):
        # After a CR, an empty line's LF would read as the second half of one CRLF.
        if (endings[number - 1], lines[number], endings[number]) == ("\r", "", "\n"):
            endings[number] = "\r\n"
    return "".join(line + ending for line, ending in zip(lines, endings, strict=True)) + last


def _paired_lines(old: list[str], new: list[str]) -> Iterator[tuple[int, int]]:
    """The old and the new index of each line that was kept or edited."""
    from difflib import SequenceMatcher  # Every command imports this module; few come here.

    matcher = SequenceMatcher(None, old, new)
    kept = sum(block.size for block in matcher.get_matching_blocks())
    # Among repeated lines, the matcher may take an edit in place for a move.
    if len(old) == len(new) and sum(map(str.__eq__, old, new)) >= kept:
        yield from enumerate(range(len(new)))
        return
    for _, old_start, old_end, start, end in matcher.get_opcodes():
        yield from zip(range(old_start, old_end), range(start, end), strict=False)
