import shutil

import pytest

from msd_tools.plans.load import load_plan
from tests.support import ROOT


@pytest.fixture(autouse=True)
def repository(tmp_path):
    (tmp_path / ".git").mkdir()


@pytest.fixture
def read(tmp_path):
    """The plan in a tasks.md with this text."""

    def plan(text, place="tasks.md"):
        (tmp_path / place).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / place).write_bytes(text.encode())
        return load_plan(place, tmp_path)

    return plan


@pytest.fixture(params=["spec-kit", "openspec", "kiro"])
def sample(request, tmp_path):
    """A copy of a sample's folder, named after its format."""
    return shutil.copytree(ROOT / "tests/samples/other" / request.param, tmp_path / request.param)
