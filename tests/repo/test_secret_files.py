import pytest

from msd_tools.repo.apply import rewrite_files, stage
from msd_tools.repo.changes import changed, edited, patch
from msd_tools.repo.secret_files import copy_of, is_secret, put_back, save_copies
from msd_tools.repo.snapshots import snapshot
from tests.repo.scenes import change, committed, snapshot_with_secrets, status, task


@pytest.mark.parametrize(
    "path",
    [".env", "api/.ENV.local", "prod.env", "é/tls.key", "id_rsa", ".aws/credentials", ".ssh/work"],
)
def test_a_usual_name_is_a_secret(path):
    assert is_secret(path)


@pytest.mark.parametrize(
    "path",
    [
        *(".env.example", ".env.local.sample", "example.env", "id_rsa.pub", ".env/lib/site.py"),
        *("credentials.py", "credentials/form.ts", "src/secrets.ts", "env.js", "monkey"),
    ],
)
def test_a_template_or_source_file_is_none(path):
    assert not is_secret(path)


@pytest.mark.parametrize("filler", [0, 3_000_000], ids=["read", "cached"])
def test_an_untracked_secret_enters_no_git_object(project, repo, filler):
    span = task(project, {".env": "KEY=made-up\n", ".env.example": "KEY=\n", "f": "x" * filler})
    assert changed(repo, *span) == {".env.example": "A", "f": "A"}
    assert repo.attempt("cat-file", "-e", project.git("hash-object", ".env")).code


def test_a_tracked_one_is_an_ordinary_file_even_once_its_deletion_is_committed(project, repo):
    committed(project, {"test.key": "1\n"})
    old, new = task(project, {"test.key": None})
    project.commit()
    assert changed(repo, old, new) == {"test.key": "D"}
    assert rewrite_files(repo, new, old) == [] and project.read("test.key") == "1\n"


def test_one_that_git_stops_tracking_is_not_taken_for_deleted(project, repo):
    committed(project, {".env": "1\n"})
    old = snapshot(repo)
    project.git("rm", "--cached", ".env")
    assert edited(repo, old, snapshot(repo)) == {}


def test_a_secret_in_an_earlier_versions_snapshot_is_neither_shown_nor_acted_on(project, repo):
    project.write(".env", "KEY=made-up\n")
    old = snapshot_with_secrets(repo)
    _, new = task(project, {"a": "task\n", ".env": "KEY=newer\n"})
    assert changed(repo, old, new) == {"a": "A"}
    assert b"+task" in patch(repo, old, new) and b".env" not in patch(repo, old, new)
    assert stage(repo, old, new) == stage(repo, new, old) == rewrite_files(repo, new, old) == []
    assert status(project) == {"?? .env"} and project.read(".env") == "KEY=newer\n"


def test_copies_are_made_of_untracked_and_ignored_secrets_outside_dependencies(project, repo):
    committed(project, {".gitignore": ".env\nnode_modules/\ncerts/\n", "tracked.key": "1"})
    found = [".env", "new.pem", "only/below/.env", "untracked/.env", "certs/tls.key"]
    others = ["node_modules/.env", "node_modules/a/b.key", "untracked/app.py"]
    change(project, {path: f"in {path}" for path in found + others})
    versions = save_copies(repo)
    assert set(versions) == set(found) and save_copies(repo) == versions
    for path, version in versions.items():
        copy = copy_of(repo, version)
        assert copy.read_text() == f"in {path}" and copy.stat().st_mode & 0o777 == 0o600


def test_a_version_does_not_follow_from_the_content(project, repo):
    project.write(".env", "same")
    first = save_copies(repo)[".env"]
    copy_of(repo, first).unlink()
    assert save_copies(repo)[".env"] != first


@pytest.mark.parametrize("damage", [{"api": None}, {"api/.env": "other"}])
def test_a_secret_is_put_back(project, repo, damage):
    project.write("api/.env", b"KEY=1\r\n").chmod(0o600)
    versions = save_copies(repo)
    change(project, damage)
    assert save_copies(repo) != versions
    put_back(repo, "api/.env", versions["api/.env"])
    assert project.read("api/.env") == "KEY=1\r\n" and save_copies(repo) == versions
    assert (project.top / "api/.env").stat().st_mode & 0o777 == 0o600
