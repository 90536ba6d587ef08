import json
import shlex
import sys

import pytest

from msd_tools.repo.apply import rewrite_files
from tests.repo.scenes import committed, task

STRIP_OUTPUTS = """
import json, sys
book = json.load(sys.stdin)
for cell in book["cells"]:
    cell.update(count=None, outputs=[])
print(json.dumps(book, indent=1))
"""


def with_filter(project, clean, text):
    project.git("config", "filter.strip.clean", clean)
    project.git("config", "filter.strip.smudge", "cat")
    committed(project, {".gitattributes": "study filter=strip\n", "study": text})


def notebook(**outputs):
    cells = [{"count": 1, "id": k, "outputs": [v], "source": [k]} for k, v in outputs.items()]
    return json.dumps({"cells": cells}, indent=1) + "\n"


@pytest.mark.parametrize(
    "edited",
    [
        "a\nOUT 1\nb\nOUT 2\nc\n",
        "c\na\nOUT 1\nb\nOUT 2\n",
        "a\nOUT 1\nc\nOUT 2\n",
        "OUT 1\nb\nOUT 2\n",
    ],
)
def test_undo_and_redo_keep_the_lines_that_a_filter_drops(project, repo, edited):
    with_filter(project, "grep -v ^OUT", "a\nOUT 1\nb\nOUT 2\n")
    old, new = task(project, {"study": edited})
    assert rewrite_files(repo, new, old) == []
    lines = project.read("study").splitlines()
    assert sorted(lines) == ["OUT 1", "OUT 2", "a", "b"]
    assert [line for line in lines if "OUT" in line] == ["OUT 1", "OUT 2"]
    assert rewrite_files(repo, old, new) == [] and project.read("study") == edited


def test_a_notebook_keeps_its_outputs_and_newer_ones_win_on_redo(project, repo):
    clean = shlex.join([sys.executable, "-Sc", STRIP_OUTPUTS])
    with_filter(project, clean, notebook(train="hours"))
    old, new = task(project, {"study": notebook(train="hours", plot="picture")})
    assert rewrite_files(repo, new, old) == [] and project.read("study") == notebook(train="hours")
    assert rewrite_files(repo, old, new) == [] and "picture" in project.read("study")
    rewrite_files(repo, new, old)
    project.write("study", notebook(train="days"))
    assert rewrite_files(repo, old, new) == [] and "days" in project.read("study")


def test_hidden_content_that_does_not_fit_the_other_version_is_a_conflict(project, repo):
    with_filter(project, "sed '/^BEGIN/,/^END/{/^BEGIN/!{/^END/!d;};}'", "a\n")
    old, new = task(project, {"study": "a\nBEGIN\nhidden\nEND\n"})
    assert rewrite_files(repo, new, old) == ["study"] and "hidden" in project.read("study")


def test_a_new_file_is_redone_without_the_filters_own_store(project, repo):
    committed(project, {".gitattributes": "model filter=lfs\n"})
    for key, value in {"clean": "cksum", "smudge": "false", "required": "true"}.items():
        project.git("config", f"filter.lfs.{key}", value)
    old, new = task(project, {"model": b"\0weights"})
    assert rewrite_files(repo, new, old) == [] and not (project.top / "model").exists()
    assert rewrite_files(repo, old, new) == [] and project.read("model") == "\0weights"
