import re
import shlex
import sys

import pytest

from msd_tools.demo.api import tool
from tests.client.runs import COMMAND, heard_by, write_plan
from tests.client.test_rig import running
from tests.scripted.model import ScriptedModel
from tests.scripted.rig import Mode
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


def test_a_gate_gets_into_its_copies_in_dont_ask_mode(open_rig, project):
    write_plan(project, "T1", gates="[qa]")
    model = ScriptedModel(project.top)

    def probing(request):
        if request.role != "qa" or not request.starts_ticket:
            return model(request)
        after = re.search(r"(?m)^After: (.*)$", request.text)[1]
        read = tool("Read", file_path=f"{after}/README.md")
        return [read, tool("Write", file_path=f"{after}/probe.py", content="x\n")]

    rig = open_rig(probing, Mode.FOREGROUND, allow=["Edit(src/**)"])
    rig.send(COMMAND, "--permission-mode", "dontAsk")
    assert "# Project" in heard_by(rig, "qa") and "created successfully" in heard_by(rig, "qa")
