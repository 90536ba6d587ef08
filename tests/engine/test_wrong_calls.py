"""A command out of turn, or with a bad argument, is refused and changes nothing."""

import pytest

from tests.engine.driver import Refused
from tests.engine.plans import BUILT

CALLS = """
run brief PLAN nothing
run brief PLAN ../../x
run report PLAN nothing
run report PLAN TICKET --file nowhere.json
run answer PLAN q9 more
run answer PLAN takeover take
run next nowhere
run next README.md
run start PLAN --max-tokens 0
run start PLAN --schedule soon
git diff PLAN T10
git stage PLAN T10
git stage PLAN T2
git commit PLAN T1 -m work -- a.txt
undo PLAN T10
undo PLAN T1 --redo
"""


@pytest.mark.parametrize("stage", ["unstarted", "building", "reviewing", "paused"])
def test_a_wrong_call_is_refused_and_changes_nothing(pair, project, stage):
    ticket = "none"
    if stage != "unstarted":
        pair.start()
        ticket = pair.claim("T1 executor")
        pair.edit({"a.txt": "a\n"})
    if stage in ("reviewing", "paused"):
        pair.report(ticket, BUILT)
        pair.build("T2")
    if stage == "paused":
        pair.msd("run", "pause", pair.plan)

    def everything():
        return project.git("status", "--porcelain"), pair.run and len(pair.run.events)

    before = everything()
    for call in CALLS.strip().splitlines():
        with pytest.raises(Refused):
            pair.msd(*call.replace("PLAN", pair.plan).replace("TICKET", ticket).split())
        assert everything() == before, call
