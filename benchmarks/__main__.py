"""`benchmarks/run`."""

from __future__ import annotations

import importlib
from pathlib import Path

import click

NAMES = ("real", "schedule", "context", "latency")


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(NAMES))
@click.option(
    "--project",
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
    help="Also time the calls on a copy of this project's .planning/ folder.",
)
def main(names: tuple[str, ...], project: Path | None) -> None:
    """Print the tables of the named benchmarks, or of all.

    \b
    Example:
      benchmarks/run latency --project ~/code/shop
    """
    if project and not (project / ".planning").is_dir():
        raise click.BadParameter(f"{project} has no .planning/ folder", param_hint="--project")
    for name in names or NAMES:
        report = importlib.import_module(f"benchmarks.{name}.report")
        for table in report.tables(project) if name == "latency" else report.tables():
            click.echo(table)


main(prog_name="benchmarks/run")
