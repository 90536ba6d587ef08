"""bin/msd-tools, with a stand-in for Python that shows whether and how it was started."""

import json
import os
import subprocess
import sys

import pytest

from tests.support import ROOT

LAUNCHER = ROOT / "bin" / "msd-tools"


@pytest.fixture
def launch(tmp_path, project):
    witness = tmp_path / "python"
    witness.write_text("#!/bin/sh\necho started\ncat\n")
    witness.chmod(0o755)

    def launched(*arguments, event="", cwd=project.top, program=LAUNCHER, **env):
        base = {"PATH": os.defpath, "HOME": str(tmp_path), "MSD_PYTHON": str(witness)}
        return subprocess.run(
            [program, *arguments],
            input=event,
            cwd=cwd,
            env=base | env,
            capture_output=True,
            encoding="utf-8",
        )

    return launched


def test_hooks_are_idle_until_a_run_is_open(launch, project):
    inside = project.write("src/deep/a.py", "").parent
    assert launch("hook", "open", cwd=inside).stdout == ""
    project.write(".git/msd/open", "plan")
    assert launch("hook", "open", event="{}", cwd=inside).stdout == "started\n{}"


def test_a_linked_worktree_has_its_own_run(launch, project, tmp_path):
    linked = tmp_path / "linked"
    project.git("worktree", "add", "-q", str(linked))
    project.write(".git/worktrees/linked/msd/open", "plan")
    assert launch("hook", "open", cwd=linked).stdout == "started\n"
    assert launch("hook", "open").stdout == ""


def test_an_agent_that_left_the_project_is_still_watched(launch, project):
    project.write(".git/msd/open", "plan")
    assert launch("hook", "open", cwd="/").stdout == ""
    assert launch("hook", "open", cwd="/", CLAUDE_PROJECT_DIR=str(project.top)).stdout


@pytest.mark.parametrize(
    ("hook", "event", "starts"),
    [
        ("approve", {"tool_input": {"file_path": "/code/app.py"}}, False),
        ("approve", {"tool_input": {"command": "git status"}}, False),
        ("approve", {"tool_input": {"file_path": f"{ROOT}/references/a.md"}}, True),
        ("approve", {"tool_input": {"command": "msd-tools run next 'ç $HOME `x` \\'"}}, True),
        ("typed", {"command_name": "review"}, False),
        ("typed", {"command_name": "msd:msd-run", "command_args": "a\nEVENT\n$(b)"}, True),
        ("typed", {"command_name": "agent-spec-sdd-run-tasks"}, True),
    ],
)
def test_python_starts_only_for_msds_own_events_and_gets_them_whole(launch, hook, event, starts):
    text = json.dumps(event, ensure_ascii=False)
    done = launch("hook", hook, event=text)
    assert (done.returncode, done.stdout) == (0, f"started\n{text}\n" if starts else "")


def test_runs_through_a_link_and_ignores_the_projects_modules(launch, project, tmp_path):
    project.write("click.py", "raise SystemExit('the project was imported')")
    (tmp_path / "msd-tools").symlink_to(LAUNCHER)
    env = {"MSD_PYTHON": sys.executable, "PYTHONPATH": str(project.top)}
    done = launch("init", "--help", program=tmp_path / "msd-tools", **env)
    assert "Usage: msd-tools init" in done.stdout, done.stderr


def test_a_cache_that_cannot_be_written_gives_the_command_to_run_outside(launch, tmp_path):
    (tmp_path / ".cache").write_text("a file, where the folder should be")
    env = {"MSD_PYTHON": "", "PATH": f"{os.path.dirname(sys.executable)}:{os.defpath}"}
    done = launch("status", **env)
    error = json.loads(done.stdout)["error"]
    assert (done.returncode, error["code"]) == (1, "no_environment")
    assert error["hint"].endswith(" doctor")
    hook = launch("hook", "typed", event='{"command_name":"msd:msd-run"}', **env)
    assert (hook.returncode, hook.stdout) == (0, "")


@pytest.fixture
def bare_machine(launch, tmp_path):
    """Runs the launcher where the only programs are `sh` and these scripts."""

    def launched(**scripts):
        (tmp_path / "bin").mkdir()
        (tmp_path / "bin" / "sh").symlink_to("/bin/sh")
        for name, text in scripts.items():
            (tmp_path / "bin" / name).write_text(f"#!/bin/sh\n{text}\n")
            (tmp_path / "bin" / name).chmod(0o755)
        return launch("status", MSD_PYTHON="", PATH=str(tmp_path / "bin")).stdout

    return launched


@pytest.mark.parametrize(
    ("scripts", "code", "command"),
    [
        ({"python3": "exit 0"}, "no_python", "uv/install.sh | sh"),
        ({"uv": "exit 2"}, "no_python", "uv python install"),
        ({"uname": "echo MINGW64_NT-10.0"}, "no_windows", "wsl --install"),
    ],
)
def test_a_machine_that_cannot_run_it_gets_one_command(bare_machine, scripts, code, command):
    error = json.loads(bare_machine(**scripts))["error"]
    assert error["code"] == code and command in error["hint"]


def test_uv_supplies_a_python_where_the_systems_is_too_old(bare_machine, tmp_path):
    scripts = {
        "python3": "exit 0",
        "uv": f"echo {tmp_path}/bin/fetched",
        "fetched": f"echo {tmp_path}/python",
    }
    assert bare_machine(**scripts) == "started\n"
