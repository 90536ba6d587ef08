"""From a task_plan.md or a TaskCard to a Plan."""

from __future__ import annotations

import os
import re
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from urllib.parse import unquote

from msd_tools.errors import MsdError
from msd_tools.plans.agent_spec.declaration import (
    DEPENDENCIES,
    UNCLOSED,
    Declaration,
    Place,
    Problems,
)
from msd_tools.plans.agent_spec.ids import KnownIds, id_in, id_key
from msd_tools.plans.agent_spec.layout import CARD_NAME, Layout
from msd_tools.plans.agent_spec.symbols import order_by_symbols
from msd_tools.plans.agent_spec.task_file import TaskFile, read_composed
from msd_tools.plans.agent_spec.task_table import TaskRow, task_rows
from msd_tools.plans.agent_spec.values import STRUCK, is_nothing
from msd_tools.plans.markdown import Outline
from msd_tools.plans.model import Format, Plan, Task, limit_tasks
from msd_tools.plans.named_command import NAMED_COMMAND, named_commands
from msd_tools.plans.text import plain

_FILE_CELL = re.compile(r"\]\(<?([^()<>#]+)|^`?([^`\[]+\.md)")


def read(path: Path, top: Path) -> Plan:
    layout = Layout.around(path, top)
    path = layout.inside(_only_plan(layout) if path.is_dir() else path)
    if path.name != layout.plan.name:
        card = TaskFile(layout.name_of(path), read_composed(path))
        if card.id or CARD_NAME.fullmatch(path.name):
            return _Reader(layout).card(card)
    return _Reader(layout).plan(path)


def _only_plan(layout: Layout) -> Path:
    found = [layout.plan] if layout.plan.is_file() else layout.cards()
    if len(found) != 1:
        hint = "Name one of its cards." if found else "Write the plan with its task table first."
        raise MsdError("no_plan", f"has no {layout.plan.name}", hint, layout.name_of(layout.folder))
    return found[0]


class _Reader:
    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.problems = Problems()

    def plan(self, path: Path) -> Plan:
        name = self.layout.name_of(path)
        declarations = self._from_table(path)
        tasks = _tasks(declarations)
        self.problems += [problem for each in declarations for problem in each.problems]
        if not tasks:
            message = "no task found: there is no table with an ID and a Status column, and rows"
            self.problems.error("no_tasks", message, "Add the task table.", (name, None))
        self._report_unlisted({task.file for task in tasks}, name)
        is_cards = bool(tasks) and all(task.id.upper().startswith("TC") for task in tasks)
        kind: Format = "taskcard" if is_cards else "minispec" if self.layout.is_minispec else "sdd"
        return self._assemble(kind, name, tasks, [name, *(task.file for task in tasks)])

    def card(self, card: TaskFile) -> Plan:
        """A plan of this card alone. Its dependencies must be done already, so it lists none."""
        layout = self.layout
        if card.id is None:
            hint = "Add `- **ID**: TC-001` under `## 1. Identificação`."
            raise MsdError("bad_id", "this card has no id", hint, card.name)
        declarations = self._from_table(layout.plan) if layout.plan.is_file() else []
        self.problems.clear()
        listed = {each.file.name for each in declarations}
        if card.name in listed and not card.id.upper().startswith("TC"):
            hint = f"Name {layout.name_of(layout.plan)}."
            raise MsdError("no_plan", "is one task of a plan, not a TaskCard", hint, card.name)
        for file in {each.name: each for each in (*self._cards, card)}.values():
            if file.id and file.name not in listed:
                declarations.append(Declaration(file.id, file, None, ""))
        tasks = _tasks(declarations)
        index = [task.file for task in tasks].index(card.name)
        task, declared = tasks[index], declarations[index]
        self.problems += declared.problems
        for other in tasks:
            if other.id in task.waits_for and other.status != "done":
                message = f"{task.id} needs {other.id}, which is not done"
                remedy, place = f"Run {other.file} first.", declared.place(DEPENDENCIES)
                self.problems.error("dependency_not_done", message, remedy, place)
        files = [layout.name_of(layout.plan)] if listed else []
        files += [each.file for each in tasks]
        return self._assemble("taskcard", card.name, [replace(task, deps=[], after=[])], files)

    def _from_table(self, path: Path) -> list[Declaration]:
        name = self.layout.name_of(path)
        outline = Outline(read_composed(path))
        if outline.unclosed:
            self.problems.error("unclosed", UNCLOSED, "Close it.", (name, outline.unclosed))
        rows = [row for row in task_rows(outline) if not _is_no_task(row)]
        limit_tasks(len(rows), name)
        declarations: dict[str, Declaration] = {}
        for row in rows:
            task_id = id_in(row["id"])
            place = name, row.line
            if task_id is None:
                message = f"{row['id'][:80]!r} is not a task id"
                self.problems.error(
                    "bad_id", message, "Write an id like T1, or drop the row.", place
                )
            elif id_key(task_id) in declarations:
                message = f"{task_id} is in the table twice"
                self.problems.error("duplicate_id", message, "Give each task its own id.", place)
            else:
                file = self._file_of(task_id, row["file"], place)
                declarations[id_key(task_id)] = Declaration(task_id, file, row, name)
        return list(declarations.values())

    def _file_of(self, task_id: str, cell: str, place: Place) -> TaskFile:
        layout = self.layout
        path = self._by_file_name.get(id_key(task_id), layout.tasks_folder / f"{task_id}.md")
        if link := _FILE_CELL.search(cell):
            written = unquote(link[1] or link[2]).strip().replace("\\", "/").replace("\0", "")
            tries = [layout.folder / written, layout.top / written.lstrip("/")]
            if Path(written).name.lower() == path.name.lower():
                tries.append(path)
            path = next((each for each in tries if os.path.isfile(each)), tries[0])
        elif not path.is_file() and id_key(task_id) in self._by_card_id:
            return self._by_card_id[id_key(task_id)]
        if not layout.holds(path):
            message = f"the file of {task_id} is outside the repository"
            self.problems.error("outside_repository", message, "Move it inside.", place)
            return TaskFile("", "")
        name = layout.name_of(path)
        if not os.path.isfile(path):
            message = f"the file of {task_id}, {name}, is missing"
            self.problems.error("missing_task_file", message, "Write it, or drop the row.", place)
            return TaskFile(name, "")
        text = read_composed(path)
        if not text.strip():
            message = f"the file of {task_id} is empty"
            self.problems.error("missing_task_file", message, "Write it.", (name, None))
        return TaskFile(name, text)

    @cached_property
    def _by_file_name(self) -> dict[str, Path]:
        named = ((id_in(path.stem), path) for path in self.layout.task_files())
        return {id_key(task_id): path for task_id, path in named if task_id}

    @cached_property
    def _by_card_id(self) -> dict[str, TaskFile]:
        return {id_key(card.id): card for card in reversed(self._cards) if card.id}

    @cached_property
    def _cards(self) -> list[TaskFile]:
        paths = self.layout.existing(self.layout.cards())
        return [TaskFile(self.layout.name_of(path), read_composed(path)) for path in paths]

    def _report_unlisted(self, listed: set[str], plan_name: str) -> None:
        for path in dict.fromkeys([*self._by_file_name.values(), *self.layout.cards()]):
            if self.layout.holds(path) and (name := self.layout.name_of(path)) not in listed:
                message = f"{name} is not in the task table, so it will not run"
                remedy = "Add its row, or remove the file."
                self.problems.warn("unlisted_task", message, remedy, (plan_name, None))

    def _assemble(self, kind: Format, name: str, tasks: list[Task], files: list[str]) -> Plan:
        layout = self.layout
        if kind != "taskcard" and not layout.state.exists():
            message = f"there is no {layout.state.name}; the run goes on and creates none"
            remedy = "Nothing to do, unless other tools read that file."
            self.problems.warn("no_state_file", message, remedy, (name, None))
        documents = {
            label: layout.name_of(path)
            for label, path in layout.documents.items()
            if path.is_file() and layout.holds(path)
        }
        records = [layout.state, *layout.logs, layout.run_report, layout.rule_candidates]
        own_files = [*filter(None, files), *map(layout.name_of, records)]
        own_files += [f"{layout.name_of(folder)}/" for folder in layout.memory_folders]
        labelled = [name, *(documents.get(key) for key in ("qa_context", "tech_spec", "scope"))]
        return Plan(
            format=kind,
            top=layout.top,
            path=name,
            name=layout.name,
            tasks=tasks,
            project=layout.project_of([path for task in tasks for path in task.paths]),
            references=documents,
            own_files=list(dict.fromkeys(own_files)),
            commands=_test_command([layout.top / each for each in labelled if each]),
            problems=self.problems,
        )


def _tasks(declarations: list[Declaration]) -> list[Task]:
    known = KnownIds(each.id for each in declarations)
    return order_by_symbols([each.task(known) for each in declarations], declarations, known)


def _is_no_task(row: TaskRow) -> bool:
    """A row whose id is struck out, or a caption or total with neither an id nor a status."""
    if not plain(STRUCK.sub("", row["id"])) and "~~" in row["id"]:
        return True
    return id_in(row["id"]) is None and is_nothing(row["status"]) and is_nothing(row["file"])


def _test_command(paths: list[Path]) -> list[str]:
    for path in paths:
        text = read_composed(path)
        if NAMED_COMMAND.search(text) and (found := named_commands(Outline(text).visible)):
            return found
    return []
