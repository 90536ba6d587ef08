"""`msd-tools export`, where a job ends in the middle of a task."""

import pytest

from tests.engine.driver import Driver, Refused
from tests.engine.plans import task, write_sdd

KEY = "a-made-up-value-for-this-test"


@pytest.fixture
def cut_short(project):
    plan = write_sdd(project, {"T1": task(["a.txt", "b.txt"])})
    project.write("ci.cfg", "token =\n")
    project.commit()
    project.write("ci.cfg", "token = filled in by an earlier step\n")
    driver = Driver(project, plan)
    driver.start()
    driver.claim("T1 executor")
    driver.edit({"a.txt": "half\n", "b.txt": f"key={KEY}\n", "login.txt": "stray\n"})
    return driver


def test_it_keeps_the_tasks_files_and_nothing_else(cut_short, project, monkeypatch):
    monkeypatch.setenv("SERVICE_API_KEY", KEY)
    before = project.git("status", "--porcelain", "--branch")
    assert cut_short.msd("export", cut_short.plan, "out") == {
        "branches": ["out", "out-unfinished"],
        "withheld": ["b.txt"],
        "strays": ["ci.cfg", "login.txt"],
    }
    assert project.git("diff", "--name-only", "out", "out-unfinished") == "a.txt"
    history = project.git("log", "--patch", "out-unfinished")
    assert KEY not in history and "earlier step" not in history
    assert project.git("status", "--porcelain", "--branch") == before


def test_it_moves_no_branch_that_exists(cut_short, project):
    project.git("branch", "out")
    with pytest.raises(Refused, match="already exists"):
        cut_short.msd("export", cut_short.plan, "out")
    assert project.git("rev-parse", "out") == project.git("rev-parse", "main")
