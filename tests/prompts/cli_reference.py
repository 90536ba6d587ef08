"""Writes docs/cli.md from each command's `--help`."""

import click

from msd_tools.cli import cli
from msd_tools.cli.check import check
from tests.support import ROOT

PAGE = ROOT / "docs/cli.md"
OPENING = """\
# Command reference

<!-- Generated from --help. CONTRIBUTING.md has the command. -->

This page holds the `--help` of every command. Most are called by MSD's skills. Those that you are
likely to type are [status](#msd-tools-status), [preview](#msd-tools-preview),
[report](#msd-tools-report), [undo](#msd-tools-undo), [clean](#msd-tools-clean),
[doctor](#msd-tools-doctor) and [exec](#msd-tools-exec).
[Troubleshooting](troubleshooting.md#errors-and-exit-codes) has the exit codes.
"""


def sections(command, name, parent=None):
    """The section for a command, then one for each command below it."""
    # A fixed width, so that the page does not depend on the terminal.
    context = click.Context(command, parent, name, terminal_width=96, **command.context_settings)
    level = "###" if parent and parent.parent else "##"
    yield f"{level} {context.command_path}\n\n```text\n{context.get_help()}\n```\n"
    if isinstance(command, click.Group):
        for child_name in command.list_commands(context):
            child = command.get_command(context, child_name)
            if not child.hidden:
                yield from sections(child, child_name, context)


def reference():
    return "\n".join([OPENING, *sections(cli, "msd-tools"), *sections(check, "msd-check")])


if __name__ == "__main__":
    PAGE.write_text(reference(), "utf-8")
