"""What a series of links comes to, without what anybody else changed between them."""

from __future__ import annotations

from typing import NamedTuple

from msd_tools.machine.task_run import Link
from msd_tools.repo.changes import patch
from msd_tools.repo.git import Repo
from msd_tools.repo.merge import merge_onto


class NetChange(NamedTuple):
    base: str
    head: str
    conflicts: list[str]
    """Files in which a link edits lines that somebody else wrote after an earlier link.

    `head` has each as that link left it, with those lines.
    """


def net_change(repo: Repo, links: list[Link]) -> NetChange:
    base, head = links[0].before, links[0].after
    seen, conflicts = set(links[0].files), set()
    for link in links[1:]:
        # A file starts from where the first link to edit it found it.
        if new := set(link.files) - seen:
            base = merge_onto(repo, base, base, link.before, new).commit
            head = merge_onto(repo, head, head, link.before, new).commit
        head, overlaps = merge_onto(repo, head, link.before, link.after)
        if overlaps:
            head = merge_onto(repo, head, head, link.after, overlaps).commit
        seen.update(link.files)
        conflicts.update(overlaps)
    return NetChange(base, head, sorted(conflicts))


def own_patch(repo: Repo, links: list[Link], base: str, head: str) -> str:
    """The text of what the links changed or, where none are recorded, of the two snapshots.

    Of a file with conflicts it has only the last attempt's edits, which may undo earlier ones.
    """
    if not links:
        return patch(repo, base, head).decode(errors="replace")
    latest = [link for link in links if link.attempt == links[-1].attempt]
    return net_patch(repo, latest, net_change(repo, links)).decode(errors="replace")


def net_patch(repo: Repo, links: list[Link], net: NetChange) -> bytes:
    """One patch for the links. A file with conflicts gets each link's edit, one after another."""
    if not net.conflicts:
        return patch(repo, net.base, net.head)
    rest = merge_onto(repo, net.head, net.head, net.base, net.conflicts).commit
    parts = [patch(repo, net.base, rest)]
    for link in links:
        edited = merge_onto(repo, link.before, link.before, link.after, net.conflicts).commit
        parts.append(patch(repo, link.before, edited))
    return b"".join(parts)
