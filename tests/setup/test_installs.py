"""Each way to install MSD, away from the checkout. These see only what is committed."""

import os
import subprocess
import venv

import pytest

from msd_tools.demo.example import COMMAND, PLAN
from msd_tools.engine.journal import read_run
from tests.support import ROOT

pytestmark = pytest.mark.skipif(
    not os.environ.get("MSD_TEST_INSTALLS") or not (ROOT / ".git").exists(),
    reason="needs a clone and the package index: set MSD_TEST_INSTALLS=1",
)


def call(*command, **options):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def cache(tmp_path_factory, monkeypatch):
    folder = str(tmp_path_factory.getbasetemp() / "cache")
    monkeypatch.setenv("XDG_CACHE_HOME", folder)
    monkeypatch.delenv("MSD_PYTHON", raising=False)
    return folder


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_demo_completes_and_the_plugin_registers(source, tmp_path, cache, rig):
    venv.create(tmp_path / "env", with_pip=True)
    pip, tools = (tmp_path / "env" / "bin" / name for name in ("pip", "msd-tools"))
    requirement = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        call(pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, requirement)
        [requirement] = tmp_path.glob("*.whl")
    call(pip, "install", requirement)
    assert "State: completed" in call(tools, "demo", "demo", cwd=tmp_path)
    [launcher] = tmp_path.glob("env/lib/*/site-packages/msd_tools/plugin/bin/msd-tools")
    call(launcher, "-h")
    rig.env = {"XDG_CACHE_HOME": cache, "MSD_PYTHON": ""}
    assert rig.run(tools, "install").returncode == 0
    assert rig.run(tools, "doctor").returncode == 0
    if source == "wheel":
        assert "The run is completed" in rig.send(COMMAND)


def test_the_slash_command_completes_from_a_marketplace(example, cache, rig):
    # The client's network has no package index, so the environment is built beforehand.
    call(ROOT / "bin" / "msd-tools", "-h")
    rig.env = {"XDG_CACHE_HOME": cache, "MSD_PYTHON": ""}
    url = "https://example.invalid/msd.git"
    rig.run("git", "config", "--global", f"url.{ROOT.as_uri()}.insteadOf", url)
    for command in (("marketplace", "add", url), ("install", "msd@msd")):
        done = rig.run("claude", "plugin", *command)
        assert done.returncode == 0, done.stdout + done.stderr
    said = rig.send(COMMAND.replace("/msd:", "/"))
    assert read_run(example.top, PLAN).state == "completed", said
