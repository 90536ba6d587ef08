"""Every sample plan, of every format, runs to its end and keeps its own text."""

import re
import shutil
from pathlib import Path

import pytest

from msd_tools.plans.load import load_plan
from msd_tools.policy.paths import is_exact
from tests.engine.driver import Driver
from tests.engine.plans import BUILT

SAMPLES = Path(__file__).parent.parent / "samples"
CHECKLISTS = {
    "spec-kit": "specs/001-sample",
    "openspec": "openspec/changes/sample",
    "kiro": ".kiro/specs/sample",
}
FEATURES = sorted(
    path.parent.relative_to(SAMPLES / "sdd").as_posix()
    for path in SAMPLES.glob("sdd/*/*/task_plan.md")
)
SAVED_AS = {
    "plain": lambda data: data,
    "windows": lambda data: (
        b"\xef\xbb\xbf"
        + data.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n").replace(b"\n", b"\r\n")
    ),
}


class SampleDriver(Driver):
    def usual_edits(self, task):
        declared = self.run.tasks[task].spec.paths
        names = [*filter(is_exact, declared), f"built/{task}.txt"]
        files = [name for name in names if not any(n.startswith(f"{name}/") for n in names)]
        files = [name for name in files if not (self.cwd / name).is_dir()]
        return dict.fromkeys(files, f"{task}, call {len(self.dispatched)}\n")


def copied(project, source, folder, saved_as):
    shutil.copytree(SAMPLES / source, project.top / folder)
    for path in (project.top / folder).rglob("*"):
        if path.suffix in (".md", ".yaml"):
            path.write_bytes(SAVED_AS[saved_as](path.read_bytes()))
    project.commit()
    return SampleDriver(project, folder)


def without_boxes(text):
    return re.sub(r"\[[ xX~-]\]", "[]", text)


def ticked_lines(text):
    return set(re.findall(r"\[[xX]\].*", text))


def assert_all_built_and_staged(run):
    assert (run.due["state"], run.due.get("warnings")) == ("completed", None), run.due
    assert set(run.statuses.values()) == {"done"}
    left = run.project.git("ls-files", "-mo").splitlines()
    assert all(path.startswith(run.plan) for path in left), left


@pytest.mark.parametrize("saved_as", SAVED_AS)
@pytest.mark.parametrize("kind", CHECKLISTS)
def test_a_run_changes_nothing_in_a_checklist_but_its_boxes(project, kind, saved_as):
    run = copied(project, f"other/{kind}", CHECKLISTS[kind], saved_as)
    path = f"{run.plan}/tasks.md"
    before = project.read(path)
    run.start()
    run.finish()
    assert_all_built_and_staged(run)
    assert project.git("ls-files", "-mo") == path
    assert without_boxes(project.read(path)) == without_boxes(before)


@pytest.mark.parametrize("kind", CHECKLISTS)
def test_boxes_that_an_executor_ticks_finish_nothing(project, kind):
    run = copied(project, f"other/{kind}", CHECKLISTS[kind], "plain")
    path = f"{run.plan}/tasks.md"
    run.start()
    first, before = run.waiting[0].split()[0], run.statuses
    ticked = ticked_lines(project.read(path))
    ticket = run.claim(f"{first} executor")
    run.edit(run.usual_edits(first) | {path: re.sub(r"\[[ ~-]\]", "[x]", project.read(path))})
    run.report(ticket, BUILT)
    if kind == "kiro":  # Its first task holds every group, and it has a mark for work under way.
        before |= {"3.1": "in_progress", "4": "in_progress"}
    assert run.statuses == before and ticked <= ticked_lines(project.read(path))


@pytest.mark.parametrize("feature", FEATURES)
def test_a_feature_saved_on_windows_runs_to_its_end_and_keeps_its_text(project, feature):
    run = copied(project, f"sdd/{feature}", f"docs/specs/features/{feature}", "windows")
    plan = load_plan(run.plan, run.cwd)
    before = {path: project.read(path) for path in {plan.path, *(t.file for t in plan.tasks)}}
    run.start()
    while "ask" in run.waiting and "more" in run.options:
        run.answer("more")
    run.finish()
    assert_all_built_and_staged(run)
    for path, text in before.items():
        lines = zip(text.split("\n"), project.read(path).split("\n"), strict=True)
        for old, new in lines:
            assert old.endswith("\r") == new.endswith("\r")
            if without_boxes(old) != without_boxes(new):
                assert re.search("conclu|done", new, re.I), (old, new)
    for path in project.git("ls-files", "-m").splitlines():
        if (project.top / path).exists():
            assert re.fullmatch("\ufeff([^\n\ufeff]*\r\n)*[^\n]*", project.read(path)), path


def test_one_taskcard_runs_alone(project):
    run = copied(project, "sdd/coral-ensaios/v1", "docs/specs/features/coral/v1", "plain")
    tasks = load_plan(run.plan, run.cwd).tasks
    card = next(t for t in tasks if t.status != "done" and not t.deps)
    alone, before = SampleDriver(project, card.file), run.statuses
    alone.start()
    assert alone.finish()["state"] == "completed"
    assert run.statuses == before | {card.id: "done"}
