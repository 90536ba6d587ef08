import pytest

from msd_tools.errors import MsdError
from msd_tools.repo.apply import commit, rewrite_files, stage
from msd_tools.repo.merge import merge_onto
from tests.repo.scenes import change, committed, files_of, link, numbered, output, status, task


class TestATaskThatEditsIgnoreRules:
    @pytest.fixture(params=["rewrites", "deletes", "overrides"])
    def scene(self, project, request):
        committed(project, {".gitignore": "*.env\ndata/\n"})
        change(project, {"app/a.env": "secret\n", "data/db": "rows\n", "notes.txt": "mine\n"})
        edits = {
            "rewrites": {".gitignore": "notes.txt\n"},
            "deletes": {".gitignore": None},
            "overrides": {"app/.gitignore": "!a.env\n"},
        }[request.param] | {"new.py": "new\n"}
        return files_of(project), task(project, edits), set(edits)

    def test_stages_and_commits_no_ignored_file(self, project, repo, scene):
        _, span, paths = scene
        assert stage(repo, *span) == []
        assert set(project.git("diff", "--cached", "--name-only").split()) == paths
        commit(repo, *span, "Task")
        assert set(project.git("diff", "HEAD~", "HEAD", "--name-only").split()) == paths

    def test_is_undone_and_redone_without_touching_one(self, project, repo, scene):
        before, (old, new), _ = scene
        after = files_of(project)
        assert rewrite_files(repo, new, old) == [] and files_of(project) == before
        assert rewrite_files(repo, old, new) == [] and files_of(project) == after


def test_undoing_brings_back_a_file_that_the_task_deleted_and_ignored(project, repo):
    committed(project, {"out.log": "log\n"})
    old, new = task(project, {"out.log": None, ".gitignore": "*.log\n"})
    assert stage(repo, old, new) == rewrite_files(repo, new, old) == stage(repo, new, old) == []
    assert status(project) == set()


def test_a_new_ignore_file_is_undone_without_deleting_what_it_hid(project, repo):
    old, new = task(project, {".gitignore": "out/\n", "out/a": "a", "src/a.py": "a"})
    assert rewrite_files(repo, new, old) == []
    assert set(files_of(project)) == {"README.md", "out/a"} and not (project.top / "src").exists()


@pytest.mark.parametrize(
    "removed, in_the_way",
    [
        ("a", {"a": "mine"}),
        ("a", {"a/inner": "mine"}),
        ("a/b", {"a": "mine"}),
        ("a/b", {"a": link("..")}),
    ],
)
@pytest.mark.parametrize("rules", ["", "/a\n"], ids=["untracked", "ignored"])
def test_nothing_that_stands_in_the_way_is_overwritten(project, repo, removed, in_the_way, rules):
    project.write(removed, "old")
    old, new = task(project, {"a": None, "other": "task"})
    change(project, in_the_way | {".git/info/exclude": rules})
    before = files_of(project)
    assert rewrite_files(repo, new, old) == [removed] and files_of(project) == before


def test_a_new_file_that_the_user_went_on_with_is_not_deleted(project, repo):
    old, new = task(project, {"a": "task\n", "b": "task\n"})
    project.write("a", "task\nmine\n")
    assert rewrite_files(repo, new, old) == ["a"]
    assert rewrite_files(repo, new, old, ["b"]) == [] and status(project) == {"?? a"}


def test_a_private_file_stays_private(project, repo):
    project.write("key", "1").chmod(0o600)
    rewrite_files(repo, *reversed(task(project, {"key": "2"})))
    assert (project.read("key"), (project.top / "key").stat().st_mode & 0o777) == ("1", 0o600)


def test_a_failing_filter_changes_nothing(project, repo):
    committed(project, {".gitattributes": "z filter=big\n", "a": "1", "z": "1"})
    for key, value in {"clean": "cat", "smudge": "false", "required": "true"}.items():
        project.git("config", f"filter.big.{key}", value)
    old, new = task(project, {"a": "2", "z": "2", "new": ""})
    before = files_of(project)
    with pytest.raises(MsdError, match="smudge"):
        rewrite_files(repo, new, old)
    assert files_of(project) == before


@pytest.mark.parametrize("ending", ["\r\n", "\n"])
@pytest.mark.parametrize(
    "autocrlf, attributes",
    [
        ("false", ""),
        ("true", ""),
        ("input", ""),
        ("false", "* text=auto"),
        ("false", "*.txt eol=crlf"),
    ],
)
def test_line_ends_are_kept(project, repo, ending, autocrlf, attributes):
    def text(**edits):
        return numbered(**edits).replace("\n", ending)

    project.git("config", "core.autocrlf", autocrlf)
    committed(project, {".gitattributes": attributes, "a.txt": text()})
    stored = output(project, "show", ":a.txt")
    project.git("config", "core.safecrlf", "true")
    project.write("a.txt", text(l1="mine"))
    old, new = task(project, {"a.txt": text(l1="mine", l9="task")})
    assert stage(repo, old, new) == []
    assert output(project, "show", ":a.txt") == stored.replace("9", "task", 1)
    assert rewrite_files(repo, new, old) == [] and project.read("a.txt") == text(l1="mine")


def test_a_tasks_own_change_of_line_ends_is_undone(project, repo):
    committed(project, {"a.txt": "a\nb\n"})
    rewrite_files(repo, *reversed(task(project, {"a.txt": "a\r\nb\r\n"})))
    assert project.read("a.txt") == "a\nb\n"


def test_transplant_merges_what_it_can_and_names_the_rest(project, repo):
    committed(project, {"text": numbered(), "image": b"\0a"})
    old, new = task(project, {"text": numbered(l1="one"), "image": b"\0b"})
    _, onto = task(project, {"text": numbered(l20="two"), "image": b"\0c"})
    merged, conflicts = merge_onto(repo, onto, old, new)
    assert conflicts == ["image"] and output(project, "show", f"{merged}:image") == "\0c"
    assert output(project, "show", f"{merged}:text") == numbered(l1="one", l20="two")
    assert merge_onto(repo, onto, old, new, []) == (onto, [])
