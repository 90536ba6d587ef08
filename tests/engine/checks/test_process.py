import fcntl
import subprocess
import sys
import time

import pytest

from msd_tools.engine.checks import process
from msd_tools.engine.checks.process import LOG_HALF_BYTES, TAIL_BYTES, TIMED_OUT, run_command
from msd_tools.errors import MsdError
from tests.support import ROOT

# Holds a lock for as long as it lives, which tells more surely than a process id.
CHILD = """
import fcntl, time
held = open("lock", "w")
fcntl.flock(held, fcntl.LOCK_EX)
open("ready", "w").close()
time.sleep(30)
"""
START_CHILD = f"'{sys.executable}' child.py & until [ -e ready ]; do sleep 0.02; done"


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.setattr(process, "GRACE_SECONDS", 0.3)
    (tmp_path / "child.py").write_text(CHILD)

    def run(command, timeout=60, **options):
        return run_command(command, tmp_path, tmp_path / "logs/log", timeout, **options)

    return run


def soon(condition):
    deadline = time.monotonic() + 10
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()


def child_is_gone(folder):
    assert (folder / "ready").exists()
    with (folder / "lock").open() as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
    return True


@pytest.mark.parametrize(
    "command, code", [("true", 0), ("exit 3", 3), ("no-such-tool", 127), ("kill -9 $$", 137)]
)
def test_the_exit_code(run, command, code):
    assert run(command)[::2] == (code, False)


def test_both_streams_are_logged_and_nothing_waits_for_input(run, tmp_path):
    done = run(r"cat; echo ação; printf '\377oops' >&2; wait")
    assert done.tail == "ação\noops"
    assert (tmp_path / "logs/log").read_bytes() == "ação\n".encode() + b"\xffoops"


def test_the_given_environment_is_the_whole(run, monkeypatch):
    monkeypatch.setenv("OUTER", "1")
    assert run('echo "$OUTER-$INNER"', env={"INNER": "2"}).tail == "-2\n"


@pytest.mark.parametrize("hang", ["sleep 30", "trap '' TERM; sleep 30", "exec >&- 2>&-; sleep 30"])
def test_a_hang_is_ended(run, hang):
    done = run(f"echo began; {hang}", timeout=0.5)
    assert (done.code, done.timed_out, done.tail) == (TIMED_OUT, True, "began\n")


def test_endless_output_is_ended(run):
    assert run("yes", timeout=0.3).timed_out


def test_100_mb_of_output_leaves_its_start_and_end(run, tmp_path):
    done = run("echo first; head -c 100000000 /dev/zero; echo last; exit 1")
    log = (tmp_path / "logs/log").read_bytes()
    assert done.code == 1 and len(done.tail) == TAIL_BYTES and done.tail.endswith("last\n")
    assert log.startswith(b"first\n") and log.endswith(b"last\n")
    assert b"[98,000,011 bytes left out]" in log and len(log) < 2 * LOG_HALF_BYTES + 100


def test_a_log_within_the_limit_is_whole(run, tmp_path):
    run("seq 250000")
    assert (tmp_path / "logs/log").read_text().split() == [str(n) for n in range(1, 250001)]


def test_a_child_left_behind_neither_holds_up_the_check_nor_survives(run, tmp_path):
    assert run(START_CHILD).code == 0
    assert soon(lambda: child_is_gone(tmp_path))


def test_children_die_when_msd_is_killed(run, tmp_path):
    script = (
        "import pathlib, sys; from msd_tools.engine.checks.process import run_command; "
        "folder = pathlib.Path(sys.argv[1]); run_command(sys.argv[2], folder, folder / 'log', 60)"
    )
    arguments = [sys.executable, "-c", script, tmp_path, START_CHILD + "; wait"]
    with subprocess.Popen(arguments, cwd=ROOT) as msd:
        assert soon((tmp_path / "ready").exists) and not child_is_gone(tmp_path)
        msd.kill()
    assert soon(lambda: child_is_gone(tmp_path))


@pytest.mark.parametrize("command, folder", [("true", "gone"), ("echo \0", "")])
def test_a_command_that_cannot_start_is_refused(tmp_path, command, folder):
    with pytest.raises(MsdError, match="cannot start"):
        run_command(command, tmp_path / folder, tmp_path / "log", 5)
