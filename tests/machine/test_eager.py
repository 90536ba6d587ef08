"""The `eager` schedule: the builder goes on while the gates follow."""

import pytest

from msd_tools.machine.enums import TicketEnd
from msd_tools.machine.events.review import StagedTogether
from msd_tools.machine.events.session import TokensSpent
from msd_tools.machine.warm_agents import MOST_CONTEXT_TOKENS
from tests.machine.simulation import WRONG, Simulation, task


def chain(length, **more):
    tasks = [task("T1", **more)]
    for number in range(2, length + 1):
        tasks.append(task(f"T{number}", tasks[-1].id))
    return Simulation(*tasks, schedule="eager").check()


def test_a_task_starts_once_its_dependency_has_passed_its_checks():
    sim = chain(2).report("T1")
    assert sim.due == ["check"]
    assert sim.check().due == ["T1 qa", "T2 executor"]


def test_at_most_two_tasks_of_a_chain_await_their_gates():
    sim = chain(3).build("T1").build("T2")
    assert sim.due == ["T1 qa", "T2 qa"]
    assert sim.judge("T1 qa").due == ["T2 qa", "T3 executor"]


def test_a_repeat_look_does_not_hold_the_builder_back():
    sim = chain(3).build("T1").judge("T1 qa", WRONG).build("T2").build("T1")
    assert sorted(sim.due) == ["T1 qa", "T2 qa", "T3 executor"]


def test_one_builder_carries_the_chain_until_its_context_is_half_full():
    sim = chain(3)
    first = sim.ticket("T1 executor")
    second = sim.build("T1").judge("T1 qa").ticket("T2 executor")
    assert first.agent_id and second.resume == first.agent_id
    sim.happen(TokensSpent(second.id, second.id, {}, context=MOST_CONTEXT_TOKENS))
    assert sim.build("T2").ticket("T3 executor").resume is None


def test_a_fresh_builder_takes_over_from_one_that_was_lost():
    sim = chain(2).build("T1").void("T2 executor", TicketEnd.LOST)
    assert sim.ticket("T2 executor").resume is None


def test_a_first_rejection_goes_back_to_the_builder_and_a_second_to_a_stronger_one():
    sim = chain(1, gates=["qa"])
    builder, gate = sim.ticket("T1 executor"), sim.build("T1").ticket("T1 qa")
    fix = sim.judge("T1 qa", WRONG).ticket("T1 executor")
    assert (fix.resume, fix.model) == (builder.agent_id, "sonnet")
    assert sim.build("T1").ticket("T1 qa").resume == gate.agent_id
    fix = sim.judge("T1 qa", WRONG).ticket("T1 executor")
    assert (fix.resume, fix.model) == (None, "opus")


def test_a_fix_waits_for_the_builder_and_goes_ahead_of_new_work():
    sim = chain(3).build("T1").judge("T1 qa", WRONG)
    assert sim.due == ["T2 executor"]
    assert sorted(sim.build("T2").due) == ["T1 executor", "T2 qa"]


def test_what_lies_on_a_rejected_task_lands_only_with_its_fix():
    sim = chain(2).build("T1").build("T2").judge("T1 qa", WRONG).judge("T2 qa")
    assert (sim.steps["T1"], sim.steps["T2"]) == ("build", "passed")
    sim.build("T1").judge("T1 qa")
    [staged] = [event for event in sim.run.events if isinstance(event, StagedTogether)]
    assert sorted(staged.tasks) == ["T1", "T2"]
    assert (sim.steps["T1"], sim.steps["T2"]) == ("done", "done")


def test_gate_2_judges_the_whole_change_once_starting_beside_the_last_qa():
    sim = chain(2).build("T1").judge("T1 qa").build("T2")
    assert sim.due == ["T2 qa", "review tech_review"]
    assert sim.run.tasks["review"].review.covers == ["T1", "T2"]
    assert sim.judge("T2 qa").run.state == "running"
    assert sim.judge("review tech_review").run.state == "completed"


@pytest.mark.parametrize("declared", [{"risk": "high"}, {"gates": ["qa", "tech_review"]}])
def test_a_high_risk_or_declared_gates_bring_gate_2_to_the_task(declared):
    assert chain(2, **declared).build("T1").due == ["T1 qa", "T1 tech_review", "T2 executor"]


def test_a_finding_on_the_whole_change_that_is_left_unfixed_blocks_the_run():
    sim = chain(2).build("T1").judge("T1 qa").build("T2").judge("T2 qa")
    for _ in range(2):
        sim.judge("review tech_review", WRONG).build("review")
    assert sim.judge("review tech_review", WRONG).due == ["ask blocked"]
    assert sim.answer("aside").run.state == "blocked"
