"""The machine is typed, and knows no plan format."""

import re
import subprocess
import sys

import pytest

from tests.support import ROOT

MISSPELT = """\
from msd_tools.machine.enums import Step
from msd_tools.machine.events import review
from msd_tools.machine.state import Run

Run().apply(review.Landed("T1", conflicts=[]))
Run().apply(review.Landid("T1"))
Run().apply(review.Landed("T1", conflict=[]))
print(review.Landed("T1").conflict)
Run().apply({"event": "landed"})
print(Step.LANDED)
"""


def test_the_machine_has_no_untyped_json_and_never_asks_for_the_format():
    unwanted = r"\bJson\b|is_phase|\.format (?:[=!]=|in\b)|plans\.(?:planning|agent_spec|checklist)"
    sources = list((ROOT / "msd_tools/machine").rglob("*.py"))
    assert sources
    assert [path.name for path in sources if re.search(unwanted, path.read_text("utf-8"))] == []


@pytest.mark.slow
def test_a_misspelt_event_or_field_fails_mypy(tmp_path):
    source = tmp_path / "misspelt.py"
    source.write_text(MISSPELT)
    command = [sys.executable, "-m", "mypy", f"--cache-dir={tmp_path / 'cache'}", str(source)]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert re.findall(r"misspelt.py:(\d+): error.*\[(.+)\]", result.stdout) == [
        ("6", "attr-defined"),
        ("7", "call-arg"),
        ("8", "attr-defined"),
        ("9", "arg-type"),
        ("10", "attr-defined"),
    ]
