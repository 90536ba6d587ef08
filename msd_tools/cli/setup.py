"""`msd-tools install`, `doctor` and `allow`."""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path

import click

from msd_tools.cli import emit
from msd_tools.engine.context import require_git
from msd_tools.hooks import permissions
from msd_tools.repo.git import Repo
from msd_tools.setup.client import register
from msd_tools.setup.doctor import examine
from msd_tools.store.files import edit_text
from msd_tools.store.paths import top_or_here

_COLOURS = {"ok": "green", "warning": "yellow", "error": "red"}


@click.command()
@click.option(
    "--scope",
    type=click.Choice(["user", "local"]),
    default="user",
    show_default=True,
    help="`user` is all your projects; `local` is this one.",
)
def install(scope: str) -> None:
    """Register this copy of MSD as a plugin of your Claude Code.

    \b
    Example:
      msd-tools install
    """
    click.echo(register(scope).strip())
    click.echo("Restart Claude Code, then type /msd:msd-status.")


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def doctor(as_json: bool) -> int:
    """Check the setup, and say how to mend it. Exits with 1 if a run could not work.

    \b
    Example:
      msd-tools doctor
    """
    findings = examine(Path.cwd())
    if as_json:
        emit({name: asdict(finding) for name, finding in findings.items()})
    else:
        for name, finding in findings.items():
            status = click.style(f"{finding.status:8}", fg=_COLOURS[finding.status])
            click.echo(f"{status}{name:8}{finding.message}")
            if finding.remedy:
                click.echo(f"{'':16}{finding.remedy}")
    return int(any(finding.status == "error" for finding in findings.values()))


@click.command()
@click.argument("rules", nargs=-1, required=True)
def allow(rules: tuple[str, ...]) -> None:
    """Add permission rules to the project's local settings, once Claude Code has asked you.

    \b
    Example:
      msd-tools allow 'Bash(msd-check *)'
    """
    repo = Repo(top_or_here(Path.cwd()))
    require_git(repo.top)
    file = permissions.add_rules(repo.top, list(rules))
    if repo.attempt("check-ignore", "--no-index", str(file)).code:
        # The file is personal, and must not be committed with a task.
        pattern = f"\n**/{permissions.SETTINGS}\n"
        edit_text(repo.common_dir() / "info" / "exclude", lambda text: text + pattern)
    emit({"added": rules, "file": str(file)})
