import os
from pathlib import Path

import pytest
from hypothesis import settings

from msd_tools.messages import use_language
from tests.support import Project

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

TESTS = Path(__file__).parent

# Folders and files whose every test is slow. A single test takes `@pytest.mark.slow`.
SLOW = [
    "benchmarks",
    "client",
    "engine/test_formats.py",
    "engine/test_hard_repositories.py",
    "engine/test_kills.py",
    "engine/test_mishaps.py",
    "engine/test_properties.py",
    "engine/test_real_phases.py",
    "engine/test_users_work.py",
    "hooks/test_guards.py",
    "hooks/test_loop.py",
    "hooks/test_results.py",
    "repo/test_kills.py",
    "setup",
    "views/test_report.py",
    "views/test_status.py",
]

# Scratch repositories need no flush to disk, and no maintenance process after each commit.
GIT_CONFIG = """\
[user]
name = Test
email = test@example.invalid
[core]
fsync = none
[gc]
auto = 0
[maintenance]
auto = false
"""


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Mark the tests under SLOW, before `-m` selects among them."""
    slow_paths = [TESTS / name for name in SLOW]
    for item in items:
        if any(item.path.is_relative_to(path) for path in slow_paths):
            item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session")
def git_template(tmp_path_factory):
    """Git's usual folders, without the sample hooks that `git init` would copy each time."""
    template = tmp_path_factory.mktemp("git-template")
    (template / "hooks").mkdir()
    (template / "info").mkdir()
    (template / "info/exclude").touch()
    return template


@pytest.fixture(autouse=True)
def private_environment(monkeypatch, tmp_path_factory, git_template):
    """No test sees the developer's git settings or a surrounding Claude Code session."""
    use_language("en")  # A command is a process of its own, but tests share one.
    for name in list(os.environ):
        if name.startswith(("GIT_", "CLAUDE", "ANTHROPIC_")):
            monkeypatch.delenv(name)
    config = tmp_path_factory.getbasetemp() / "gitconfig"
    config.write_text(GIT_CONFIG)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(config))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("CLAUDE_CODE_TMPDIR", str(tmp_path_factory.getbasetemp()))
    monkeypatch.setenv("GIT_TEMPLATE_DIR", str(git_template))


@pytest.fixture
def project(tmp_path):
    """A git repository with one commit, under a path that has a space."""
    made = Project(tmp_path / "my project")
    made.top.mkdir()
    made.git("init", "-qb", "main")
    made.write("README.md", "# Project\n")
    made.commit()
    return made
