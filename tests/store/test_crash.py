import io
import json
import sys

import click
import pytest

from msd_tools.cli import invoke
from msd_tools.hooks import main as hooks


def fail(*_):
    raise RuntimeError("first\nsecond")


def crash():
    with pytest.raises(SystemExit) as ended:
        invoke(click.Command("broken", callback=fail), "msd-tools", [])
    assert ended.value.code == 70


def test_a_program_gets_one_line_of_json_and_a_log(project, monkeypatch, capsys):
    monkeypatch.chdir(project.top)
    crash()
    output, errors = capsys.readouterr()
    log = project.top / ".git/msd/crash.log"
    assert (output.count("\n"), errors) == (1, "")
    assert json.loads(output)["error"]["code"] == "internal_error"
    assert str(log) in output
    assert "in fail" in log.read_text()


def test_a_terminal_gets_one_line_and_outside_git_the_log_is_cached(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    crash()
    log = tmp_path / "msd/crash.log"
    expected = f"Error: MSD hit a bug (RuntimeError: first second). The traceback is in {log}\n"
    assert capsys.readouterr() == ("", expected)
    assert "in fail" in log.read_text()


def test_a_log_that_cannot_be_written_hides_no_error(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "file").touch()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "file"))
    crash()
    assert "first second). The traceback could not be saved" in capsys.readouterr().out


def test_a_hook_logs_its_crash_and_blocks_nothing(project, monkeypatch, capsys):
    monkeypatch.chdir(project.top)
    monkeypatch.setattr(hooks, "respond", fail)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"{}")))
    hooks.main()
    log = project.top / ".git/msd/crash.log"
    answer = json.loads(capsys.readouterr().out)
    assert list(answer) == ["systemMessage"]
    assert str(log) in answer["systemMessage"]
    assert "in fail" in log.read_text()
