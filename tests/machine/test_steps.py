"""What the machine does next at each step of a task, under the `plan` schedule."""

from dataclasses import replace

import pytest

from msd_tools.machine.enums import TicketEnd
from msd_tools.machine.events.plan import PlanRead, StatusEdited
from msd_tools.machine.events.revert import Redoing, Undoing
from msd_tools.machine.events.session import TokensSpent
from msd_tools.plans.findings import Criterion, Finding
from msd_tools.policy.report_types import Failure
from tests.machine.simulation import VERIFIED, WRONG, Simulation, task


def test_a_task_goes_through_each_step_in_turn():
    sim = Simulation()
    assert (sim.steps, sim.due) == ({"T1": "waiting"}, ["check"])
    assert (sim.check().steps, sim.due) == ({"T1": "build"}, ["T1 executor"])
    assert (sim.report("T1").steps, sim.due) == ({"T1": "check"}, ["check"])
    assert (sim.check().steps, sim.due) == ({"T1": "gates"}, ["T1 qa"])
    assert (sim.judge("T1 qa").steps, sim.due) == ({"T1": "gates"}, ["T1 tech_review"])
    assert (sim.judge("T1 tech_review").steps, sim.due) == ({"T1": "done"}, [])
    assert sim.run.state == "completed"


def test_a_task_waits_until_its_dependency_is_done_and_gets_a_fresh_agent():
    sim = Simulation(task("T1"), task("T2", "T1")).build("T1")
    assert sim.due == ["T1 qa"]
    assert sim.approve("T1").due == ["T2 executor"]
    assert sim.ticket("T2 executor").resume is None


def test_no_check_runs_while_an_executor_writes_and_one_run_serves_both_tasks():
    sim = Simulation(task("T1", parallel=True), task("T2", parallel=True)).check()
    assert sim.report("T1").due == ["T2 executor"]
    assert sim.report("T2").due == ["check"]
    assert sim.check().due == ["T1 qa", "T2 qa"]


def test_a_red_check_rejects_with_no_gate():
    sim = Simulation().check().report("T1").check(green=False)
    assert sim.due == ["T1 executor"] and sim.ticket("T1 executor").attempt == 2
    assert [each.gate for each in sim.run.tasks["T1"].review.to_fix] == ["checks"]


@pytest.mark.parametrize(
    ("cause", "due"), [("baseline", "T1 tech_review"), ("task", "T1 executor")]
)
def test_qa_settles_a_check_that_was_red_from_the_start(cause, due):
    sim = Simulation().check(green=False).report("T1").check(green=False)
    assert sim.judge("T1 qa", failures=[Failure("test_x", cause)]).due == [due]


def test_a_task_that_only_runs_the_tests_gets_no_agent():
    sim = Simulation(task("T1", checks_only=True)).checks()
    assert sim.run.state == "completed"
    assert {ticket.role for ticket in sim.run.tickets.values()} == {"check"}


def test_the_third_rejection_blocks_and_holds_back_what_depends_on_it():
    sim = Simulation(task("T1"), task("T2", "T1")).block("T1")
    assert (sim.steps, sim.due) == ({"T1": "blocked", "T2": "waiting"}, ["ask blocked"])


def test_a_minor_finding_is_debt_and_is_recorded_once():
    minor = Finding(severity="low", problem="It is untidy.")
    sim = Simulation().build("T1").judge("T1 qa", minor).judge("T1 tech_review", minor)
    assert sim.run.state == "completed" and sim.run.tasks["T1"].review.debt == [minor]


def test_a_criterion_that_needs_a_person_is_owed_and_blocks_nothing():
    sim = Simulation(task("T1", criteria={"AC-1": "Tell the team"})).build("T1")
    sim.judge("T1 qa", criteria=[Criterion("AC-1", False, needs_person=True)])
    assert sim.judge("T1 tech_review").run.state == "completed"
    assert sim.run.owed == ["T1: Tell the team"]


def test_a_lost_agent_costs_no_attempt_and_the_third_pauses_the_run():
    sim = Simulation().check().void("T1 executor").void("T1 executor")
    assert sim.ticket("T1 executor").attempt == 1
    assert sim.void("T1 executor").run.state == "paused" and sim.due == []


def test_an_interrupted_task_is_asked_about():
    sim = Simulation().check().void("T1 executor", TicketEnd.INTERRUPTED)
    assert (sim.steps, sim.due) == ({"T1": "interrupted"}, ["ask interrupted"])


def test_no_agent_starts_past_the_limit_of_tokens():
    sim = Simulation(max_tokens=100).happen(TokensSpent("session", None, {"input": 100})).check()
    assert (sim.run.state, sim.due) == ("paused", [])


def test_with_nobody_to_ask_a_question_pauses_the_run():
    assert Simulation(attended=False).block("T1").run.state == "paused"


def test_the_gates_look_again_at_a_task_whose_text_was_edited():
    sim = Simulation().build("T1").judge("T1 qa")
    sim.happen(PlanRead([replace(task("T1"), text="Do more.")], ["T1"]))
    assert sim.due == ["T1 qa"] and sim.run.tasks["T1"].rejections == 0


@pytest.mark.parametrize(
    ("status", "step", "state"),
    [
        ("done", "done", "completed"),
        ("blocked", "blocked", "blocked"),
        ("pending", "build", "running"),
    ],
)
def test_a_status_set_by_hand_is_followed(status, step, state):
    sim = Simulation().build("T1").judge("T1 qa", WRONG).build("T1")
    sim.happen(StatusEdited("T1", status))
    assert (sim.steps, sim.run.state) == ({"T1": step}, state)
    assert "T1 qa" not in sim.due


def test_undo_reopens_a_finished_run_and_redo_brings_the_task_back():
    sim = Simulation().build("T1").approve("T1")
    assert (sim.happen(Undoing("T1")).steps, sim.run.state) == ({"T1": "waiting"}, "paused")
    assert sim.happen(Redoing("T1")).steps == {"T1": "done"}


def test_a_mode_that_verifies_ends_only_after_the_verifier():
    sim = Simulation(mode=replace(VERIFIED, gates="none")).build("T1")
    assert (sim.run.state, sim.due) == ("running", ["phase verifier"])
    assert sim.judge("phase verifier").run.state == "completed"
