"""What each answer to each question does."""

from typing import get_args

import msgspec
import pytest

from msd_tools.machine import topics
from msd_tools.machine.enums import TicketEnd
from msd_tools.machine.events.run import CheckChoice, Concluded, ExecutorChoice, TreeCompared
from msd_tools.machine.task_run import Guidance, Recovery
from msd_tools.messages import entry
from msd_tools.plans.mode import RunMode
from tests.machine.simulation import Simulation, opened, task
from tests.machine.stored_names import example

TOPICS = get_args(topics.AnyTopic)


def wording(topic):
    return entry(f"question.{topic.__struct_config__.tag}")


@pytest.mark.parametrize("topic", [t for t in TOPICS if t.stopping_option in wording(t)["options"]])
def test_an_answer_that_stops_the_run_says_why_and_leaves_the_question_open(topic):
    question = msgspec.convert(example(msgspec.inspect.type_info(topic)), topic)
    sim = Simulation().ask(question, "T1").answer(topic.stopping_option)
    blocks = question.kind in ("blocked", "gone", "baseline")
    assert sim.run.state == ("blocked" if blocks else "paused") and sim.run.reason
    assert sim.due == [f"ask {question.kind}"]


@pytest.mark.parametrize(
    ("option", "text", "agent"),
    [
        ("manual", "", "manual"),
        ("stop", "", "stop"),
        ("default", "", None),
        ("other", "mine", "mine"),
    ],
)
def test_the_chosen_executor_builds_even_if_it_is_named_like_an_option(option, text, agent):
    sim = Simulation(executor=ExecutorChoice(choices=["manual", "stop"]))
    assert sim.due == ["ask executor"]
    assert sim.answer(option, text).check().ticket("T1 executor").agent == agent


@pytest.mark.parametrize(
    ("option", "text", "commands"),
    [("c2", "", ["lint", "test"]), ("none", "", []), ("other", "tox", ["tox"])],
)
def test_the_chosen_checks_run_before_the_first_task(option, text, commands):
    sim = Simulation(checks=CheckChoice(choices=[["make"], ["lint", "test"]]))
    assert sim.answer(option, text).checks().due == ["T1 executor"]
    assert list(sim.run.checks.baseline) == commands


def test_setup_is_asked_about_first_and_only_once():
    sim = Simulation(task("T1", user_setup=["Get a key"]))
    assert sim.due == ["ask setup"]
    assert sim.answer("go").check().happen(opened()).due == ["T1 executor"]


@pytest.mark.parametrize(("option", "due"), [("verify", "T1 qa"), ("build", "T1 executor")])
def test_a_task_ticked_elsewhere_is_verified_or_built(option, due):
    assert Simulation(task("T1", ticked_elsewhere=True)).answer(option).checks().due == [due]


@pytest.mark.parametrize(
    ("checkpoint", "option", "text", "told"),
    [
        (None, "o2", "", "Blue"),
        (None, "decide", "", "Let it take the safest reading and say which"),
        (None, "other", "Green", "Green"),
        ("human-verify", "approve", "", "I checked it, and it is right"),
        ("human-verify", "defer", "", "Go on; I will check it at the end"),
        ("human-action", "done", "", "I have done it"),
    ],
)
def test_an_executor_gets_the_answer_at_no_cost(checkpoint, option, text, told):
    sim = Simulation().check()
    sim.report(
        "T1", "needs_input", question="Well?", options=["Red", "Blue"], checkpoint=checkpoint
    )
    assert sim.answer(option, text).ticket("T1 executor").attempt == 1
    assert sim.run.tasks["T1"].build.guidance == [Guidance("Well?", told, checkpoint)]
    assert sim.run.owed == (["T1: Well?"] if option == "defer" else [])


@pytest.mark.parametrize("checkpoint", ["human-verify", "human-action", "decision"])
def test_yes_never_passes_a_checkpoint_that_needs_a_person(checkpoint):
    spec = task("T1", checkpoints=[{"type": checkpoint, "gate": "blocking-human", "text": "Look"}])
    sim = Simulation(spec, yes=True).check()
    sim.report("T1", "needs_input", question="Look", checkpoint=checkpoint)
    assert (sim.run.state, sim.steps) == ("paused", {"T1": "build"})


@pytest.mark.parametrize("was_set_aside", [False, True])
@pytest.mark.parametrize(
    ("option", "text", "step", "state"),
    [
        ("more", "", "build", "running"),
        ("other", "Use a set.", "build", "running"),
        ("accept", "", "done", "completed"),
        ("aside", "", "aside", "blocked"),
    ],
)
def test_a_blocked_task_goes_where_the_user_says(was_set_aside, option, text, step, state):
    sim = Simulation().block("T1")
    if was_set_aside:
        sim.answer("aside").happen(opened())
    blocked = sim.answer(option, text).checks().run.tasks["T1"]
    assert (blocked.step, sim.run.state, blocked.overridden) == (step, state, option == "accept")
    assert sim.run.attempts_allowed(blocked) == (6 if step == "build" else 3)
    assert [each.answer for each in blocked.build.guidance] == ([text] if text else [])


def interrupted(*unknown, topic=topics.TaskInterrupted):
    sim = Simulation().check().void("T1 executor", TicketEnd.INTERRUPTED)
    sim.run.questions.clear()
    return sim.ask(topic("files", list(unknown)), "T1")


@pytest.mark.parametrize(
    ("topic", "option", "due"),
    [
        (topics.TaskInterrupted, "gates", "T1 qa"),
        (topics.TaskInterrupted, "restart", "T1 executor"),
        (topics.FixInterrupted, "gates", "T1 qa"),
    ],
)
def test_an_interrupted_task_goes_on_at_no_cost(topic, option, due):
    assert interrupted(topic=topic).answer(option).checks().ticket(due).attempt == 1


@pytest.mark.parametrize(
    ("option", "text", "claimed"),
    [("declared", "", set()), ("all", "", {"a", "b"}), ("other", "b, unheard-of", {"b"})],
)
def test_the_user_says_which_files_an_interrupted_task_wrote(option, text, claimed):
    sim = interrupted("a", "b").answer("gates")
    assert sim.due == ["ask whose_files"]
    assert sim.answer(option, text).run.tasks["T1"].change.written == claimed


@pytest.mark.parametrize(("option", "deletes"), [("keep", False), ("delete", True)])
def test_a_restart_deletes_new_files_only_if_told_to(option, deletes):
    sim = interrupted()
    restarted = sim.run.tasks["T1"]
    restarted.change.spans, restarted.change.files = [], {"new.py": "A"}
    assert sim.answer("restart").due == ["ask delete_files"]
    recovery = restarted.build.recovery
    assert sim.answer(option).due == ["T1 executor"]
    assert recovery == Recovery("restart", [], deletes)


@pytest.mark.parametrize("topic", [topics.UnseenFiles, topics.UnseenCode])
def test_going_on_with_a_file_that_git_ignores_settles_that_file(topic):
    sim = Simulation().ask(topic("out.js", ["out.js"])).answer("go")
    assert sim.run.settled == {"unseen out.js"} and sim.check().due == ["T1 executor"]


@pytest.mark.parametrize(
    ("option", "text", "claimed"),
    [("mine", "", None), ("all", "", {"a", "b"}), ("other", "a", {"a"})],
)
def test_unclaimed_files_stay_the_users_or_become_a_task_for_the_gates(option, text, claimed):
    sim = Simulation().build("T1").happen(TreeCompared("tree", {}, ["a", "b"]))
    sim.run.tasks["T1"].change.unclaimed = {"a": "tree", "b": "tree"}
    assert sim.approve("T1").due == ["ask unclaimed_files"]
    sim.answer(option, text).checks()
    if claimed:
        assert sim.due == ["unreported-q1 qa"]
        assert sim.run.tasks["unreported-q1"].change.written == claimed
    else:
        assert (sim.run.state, sim.steps) == ("completed", {"T1": "done"})


def test_a_run_whose_work_is_gone_completes_only_once_the_user_accepts_that():
    sim = Simulation().build("T1").happen(TreeCompared("tree", {"T1": ["src/T1.py"]}, []))
    assert sim.approve("T1").due == ["ask gone"]
    assert sim.answer("accept").run.state == "completed"


def test_a_run_that_was_red_from_the_start_completes_only_once_the_user_accepts_that():
    sim = Simulation().check(green=False).report("T1").check(green=False)
    assert sim.approve("T1").due == ["ask baseline"]
    assert sim.answer("accept").run.state == "completed"


@pytest.mark.parametrize(
    ("option", "text", "status"), [("confirm", "", "confirmed"), ("other", "No.", "human_needed")]
)
def test_a_persons_checks_are_confirmed_or_their_failure_is_kept(option, text, status):
    sim = Simulation(mode=RunMode(signs_off=True)).build("T1")
    sim.happen(Concluded("human_needed", ["Open the page."]))
    assert sim.approve("T1").due == ["ask human_checks"]
    [question] = sim.run.questions.values()
    question.topic.settle(sim.run, question, option, text)
    assert (sim.run.sign_off.status, sim.run.sign_off.failed_check) == (status, text)
