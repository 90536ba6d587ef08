"""A phase's record: its summaries and verification, and the three files that follow from them."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from msd_tools.errors import Json
from msd_tools.plans.findings import Criterion, Finding
from msd_tools.plans.mode import PHASE_MODE, RunMode
from msd_tools.plans.model import Plan
from msd_tools.plans.planning import position, summaries, ticks
from msd_tools.plans.planning.documents import documents
from msd_tools.plans.planning.lock import planning_locked
from msd_tools.plans.planning.names import phase_name
from msd_tools.plans.planning.phase_folder import PhaseFolder
from msd_tools.plans.planning.phases import planning_of
from msd_tools.plans.planning.project import Phase
from msd_tools.plans.planning.settings import Settings, load_settings
from msd_tools.plans.planning.verdicts import Report, with_seen_plans
from msd_tools.plans.planning.verification import render, with_debt, with_failed_check
from msd_tools.plans.writer import PlanWriter, Progress, StatusUpdate
from msd_tools.store.config import Config
from msd_tools.store.files import edit_text, optional_text, read_text, write_atomic
from msd_tools.store.paths import REFERENCES
from msd_tools.store.roles import VERIFIER

_DEFERRED = "deferred-items.md"
_ACCEPTED = REFERENCES / "templates" / "planning" / "SUMMARY-accepted.md"


class PhaseWriter(PlanWriter):
    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        self._folder = plan.top / plan.path
        self._planning = planning_of(self._folder)

    def _phase(self) -> Phase:
        """Read afresh each time, since agents write in the folder between calls."""
        return Phase.at(self._folder)

    def _from_top(self, path: Path) -> str:
        return path.relative_to(self.plan.top).as_posix()

    @cached_property
    def settings(self) -> Settings:
        return load_settings(self._planning).for_phase(phase_name(self._folder.name)[0])

    def run_mode(self) -> RunMode:
        return replace(
            PHASE_MODE,
            gates="all" if self.settings.get("workflow.code_review", False) else "none",
            verifies=self.settings.verifier,
            defers_checkpoints=self.settings.yolo,
            model_profile=self.settings.raw,
        )

    def limit(self, config: Config) -> Config:
        return self.settings.capping(config)

    def brief_facts(self, role: str, task_id: str) -> Json:
        facts: Json = {"documents": documents(self.plan, role, task_id)}
        if role != VERIFIER:
            return facts | {"summary_path": self.summary_path(task_id)}
        phase = self._phase()
        return facts | {"goal": phase.entry.goal or phase.name, "criteria": self._criteria(phase)}

    def _criteria(self, phase: Phase) -> dict[str, str]:
        """What the verifier judges: what the roadmap asks of the phase, else what its plans do."""
        stated = {f"SC-{n}": text for n, text in enumerate(phase.entry.success_criteria, 1)}
        stated |= {each: text or each for each, text in phase.requirements.items()}
        return stated or self._plans_criteria()

    def _plans_criteria(self) -> dict[str, str]:
        tasks = self.plan.tasks
        return {f"{task.id}/{key}": text for task in tasks for key, text in task.criteria.items()}

    def branch(self) -> str | None:
        phase = self._phase()
        return None if phase.is_closed and not phase.folder.left else phase.branch()

    def summary_path(self, task_id: str) -> str:
        return self._from_top(PhaseFolder(self._folder).summary_path(task_id))

    def has_summary(self, task_id: str) -> bool:
        return summaries.is_finished(optional_text(self.plan.top / self.summary_path(task_id)))

    def owe(self, task_id: str, checks: Sequence[str]) -> None:
        path = self.plan.top / self.summary_path(task_id)
        if path.is_file():
            edit_text(path, lambda text: summaries.owing(text, checks))

    def owed(self) -> list[str]:
        """What the summaries leave for a person to check."""
        checks = []
        for path in PhaseFolder(self._folder).summaries.values():
            checks += summaries.owed(text := read_text(path))
            if admission := summaries.admission(text):
                checks.append(f"that the work is finished, though {path.name} says {admission}")
        return checks

    def verification(self) -> str | None:
        """Its verdict. A ticked or shipped phase has passed, whatever its file says."""
        phase = self._phase()
        is_over = phase.is_closed and not phase.folder.left
        return "passed" if is_over else phase.verdicts.verification

    def written_files(self) -> list[str]:
        folder = PhaseFolder(self._folder)
        paths = [self._planning / f"{name}.md" for name in ("STATE", "ROADMAP", "REQUIREMENTS")]
        paths += [*folder.summaries.values(), folder.document_path("VERIFICATION")]
        paths.append(self._folder / _DEFERRED)
        return [self._from_top(path) for path in paths if path.is_file()]

    def write_statuses(self, updates: Mapping[str, StatusUpdate]) -> None:
        folder = PhaseFolder(self._folder)
        updates = {each: update for each, update in updates.items() if each in folder.plan_files}
        self._outdate_verification([i for i, update in updates.items() if update.status != "done"])
        for task_id, update in updates.items():
            path, done = folder.summary_path(task_id), update.status == "done"
            if path.is_file():
                edit_text(path, summaries.released if done else summaries.held)
            elif done:
                write_atomic(path, read_text(_ACCEPTED).replace("{plan}", task_id))
        self._follow_files()

    def _outdate_verification(self, reopened: Collection[str] = ()) -> None:
        """An earlier verification says nothing of a plan that is built, or rebuilt, after it."""
        folder = PhaseFolder(self._folder)
        path = folder.document("VERIFICATION")
        if path is None or not (unseen := {*folder.left, *reopened}):
            return
        seen = Report(path).seen
        kept = [each for each in (folder.done if seen is None else seen) if each not in unseen]
        if kept != seen:
            edit_text(path, lambda text: with_seen_plans(text, kept))

    def write_verification(
        self,
        status: str,
        findings: Sequence[Finding],
        criteria: Sequence[Criterion],
        human_checks: Sequence[str],
    ) -> None:
        phase = self._phase()
        truths = self._plans_criteria() | self._criteria(phase)
        text = render(phase, status, findings, criteria, human_checks, truths)
        edit_text(phase.folder.document_path("VERIFICATION"), lambda _: text)
        self._follow_files()

    def record_failed_check(self, words: str) -> None:
        """Make what the user saw fail a gap, which reopens the phase and reaches the planner."""
        folder = PhaseFolder(self._folder)
        path = folder.document_path("VERIFICATION")
        edit_text(path, lambda text: with_failed_check(text, words, folder.done))
        self._follow_files()

    def write_progress(self, progress: Progress) -> None:
        phase = self._phase()
        if progress.debt and not phase.is_shipped:
            edit_text(self._folder / _DEFERRED, lambda text: with_debt(text, progress.debt))
        if phase.is_closed and all(each.status == "done" for each in progress.outcomes):
            return  # Only work on a plan reopens it.
        self._outdate_verification()
        blocked = [each.id for each in progress.outcomes if each.status == "blocked"]
        self._follow_files(progress.state, unticked=blocked)

    def _follow_files(self, run_state: str = "running", unticked: Collection[str] = ()) -> None:
        """The roadmap goes after the requirements, which ask it whether the phase was reopened.

        The state goes last, and counts from the roadmap as it then is.
        """
        with planning_locked(self._planning):
            phase = self._phase()
            if phase.project.is_old_folder(self._folder):
                return  # These files now speak of another phase with its number.
            changes = {
                "REQUIREMENTS.md": lambda text: ticks.in_requirements(text, phase),
                "ROADMAP.md": lambda text: ticks.in_roadmap(text, phase, unticked),
                "STATE.md": lambda text: position.follow_run(text, self._phase(), run_state),
            }
            for name, change in changes.items():
                if (self._planning / name).is_file():
                    edit_text(self._planning / name, change)
