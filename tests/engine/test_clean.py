from msd_tools.repo.gate_copies import prepare
from msd_tools.repo.git import Repo
from msd_tools.repo.secret_files import copy_of, save_copies


def test_copies_are_dropped_once_no_run_is_unfinished(sdd, project, monkeypatch, tmp_path):
    monkeypatch.setenv("CLAUDE_CODE_TMPDIR", str(tmp_path / "temp"))
    run, repo = sdd(), Repo(project.top)
    project.write(".env", "KEY=made-up\n")
    run.start()
    secret = copy_of(repo, save_copies(repo)[".env"])
    folders = prepare(repo, 0, repo.head(), repo.head())
    run.msd("clean")
    assert secret.exists() and folders.after.exists()
    run.finish()
    run.msd("clean")
    assert not secret.exists() and not folders.after.exists()
