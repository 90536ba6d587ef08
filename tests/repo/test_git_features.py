"""Settings and versions of git. A test of a feature that the git on PATH lacks is skipped."""

import os
import shutil

import pytest

from msd_tools.errors import MsdError
from msd_tools.repo.apply import commit
from msd_tools.repo.changes import changed, dirty_submodules, patch
from msd_tools.repo.ignores import hidden_paths
from msd_tools.repo.precommit_clone import has_pre_commit, wave_checkout
from msd_tools.repo.snapshots import keep, snapshot
from tests.repo.scenes import change, committed, link, task, with_submodule
from tests.support import Project


def needs(repo, version):
    if repo.version() < version:
        pytest.skip(f"needs git {version}")


def nested_repository(project, name):
    inner = Project(project.top / name)
    inner.write("app.py", "1\n")
    inner.git("init", "-q")
    inner.commit()
    return inner


def test_an_old_git_is_refused_by_its_version(repo, tmp_path, monkeypatch):
    repo.require_version()
    script = (
        f'case "$*" in *version) echo git version 2.34.1;; *) {shutil.which("git")} "$@";; esac'
    )
    Project(tmp_path).write("bin/git", f"#!/bin/sh\n{script}\n").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")
    with pytest.raises(MsdError, match=r"2\.34 is too old"):
        repo.require_version()


def test_a_hook_in_the_config_is_found_but_never_run_by_msd(project, repo, tmp_path):
    needs(repo, (2, 54))
    project.git("config", "hook.my.lint.command", f"touch '{tmp_path}/ran' #")
    for event in ("pre-commit", "post-index-change", "reference-transaction"):
        project.git("config", "--add", "hook.my.lint.event", event)
    span = task(project, {"a": "1"})
    keep(repo, "run", commit(repo, *span, "Task").sha)
    assert has_pre_commit(repo) and not (tmp_path / "ran").exists()
    project.git("config", "hook.my.lint.enabled", "false")
    assert not has_pre_commit(repo)


@pytest.mark.parametrize("operation", ["cherry-pick", "revert"])
def test_an_operation_is_seen_with_reftable(project, repo, operation):
    needs(repo, (2, 48))
    for text in "123":
        committed(project, {"a": text})
    project.git("refs", "migrate", "--ref-format=reftable")
    assert repo.operation() is None
    assert repo.attempt(operation, "HEAD~").code and repo.operation() == operation


def test_the_hooks_clone_needs_no_permission_for_the_file_protocol(project, repo):
    project.git("config", "--global", "protocol.file.allow", "never")
    with wave_checkout(repo, repo.head(), committed(project, {"a": "1"})) as clone:
        assert (clone.folder / "a").exists()


@pytest.mark.parametrize("place", [".gitattributes", ".git/info/attributes"])
def test_no_attribute_hides_text_from_a_patch_or_shows_a_binary_file(project, repo, place):
    edits = {
        place: "*.txt -diff\n*.png diff\n",
        "a.txt": "open\n",
        "b.png": b"\0\n",
        "c.txt": "c\n",
    }
    text = patch(repo, *task(project, edits))
    assert b"+open\n" in text and b"+c\n" in text and b"\0" not in text
    assert b"Binary files /dev/null and b/b.png differ\n" in text


def test_a_nested_repository_is_noticed_even_when_its_work_is_committed(project, repo):
    inner = nested_repository(project, "app")
    first = dirty_submodules(repo)
    committed(inner, {"app.py": "2\n"})
    assert first["app"] != dirty_submodules(repo)["app"]


def test_paths_that_snapshots_cannot_see_are_told_apart(project, repo):
    with_submodule(project)
    committed(project, {"lib/tracked.ts": "", "linked": link("lib")})
    nested_repository(project, "api")
    change(project, {".gitignore": "/api/\nweb/**/lib/\n/lib/\nout/\n"})
    ignored = ["web/src/lib/api.ts", "./lib/new.ts", "out/"]
    nested = ["api/app.py", "api/new/file.py", "api", "vendor/lib/x.c"]
    seen = ["lib/tracked.ts", "new.ts", "vendor/lib", "linked/a", "../a", "/etc/a", "", ":(a"]
    expected = dict.fromkeys(ignored, "ignored") | dict.fromkeys(nested, "nested")
    assert hidden_paths(repo, ignored + nested + seen) == expected


def test_a_large_untracked_file_is_stored_again_only_if_it_matters(project, repo):
    first = task(project, {"dev.db": b"1" * 6_000_000})[1]
    change(project, {"dev.db": b"2" * 6_000_001, "new.bin": b"3" * 6_000_000})
    assert changed(repo, first, snapshot(repo, lambda path: False)) == {"new.bin": "A"}
    assert repo.attempt("cat-file", "-e", project.git("hash-object", "dev.db")).code
    assert changed(repo, first, snapshot(repo, lambda path: path == "dev.db"))["dev.db"] == "M"


def test_a_commit_message_holds_no_terminal_escapes(project, repo):
    message = "Añadir \x1b[31mred\x1b[0m\x1b]0;title\a\x08\r\n\n\tbody"
    commit(repo, *task(project, {"a": "1"}), message)
    assert project.git("log", "-1", "--format=%B") == "Añadir red\n\n\tbody"
    assert project.git("reflog", "-1", "--format=%gs") == "commit: Añadir red"
