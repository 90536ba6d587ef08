"""Writing changes into the working tree, one whole file at a time."""

from __future__ import annotations

import os
import shutil
import stat
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from msd_tools.errors import MsdError
from msd_tools.repo.filtered import whole_file
from msd_tools.repo.git import SUBMODULE, Repo
from msd_tools.repo.snapshots import OnDisk, on_disk
from msd_tools.repo.trees import Change, folders_of, scratch_index, set_entries
from msd_tools.store.files import MAX_FILE_BYTES
from msd_tools.store.paths import msd_dir

_LINE_ENDS = {"i/lf w/lf": b"\n", "i/lf w/crlf": b"\r\n"}


def obstacles(repo: Repo, changes: Mapping[str, Change]) -> list[str]:
    """The paths that cannot be written without losing something that no snapshot holds."""
    deleted = {path for path, change in changes.items() if not change.after}
    kinds = on_disk(repo, {part for path in changes for part in (path, *folders_of(path))})

    def is_blocked(path: str, change: Change) -> bool:
        if any(entry and entry.mode == SUBMODULE for entry in change):
            return True
        if kinds[path] is OnDisk.UNREADABLE:
            return True
        if change.before:
            return False
        if kinds[path] is OnDisk.FOLDER:
            return not deleted.issuperset(_files_under(repo, path))
        if kinds[path] is OnDisk.FILE:
            return not _holds(repo, path, change)
        return any(
            (kinds[folder] in (OnDisk.FILE, OnDisk.UNREADABLE) and folder not in deleted)
            or os.path.lexists(repo.top / folder / ".git")
            for folder in folders_of(path)
        )

    return sorted(path for path, change in changes.items() if is_blocked(path, change))


def _files_under(repo: Repo, folder: str) -> list[str]:
    found = (repo.top / folder).rglob("*")
    files = (path for path in found if path.is_symlink() or not path.is_dir())
    return [path.relative_to(repo.top).as_posix() for path in files]


def _holds(repo: Repo, path: str, change: Change) -> bool:
    """Whether an ignored file already has the content that it would be given."""
    if not change.after or (repo.top / path).is_symlink():
        return False
    return repo.line("hash-object", "--", path) == change.after.sha


def write_changes(repo: Repo, changes: Mapping[str, Change]) -> None:
    """Write the changes. Drafts come first, so a failing filter or a full disk changes nothing."""
    _require_writable(repo, changes)
    written = {path: change for path, change in changes.items() if change.after}
    drafts = msd_dir(repo.top) / "drafts"
    shutil.rmtree(drafts, ignore_errors=True)
    try:
        _write_drafts(repo, written, drafts)
        for path in changes.keys() - written.keys():
            (repo.top / path).unlink(missing_ok=True)
            _remove_empty_folders(repo, path)
        for path in written:
            _move_into_place(drafts / path, repo.top / path)
    finally:
        shutil.rmtree(drafts, ignore_errors=True)


def _write_drafts(repo: Repo, written: Mapping[str, Change], drafts: Path) -> None:
    """Each comes from the unfiltered copy of its version, or from git if there is none."""
    from_git = {}
    for path, change in written.items():
        entry, draft = change.after, drafts / path
        if entry and entry.is_file and (copy := whole_file(repo, path, entry)).exists():
            draft.parent.mkdir(parents=True, exist_ok=True)
            draft.touch(mode=0o777 if entry.mode == "100755" else 0o666)
            shutil.copyfile(copy, draft)
        else:
            from_git[path] = change
    with scratch_index(repo) as scratch:
        set_entries(scratch, from_git)
        scratch.run("checkout-index", "--all", f"--prefix={drafts.as_posix()}/")
    _keep_line_ends(repo, from_git, drafts)


def _keep_line_ends(repo: Repo, written: Mapping[str, Change], drafts: Path) -> None:
    """Give each draft the line ends that its file has on disk, whatever git's settings prefer."""
    edited = {}
    for path, change in written.items():
        stays_a_file = all(entry and entry.is_file for entry in change)
        if stays_a_file and (drafts / path).stat().st_size <= MAX_FILE_BYTES:
            edited[path] = change
    before = _line_ends(repo, {path: Change(new, old) for path, (old, new) in edited.items()})
    for path, ending in _line_ends(repo, {path: edited[path] for path in before}).items():
        text = (drafts / path).read_bytes().replace(b"\r\n", b"\n")
        (drafts / path).write_bytes(text.replace(b"\n", ending))


def _line_ends(repo: Repo, changes: Mapping[str, Change]) -> dict[str, bytes]:
    """The line ends on disk of each file whose `after` is stored with LF."""
    if not changes:
        return {}
    with scratch_index(repo) as scratch:
        set_entries(scratch, changes)
        listing = [line.partition("\t") for line in scratch.records("ls-files", "-z", "--eol")]
    facts = {path: " ".join(info.split()[:2]) for info, _, path in listing}
    return {path: _LINE_ENDS[info] for path, info in facts.items() if info in _LINE_ENDS}


def _require_writable(repo: Repo, changes: Mapping[str, Change]) -> None:
    for path in changes:
        folder = next(filter(Path.is_dir, (repo.top / path).parents))
        if not os.access(folder, os.W_OK):
            hint = "Make it writable, then try again."
            raise MsdError("not_writable", "cannot be written to", hint, str(folder))


def _remove_empty_folders(repo: Repo, path: str) -> None:
    with suppress(OSError):
        for folder in folders_of(path):
            if (repo.top / folder).samefile("."):
                return
            (repo.top / folder).rmdir()


def _move_into_place(draft: Path, target: Path) -> None:
    if target.is_dir() and not target.is_symlink():
        for folder, _, _ in os.walk(target, topdown=False):
            os.rmdir(folder)
    elif target.is_file() and not target.is_symlink() and not draft.is_symlink():
        # Git records only whether a file is executable; a private file must stay private.
        mode = stat.S_IMODE(target.stat().st_mode)
        wanted = draft.stat().st_mode & stat.S_IXUSR
        if mode & stat.S_IXUSR != wanted:
            mode = mode | (mode & 0o444) >> 2 if wanted else mode & ~0o111
        draft.chmod(mode)
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        os.replace(draft, target)
    except OSError:  # the git directory is on another file system
        nearby = target.with_name(".msd-draft")
        os.replace(shutil.move(draft, nearby), target)
