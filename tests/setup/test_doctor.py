import json
import re
import shutil
from pathlib import Path

import pytest

from tests.support import ROOT

TOOLS = ROOT / "bin" / "msd-tools"


def doctor(rig):
    done = rig.run(TOOLS, "doctor", "--json")
    return done.returncode, json.loads(done.stdout)


def test_the_client_accepts_the_plugin(rig):
    done = rig.run("claude", "plugin", "validate", ROOT)
    assert done.returncode == 0, done.stdout + done.stderr
    # The version is left out on purpose, so that each commit is an update.
    assert set(re.findall(r"Found (\d+) warning", done.stdout)) == {"1"}, done.stdout
    assert "No version specified" in done.stdout


def test_install_mends_what_doctor_found(rig):
    before = rig.run(TOOLS, "doctor")
    assert before.returncode == 1 and "Run: msd-tools install" in before.stdout
    for _ in range(2):
        done = rig.run(TOOLS, "install")
        assert done.returncode == 0, done.stdout + done.stderr
    code, findings = doctor(rig)
    assert (code, {each["status"] for each in findings.values()}) == (0, {"ok"}), findings
    assert str(ROOT) in findings["plugin"]["message"]
    rig.run("claude", "plugin", "disable", "msd@msd")
    assert "plugin enable" in doctor(rig)[1]["plugin"]["remedy"]


def test_an_install_for_another_project_is_not_called_disabled(rig, tmp_path):
    assert rig.run(TOOLS, "install", "--scope", "local").returncode == 0
    (tmp_path / "other" / ".git").mkdir(parents=True)
    done = rig.run("sh", "-c", 'cd "$1" && "$0" doctor --json', TOOLS, tmp_path / "other")
    assert "installed only for" in json.loads(done.stdout)["plugin"]["message"]


@pytest.mark.parametrize(
    ("file", "content", "check", "status", "words"),
    [
        (".msd/config.yaml", "max_atempts: 2\n", "config", "error", "max_atempts"),
        (".planning/config.json", '{"mode": ', "config", "error", ".planning/config.json"),
        (".claude/settings.json", '\ufeff{"disableAllHooks": true}', "hooks", "warning", "off"),
        (".claude/settings.local.json", "{\n,", "hooks", "error", "settings.local.json:2"),
        (".claude/commands/msd-quick.md", "Mine", "names", "warning", "/msd-quick runs"),
        (".claude/skills/msd-quick/SKILL.md", "Mine", "names", "warning", "/msd-quick runs"),
    ],
)
def test_names_the_fault_and_its_remedy(rig, example, file, content, check, status, words):
    example.write(file, content)
    finding = doctor(rig)[1][check]
    assert finding["status"] == status and words in finding["message"] and finding["remedy"]


def test_without_a_client(rig, tmp_path):
    (tmp_path / "empty").mkdir()
    rig.env = {"PATH": str(tmp_path / "empty")}
    assert json.loads(rig.run(TOOLS, "install").stdout)["error"]["code"] == "no_client"
    code, findings = doctor(rig)
    failed = [name for name, each in findings.items() if each["status"] == "error"]
    assert (code, failed) == (1, ["git", "client", "plugin"])
    assert "VS Code" in findings["client"]["remedy"]


def test_an_old_git_is_an_error(rig, example):
    git = example.write("old/git", "#!/bin/sh\necho git version 2.34.1\n")
    git.chmod(0o755)
    rig.env = {"PATH": f"{git.parent}:{rig.environment['PATH']}"}
    finding = doctor(rig)[1]["git"]
    assert finding["status"] == "error" and "2.36" in finding["remedy"]


def test_plugin_update_brings_a_new_commit(rig, project):
    shutil.copytree(ROOT / ".claude-plugin", project.top / ".claude-plugin")
    project.commit()
    url = "https://example.invalid/msd.git"
    rig.run("git", "config", "--global", f"url.{project.top.as_uri()}.insteadOf", url)
    rig.run("claude", "plugin", "marketplace", "add", url)
    rig.run("claude", "plugin", "install", "msd@msd")
    project.write("fix.txt", "new")
    project.commit()
    rig.run("claude", "plugin", "marketplace", "update", "msd")
    rig.run("claude", "plugin", "update", "msd@msd")
    listed = json.loads(rig.run("claude", "plugin", "list", "--json").stdout)
    [plugin] = [each for each in listed if each["id"] == "msd@msd"]
    assert Path(plugin["installPath"], "fix.txt").exists()
