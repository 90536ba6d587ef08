"""The tutorial's commands work, and print what the page quotes.

In a `console` block, `$` starts a shell command and `>` a line typed into Claude Code. What
follows is its output, where a line `...` stands for any lines. Times and token counts may differ.
Agents work side by side, so a quoted progress line may come anywhere among the others.
"""

import re
from functools import partial
from pathlib import Path

import pytest

from msd_tools.demo.orchestrator import answers_in
from tests.client import tutorial_model
from tests.client.runs import STREAM, heard_by, messages, notices
from tests.client.workflow_stage import Stage
from tests.scripted.model import ScriptedModel
from tests.scripted.rig import Rig
from tests.support import ROOT

APPROVED = ["Bash(git push *)"]  # The reader is asked about this when shipping.
TIME = r"\b(?:\d+m)?\d+s\b"
TOKENS = r"\b\d{1,3}(?:[,.]\d{3})+\b"
TASKS_DONE = r"(?<=MSD )\d+(?=/)"
PROGRESS = "MSD N/"


def steps_in(page):
    """Each prompt sign with its command and quoted output."""
    steps = []
    for block in re.findall(r"(?ms)^```console\n(.*?)^```$", page):
        steps += re.findall(r"(?ms)^([$>]) ([^\n]*)\n(.*?)(?=^[$>] |\Z)", block)
    return steps


def steady_lines(output):
    """The lines that are not blank, without what changes from run to run."""
    output = re.sub(f"{TIME}|{TOKENS}|{TASKS_DONE}", "N", output)
    return [" ".join(line.split()) for line in output.splitlines() if line.strip()]


def matches(quoted, printed):
    lines, pattern = steady_lines(printed), ""
    for line in steady_lines(quoted):
        if line == "...":
            pattern += r"(?:.*\n)*"
        elif not line.startswith(PROGRESS):
            pattern += re.escape(line) + "\n"
        elif line in lines:
            lines.remove(line)
        else:
            return False
    rest = "".join(f"{line}\n" for line in lines if not line.startswith(PROGRESS))
    return bool(re.fullmatch(pattern, rest))


class Reader:
    """Follows the page from the top of MSD's clone, with an empty home folder."""

    def __init__(self, rig, words):
        self.rig, self.words = rig, words

    def run_in_shell(self, command):
        """The folder and PATH that a command leaves hold for the next one."""
        script = f'exec 2>&1; {command} && printf "\\0%s\\0%s" "$PWD" "$PATH"'
        done = self.rig.run("sh", "-c", script)
        assert done.returncode == 0, f"{command}\n{done.stdout}"
        output, folder, path = done.stdout.split("\0")
        self.rig.top, self.rig.env = Path(folder), {"PATH": path}
        return output

    def type_in_client(self, line):
        """A run gives MSD's progress lines and summary; shipping, the model's last words."""
        if line.startswith("/msd-ship"):
            ship = partial(tutorial_model.ship, words=self.words)
            self.rig.model = Stage(self.rig.top, {"msd-ship": ship})
            return messages(self.rig.send(line, *STREAM))[-1]["result"]
        self.rig.model = ScriptedModel(self.rig.top, tutorial_model.run_script(self.words))
        progress = re.sub(r"(?m)^\S+ says: ", "", notices(self.rig.send(line, *STREAM)))
        answers = answers_in(heard_by(self.rig, "orchestrator"))
        *_, summary = (answer["summary"] for answer in answers if "summary" in answer)
        return "\n".join([progress, *summary])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "words"),
    [("tutorial.md", tutorial_model.ENGLISH), ("tutorial.pt-BR.md", tutorial_model.PORTUGUESE)],
    ids=["en", "pt-BR"],
)
def test_the_tutorial_goes_from_install_to_a_pushed_branch(name, words):
    page = (ROOT / "docs" / name).read_text(encoding="utf-8")
    differences = []
    with Rig(ROOT, ScriptedModel(ROOT), plugin=None, allow=APPROVED) as rig:
        reader = Reader(rig, words)
        for sign, command, quoted in steps_in(page):
            follow = reader.run_in_shell if sign == "$" else reader.type_in_client
            printed = follow(command)
            if not matches(quoted, printed):
                differences.append(f"{sign} {command}\n{printed}")
        assert not differences, "The page should now say:\n" + "\n".join(differences)

        pushed = reader.run_in_shell(f"git ls-remote origin {words.branch}")
        assert pushed.split()[0] == reader.run_in_shell("git rev-parse HEAD").strip()
        assert reader.run_in_shell("git status --porcelain") == ""


def test_the_portuguese_readme_quotes_the_tutorial():
    [(_, command, quoted)] = steps_in((ROOT / "README.pt-BR.md").read_text(encoding="utf-8"))
    tutorial = (ROOT / "docs/tutorial.pt-BR.md").read_text(encoding="utf-8")
    [whole] = [output for _, typed, output in steps_in(tutorial) if typed == command]
    assert set(quoted.splitlines()) <= set(whole.splitlines())


@pytest.mark.parametrize(
    ("quoted", "is_same"),
    [
        ("done in 1m05s\nTokens: 9,000\nlast", True),
        ("...\nlast", True),
        ("done in 4s\n...", True),
        ("done in 4s\nlast", False),
        ("failed in 4s\n...", False),
        ("MSD 0/2 · built\n...", True),
        ("MSD 1/2 · rejected\n...", False),
        ("", False),
    ],
)
def test_only_times_counts_and_marked_gaps_may_differ(quoted, is_same):
    assert matches(quoted, "MSD 1/2 · built\ndone in 4s\n\nTokens:  12,345\nlast\n") == is_same
