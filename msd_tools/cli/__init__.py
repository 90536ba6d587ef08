"""The `msd-tools` command. Each subcommand is imported only when called, to start fast."""

from __future__ import annotations

import importlib
import json
import sys

import click

from msd_tools.errors import Json, MsdError

# Not in plugin.json: with a version there, `claude plugin update` ignores new commits.
VERSION = "0.2.0"
COMMANDS = {
    "allow": "setup:allow",
    "budget": "budget:budget",
    "clean": "undo:clean",
    "demo": "demo:demo",
    "doctor": "setup:doctor",
    "exec": "headless:exec_plan",
    "export": "headless:export",
    "git": "git:git",
    "init": "init:init",
    "install": "setup:install",
    "plan": "plan:plan",
    "preview": "views:preview",
    "report": "views:report",
    "resolve-model": "models:resolve_model",
    "review": "review:review",
    "roadmap": "roadmap:roadmap",
    "rules": "rules:rules",
    "run": "run:run",
    "show": "show:show",
    "state": "state:state",
    "status": "views:status",
    "undo": "undo:undo",
}


class LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module, name = COMMANDS[cmd_name].split(":")
        command: click.Command = getattr(importlib.import_module(f"{__name__}.{module}"), name)
        return command


@click.group(cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(VERSION, message="%(version)s", help="Print it and exit.")
def cli() -> None:
    """Exact answers for MSD's skills, and views of a run for you.

    For PLAN, give the plan's path or the folder that holds it; for a phase, its number.

    \b
    Example:
      msd-tools status
    """


def emit(answer: Json) -> None:
    """Print one JSON object, as UTF-8 whatever the locale."""
    click.echo(json.dumps(answer, ensure_ascii=False).encode(errors="backslashreplace"))


def _print_error(error: MsdError) -> None:
    """Print an error: JSON for a program, sentences for a person at a terminal."""
    if not sys.stdout.isatty():
        emit(error.as_json())
        return
    from msd_tools.text import printable

    for sentence in filter(None, (f"Error: {error}", error.hint)):
        click.echo(printable(sentence), err=True)


def invoke(command: click.Command, name: str, arguments: list[str] | None = None) -> None:
    """Run a command, turning every failure into a message and an exit code."""
    try:
        sys.exit(command.main(arguments, prog_name=name, standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as usage:
        usage.show()
        sys.exit(2)
    except click.UsageError as error:
        path = error.ctx.command_path if error.ctx else name
        _print_error(MsdError("usage", error.format_message(), f"See `{path} --help`."))
        sys.exit(2)
    except click.Abort:
        sys.exit(130)
    except MsdError as error:
        _print_error(error)
    except OSError as error:
        hint = "Mend that and run the same command again; nothing was lost."
        _print_error(MsdError("os_error", str(error), hint))
    except Exception as error:
        from msd_tools.store.crash import CRASH_EXIT_CODE, log_crash

        _print_error(log_crash(error))
        sys.exit(CRASH_EXIT_CODE)
    sys.exit(1)


def main() -> None:
    if sys.platform == "win32":
        sys.exit("MSD does not run on native Windows. Run `wsl --install`, and use it inside WSL.")
    invoke(cli, "msd-tools")
