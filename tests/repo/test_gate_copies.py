import os
import shutil
import subprocess
import sys

import pytest

from msd_tools.errors import MsdError
from msd_tools.repo.gate_copies import prepare, remove, root_for
from tests.repo.scenes import (
    change,
    committed,
    files_of,
    link,
    snapshot_with_secrets,
    state_of,
    task,
    with_submodule,
)
from tests.support import ROOT, Project


@pytest.fixture(autouse=True)
def temporary_folder(monkeypatch, tmp_path):
    monkeypatch.setenv("CLAUDE_CODE_TMPDIR", str(tmp_path / "temp"))


def test_the_copies_equal_the_snapshots_from_task_to_task(project, repo):
    committed(project, {"a": "1", "gone/b": "2", "to-a": link("a")})
    for edits in ({"a": "3", "gone": None, "new/c": "4"}, {"new": None, "gone": "a file"}):
        before = files_of(project)
        span = task(project, edits)
        state = state_of(project)
        folders = prepare(repo, 0, *span)
        assert files_of(Project(folders.before)) == before
        assert files_of(Project(folders.after)) == files_of(project)
        assert state_of(project) == state
    assert root_for(project.top).stat().st_mode & 0o777 == 0o700
    assert prepare(repo, 1, *span).after != folders.after


def test_what_a_gate_left_is_gone_and_no_link_is_followed(project, repo):
    project.git("config", "core.ignoreStat", "true")
    span = task(project, {"a": "1", "b": "2", "src/c": "3", "d": "4"})
    state, folders = state_of(project), prepare(repo, 0, *span)
    after = Project(folders.after)
    after.git("init", "-q")
    change(after, {"a": "9", "b": None, "src": None, "cache/x": "", "up": link(project.top)})
    change(after, {"src": link(project.top / "src"), "d": lambda path: path.chmod(0o755)})
    (folders.after / "cache").chmod(0o500)
    (folders.scratch / "probe.py").touch()
    shutil.rmtree(folders.before)
    folders.before.symlink_to(project.top)
    folders.after.with_suffix(".index.lock").touch()

    assert prepare(repo, 0, *span) == folders
    assert files_of(after) == files_of(project) and not (folders.after / ".git").exists()
    assert os.listdir(folders.before) == ["README.md"] and os.listdir(folders.scratch) == []
    assert state_of(project) == state


def test_dependencies_are_linked_in_and_outlive_the_copies(project, repo):
    with_submodule(project)
    committed(project, {".gitignore": "node_modules/\n.venv/\ndist/\n", "web/app.js": ""})
    installed = {"web/node_modules/left/index.js": "left", ".venv/lib/site.py": "site"}
    span = task(project, installed | {"dist/app.js": ""})
    before = files_of(project)
    prepare(repo, 0, *span)
    for folder in prepare(repo, 0, *span)[:2]:
        assert {path: (folder / path).read_text() for path in installed} == installed
        assert (folder / "vendor/lib/x.c").exists() and not (folder / "dist").exists()
    remove(project.top)
    assert not root_for(project.top).exists() and files_of(project) == before


def test_no_untracked_secret_is_copied_even_from_an_earlier_versions_snapshot(project, repo):
    project.write(".env", "KEY=made-up\n")
    folders = prepare(repo, 0, snapshot_with_secrets(repo), task(project, {})[1])
    assert os.listdir(folders.before) == os.listdir(folders.after) == ["README.md"]


def test_no_filter_runs(project, repo, tmp_path):
    span = task(project, {".gitattributes": "a filter=mark\n", "a": "1"})
    for key in ("clean", "smudge"):
        project.git("config", f"filter.mark.{key}", f"touch '{tmp_path}/ran'; cat")
    project.git("config", "filter.mark.required", "true")
    prepare(repo, 0, *span)
    assert (prepare(repo, 0, *span).after / "a").read_text() == "1"
    assert not (tmp_path / "ran").exists()


def test_git_in_a_copy_finds_no_repository(project, repo):
    folders = prepare(repo, 0, *task(project, {}))
    done = subprocess.run(["git", "status"], cwd=folders.after, capture_output=True, text=True)
    assert "not a git repository" in done.stderr


def test_a_temporary_folder_inside_the_project_is_not_used(project, monkeypatch):
    monkeypatch.setenv("CLAUDE_CODE_TMPDIR", str(project.top / "tmp"))
    assert not root_for(project.top).is_relative_to(project.top)


@pytest.mark.parametrize("variable", ["TMPDIR", "CLAUDE_CODE_TMPDIR"])
def test_a_sandboxed_command_and_a_hook_agree(project, monkeypatch, tmp_path, variable):
    monkeypatch.delenv("CLAUDE_CODE_TMPDIR")
    monkeypatch.setenv(variable, str(tmp_path / "temp"))
    outside = root_for(project.top)
    monkeypatch.setenv(variable, str(outside.parent))
    assert root_for(project.top) == outside


def test_a_link_in_place_of_the_private_folder_is_refused(project, repo, tmp_path):
    (tmp_path / "temp").mkdir()
    root_for(project.top).parent.symlink_to(tmp_path)
    with pytest.raises(MsdError, match="is a link"):
        prepare(repo, 0, *task(project, {}))


def test_finding_the_root_does_not_import_what_runs_git():
    code = "import sys, msd_tools.repo.gate_copies; print('msd_tools.repo.git' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT) == b"False\n"
