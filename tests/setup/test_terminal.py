import os
import pty
import re
import subprocess
import sys

from tests.support import ROOT


def test_an_error_is_a_sentence_in_a_terminal_and_json_in_a_pipe(project):
    screen, terminal = pty.openpty()
    command = [sys.executable, "-m", "msd_tools", "status", "no\x1b[2Jwhere"]
    env = {**os.environ, "PYTHONPATH": str(ROOT)}
    done = subprocess.run(command, cwd=project.top, env=env, stdout=terminal, stderr=terminal)
    shown = os.read(screen, 1000).decode()
    os.close(screen)
    os.close(terminal)
    assert done.returncode == 1 and shown.startswith("Error: there is no plan at no")
    assert "\x1b" not in shown
    assert project.refusal("status", "nowhere")["code"] == "no_plan"


def test_the_version_is_the_packages(project):
    version = project.process("--version").stdout.strip()
    source = re.search(r'hatch.version]\npath = "(.+)"', (ROOT / "pyproject.toml").read_text())[1]
    assert f'\nVERSION = "{version}"\n' in (ROOT / source).read_text()
