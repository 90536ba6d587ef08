import re
from pathlib import Path

import pytest

from tests.hooks.session import verdict


@pytest.mark.parametrize("mode", ["default", "dontAsk"])
def test_only_a_gate_at_work_is_let_into_its_own_folders(session, first, project, mode):
    def permits(agent, path, tool="Write"):
        call = {"tool_name": tool, "tool_input": {"file_path": str(path)}, "agent_id": agent}
        beforehand = verdict(session.event("PreToolUse", "approve", permission_mode=mode, **call))
        if mode == "dontAsk":
            return beforehand == "allow"
        assert beforehand is None
        return bool(session.event("PermissionRequest", **call))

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
