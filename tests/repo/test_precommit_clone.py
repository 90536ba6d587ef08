import subprocess

import pytest

from msd_tools.repo.apply import commit
from msd_tools.repo.changes import changed
from msd_tools.repo.git import Repo
from msd_tools.repo.precommit_clone import has_pre_commit, wave_checkout
from msd_tools.repo.snapshots import head_snapshot
from tests.repo.scenes import (
    change,
    committed,
    linked_worktree,
    output,
    state_of,
    task,
    with_submodule,
)
from tests.support import Project

NO_FORBIDDEN = "git diff --cached --name-only; ! git diff --cached | grep -q FORBIDDEN"


def install(project, script, folder=None):
    common = project.git("rev-parse", "--git-common-dir")
    project.write(f"{folder or f'{common}/hooks'}/pre-commit", f"#!/bin/sh\n{script}\n").chmod(
        0o755
    )


def run_hook(project, files):
    """Commit `files` as a wave and run the hook on it; the user's repository must not change."""
    repo = Repo(project.top)
    base = head_snapshot(repo)
    end = commit(repo, *task(project, files), "Wave").sha
    before = state_of(project), project.git("config", "--list")
    with wave_checkout(repo, base, end) as wave:
        command = ["git", "hook", "run", "--ignore-missing", "pre-commit"]
        done = subprocess.run(command, cwd=wave.folder, env=wave.env, capture_output=True)
        rewritten = wave.rewritten()
    assert (state_of(project), project.git("config", "--list")) == before
    assert not wave.folder.exists()
    return done.returncode, done.stderr.decode().split(), rewritten


def shallow_clone(project):
    project.commit()
    project.git("clone", "-q", "--depth=1", project.top.as_uri(), "../shallow")
    return Project(project.top.parent / "shallow")


@pytest.mark.parametrize(
    "place", [lambda same: same, linked_worktree, shallow_clone, with_submodule]
)
def test_the_hook_sees_exactly_the_wave(project, place):
    project = place(project)
    install(project, NO_FORBIDDEN)
    change(project, {"staged.txt": "FORBIDDEN\n", "untracked.txt": "FORBIDDEN\n"})
    project.git("add", "staged.txt")
    assert has_pre_commit(Repo(project.top))
    assert run_hook(project, {"a.py": "fine\n"}) == (0, ["a.py"], None)
    assert run_hook(project, {"b.py": "FORBIDDEN\n"}) == (1, ["b.py"], None)


def test_the_first_commit_of_all_is_a_wave_too(unborn):
    install(unborn, NO_FORBIDDEN)
    assert run_hook(unborn, {"a.py": "FORBIDDEN\n"}) == (1, ["a.py"], None)


def test_no_hook_passes(project, repo):
    project.write(".git/hooks/pre-commit", "exit 1\n")
    assert not has_pre_commit(repo) and run_hook(project, {"a.py": ""})[0] == 0


def test_an_ignored_hooks_folder_finds_dependencies_and_local_settings(project):
    committed(project, {".gitignore": ".hooks/\nnode_modules/\n.env\n"})
    project.write("node_modules/.bin/lint", "#!/bin/sh\ncat .env\n").chmod(0o755)
    project.write(".env", "local\n")
    project.git("config", "core.hooksPath", ".hooks")
    project.git("config", "lint.level", "strict")
    install(project, "node_modules/.bin/lint; git config lint.level; git status -s", ".hooks")
    assert run_hook(project, {"a.py": ""}) == (0, ["local", "strict", "A", "a.py"], None)


@pytest.mark.parametrize("place", [linked_worktree, with_submodule])
def test_a_hook_that_uses_git_cannot_reach_the_users_repository(project, place):
    project = place(project)
    script = "mkdir t; (cd t; git init -q; git config a.b c); git config d.e f; git reset -q --hard"
    install(project, script)
    project.write("README.md", "mine\n")
    assert run_hook(project, {"a.py": ""})[0] == 0


def test_what_a_formatter_changed_comes_back_as_a_commit(project, repo):
    install(project, "echo tidy > a.py; touch cache")
    code, _, rewritten = run_hook(project, {"a.py": "untidy\n"})
    assert code == 0 and changed(repo, "HEAD", rewritten) == {"a.py": "M"}
    assert output(project, "show", f"{rewritten}:a.py") == "tidy\n"


def test_the_hook_can_read_a_submodule(project):
    with_submodule(project)
    install(project, "cat vendor/lib/x.c")
    assert run_hook(project, {"a.py": ""}) == (0, ["int", "x;"], None)
