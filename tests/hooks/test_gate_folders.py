import json
import re
from pathlib import Path

import pytest

from msd_tools.hooks.permissions import GATE_RULE, SETTINGS
from msd_tools.store.roles import GATE_AGENTS
from tests.hooks.session import verdict


@pytest.mark.parametrize("mode", ["default", "dontAsk"])
def test_only_a_gate_at_work_is_let_into_its_own_folders(session, first, project, mode):
    def permits(agent, path, tool="Write"):
        call = {"tool_name": tool, "tool_input": {"file_path": str(path)}, "agent_id": agent}
        beforehand = verdict(session.event("PreToolUse", "approve", permission_mode=mode, **call))
        if mode == "dontAsk":
            return beforehand == "allow"
        assert beforehand is None
        return bool(session.event("PermissionRequest", "copies", **call))

    [review] = session.build(first)
    brief = session.dispatch(review)["hookSpecificOutput"]["updatedInput"]["prompt"]
    session.returned(review, status="async_launched", agentId="gate")
    after = Path(re.search(r"(?m)^After: (.*)$", brief)[1])
    (after / "node_modules").symlink_to(project.top)

    assert permits("gate", after / "probe.py") and permits("gate", after / "../scratch/a/b")
    assert permits("gate", after / ".claude/rules/a.md", "Read")
    outside = ["node_modules/x.py", "../../1/after/x.py", "../after.index", ".git/config"]
    assert [path for path in outside if permits("gate", after / path)] == []
    assert not permits("stranger", after / "probe.py") and not permits(None, after / "probe.py")
    session.stop()
    assert not permits("gate", after / "probe.py")


def test_a_gates_commands_in_its_copies_are_approved_once_the_user_allows_it(
    session, first, project
):
    def approves(command, unsandboxed=False, **changed):
        call = {"command": command, "dangerouslyDisableSandbox": unsandboxed}
        fields = {"tool_name": "Bash", "tool_input": call, "permission_mode": "acceptEdits"}
        fields |= {"agent_id": "gate", "agent_type": GATE_AGENTS["qa"], **changed}
        return verdict(session.event("PreToolUse", "approve", **fields)) == "allow"

    [review] = session.build(first)
    brief = session.dispatch(review)["hookSpecificOutput"]["updatedInput"]["prompt"]
    session.returned(review, status="async_launched", agentId="gate")
    after = re.search(r"(?m)^After: (.*)$", brief)[1]
    probe, yes = f"cd {after} && make", json.dumps({"permissions": {"allow": [GATE_RULE]}})
    project.write(".claude/settings.json", yes)
    assert not approves(probe)

    project.write(SETTINGS, yes)
    assert approves(probe) and approves(f"python3 {after}/probe.py | tail")
    others = ["make", f"ls {after}; make", f"{probe}; cd {project.top}; make", f"{probe} > ~/out"]
    others += [f"{probe} > {project.top}/out", f"{probe}; msd-tools undo"]
    assert list(filter(approves, others)) == []
    assert not approves(probe, unsandboxed=True) and not approves(probe, permission_mode="auto")
    assert not approves(probe, agent_id=None) and not approves(probe, agent_id="stranger")
    assert not approves(probe, agent_type="msd:msd-executor")
    session.stop()
    assert not approves(probe)
