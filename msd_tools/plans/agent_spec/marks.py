"""Statuses and parallel flags, rewritten in place and in the style that the user wrote them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping

from msd_tools.plans.agent_spec import values
from msd_tools.plans.agent_spec.fields import read_fields
from msd_tools.plans.agent_spec.ids import id_in, id_key
from msd_tools.plans.agent_spec.task_table import TaskRow, mirror_rows, task_rows
from msd_tools.plans.markdown import Outline
from msd_tools.plans.model import Status
from msd_tools.plans.text import fold
from msd_tools.plans.writer import StatusUpdate

Edit = tuple[int, tuple[int, int], str]
"""A line, a span in it, and the span's new text."""
_WORD = re.compile(r"~~[^~]*~~|((?:[^\W_][\u0300-\u036f]*)+)")
_EMOJI = re.compile("[\u2300-\u2bff\U0001f000-\U0001faff]\ufe0f?")
_BLAME = re.compile(r"^([*_`]*)(?:[\s*_]*\(\W*depend[^)]*\)|[^\w*]*depend[^*]*)", re.IGNORECASE)
_EMOJIS: dict[Status, str] = {"pending": "⏳", "in_progress": "🔄", "done": "✅", "blocked": "⛔"}
_PLAN_STATUS = re.compile(r"rascunho|a fazer|em execucao|em progresso|concluido")


def mark_table(text: str, marks: Mapping[str, StatusUpdate]) -> str:
    outline = Outline(text)
    own = task_rows(outline)
    by_key = {id_key(task_id): mark for task_id, mark in marks.items()}
    # The spelling that the table already has for a status, such as Concluída, is the user's.
    models = {values.status_of(row["status"]): row["status"] for row in reversed(own)}
    lines = text.split("\n")
    edits: list[Edit] = []
    for row in (*own, *mirror_rows(outline, own)):
        mark, span = by_key.get(_key_of(row)), row.span("status")
        if mark and span:
            written = lines[row.line - 1][slice(*span)]
            edits.append((row.line, span, restate(written, mark, models.get(mark.status, ""))))
    return _apply(text, edits)


def without_unknown(text: str, marks: Mapping[str, StatusUpdate]) -> dict[str, StatusUpdate]:
    """The marks of all but the tasks whose status in the table is a word of the user's."""
    rows = task_rows(Outline(text))
    unknown = {_key_of(row) for row in rows if values.status_of(row["status"]) is None}
    return {task_id: mark for task_id, mark in marks.items() if id_key(task_id) not in unknown}


def mark_task_file(text: str, mark: StatusUpdate) -> str:
    edits: list[Edit] = []
    lines = text.split("\n")
    for field in read_fields(text, Outline(text)):
        if field.key == "status":
            line = lines[field.line - 1]
            if field.value:
                edits.append((field.line, field.span, restate(line[slice(*field.span)], mark)))
            else:
                gap = "" if line[: field.span[0]].endswith((" ", '"', "'")) else " "
                end = " " if line[field.span[1] :].startswith("#") else ""
                edits.append((field.line, field.span, gap + restate("A Fazer", mark) + end))
    return _apply(text, edits)


def mark_plan(text: str, is_completed: bool) -> str:
    """The plan's own status, unless it is a word of the user's."""
    wanted = "Concluído" if is_completed else "Em Execução"
    lines = text.split("\n")
    for field in read_fields(text, Outline(text)):
        written = lines[field.line - 1][slice(*field.span)]
        known = _PLAN_STATUS.match(" ".join(values.words(written)[:2]))
        if field.key == "status" and known and known[0] != fold(wanted):
            start, end = _leading_span(written, len(known[0].split()))
            word = _in_case_of(written[start:end], wanted)
            before = _EMOJI.sub(_EMOJIS["done" if is_completed else "in_progress"], written[:start])
            return _apply(text, [(field.line, field.span, before + word + written[end:])])
    return text


def flag_parallel(text: str, flags: Mapping[str, bool]) -> str:
    """A cell that already has the right word keeps its note; a wrong one's note goes with it."""
    outline = Outline(text)
    own = task_rows(outline)
    by_key = {id_key(task_id): flag for task_id, flag in flags.items()}
    edits: list[Edit] = []
    for row in (*own, *mirror_rows(outline, own)):
        flag, span = by_key.get(_key_of(row)), row.span("parallel")
        word = "Sim" if flag else "Não"
        if flag is not None and span and values.words(row["parallel"])[:1] != [fold(word)]:
            bold = "**" if row["parallel"].startswith("**") else ""
            edits.append((row.line, span, bold + word + bold))
    return _apply(text, edits)


def restate(written: str, mark: StatusUpdate, model: str = "") -> str:
    """`written` with another status. Emphasis and notes stay; an unknown word is left alone."""
    old = values.status_of(written)
    blames = values.blames_dependency(written)
    is_same_cause = mark.blocked_by in re.split(r"[\s(),*]+", written) if blames else False
    if old is None or (old == mark.status and not (blames or mark.blocked_by)):
        return written
    if mark.blocked_by and is_same_cause:
        return written
    start, end = _leading_span(written, len(values.STATUS_WORDS[old].split()))
    before, word, after = written[:start], written[start:end], written[end:]
    if blames:
        after = _BLAME.sub(r"\1", after)
    if old != mark.status:
        wanted = values.STATUS_WORDS[mark.status]
        spelling = model[slice(*_leading_span(model, len(wanted.split())))] if model else wanted
        word = _in_case_of(word, spelling.title())
        emoji = _EMOJI.search(model)
        sign = emoji[0] if emoji else _EMOJIS[mark.status]
        before = _EMOJI.sub(sign, before)
        after = re.sub(rf"^([*_ ]*){_EMOJI.pattern}", rf"\g<1>{sign}", after)
    note = f" (dependência {mark.blocked_by})" if mark.blocked_by else ""
    if not note and values.blames_dependency(word + after):
        note = " (pela própria task)"  # Else the user's note would read as the cause.
    closing = len(after) - len(after.lstrip("*_`"))
    return before + word + after[:closing] + note + after[closing:]


def _key_of(row: TaskRow) -> str:
    return id_key(id_in(row["id"]) or "")


def _leading_span(text: str, count: int) -> tuple[int, int]:
    words = [word for word in _WORD.finditer(text) if word[1]][:count]
    return words[0].start(), words[-1].end()


def _in_case_of(old: str, new: str) -> str:
    return new.upper() if old.isupper() else new.lower() if old.islower() else new


def _apply(text: str, edits: Iterable[Edit]) -> str:
    lines = text.split("\n")
    for line, (start, end), new in edits:
        lines[line - 1] = lines[line - 1][:start] + new + lines[line - 1][end:]
    return "\n".join(lines)
