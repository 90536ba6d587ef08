import shutil
import subprocess
from contextlib import ExitStack

import pytest

from tests.scripted.model import ScriptedModel
from tests.scripted.rig import Mode, Rig


def can_sandbox():
    if not (shutil.which("bwrap") and shutil.which("socat")):
        return False
    probe = ["bwrap", "--ro-bind", "/", "/", "--unshare-all", "--proc", "/proc", "true"]
    return subprocess.run(probe, capture_output=True).returncode == 0


@pytest.fixture
def open_rig(project):
    """Opens a `Rig` on the project, and skips the test where the machine cannot hold it."""
    with ExitStack() as stack:

        def opened(model=None, mode=Mode.BACKGROUND, **options):
            if mode is Mode.AUTO and not shutil.which("tmux"):
                pytest.skip("needs tmux")
            if options.get("sandbox") and not can_sandbox():
                pytest.skip("needs bubblewrap, socat and user namespaces")
            model = model or ScriptedModel(project.top)
            return stack.enter_context(Rig(project.top, model, mode, **options))

        yield opened
