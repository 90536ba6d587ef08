"""The record of a run in a feature's own files."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path

from msd_tools.errors import Json, MsdError
from msd_tools.plans.agent_spec import lazy_memory, log, run_report, state, statuses
from msd_tools.plans.agent_spec.candidates import decisions, with_candidates
from msd_tools.plans.agent_spec.ids import KnownIds, id_key
from msd_tools.plans.agent_spec.layout import Layout
from msd_tools.plans.agent_spec.task_file import read_composed
from msd_tools.plans.agent_spec.task_table import task_rows
from msd_tools.plans.markdown import Outline
from msd_tools.plans.mode import AGENT_SPEC_MODE, SDD_MODE, RunMode
from msd_tools.plans.model import Plan
from msd_tools.plans.writer import Memory, PlanWriter, Progress, StatusUpdate
from msd_tools.store.files import edit_text


class SpecWriter(PlanWriter):
    recordable = frozenset({"pending", "in_progress", "done", "blocked"})

    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        self.layout = Layout.around(plan.top / plan.path, plan.top)
        self._files = {task.id: plan.top / task.file for task in plan.tasks if task.file}
        self._is_card = plan.top / plan.path in self._files.values()
        self._table = self.layout.plan if self._is_card else plan.top / plan.path
        self._bases: dict[str, list[str]] | None = None

    def run_mode(self) -> RunMode:
        return SDD_MODE if self.plan.format == "sdd" else AGENT_SPEC_MODE

    def write_statuses(self, updates: Mapping[str, StatusUpdate]) -> None:
        if self._table.is_file():
            updates = statuses.without_unknown(read_composed(self._table), updates)
        # The table is what is read back, so it goes last: a write cut short is then repeated.
        for task_id, update in updates.items():
            if task_id in self._files and self._files[task_id].is_file():
                self._edit(self._files[task_id], partial(statuses.set_task_status, update=update))
        if updates and self._table.is_file():
            self._edit(self._table, partial(statuses.set_table_statuses, updates=updates))

    def write_parallel(self, flags: Mapping[str, bool]) -> bool:
        """Rewrite the table's parallel column. False if it has none."""
        self._edit(self._table, partial(statuses.flag_parallel, flags=flags))
        return any(row.has("parallel") for row in task_rows(Outline(read_composed(self._table))))

    def write_progress(self, progress: Progress) -> None:
        layout = self.layout
        if not self._is_card:
            is_completed = progress.state == "completed"
            self._edit(self._table, partial(statuses.set_plan_status, is_completed=is_completed))
        if self.plan.format != "taskcard" and layout.state.is_file():
            with suppress(MsdError):  # `plan check` has warned of it, and the run needs none.
                self._edit(layout.state, partial(state.with_progress, progress=progress))
        if layout.uses_run_folder and progress.outcomes:
            change = partial(run_report.with_progress, feature=layout.name, progress=progress)
            self._edit(layout.run_report, change)

    def append_log(self, lines: Sequence[str], already_written: int | None = None) -> None:
        kind = "Workflow report" if self.layout.uses_run_folder else "QA / Tech Review"
        log.append(self._log, f"{kind} — {self.layout.name}", lines, already_written)
        self._bases = None

    def log_size(self) -> int:
        return self._log.stat().st_size if self._log.exists() else 0

    def recall(self, task_id: str) -> Memory:
        if self._bases is None:
            logs = self.layout.existing(self.layout.logs[::-1])
            self._bases = log.logged_bases(logs, KnownIds(task.id for task in self.plan.tasks))
        saved = self.layout.existing(self.layout.memory_files(task_id))
        found = lazy_memory.parse(read_composed(saved[0])) if saved else Memory()
        bases = [*found.bases, *self._bases.get(id_key(task_id), [])]
        return replace(found, bases=list(dict.fromkeys(bases)))

    def remember(self, task_id: str, memory: Memory | None) -> None:
        places = self.layout.memory_files(task_id)
        saved = self.layout.existing(places)
        if memory is not None:
            self._edit((saved or places)[0], lambda old: lazy_memory.render(old, task_id, memory))
            return
        for path in saved:
            path.unlink()
            with suppress(OSError):
                path.parent.rmdir()

    def opening_rule_candidates(self) -> list[Json]:
        with suppress(OSError, MsdError):
            path = self.layout.inside(self.layout.beside("pre-refinement.md"))
            return decisions(read_composed(path))
        return []

    def add_rule_candidates(self, candidates: Sequence[Json]) -> str | None:
        path = self.layout.rule_candidates
        with suppress(OSError, MsdError):  # Mining never fails a run.
            self._edit(path, lambda text: with_candidates(text, self.layout.name, candidates))
            return self.layout.name_of(path) if path.exists() else None
        return None

    @cached_property
    def _log(self) -> Path:
        return self.layout.inside(self.layout.logs[0])

    def _edit(self, path: Path, change: Callable[[str], str]) -> None:
        edit_text(self.layout.inside(path), change)
