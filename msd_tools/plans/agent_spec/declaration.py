"""One task, from its row and its file, with what is wrong in either."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from msd_tools.plans.agent_spec import task_file, values
from msd_tools.plans.agent_spec.ids import KnownIds, id_key
from msd_tools.plans.agent_spec.task_file import TaskFile
from msd_tools.plans.agent_spec.task_table import TaskRow
from msd_tools.plans.graph import natural_key
from msd_tools.plans.model import Problem, Status, Task

Value = TypeVar("Value")
Place = tuple[str, int | None]
CREATED = "simbolos (publicos )?criados.*"
CONSUMED = "simbolos (publicos )?consumidos.*"
DEPENDENCIES = "dependencias?( \\(.*)?|depende de"
UNCLOSED = "a code fence or comment opens here and never closes, hiding the rest"
STATUS_REMEDY = f"Start it with one of: {', '.join(values.STATUS_WORDS.values())}."


class Problems(list[Problem]):
    def error(self, code: str, message: str, remedy: str, place: Place) -> None:
        self.append(Problem("error", code, message, remedy, *place))

    def warn(self, code: str, message: str, remedy: str, place: Place) -> None:
        self.append(Problem("warning", code, message, remedy, *place))


class Declaration:
    def __init__(self, task_id: str, file: TaskFile, row: TaskRow | None, plan_name: str) -> None:
        self.id, self.file, self.row = task_id, file, row
        self.problems = Problems()
        self._row_place: Place = (plan_name, row.line if row else None)

    def task(self, known: KnownIds) -> Task:
        file, row = self.file, self.row
        self._check_file()
        status, written = self._status()
        return Task(
            id=self.id,
            title=(row["title"] if row else "") or file.value("nome.*"),
            status=status,
            file=file.name,
            line=self.place(DEPENDENCIES)[1],
            phase=self._phase(),
            parallel=row is not None and values.words(row["parallel"])[:1] == ["sim"],
            deps=self._dependencies(known),
            model=self._model(),
            risk=self._setting("risk", "risk|risco", values.risk_of, "low, medium or high"),
            gates=self._setting(
                "gates", "gates", values.gates_of, "none, [qa] or [qa, tech_review]"
            ),
            symbols_created=values.symbols_of(file.value(CREATED)),
            symbols_consumed=values.symbols_of(file.value(CONSUMED)),
            declares_symbols=bool(file.field(CREATED) and file.field(CONSUMED)),
            paths_create=file.paths(task_file.CREATE),
            paths_modify=file.paths(task_file.MODIFY),
            has_integration_tests=file.has_tests(task_file.INTEGRATION),
            has_e2e_tests=file.has_tests(task_file.E2E),
            criteria=file.criteria(),
            blocked_by_dependency=values.blames_dependency(written),
            text=file.stable_text(),
        )

    def place(self, key: str) -> Place:
        field = self.file.field(key)
        return self.file.name, field.line if field else None

    def _check_file(self) -> None:
        if line := self.file.outline.unclosed:
            self.problems.warn("unclosed", UNCLOSED, "Close it.", (self.file.name, line))
        if self.file.id and id_key(self.file.id) != id_key(self.id):
            message = f"the file of {self.id} says that it is {self.file.id}"
            self.problems.warn("id_differs", message, "Mend the id or link.", self.place("id"))

    def _status(self) -> tuple[Status, str]:
        own = self.file.value("status")
        written = self.row["status"] if self.row else own
        status = values.status_of(written)
        if status is None:
            place = self._row_place if self.row else self.place("status")
            found = f"the unknown status {written[:80]!r}" if written else "no status"
            self.problems.error("unknown_status", f"{self.id} has {found}", STATUS_REMEDY, place)
        elif own and values.status_of(own) != status:
            message = f"{self.id} is {written[:80]!r} in the table but {own[:80]!r} in its file"
            remedy = "The table counts. Make the two agree."
            self.problems.warn("status_differs", message, remedy, self.place("status"))
        return status or "pending", written

    def _phase(self) -> int | None:
        in_table = values.first_integer(self.row["phase"]) if self.row else None
        return values.first_integer(self.file.value("fase")) if in_table is None else in_table

    def _dependencies(self, known: KnownIds) -> list[str]:
        own = self._ids(self.file.value(DEPENDENCIES), known, self.place(DEPENDENCIES))
        listed = self._ids(self.row["deps"], known, self._row_place) if self.row else []
        union = sorted({*own, *listed}, key=natural_key)
        if own != listed and self.row and self.row.has("deps") and self.file.field(DEPENDENCIES):
            name = self.file.name.rpartition("/")[2]
            message = (
                f"reconciliação: {self.id} deps divergem (task_plan: [{', '.join(listed)}] | "
                f"{name}: [{', '.join(own)}]) → união [{', '.join(union)}]"
            )
            remedy = "The run waits for both lists. Make the two agree."
            self.problems.warn("deps_differ", message, remedy, self._row_place)
        return union

    def _ids(self, text: str, known: KnownIds, place: Place) -> list[str]:
        ids = known.dependencies(text)
        if not ids and not values.is_nothing(values.without_notes(values.STRUCK.sub("", text))):
            message = f"the dependencies of {self.id}, {text[:80]!r}, name no task"
            self.problems.warn("deps_unread", message, "List ids, or write Nenhuma.", place)
        for unknown in (each for each in ids if each not in known):
            message = f"{self.id} depends on {unknown}, which is not in the plan"
            self.problems.error("unknown_dependency", message, "Mend or remove that id.", place)
        return sorted(ids, key=natural_key)

    def _model(self) -> str | None:
        model = self._setting("model", "modelo?", values.model_of, "sonnet or opus")
        if model == "haiku":
            place = self.place("modelo?") if self.file.field("modelo?") else self._row_place
            message = f"{self.id} asks for haiku, which may not build a task"
            self.problems.error("haiku", message, "Write sonnet or opus.", place)
        return model

    def _setting(
        self, column: str, key: str, parse: Callable[[str], Value | None], allowed: str
    ) -> Value | None:
        """The task file's value, else the table's."""
        cell = self.row[column] if self.row else ""
        for text, place in ((self.file.value(key), self.place(key)), (cell, self._row_place)):
            if (value := parse(text)) is not None:
                return value
            if not values.is_nothing(text):
                message = f"{self.id} has the unknown {column} {text[:80]!r}"
                self.problems.error(f"unknown_{column}", message, f"Write {allowed}.", place)
                break
        return None
