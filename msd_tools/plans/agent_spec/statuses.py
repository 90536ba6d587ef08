"""Statuses and parallel flags, rewritten in place and in the style that the user wrote them."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from typing import TypeVar

from msd_tools.plans.agent_spec import values
from msd_tools.plans.agent_spec.fields import read_fields
from msd_tools.plans.agent_spec.ids import id_in, id_key
from msd_tools.plans.agent_spec.task_table import TaskRow, mirror_rows, task_rows
from msd_tools.plans.markdown import Outline
from msd_tools.plans.model import Status
from msd_tools.plans.text import fold
from msd_tools.plans.writer import StatusUpdate

Value = TypeVar("Value")
_WORD = re.compile(r"~~[^~]*~~|((?:[^\W_][\u0300-\u036f]*)+)")
_EMOJI = re.compile("[\u2300-\u2bff\U0001f000-\U0001faff]\ufe0f?")
_DEPENDENCY_NOTE = re.compile(
    r"^([*_`]*)(?:[\s*_]*\(\W*depend[^)]*\)|[^\w*]*depend[^*]*)", re.IGNORECASE
)
_EMOJIS: dict[Status, str] = {"pending": "⏳", "in_progress": "🔄", "done": "✅", "blocked": "⛔"}
_PLAN_STATUS = re.compile(r"rascunho|a fazer|em execucao|em progresso|concluido")


def set_table_statuses(text: str, updates: Mapping[str, StatusUpdate]) -> str:
    # The spelling that the table already has for a status, such as Concluída, is the user's.
    rows = reversed(task_rows(Outline(text)))
    spellings = {values.status_of(row["status"]): row["status"] for row in rows}

    def change(written: str, update: StatusUpdate) -> str:
        return with_status(written, update, spellings.get(update.status, ""))

    return _edit_column(text, "status", updates, change)


def without_unknown(text: str, updates: Mapping[str, StatusUpdate]) -> dict[str, StatusUpdate]:
    """The updates, except for tasks whose status in the table is a word of the user's."""
    rows = task_rows(Outline(text))
    unknown = {_key_of(row) for row in rows if values.status_of(row["status"]) is None}
    return {
        task_id: update for task_id, update in updates.items() if id_key(task_id) not in unknown
    }


def set_task_status(text: str, update: StatusUpdate) -> str:
    lines = text.split("\n")
    for field in read_fields(text, Outline(text)):
        if field.key != "status":
            continue
        line, (start, end) = lines[field.line - 1], field.span
        if field.value:
            new = with_status(line[start:end], update)
        else:
            before = "" if line[:start].endswith((" ", '"', "'")) else " "
            after = " " if line[end:].startswith("#") else ""
            new = before + with_status("A Fazer", update) + after
        _replace(lines, field.line, field.span, new)
    return "\n".join(lines)


def set_plan_status(text: str, is_completed: bool) -> str:
    """Set the plan's own status, unless it is a word of the user's."""
    wanted = "Concluído" if is_completed else "Em Execução"
    lines = text.split("\n")
    for field in read_fields(text, Outline(text)):
        written = lines[field.line - 1][slice(*field.span)]
        known = _PLAN_STATUS.match(" ".join(values.words(written)[:2]))
        if field.key == "status" and known and known[0] != fold(wanted):
            start, end = _leading_span(written, len(known[0].split()))
            word = _in_case_of(written[start:end], wanted)
            before = _EMOJI.sub(_EMOJIS["done" if is_completed else "in_progress"], written[:start])
            _replace(lines, field.line, field.span, before + word + written[end:])
            break
    return "\n".join(lines)


def flag_parallel(text: str, flags: Mapping[str, bool]) -> str:
    return _edit_column(text, "parallel", flags, _with_flag)


def _with_flag(written: str, flag: bool) -> str:
    """A cell keeps its note only if its word was already right."""
    word = "Sim" if flag else "Não"
    if values.words(written)[:1] == [fold(word)]:
        return written
    return f"**{word}**" if written.startswith("**") else word


def with_status(written: str, update: StatusUpdate, example: str = "") -> str:
    """`written` with another status. Emphasis and notes stay; an unknown word is left alone."""
    old = values.status_of(written)
    blames = values.blames_dependency(written)
    if old is None or (old == update.status and not (blames or update.blocked_by)):
        return written
    if blames and update.blocked_by in re.findall(r"[^\s(),*]+", written):
        return written
    start, end = _leading_span(written, len(values.STATUS_WORDS[old].split()))
    before, word, after = written[:start], written[start:end], written[end:]
    if blames:
        after = _DEPENDENCY_NOTE.sub(r"\1", after)
    if old != update.status:
        wanted = values.STATUS_WORDS[update.status]
        if example:
            wanted = example[slice(*_leading_span(example, len(wanted.split())))]
        word = _in_case_of(word, wanted.title())
        emoji = _EMOJI.search(example)
        sign = emoji[0] if emoji else _EMOJIS[update.status]
        before = _EMOJI.sub(sign, before)
        after = re.sub(rf"^([*_ ]*){_EMOJI.pattern}", rf"\g<1>{sign}", after)
    note = f" (dependência {update.blocked_by})" if update.blocked_by else ""
    if not note and values.blames_dependency(word + after):
        note = " (pela própria task)"  # Else the user's note would read as the cause.
    closing = len(after) - len(after.lstrip("*_`"))
    return before + word + after[:closing] + note + after[closing:]


def _edit_column(
    text: str, column: str, by_id: Mapping[str, Value], change: Callable[[str, Value], str]
) -> str:
    """Change these tasks' cells, in the task table and in the tables that repeat it."""
    by_key = {id_key(task_id): value for task_id, value in by_id.items()}
    outline, lines = Outline(text), text.split("\n")
    own = task_rows(outline)
    for row in (*own, *mirror_rows(outline, own)):
        if (span := row.span(column)) and (key := _key_of(row)) in by_key:
            written = lines[row.line - 1][slice(*span)]
            _replace(lines, row.line, span, change(written, by_key[key]))
    return "\n".join(lines)


def _key_of(row: TaskRow) -> str:
    return id_key(id_in(row["id"]) or "")


def _leading_span(text: str, count: int) -> tuple[int, int]:
    words = [word for word in _WORD.finditer(text) if word[1]][:count]
    return words[0].start(), words[-1].end()


def _in_case_of(old: str, new: str) -> str:
    return new.upper() if old.isupper() else new.lower() if old.islower() else new


def _replace(lines: list[str], line: int, span: tuple[int, int], new: str) -> None:
    old = lines[line - 1]
    lines[line - 1] = old[: span[0]] + new + old[span[1] :]
