"""Setting up a repository, and reading back everything that a user could lose."""

import os
import shutil
import stat
import subprocess

from msd_tools.repo.git import Repo
from msd_tools.repo.snapshots import snapshot
from msd_tools.repo.trees import commit_tree, copied_index
from tests.support import Project


def numbered(**edits):
    """Twenty lines; `numbered(l3="x")` replaces the third."""
    return "".join(f"{edits.get(f'l{n}', n)}\n" for n in range(1, 21))


def change(project, files):
    """None removes a path, and a function is called with it."""
    for path, content in files.items():
        target = project.top / path
        if content is None:
            shutil.rmtree(target) if target.is_dir() else target.unlink()
        elif callable(content):
            content(target)
        else:
            project.write(path, content)


def link(destination):
    def make(path):
        path.unlink(missing_ok=True)
        path.symlink_to(destination)

    return make


def committed(project, files):
    change(project, files)
    return project.commit()


def task(project, files):
    """The snapshots before and after an executor's edits."""
    before = snapshot(Repo(project.top))
    change(project, files)
    return before, snapshot(Repo(project.top))


def snapshot_with_secrets(repo):
    """A snapshot as version 0.1 took it."""
    with copied_index(repo) as scratch:
        scratch.run("add", "--all")
        return commit_tree(repo, scratch.line("write-tree"), repo.head())


def files_of(project):
    found = {}
    for path in project.top.rglob("*"):
        name = path.relative_to(project.top)
        if ".git" not in name.parts and (path.is_symlink() or path.is_file()):
            content = os.readlink(path) if path.is_symlink() else path.read_bytes()
            found[str(name)] = (content, path.lstat().st_mode & stat.S_IXUSR)
    return found


def state_of(project):
    branches = project.git("for-each-ref", "--format=%(refname) %(tree) %(parent)", "refs/heads")
    return files_of(project), project.git("ls-files", "-sv"), branches


def status(project):
    return set(output(project, "status", "--porcelain", "-zuall", "--no-renames").split("\0")[:-1])


def output(project, *args):
    done = subprocess.run(["git", *args], cwd=project.top, capture_output=True, check=True)
    return os.fsdecode(done.stdout)


def in_merge_conflict(project):
    project.git("switch", "-qc", "side")
    committed(project, {"both.txt": "side\n", "side.txt": "side\n"})
    project.git("switch", "-q", "main")
    committed(project, {"both.txt": "main\n"})
    merging = subprocess.run(["git", "merge", "side"], cwd=project.top, capture_output=True)
    assert merging.returncode == 1


def with_submodule(project):
    library = Project(project.top.parent / "library")
    library.top.mkdir()
    library.git("init", "-q")
    committed(library, {"x.c": "int x;\n"})
    allowed = ("-c", "protocol.file.allow=always")
    project.git(*allowed, "submodule", "add", "-q", str(library.top), "vendor/lib")
    project.commit()
    return Project(project.top / "vendor/lib")


def linked_worktree(project):
    linked = Project(project.top.parent / "linked tree")
    project.git("worktree", "add", "-qb", "work", str(linked.top))
    return linked
