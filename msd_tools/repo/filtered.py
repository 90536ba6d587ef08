"""Keeping what a git filter hides from snapshots, such as a notebook's outputs or an LFS file."""

from __future__ import annotations

import hashlib
import os
import shutil
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher
from pathlib import Path

from msd_tools.repo.git import Repo, joined
from msd_tools.repo.trees import Change, Entry
from msd_tools.store.files import write_atomic
from msd_tools.store.paths import msd_dir


def whole_files_folder(top: Path) -> Path:
    return msd_dir(top) / "filtered"


def whole_file(repo: Repo, path: str, entry: Entry) -> Path:
    """Where the unfiltered form of this version of a file is kept, if it is."""
    name = hashlib.sha256(os.fsencode(path)).hexdigest()[:16]
    return whole_files_folder(repo.top) / f"{name}-{entry.sha}"


def keep_hidden_content(repo: Repo, changes: Mapping[str, Change]) -> list[str]:
    """Copy each filtered file that is about to change, and give its new version what it hides.

    Returns the paths whose hidden content does not fit into the new version.
    """
    fields = repo.records("check-attr", "-z", "--stdin", "filter", stdin=joined(changes))
    conflicts = []
    for path, name in zip(fields[::3], fields[2::3], strict=True):
        (old, new), file = changes[path], repo.top / path
        if name in ("unspecified", "unset") or not (old and old.is_file and file.is_file()):
            continue
        copy = whole_file(repo, path, old)
        copy.parent.mkdir(mode=0o700, exist_ok=True)
        os.replace(shutil.copyfile(file, copy.with_name("draft")), copy)
        # LFS hides nothing, but may prune a version that no branch uses.
        if name != "lfs" and new and new.is_file and not _prepare_version(repo, path, old, new):
            conflicts.append(path)
    return conflicts


def _prepare_version(repo: Repo, path: str, old: Entry, new: Entry) -> bool:
    """Keep a whole form of `new` that has the lines which the filter hides in the file now."""
    on_disk, target = whole_file(repo, path, old).read_bytes(), whole_file(repo, path, new)
    seen = repo.run("cat-file", "--filters", f"--path={path}", old.sha)
    if on_disk.splitlines() == seen.splitlines():
        return True
    wanted = repo.run("cat-file", "--filters", f"--path={path}", new.sha)
    if target.exists() and _with_hidden_lines(target.read_bytes(), wanted, seen) == on_disk:
        return True  # this takes back a rewrite, and nothing has changed since
    content = _with_hidden_lines(on_disk, seen, wanted)
    if repo.line("hash-object", f"--path={path}", "--stdin", stdin=content) != new.sha:
        return False
    write_atomic(target, content)
    return True


def _with_hidden_lines(whole: bytes, seen: bytes, wanted: bytes) -> bytes:
    """`wanted`, with what `whole` has beyond `seen`. Git's merge refuses edits that touch."""
    whole_lines, seen_lines, wanted_lines = (
        text.splitlines(keepends=True) for text in (whole, seen, wanted)
    )
    # For each seen line, what stands for it on disk, and what is hidden in front of it.
    forms, hidden = list(seen_lines), [b""] * (len(seen_lines) + 1)
    for kind, start, end, first, last in _edits(seen_lines, whole_lines):
        if kind == "insert":
            hidden[start] = b"".join(whole_lines[first:last])
        elif end - start == last - first:
            forms[start:end] = whole_lines[first:last]
        else:
            forms[start:end] = [b"".join(whole_lines[first:last]), *[b""] * (end - start - 1)]

    result = []
    for kind, start, end, first, last in _edits(seen_lines, wanted_lines):
        for number in range(start, end):
            result += [hidden[number], forms[number] if kind == "equal" else b""]
        if kind == "insert":
            result.append(hidden[start])
            hidden[start] = b""
        if kind != "equal":
            result += wanted_lines[first:last]
    return b"".join([*result, hidden[-1]])


def _edits(old: list[bytes], new: list[bytes]) -> Sequence[tuple[str, int, int, int, int]]:
    """Difflib's opcodes, whatever the line ends."""
    texts = [[line.rstrip(b"\r\n") for line in lines] for lines in (old, new)]
    return SequenceMatcher(None, texts[0], texts[1]).get_opcodes()
