import json

import pytest
from click.testing import CliRunner

from msd_tools.cli.docs_commit import commit_docs
from msd_tools.errors import MsdError
from tests.plans.planning.support import PHASE


@pytest.fixture
def commit(shop, monkeypatch):
    def run(*files):
        monkeypatch.chdir(shop.top)
        arguments = ["-m", "docs: plan", "--", *files]
        return json.loads(CliRunner().invoke(commit_docs, arguments, catch_exceptions=False).output)

    return run


def test_only_the_named_files_are_taken(shop, commit):
    shop.write("mine.txt", "staged")
    shop.git("add", "mine.txt")
    answer = commit(PHASE, str(shop.top / ".planning/STATE.md"), ".planning/config.json")
    assert answer["committed"] and answer["absent"] == [".planning/config.json"]
    taken = shop.git("show", "--name-only", "--format=").split()
    assert taken == [".planning/STATE.md", f"{PHASE}/03-01-PLAN.md", f"{PHASE}/03-02-PLAN.md"]
    assert shop.git("diff", "--cached", "--name-only") == "mine.txt"
    assert commit(PHASE)["reason"] == "unchanged"


def test_commit_docs_can_be_turned_off(shop, commit):
    shop.write(".planning/config.json", '{"planning": {"commit_docs": false}}')
    assert commit(".planning")["reason"] == "commit_docs_off"
    assert shop.git("rev-list", "--count", "HEAD") == "1"


@pytest.mark.parametrize("tracked", [False, True])
def test_an_ignored_planning_folder_is_skipped(shop, commit, tracked):
    if tracked:
        shop.git("add", ".planning/STATE.md")
    shop.write(".gitignore", ".planning/\n")
    head = shop.commit()
    shop.write(".planning/STATE.md", "Status: new\n")
    assert commit(".planning/STATE.md", PHASE)["reason"] == "ignored"
    assert not commit(".planning")["committed"]
    assert shop.git("rev-parse", "HEAD") == head


@pytest.mark.parametrize("name", [".", "README.md", ".planning/../README.md"])
def test_other_files_are_refused(commit, name):
    with pytest.raises(MsdError, match="outside .planning"):
        commit(name)


def test_a_withheld_phase_stays_out_of_a_commit_of_the_whole_folder(shop, commit):
    shop.write(".planning/config.json", '{"phase_commit_docs": {"03": false}}')
    assert commit(PHASE)["reason"] == "commit_docs_off"
    assert commit(".planning")["committed"]
    taken = shop.git("show", "--name-only", "--format=")
    assert "STATE.md" in taken and "PLAN.md" not in taken
