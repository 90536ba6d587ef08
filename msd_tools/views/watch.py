"""The status, redrawn for as long as the run goes on."""

from __future__ import annotations

import time

from rich.console import Console, Group
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from msd_tools.errors import Json
from msd_tools.messages import say
from msd_tools.text import clean, table
from msd_tools.views import status_text
from msd_tools.views.run_view import RunView, look
from msd_tools.views.status import status

_TICK_SECONDS = 0.5
_MOST_NOTES = 5
_COLOURS = {
    **dict.fromkeys(("done", "passed"), "green"),
    **dict.fromkeys(("blocked", "aside", "interrupted"), "red"),
    **dict.fromkeys(("overridden", "unstaged"), "yellow"),
    "waiting": "dim",
}


def watch(view: RunView, quiet: bool) -> RunView:
    """Redraw the status in a terminal until the run stops, and return the run as it ended."""
    console = Console(quiet=quiet)
    with Live(console=console, auto_refresh=False, transient=True) as live:
        while view.state == "running":
            if console.is_terminal:
                live.update(frame(status(view), console.height), refresh=True)
            time.sleep(_TICK_SECONDS)
            if view.is_stale:
                view = look(f"./{view.plan_path}", view.top)
    return view


def frame(status: Json, height: int) -> Group:
    notes = [*status_text.notes(status), *status_text.finding_lines(status)][:_MOST_NOTES]
    tasks, left_out = status_text.pick(status["tasks"], max(1, height - len(notes) - 8))
    lines = [_line(text) for text in table(status_text.task_rows(tasks))]
    for line in lines[:1]:
        line.stylize("bold")
    for line, task in zip(lines[1:], tasks, strict=True):
        line.stylize(_COLOURS.get(task["step"], "cyan"))
    progress = Table.grid(padding=(0, 2), expand=True)
    progress.add_column(ratio=1)
    progress.add_column(no_wrap=True)
    bar = ProgressBar(total=status["total"] or 1, completed=status["done"], complete_style="green")
    progress.add_row(bar, Text(status_text.headline(status)))
    return Group(
        _line(clean(status["plan"]), "bold"),
        progress,
        Text(),
        *lines,
        *([_line(say("status.not_shown", tasks=left_out), "dim")] if left_out else []),
        Text(),
        *(_line(note, "yellow") for note in notes),
        _line(status_text.closing(status)[0]),
    )


def _line(text: str, style: str = "") -> Text:
    return Text(text, style, no_wrap=True, overflow="ellipsis")
