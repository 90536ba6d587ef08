"""Resolves the entries of `depends_on` to plans, trying the same phase's plans first."""

from __future__ import annotations

import re
from functools import cached_property

from msd_tools.plans.planning.names import NUMBER, PlanName, canonical, order, phase_name, plan_name
from msd_tools.plans.planning.phase_folder import PhaseFolder
from msd_tools.plans.planning.phases import planning_of, subfolders

_NOTHING = r"(?i)(none|null|nothing|n/a|no|[~—–-]|\[\])?( ?[(—–].*| - .*)?"
# Applied in order. Most entries are plain ids, so these are compiled only when one is not.
_REWRITES = (
    (r"\([^()]*\)", " "),
    (rf"\bphase:? ?({NUMBER}),? plan:? ?({NUMBER})\b", r"\1-\2"),
    (r"\bphases?:? (?=\d)", "phase-"),
    (r"""(?<![\w-])(?:plans?:?[ _-]?|id: |p-?)[#"']?(?=\d)""", ""),
    (r"(?<![\w-])plan[ -](?=[a-z]\d?\b)", ""),
    (r"(?<=\w)(?:\.\.\.?|–)(?=\d)", " through "),
)
_JOINS = {"and", "&", "+", "e"}
_RANGES = {"through", "thru", "to", ".."}

Fault = tuple[str, str]
"""A problem's code and the text that it is about."""


def _words(text: str) -> list[str]:
    """The words of an entry, without remarks or quotes, and with `phase 3 plan 2` as `3-2`."""
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement, text)
    words = [word.strip("`'\"[]{}*:@").rstrip(".") for word in re.split(r"[\s,;]+", text)]
    return [word for word in words if word]


def _split(word: str) -> tuple[str, str]:
    """The phase folder that `word` names, if any, and the rest without its file ending."""
    folder, _, name = word.replace("\\", "/").rstrip("/").rpartition("/")
    folder = folder.rpartition("/")[2]
    name = re.sub(r"(-(plan|summary))?(\.md)?$", "", name, count=1)
    return "" if folder in (".", "phases") else folder, name


class Resolver:
    """Resolves one phase's entries. `owner` is always the plan that holds the entry."""

    def __init__(self, phase: PhaseFolder) -> None:
        self.phase = phase
        self._ids = {each.lower(): each for each in phase.plan_files}
        self._by_number: dict[str, list[str]] = {}
        self._by_label: dict[str, list[str]] = {}
        for plan_id, name in phase.names.items():
            self._by_number.setdefault(name.number, []).append(plan_id)
            # In `03-P01` and `03-A-form`, what tells the plans apart follows the phase's number.
            if not name.phase and (
                label := re.match(r"(?i)(?:p-?(\d+)|([a-z]\d?))(?:-|$)", name.slug)
            ):
                self._by_label.setdefault(canonical(label[1] or label[2]), []).append(plan_id)

    def resolve(self, entry: str, owner: str) -> tuple[list[str], list[Fault]]:
        """The plans of this phase that `entry` names, and what is wrong with it."""
        text = " ".join(entry.lower().split())
        if text in self._ids:
            return [self._ids[text]], []
        if re.fullmatch(_NOTHING, text):
            return [], []
        words = _words(text)
        plans: list[str] = []
        faults = [] if words else [("prose_dependency", entry)]
        in_range = False
        for index, word in enumerate(words):
            if index and word in _JOINS | _RANGES:
                in_range = word in _RANGES
                continue
            if not self._plans_here(word, owner):
                word = re.sub(r"(?<=\d)(?:-(?:plan|p)-?|_)(?=\d)", "-", word)
            if named := self._plans_here(word, owner):
                if in_range and plans:
                    ids = list(self.phase.plan_files)
                    plans += ids[ids.index(plans[-1]) : ids.index(named[0])]
                plans += named
            elif (code := self._fault(word, owner)) == "prose_dependency":
                # Words after an id are a remark, unless they name yet another plan.
                if not index or self._ids.keys() & words[index:]:
                    faults.append((code, entry))
                break
            elif code:
                faults.append((code, entry if len(words) == 1 else word))
            in_range = False
        return plans, faults

    def _plans_here(self, word: str, owner: str) -> list[str]:
        """The plans of this phase that one word names: by id, label, slug or number."""
        folder, word = _split(word)
        if folder and phase_name(folder)[0] != self.phase.number:
            return []
        if word in self._ids and not (word.isdecimal() and self._ids[word] == owner):
            return [self._ids[word]]
        if labelled := [each for each in self._by_label.get(canonical(word), []) if each != owner]:
            return labelled
        name = plan_name(word, self.phase.path.name)
        if not name.number:
            return [each for each, own in self.phase.names.items() if own.slug.lower() == word]
        found = self._with_number(name, word)
        # A plan that names its own number alone most likely means the phase of that number.
        return found if name.phase else [each for each in found if each != owner]

    def _with_number(self, name: PlanName, word: str) -> list[str]:
        """The plans with `name`'s number, narrowed by its phase or prefix and then by its slug."""
        names, phase, number = self.phase.names, name.phase, name.number
        if not phase and number not in self._by_number:
            phase, _, number = number.rpartition(".")
        found = self._by_number.get(number, [])
        if phase:
            in_phase = [each for each in found if names[each].phase == phase]
            if in_phase or phase != self.phase.number:
                found = in_phase
        elif name.prefix:
            found = [each for each in found if each.lower().startswith(word)]
        without_slug = [each for each in found if not names[each].slug]
        if not name.slug:
            return without_slug or found
        same_slug = [each for each in found if names[each].slug.lower().startswith(name.slug)]
        return same_slug or (without_slug if phase else [])

    @cached_property
    def _other_phases(self) -> dict[str, PhaseFolder]:
        planning = planning_of(self.phase.path)
        homes = [*subfolders(planning / "milestones"), planning / "phases"]
        folders = [PhaseFolder(path) for home in homes for path in subfolders(home)]
        return {each.number: each for each in folders if each.number != self.phase.number}

    def _is_other_phase(self, number: str) -> bool:
        """Whether another phase has this number. An earlier one may have been archived."""
        return bool(number) and (self._is_earlier(number) or number in self._other_phases)

    def _fault(self, word: str, owner: str) -> str | None:
        """The problem with a word that names no plan here; None if it names another phase."""
        folder, word = _split(word)
        here, others = self.phase, self._other_phases
        if any(word in (each.slug.lower(), each.path.name.lower()) for each in others.values()):
            return None
        if not folder and not re.search(r"\d", word):
            return "prose_dependency"
        name = plan_name(word, self.phase.path.name)
        is_here = not folder and name.phase in ("", here.number)
        if is_here and name.number in here.summaries_without_plan and here.is_built(name.number):
            return None
        if folder or name.phase:
            phase = phase_name(folder)[0] if folder else name.phase
            if not phase or not name.number:
                return None if self._is_other_phase(phase) else "prose_dependency"
            return self._fault_in_phase(phase, name.number)
        if not name.number:
            return "unknown_dependency" if word[:1].isdigit() else "prose_dependency"
        return self._fault_in_number(name, word, owner)

    def _fault_in_number(self, name: PlanName, word: str, owner: str) -> str | None:
        """The problem with a lone number, which may be that of a phase."""
        if name.prefix.startswith("phase") or name.slug or "." in name.number:
            whole, _, _ = name.number.rpartition(".")
            known = self._is_other_phase(name.number) or self._is_other_phase(whole)
            return None if known else "unknown_dependency"
        if not name.prefix and name.number in self._other_phases and self._is_earlier(name.number):
            return "dependency_read_as_phase"
        own = canonical(word) == self.phase.names[owner].number
        return "self_dependency" if own else "unknown_dependency"

    def _is_earlier(self, number: str) -> bool:
        return order(number) < order(self.phase.number)

    def _fault_in_phase(self, phase: str, number: str) -> str | None:
        if not self._is_other_phase(phase):
            return "unknown_dependency"
        other = self._other_phases.get(phase)
        is_unfinished = other and other.plan_files and not other.is_built(number)
        return "unfinished_dependency" if is_unfinished else None
