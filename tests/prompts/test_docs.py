"""The manual names only commands, files and tests that exist."""

import ast
import re
import subprocess
import sys

import pytest

from tests.prompts import cli_reference
from tests.prompts.prompts import SKILLS, calls_in
from tests.prompts.test_prompts import faults_in
from tests.support import ROOT

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), ROOT / "benchmarks/real/README.md"]
each_page = pytest.mark.parametrize("page", sorted(PAGES), ids=lambda p: str(p.relative_to(ROOT)))


def read(page):
    return page.read_text(encoding="utf-8")


def anchors(page):
    titles = re.findall(r"(?m)^#+ (.+)", read(page))
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def test_the_command_reference_is_current():
    # In a new process, since click keeps the help option of a command that another test has run.
    script = "from tests.prompts.cli_reference import reference; print(reference(), end='')"
    command = [sys.executable, "-X", "utf8", "-c", script]
    current = subprocess.check_output(command, cwd=ROOT, encoding="utf-8")
    assert read(cli_reference.PAGE) == current, "See CONTRIBUTING.md"


@each_page
def test_every_command_fits_the_real_parser(page):
    text = read(page).replace("bin/msd-tools ", "msd-tools ").replace("\\\n", "")
    text = re.sub(r" > \S+| \| gh [^`\n]*", "", text)
    calls = [words for words in calls_in(text) if words[0] != "hook"]
    assert [(words, faults) for words in calls if (faults := faults_in(words))] == []
    assert set(re.findall(r"/msd:([a-z-]+[a-z])", text)) <= {skill.name for skill in SKILLS}


@each_page
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", read(page)):
        target = page.parent / path if path else page
        assert target.exists() and (not anchor or anchor in anchors(target)), (path, anchor)


def test_every_guarantee_names_a_test_that_exists():
    named = re.findall(r"`([\w/]+\.py)::(\w+)`", read(ROOT / "docs/guarantees.md"))
    assert len(named) > 20
    for file, name in named:
        tree = ast.parse(read(ROOT / "tests" / file))
        assert name in [getattr(node, "name", "") for node in tree.body], (file, name)


def test_the_readme_lists_every_page_and_the_architecture_every_package():
    readme, architecture = read(ROOT / "README.md"), read(ROOT / "docs/architecture.md")
    assert [page.name for page in ROOT.glob("docs/*.md") if f"docs/{page.name}" not in readme] == []
    packages = [path.parent.name for path in ROOT.glob("msd_tools/*/__init__.py")]
    assert [name for name in packages if f"{name}/`" not in architecture] == []
