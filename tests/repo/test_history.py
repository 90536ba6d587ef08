import pytest

from msd_tools.repo.apply import commit
from msd_tools.repo.git import Repo
from msd_tools.repo.history import keep_only_final_versions, reinstate, withdraw
from msd_tools.repo.snapshots import head_snapshot
from tests.repo.scenes import change, status, task


def wave(project):
    """Three commits, of which the first has refused content. Returns where they start."""
    repo = Repo(project.top)
    base = head_snapshot(repo)
    commit(repo, *task(project, {"a": "REFUSED\n", "moved": "REFUSED\n"}), "First\n\nWhy.")
    commit(repo, *task(project, {"b": "b\n", "moved": None}), "Second")
    commit(repo, *task(project, {"a": "fine\n"}), "Fix")
    return base


@pytest.fixture(params=["project", "unborn"])
def scene(request):
    return request.getfixturevalue(request.param)


def test_only_the_accepted_versions_stay_in_the_history(scene):
    repo, base = Repo(scene.top), wave(scene)
    tree = scene.git("rev-parse", "HEAD^{tree}")
    assert keep_only_final_versions(repo, base)
    assert "REFUSED" not in scene.git("log", "-p") and status(scene) == set()
    assert scene.git("log", "--format=%B", f"{base}..").split() == ["Second", "First", "Why."]
    assert scene.git("rev-parse", "HEAD^{tree}") == tree
    head = repo.head()
    assert keep_only_final_versions(repo, base) and repo.head() == head


def test_withdrawn_commits_stay_staged_and_come_back(scene, tmp_path):
    repo, base, record = Repo(scene.top), wave(scene), tmp_path / "record"
    tip = repo.head()
    assert withdraw(repo, base, record) and withdraw(repo, base, record)
    assert head_snapshot(repo) == base and status(scene) == {"A  a", "A  b"}
    scene.git("rm", "--cached", "b")
    reinstate(repo, record, "Again")
    reinstate(repo, record, "Again")
    assert repo.head() == tip and status(scene) == set()


def test_what_is_left_of_them_comes_back_on_top_of_the_users_commit(project, repo, tmp_path):
    withdraw(repo, wave(project), tmp_path / "record")
    project.git("rm", "-qf", "b")
    change(project, {"README.md": "mine\n"})
    project.git("commit", "-qm", "Mine", "README.md")
    reinstate(repo, tmp_path / "record", "Again")
    assert project.git("log", "-2", "--format=%s").split() == ["Again", "Mine"]
    assert project.git("ls-files").split() == ["README.md", "a"] and status(project) == set()


@pytest.mark.parametrize(
    "command",
    [
        "commit --allow-empty -m Mine",
        "commit --amend -m Reworded",
        "update-ref refs/remotes/origin/main HEAD~2",
        "tag v1 HEAD~",
        "branch other",
    ],
)
def test_a_commit_that_is_the_users_or_shared_is_never_replaced(project, repo, tmp_path, command):
    base = wave(project)
    project.git(*command.split())
    head = repo.head()
    assert not keep_only_final_versions(repo, base)
    assert not withdraw(repo, base, tmp_path / "record") and repo.head() == head
