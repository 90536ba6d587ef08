import shlex
import sys

import pytest

from tests.client.test_rig import running
from tests.support import ROOT

START = f"""
import sys; sys.path.insert(0, {str(ROOT)!r})
from pathlib import Path
from msd_tools.repo.gate_copies import prepare, root_for
from msd_tools.repo.git import Repo
"""


@pytest.mark.parametrize("env", [{}, {"CLAUDE_CODE_TMPDIR": ""}], ids=["own variable", "TMPDIR"])
def test_the_sandbox_lets_copies_be_made_where_a_hook_expects_them(open_rig, env):
    making = START + "prepare(Repo(Path.cwd()), 0, 'HEAD', 'HEAD')"
    model = running(shlex.join([sys.executable, "-c", making]))
    rig = open_rig(model, plugin=None, sandbox=True, allow=["Bash"], env=env)
    said = rig.send("Go")
    finding = START + "print((root_for(Path.cwd()) / '0/after/README.md').read_text())"
    assert "# Project" in rig.run(sys.executable, "-c", finding).stdout, said
