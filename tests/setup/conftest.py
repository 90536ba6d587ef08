import pytest

from msd_tools.demo.example import copy_example
from tests.scripted.model import ScriptedModel, example_script
from tests.scripted.rig import Rig
from tests.support import Project


@pytest.fixture
def example(tmp_path):
    copy_example(tmp_path / "my example")
    return Project(tmp_path / "my example")


@pytest.fixture
def rig(example):
    """A user's machine: the example, and a `claude` on PATH that does not have MSD yet."""
    with Rig(example.top, ScriptedModel(example.top, example_script()), plugin=None) as opened:
        yield opened
