import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from msd_tools.errors import MsdError
from msd_tools.store.lock import locked
from tests.support import ROOT

HOLDER = """
import sys
from pathlib import Path
from msd_tools.store.state_file import edit_state
edit_state(Path(sys.argv[1]), lambda text: (print(flush=True), input(), text + "Held: yes\\n")[2])
"""


@pytest.fixture
def state(project):
    return project.write(".planning/STATE.md", "".join(f"F{n}: old\n" for n in range(32)))


def lock_of(state):
    return state.with_name("STATE.md.lock")


def backdate(path, seconds):
    os.utime(path, (time.time() - seconds,) * 2)


@contextmanager
def holder(state):
    command = [sys.executable, "-c", HOLDER, str(state)]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, cwd=ROOT, **pipes) as process:
        process.stdout.readline()
        yield process


def is_free(state):
    try:
        with locked(state, wait=0.05):
            return True
    except MsdError as error:
        assert error.code == "locked"
        return False


def test_32_processes_lose_no_update_and_readers_see_whole_files(project, state):
    with ThreadPoolExecutor(32) as pool:
        jobs = [pool.submit(project.msd, "state", "patch", f"--F{n}", "new") for n in range(32)]
        while not all(job.done() for job in jobs):
            assert len(state.read_text().splitlines()) == 32
            time.sleep(0.002)
    assert [job.result()["failed"] for job in jobs] == [[]] * 32
    assert state.read_text().count("new") == 32
    assert os.listdir(state.parent) == ["STATE.md"]


def test_a_slow_live_holder_keeps_its_lock(project, state):
    with ThreadPoolExecutor(1) as pool, holder(state) as process:
        assert lock_of(state).read_text() == str(process.pid)
        backdate(lock_of(state), 3600)
        waiter = pool.submit(project.msd, "state", "update", "F0", "new")
        assert not is_free(state)
        process.communicate(b"\n")
        waiter.result()
    assert "F0: new" in state.read_text() and "Held: yes" in state.read_text()


def test_a_killed_holder_blocks_nobody(state):
    before = state.read_bytes()
    with holder(state) as process:
        process.kill()
        os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
        # Its PID is still taken, as it may seem to be from another sandbox.
        assert lock_of(state).exists() and is_free(state)
    assert state.read_bytes() == before and os.listdir(state.parent) == ["STATE.md"]


def test_another_tools_lock_is_taken_once_its_owner_is_dead(state):
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as owner:
        lock_of(state).write_text(str(owner.pid))
        backdate(lock_of(state), 12)
        assert not is_free(state)
    backdate(lock_of(state), 0)
    assert is_free(state)


def test_a_lock_with_no_owner_is_taken_after_ten_seconds(state):
    lock_of(state).touch()
    assert not is_free(state)
    backdate(lock_of(state), 11)
    assert is_free(state)


def test_only_ones_own_lock_is_released(state):
    with locked(state):
        lock_of(state).write_text("1")
    assert lock_of(state).read_text() == "1"
