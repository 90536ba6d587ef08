"""`eager` in the real client: one builder goes on while gates work in their copies."""

import re
import threading

import pytest

from msd_tools.demo.api import text, tool
from msd_tools.demo.orchestrator import WAITING
from tests.client import runs
from tests.client.runs import PLAN, run_of, staged
from tests.client.test_cost import counted, served
from tests.client.test_run import FAULT, LONG
from tests.scripted.agents import Turn
from tests.scripted.model import ScriptedModel
from tests.scripted.rig import Mode

COMMAND = f"{runs.COMMAND} --schedule eager --yes"


def write_chain(project, length):
    tasks = {f"T{n}": {"deps": f"T{n - 1}" if n > 1 else "—"} for n in range(1, length + 1)}
    runs.written(project, **tasks)
    project.write(".msd/config.yaml", "checks: ['test -f README.md']\n")
    project.commit()


def agents_of(rig, role):
    """The agent that took each ticket of this role."""
    return [request.agent_id for request in rig.requests_of(role) if request.starts_ticket]


class Meeting:
    """A model under which T1's QA and T2's builder each wait for the other to have started."""

    def __init__(self, model):
        self.model, self.barrier, self.met = model, threading.Barrier(2), 0

    def __call__(self, request):
        is_party = request.ticket.startswith(("T1-qa-1", "T2-executor-1"))
        if is_party and request.starts_ticket:
            try:
                self.barrier.wait(20)
                self.met += 1
            except threading.BrokenBarrierError:
                pass
        return self.model(request)


@pytest.mark.parametrize("mode", list(Mode))
def test_the_builder_is_resumed_and_works_while_qa_does(open_rig, project, mode):
    write_chain(project, 2)
    script = {"qa": [Turn(report={"findings": [FAULT | {"file": "src/T2.py"}]})]}
    script["executor"] = [Turn(report={"summary": LONG})] * 2
    model = Meeting(ScriptedModel(project.top, {"T2": script}))
    rig = open_rig(model, mode, allow=["Edit"])
    rig.send(COMMAND)

    run = run_of(project)
    assert run.state == "completed" and staged(project) == {"src/T1.py", "src/T2.py"}
    assert {ticket.outcome for ticket in run.tickets.values()} == {"filed"}
    builders, gates = agents_of(rig, "executor"), agents_of(rig, "qa")
    # In the foreground a resumed agent runs alone, so the builder beside QA is a fresh one.
    fresh = [True, mode is Mode.FOREGROUND, False]
    briefs = [request.news for request in rig.requests_of("executor") if request.starts_ticket]
    assert ["Iron Laws" in brief for brief in briefs] == fresh
    assert len(set(builders)) == sum(fresh) and gates[0] != gates[1]
    assert gates[1] == gates[2] or mode is Mode.FOREGROUND
    assert "long story" not in runs.heard_by(rig, "orchestrator")
    assert counted(project.msd("status", PLAN, "--json")) == served(rig)
    last = rig.requests_of("executor")[-1]
    assert run.usage[last.ticket].context == sum(last.usage.values())
    assert model.met == 2


def one_result_at_a_time(model):
    """One agent goes on each time that the orchestrator waits, so no results share a turn."""
    waits = threading.Semaphore(0)

    def slow(request):
        if request.starts_ticket:
            assert waits.acquire(timeout=120)
        reply = model(request)
        if reply == [text(WAITING)]:
            waits.release()
        return reply

    return slow


@pytest.mark.parametrize("mode", list(Mode))
def test_a_task_costs_at_most_four_turns_of_the_orchestrator(open_rig, project, mode):
    write_chain(project, 4)
    model = ScriptedModel(project.top)
    rig = open_rig(
        model if mode is Mode.FOREGROUND else one_result_at_a_time(model), mode, allow=["Edit"]
    )
    rig.send(COMMAND)
    assert run_of(project).state == "completed"
    to_start, for_the_whole_review = 5, 1
    assert len(rig.requests_of("orchestrator")) <= to_start + 4 * 4 + for_the_whole_review


def test_a_driver_that_knows_no_resume_gets_fresh_builders(open_rig, project):
    write_chain(project, 2)
    scripted = ScriptedModel(project.top)

    def model(request):
        reply = scripted(request)
        for call in runs.calls_in(reply, "SendMessage"):
            call |= tool("Agent", description="Work", prompt=call["input"]["message"])
        return reply

    rig = open_rig(model)
    rig.send(COMMAND)
    assert run_of(project).state == "completed" and len(set(agents_of(rig, "executor"))) == 2
    assert all("Iron Laws" in request.text for request in rig.requests_of("executor"))


def test_a_gate_works_in_its_copies_under_the_users_own_rules(open_rig, project):
    runs.write_plan(project, "T1", gates="[qa]")
    scripted, heard = ScriptedModel(project.top), []

    def model(request):
        if request.role != "qa":
            return scripted(request)
        after, scratch = re.findall(r"(?m)^(?:After|Scratch): (.*)$", request.heard[0])
        steps = [
            tool("Read", file_path=f"{after}/src/T1.py"),
            tool("Write", file_path=f"{scratch}/probe.py", content="print(6 * 7)"),
            tool("Bash", command=f"cd {after} && python3 {scratch}/probe.py"),
            tool("Bash", command=f"cd {after} && sh -c 'echo not allowed'"),
            tool("Write", file_path=str(project.top / "probe.py"), content=""),
            text('{"findings": [], "criteria": [{"id": "AC-1", "met": true, "evidence": "x"}]}'),
        ]
        heard.append(request.news)
        return [steps[request.turn]]

    open_rig(model, allow=["Bash(python3 *)"]).send(runs.COMMAND)
    expected = ["# T1-executor-1", "created successfully", "42", "denied", "A gate only judges"]
    for words, news in zip(expected, heard[1:], strict=True):
        assert words in news
    assert run_of(project).state == "completed" and not (project.top / "probe.py").exists()
