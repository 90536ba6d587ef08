"""The plan's task table, and the other tables that repeat its statuses."""

from __future__ import annotations

import re

from msd_tools.plans.markdown import Outline, Row, Table

COLUMNS = {
    "id": "id",
    "title": "nome.*|titulo",
    "file": "arquivo( da task)?",
    "phase": "fase|ordem",
    "deps": "dependencias?.*|depende de",
    "parallel": "(pode rodar em )?paralel.*",
    "status": "status",
    "model": "modelo?",
    "risk": "risk|risco",
    "gates": "gates",
}


class TaskRow:
    def __init__(self, row: Row, columns: dict[str, int | None]) -> None:
        self.row, self.columns, self.line = row, columns, row.line

    def has(self, column: str) -> bool:
        return self.columns[column] is not None

    def __getitem__(self, column: str) -> str:
        return self.row.cell(self.columns[column])

    def span(self, column: str) -> tuple[int, int] | None:
        index = self.columns[column]
        return self.row.spans[index] if index is not None and index < len(self.row.spans) else None


def task_rows(outline: Outline) -> list[TaskRow]:
    """The first table of tasks with an ID and a Status column, and its like-headed parts.

    A part is in the same section, or in one named after a phase.
    """
    tables = [table for table in outline.tables() if _has(table, "id") and _has(table, "status")]
    if not tables:
        return []
    first = next((table for table in tables if _lists_tasks(table)), tables[0])
    holders = (each for each in outline.walk() if each.line < first.line <= each.end)
    home = next((each for each in holders if each.level > 1), outline)
    lines: set[int] = set()
    for section in (home, *outline.find_all("fase")):
        lines.update(range(section.line, section.end + 1))
    rows = []
    for table in tables:
        if table.line in lines and table.titles == first.titles:
            rows += _rows(table, COLUMNS)
    return rows


def mirror_rows(outline: Outline, own: list[TaskRow]) -> list[TaskRow]:
    """Rows of the later tables that repeat the task table's cells, such as a dependency graph."""
    lines = {row.line for row in own}
    rows = []
    for table in outline.tables():
        if table.column("id|tasks?") == 0 and (_has(table, "deps") or _has(table, "parallel")):
            rows += _rows(table, COLUMNS | {"id": "id|tasks?"})
    return [row for row in rows if own and row.line > own[0].line and row.line not in lines]


def _lists_tasks(table: Table) -> bool:
    """Whether it has a task's id, since stories, risks and debts have ids and statuses too."""
    column = table.column(COLUMNS["id"])
    return any(re.match(r"\W*TC?-?\d", row.cell(column), re.IGNORECASE) for row in table.rows)


def _has(table: Table, column: str) -> bool:
    return table.column(COLUMNS[column]) is not None


def _rows(table: Table, patterns: dict[str, str]) -> list[TaskRow]:
    columns = {name: table.column(pattern) for name, pattern in patterns.items()}
    return [TaskRow(row, columns) for row in table.rows]
