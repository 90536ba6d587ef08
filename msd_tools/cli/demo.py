"""`msd-tools demo`."""

from __future__ import annotations

import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

import click

from msd_tools.demo import example
from msd_tools.demo.model import ExampleModel
from msd_tools.demo.rig import Rig
from msd_tools.plans.load import load_plan
from msd_tools.setup import headless
from msd_tools.store.paths import PLUGIN_ROOT

_LIVE_RULES = ("Bash(msd-check *)", "Bash(python3 -m unittest*)", "Bash(python3 -m tab *)")
_SCRIPTED = """\
The model's replies are scripted: no account, no tokens, and no proof of what a model would do.
The rest is real: Claude Code, the plugin, git and the project's tests. For a real model: --live."""
_LIVE = f"""\
This is your own Claude Code, and it spends your tokens. Beyond your settings it may edit the
project's files and run: {", ".join(_LIVE_RULES)}."""


@click.command()
@click.argument("folder", required=False, type=click.Path(file_okay=False, path_type=Path))
@click.option("--live", is_flag=True, help="Use your own Claude Code and a real model.")
def demo(folder: Path | None, live: bool) -> int:
    """Run the example plan in a scratch repository, in FOLDER or a temporary one.

    Needs no account: the model's replies are scripted. The first run installs a copy of the
    Claude Code client (330 MB) in your cache folder.

    \b
    Example:
      msd-tools demo
    """
    top = (folder or Path(tempfile.mkdtemp(prefix="msd-demo-"))).resolve()
    example.copy_example(top)
    click.echo(f"{_LIVE if live else _SCRIPTED}\n\nProject: {top}\n\n> {example.COMMAND}\n")
    if live:
        flags = ["--permission-mode=acceptEdits", *(f"--allowedTools={r}" for r in _LIVE_RULES)]
        session = headless.follow(headless.start_client(example.COMMAND, top, flags), click.echo)
    else:
        with Rig(top, ExampleModel(top)) as rig:
            client = rig.start(example.COMMAND, *headless.STREAM_FLAGS)
            session = headless.follow(client, click.echo)
    result = headless.outcome(load_plan(example.PLAN, top), session)
    click.echo("\n".join(["\nFrom the run's log:", *example.decisions(top)]))
    click.echo("\n".join(["\nWho built what:", *example.builds(top)]))
    click.echo("\n$ git diff --cached --stat\n" + example.git(top, "diff", "--cached", "--stat"))
    click.echo("$ python3 -m unittest")
    tests = subprocess.run([sys.executable, "-m", "unittest"], cwd=top, stderr=subprocess.STDOUT)
    click.echo(f"\nState: {result['state']}. {result['reason']}".rstrip())
    report = shlex.join([str(PLUGIN_ROOT / "bin" / "msd-tools"), "report", str(top / example.PLAN)])
    click.echo(f"For the timeline, the cost and what each gate caught:\n  {report}")
    return headless.EXIT_CODES[result["state"]] or tests.returncode
