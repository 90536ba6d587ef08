"""Whether a case is what its answer key says."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.gates.cases import Case, write_files
from msd_tools.engine.checks.process import Exit, run_command

TIMEOUT_SECONDS = 120


def faults(case: Case) -> Iterator[str]:
    if (tests := _run(case.test, case.files)).code:
        yield f"its tests fail:\n{tests.tail}"
    if not case.defect:
        return
    fixed = case.files
    for edit in case.defect["fix"]:
        text = fixed[edit["file"]]
        if "old" in edit and (count := text.count(edit["old"])) != 1:
            yield f"the fix's old text is in {edit['file']} {count} times, and must be there once"
            return
        fixed[edit["file"]] = text.replace(edit.get("old", text), edit["new"])
    if (tests := _run(case.test, fixed)).code:
        yield f"its tests fail after the fix:\n{tests.tail}"
    if "proof" not in case.defect:
        if sum(map(len, fixed.values())) >= sum(map(len, case.files.values())):
            yield "the fix removes nothing, so nothing is shown to be needless"
        return
    # Only the fix differs between the two runs, so a proof that is merely broken cannot pass.
    if not _run(case.defect["proof"], case.files).code:
        yield "its proof passes as handed in, so it shows no defect"
    if (proof := _run(case.defect["proof"], fixed)).code:
        yield f"its proof still fails after the fix:\n{proof.tail}"


def place_edges(case: Case) -> Iterator[str]:
    """The first and last line of each place, for the author to check the numbers by."""
    for place in case.defect["places"] if case.defect else []:
        lines = case.files[place["file"]].splitlines()
        for number in place["lines"]:
            yield f"{place['file']}:{number}: {lines[number - 1].strip()}"


def _run(script: str, files: dict[str, str]) -> Exit:
    with TemporaryDirectory() as scratch:
        top = Path(scratch, "repo")
        write_files(top, files)
        return run_command(f"set -e\n{script}", top, Path(scratch, "log"), TIMEOUT_SECONDS)
