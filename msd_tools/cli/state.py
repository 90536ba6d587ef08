"""`msd-tools state`. Only the subcommands that read the phases import their readers."""

from __future__ import annotations

import json
from collections.abc import Sequence
from pathlib import Path

import click

from msd_tools.cli import emit
from msd_tools.errors import MsdError
from msd_tools.plans.planning.phases import require_planning
from msd_tools.store import state_file
from msd_tools.store.files import edit_text, read_text
from msd_tools.store.lock import locked

# A field's name or value may look like an option.
_VERBATIM = {"ignore_unknown_options": True, "help_option_names": ["--help"]}


def _state_path() -> Path:
    path = require_planning(Path.cwd()) / "STATE.md"
    if not path.is_file():
        raise MsdError("no_state", "does not exist", "/msd:msd-new-project writes it.", str(path))
    return path


def _write(values: dict[str, str]) -> None:
    state_file.edit_state(_state_path(), lambda text: state_file.patch(text, values))


def _pairs(words: Sequence[str]) -> dict[str, str]:
    if len(words) == 1 and words[0].lstrip().startswith("{"):
        return _json_pairs(words[0])
    values, rest = {}, iter(words)
    for word in rest:
        name, equals, joined = word.removeprefix("--").partition("=")
        value = joined if equals else next(rest, None)
        if value is None:
            raise click.UsageError(f"{word} has no value")
        values[name] = value
    return values


def _json_pairs(text: str) -> dict[str, str]:
    try:
        data = json.loads(text, parse_int=str, parse_float=str)
    except (ValueError, RecursionError) as error:
        raise click.UsageError(f"that is not a JSON object: {error}") from None
    values = {}
    for name, value in data.items():
        if not isinstance(value, str | bool):
            raise click.UsageError(f"the value for {name} must be text or a number")
        values[name] = value if isinstance(value, str) else json.dumps(value)
    return values


@click.group()
def state() -> None:
    """Read and change .planning/STATE.md. Writers take turns, and no other byte changes.

    \b
    Example:
      msd-tools state get Status
    """


@state.command()
@click.argument("field", required=False)
def get(field: str | None) -> None:
    """Print a field or a section; with no FIELD, every field and the progress that the files show.

    \b
    Example:
      msd-tools state get "Last activity"
    """
    path = _state_path()
    text = read_text(path)
    if field:
        emit({"field": field, "value": state_file.look_up(text, field)})
        return
    from msd_tools.plans.planning.project import Project

    emit({"fields": state_file.named_values(text), "progress": Project(path.parent).progress()})


@state.command(context_settings=_VERBATIM)
@click.argument("field")
@click.argument("value")
def update(field: str, value: str) -> None:
    """Set a field that STATE.md already has.

    \b
    Example:
      msd-tools state update Status "Ready to execute"
    """
    _write({field: value})
    emit({"updated": True, "field": field, "value": value.strip()})


@state.command(context_settings=_VERBATIM)
@click.argument("words", nargs=-1, required=True, metavar="--FIELD VALUE...")
def patch(words: tuple[str, ...]) -> None:
    """Set several fields in one write, or none if one is missing.

    The pairs may also come without dashes, as FIELD=VALUE, or as one JSON object.

    \b
    Example:
      msd-tools state patch --Status "In progress" --Plan "2 of 4"
    """
    values = _pairs(words)
    _write(values)
    emit({"updated": list(values), "failed": []})


@state.command("advance-plan")
def advance_plan() -> None:
    """Move the plan counter and the progress figures to where the phase's summaries put them.

    \b
    Example:
      msd-tools state advance-plan
    """
    from msd_tools.plans.planning.position import advance

    path = _state_path()
    with locked(path):
        text, answer = advance(read_text(path), path.parent)
        edit_text(path, lambda _: text)
    emit(answer)
