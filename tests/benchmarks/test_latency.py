import sys

import click
import pytest

from benchmarks import projects
from benchmarks.latency import beside_gsd, late_run, report, with_client
from benchmarks.latency.timing import Cost, Timings
from benchmarks.table import Table
from msd_tools.cli import cli
from msd_tools.engine.journal import read_run
from msd_tools.machine.events.review import Landed
from msd_tools.plans.check import check_plan
from msd_tools.plans.load import load_plan


def test_the_generated_plans_are_sound_and_as_large_as_stated(tmp_path):
    projects.sdd_project(tmp_path / "sdd", 8, 22_000)
    plan = load_plan(projects.SDD_PLAN, tmp_path / "sdd")
    assert check_plan(plan) == [] and len(plan.tasks) == 8
    assert all(22_000 <= len(task.text) < 24_000 for task in plan.tasks)
    phase = projects.planning_project(tmp_path / "phases", 2, 6)
    plan = load_plan(phase, tmp_path / "phases")
    assert check_plan(plan) == [] and [task.status for task in plan.tasks] == ["pending"] * 6


def test_a_users_project_is_copied_and_timed_on_its_largest_phase(tmp_path):
    projects.planning_project(tmp_path / "own", 3, 2)
    projects.write(tmp_path / "own", ".planning/phases/02-part-2/02-03-PLAN.md", "# More\n")
    assert beside_gsd.copy_project(tmp_path / "own", tmp_path / "copy") == "02"
    assert (tmp_path / "copy/.planning/STATE.md").is_file()


def test_memory_is_the_commands_own(tmp_path):
    timings = Timings(tmp_path)
    timings.run("small", "true")
    timings.run("large", sys.executable, "-c", "data = b'x' * 60_000_000")
    assert timings["small"].megabytes < 30 < 60 < timings["large"].megabytes


@pytest.mark.parametrize("script", ["exit 1", """echo '{"error": "no"}'"""])
def test_a_refusal_is_not_timed(tmp_path, script):
    timings = Timings(tmp_path)
    with pytest.raises(RuntimeError, match="call failed"):
        timings.run("call", "sh", "-c", script)
    assert not timings.samples


def test_times_are_medians_and_memory_is_the_peak(tmp_path):
    timings = Timings(tmp_path, {"call": [Cost(1, 2, 9), Cost(90, 80, 3), Cost(4, 5, 3)]})
    assert timings["call"] == Cost(4, 5, 9)


@pytest.mark.slow
def test_a_late_run_is_played_to_its_end_with_hooks_and_without(tmp_path):
    timings = late_run.measure(tmp_path, 4, repeats=0)
    run = read_run(tmp_path, projects.SDD_PLAN)
    assert sum(isinstance(event, Landed) for event in run.events) == 4
    assert len(timings.samples["Hook: expand a ticket"]) == len(timings.samples["`run brief`"]) == 3


def command_names(group):
    for name in group.list_commands(None):
        command = group.get_command(None, name)
        if isinstance(command, click.Group):
            yield from (f"{name} {inner}" for inner in command_names(command))
        else:
            yield name


@pytest.mark.slow
def test_every_command_has_a_row(tmp_path, monkeypatch):
    monkeypatch.setattr(late_run, "TIMED_TASKS", 1)
    # Those that start the client would take a minute, so they are not run here.
    labels = [f"`{name}`" for name in ("demo", *with_client.IN_THE_RIG)]
    for _, measure, _, unit in report.SCENARIOS:
        labels += measure(tmp_path / unit, 4).samples
    names = [*command_names(cli), "msd-check", "msd-check ship"]
    rows = " ".join(labels)
    assert [name for name in names if f"`{name}`" not in rows and f"`{name} " not in rows] == []


def test_a_table_is_aligned_markdown():
    table = Table("Sizes", ["File", "Bytes"], [["a.txt", 1234.6]])
    assert str(table) == "### Sizes\n\n| File  | Bytes |\n| ----- | ----- |\n| a.txt | 1,235 |\n"
