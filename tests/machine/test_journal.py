"""Events as a journal stores and replays them."""

import cProfile
import json

import pytest
from msgspec import ValidationError, inspect

from msd_tools.engine.journal import Journal
from msd_tools.engine.journal_format import EVENTS, decode, encode
from msd_tools.machine.events.base import Event, TaskEvent
from msd_tools.machine.events.revert import Redoing, Undoing
from msd_tools.machine.events.review import Passed, Rejected
from msd_tools.machine.events.run import Ended, Warned
from msd_tools.machine.state import Run
from tests.machine.simulation import Simulation
from tests.machine.stored_names import example, pinned_names, stored_names


def journal_of(sim, folder):
    journal = Journal(folder)
    for event in sim.run.events:
        journal.record(event)
    return journal


@pytest.mark.parametrize("tag", EVENTS)
def test_an_event_is_stored_and_read_back_with_every_field(tag):
    stored = example(inspect.type_info(EVENTS[tag]))
    event = decode(stored)
    assert type(event) is EVENTS[tag]
    assert json.loads(json.dumps(encode(event))) == stored


def test_every_event_has_a_stored_name_of_its_own():
    classes = {*Event.__subclasses__(), *TaskEvent.__subclasses__()} - {TaskEvent}
    assert classes <= set(EVENTS.values())


def test_no_stored_name_is_lost():
    """Users' journals hold these. Rename in Python alone, with a tag or `field(name=...)`."""
    assert pinned_names() - stored_names() == set()


def test_every_stored_name_is_pinned():
    assert stored_names() - pinned_names() == set(), "run `python -m tests.machine.stored_names`"


@pytest.mark.parametrize(
    ("event", "error"),
    [
        (Warned(7), ValidationError),
        (Ended("finished"), ValidationError),
        (Rejected("T1", 1, ["qa"], [{"file": "a.py"}], "high", False), ValidationError),
        (Passed("T9"), KeyError),
    ],
)
def test_an_invalid_event_is_never_appended(tmp_path, event, error):
    journal = journal_of(Simulation(), tmp_path)
    before, count = journal.path.read_bytes(), len(journal.run.events)
    with pytest.raises(error):
        journal.record(event)
    assert (journal.path.read_bytes(), len(journal.run.events)) == (before, count)


def test_a_replay_stands_where_the_run_stood(tmp_path):
    sim = Simulation().block("T1").answer("more", "Use a set.").build("T1")
    journal_of(sim, tmp_path)
    run = Journal(tmp_path).run
    task, live = run.tasks["T1"], sim.run.tasks["T1"]
    assert (task.step, task.rejections, list(run.open)) == ("gates", 3, list(sim.run.open))
    assert (task.change, task.build, task.review) == (live.change, live.build, live.review)


def test_replay_is_linear_in_undos_and_redos():
    def calls_to_replay(rounds):
        sim = Simulation().build("T1").approve("T1")
        for _ in range(rounds):
            sim.happen(Undoing("T1")).happen(Redoing("T1"))
        run = Run()
        with cProfile.Profile() as profile:
            for event in sim.run.events:
                run.apply(event)
        assert run.tasks["T1"].step == "done"
        return sum(each.callcount for each in profile.getstats())

    four, eight, twelve = map(calls_to_replay, (4, 8, 12))
    assert twelve - eight == pytest.approx(eight - four, rel=0.02)
