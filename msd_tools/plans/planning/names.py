"""The numbers inside phase folders' names and plans' ids."""

from __future__ import annotations

import re
import unicodedata
from typing import NamedTuple

NUMBER = r"\d{1,9}[A-Za-z]?(?:\.\d{1,9}){0,9}"
_PREFIX = r"(?:[A-Za-z][A-Za-z0-9]*[-_ ]){0,3}?"
_PHASE = re.compile(rf"{_PREFIX}({NUMBER})(?:[-_ ](.*))?")
_PLAN = re.compile(rf"({_PREFIX})(?:({NUMBER})-)?({NUMBER})(?:[-_](.*))?")
_PADDING = re.compile(r"(?<!\d)0+(?=\d)")


class PlanName(NamedTuple):
    """`api-03-01b-login` is prefix `api-`, phase `3`, number `1b` and slug `login`."""

    prefix: str = ""
    phase: str = ""
    number: str = ""
    slug: str = ""


def canonical(number: str) -> str:
    """One spelling for `03`, `3` and `03.01`, `3.1`."""
    return _PADDING.sub("", number).lower()


def padded(number: str) -> str:
    return re.sub(r"^\d+", lambda digits: digits[0].zfill(2), number.upper())


def order(number: str) -> list[tuple[int, str]]:
    return [(int(digits), letter) for digits, letter in re.findall(r"(\d+)([a-z]?)", number)]


def phase_name(folder_name: str) -> tuple[str, str]:
    """A phase folder's canonical number, empty if it has none, and its slug."""
    match = _PHASE.fullmatch(folder_name)
    return (canonical(match[1]), match[2] or "") if match else ("", folder_name)


def plan_name(plan_id: str, folder_name: str) -> PlanName:
    if plan_id.lower().startswith(f"{folder_name.lower()}-"):
        rest = _PLAN.fullmatch(plan_id[len(folder_name) + 1 :])
        if rest and not rest[1]:
            phase = canonical(rest[2]) if rest[2] else phase_name(folder_name)[0]
            return PlanName("", phase, canonical(rest[3]), rest[4] or "")
    match = _PLAN.fullmatch(plan_id)
    if not match:
        return PlanName(slug=plan_id)
    return PlanName(match[1], canonical(match[2] or ""), canonical(match[3]), match[4] or "")


def slugify(title: str) -> str:
    """A title as a folder name. Latin letters lose their accents; other scripts stay."""
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", title.lower()))
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFC", bare))
    return "-".join(words)[:60].rstrip("-") or "phase"
