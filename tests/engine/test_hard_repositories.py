"""Whole runs in the repositories, and with the files, that tools get wrong."""

import errno
import os
import shutil
import subprocess

import pytest

from tests.engine.driver import Driver, Refused
from tests.engine.plans import APPROVED, SDD, task, write_sdd
from tests.support import Project


def complete(run, edits=None):
    run.start()
    run.build("T1", edits)
    assert run.finish()["state"] == "completed"
    return run.staged


def test_a_repository_with_no_first_commit(project):
    shutil.rmtree(project.top / ".git")
    project.git("init", "-q")
    assert complete(Driver(project, write_sdd(project, {"T1": task(["a.txt"])}))) == ["a.txt"]


def test_a_linked_worktree_from_a_subfolder_leaves_the_main_one_alone(sdd, project, tmp_path):
    sdd()
    project.git("worktree", "add", "-q", str(tmp_path / "linked"))
    run = Driver(Project(tmp_path / "linked"), "specs/features/shop/v1/task_plan.md", cwd="docs")
    assert complete(run) == ["a.txt"]
    assert project.git("status", "--porcelain") == ""


def test_a_project_below_the_top_folder(project):
    write_sdd(project, {"T1": task(["a.txt"])}, f"services/shop/{SDD}")
    project.commit()
    run = Driver(project, f"{SDD}/task_plan.md", cwd="services/shop")
    run.start(check="test -d docs")
    assert run.finish()["state"] == "completed" and run.staged == ["services/shop/a.txt"]


def test_an_ignored_plan_folder(sdd, project):
    project.write(".gitignore", "docs/\n")
    assert complete(sdd()) == ["a.txt"]


def test_odd_names_renames_binaries_and_large_files(sdd, project):
    project.write("old.txt", "moved\n" * 20)
    project.write("x1.txt", "a glob would match this\n")
    run = sdd(T1=task(["ação [1].py", "-rf"]))
    project.write("x1.txt", "mine\n")
    names = ["ação [1].py", "-rf", "x[12].txt", ":(top)a b", "new\nline"]
    edits = dict.fromkeys(names, "x\n") | {"old.txt": None, "moved.txt": "moved\n" * 20}
    edits |= {"logo.png": b"\x89PNG\0\xff", "large.csv": "1,2\n" * 2_000_000}
    assert complete(run, edits) == sorted(edits)
    assert len(run.patch("T1")) < 5000 and "rename from old.txt" in run.patch("T1")


def test_a_task_that_edits_gitignore_takes_no_secret_with_it(sdd, project):
    project.write(".gitignore", ".env\n")
    run = sdd(T1=task([], [".gitignore"]))
    project.write(".env", "SECRET=1\n")
    assert complete(run, {".gitignore": "dist/\n"}) == [".gitignore"]
    assert "SECRET" not in run.patch("T1")
    run.msd("undo", run.plan, "T1")
    assert project.read(".env") == "SECRET=1\n"


def test_a_merge_in_progress_is_refused(sdd, project):
    run = sdd()
    project.git("switch", "-qc", "side")
    project.write("README.md", "side\n")
    project.commit()
    project.git("switch", "-q", "main")
    project.write("README.md", "main\n")
    project.commit()
    subprocess.run(["git", "merge", "side"], cwd=project.top, capture_output=True)
    before = project.git("status", "--porcelain")
    with pytest.raises(Refused, match="merge is in progress"):
        run.start()
    assert project.git("status", "--porcelain") == before


@pytest.fixture
def submodule(project, tmp_path):
    library = Project(tmp_path / "library")
    library.write("x.c", "old\n")
    library.git("init", "-q")
    library.commit()
    project.git(
        "-c", "protocol.file.allow=always", "submodule", "add", "-q", str(library.top), "lib"
    )


def test_a_task_inside_a_submodule_is_refused_before_any_executor(submodule, sdd):
    with pytest.raises(Refused, match="submodule"):
        sdd(T1=task([], ["lib/x.c"])).start()


def test_an_undeclared_edit_in_a_submodule_is_never_passed_over(submodule, sdd):
    run = sdd(T1=task(["a.txt"], gates="none"))
    assert complete(run, {"a.txt": "a\n", "lib/x.c": "new\n"}) == ["a.txt"]
    assert "inside lib" in run.briefs["T1 qa"] and "inside lib" in run.due["warnings"][0]


def test_a_dirty_submodule_that_no_task_touches_changes_nothing(submodule, sdd, project):
    run = sdd()
    project.write("lib/x.c", "mine\n")
    assert complete(run) == ["a.txt"] and "warnings" not in run.due


@pytest.mark.parametrize("writes_left", range(6))
def test_a_full_disk_is_an_error_that_loses_nothing(sdd, monkeypatch, writes_left):
    run = sdd(T1=task(["a.txt"], gates="[qa]"), T2=task(["b.txt"]))
    run.start()
    run.build("T1")
    ticket, left = run.claim("T1 qa"), iter(range(writes_left))

    def fsync(descriptor):
        if next(left, None) is None:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as full, pytest.raises(Refused, match="No space left"):
        full.setattr(os, "fsync", fsync)
        run.report(ticket, APPROVED)
    run.report(ticket, APPROVED)
    assert run.finish()["state"] == "completed" and run.staged == ["a.txt", "b.txt"]
    assert run.log.count("[T1] staged") == 1
