import json
import re
import shlex
from pathlib import Path

import pytest

from msd_tools.hooks.permissions import GATE_RULE, SETTINGS
from msd_tools.store.roles import GATE_AGENTS
from tests.hooks.session import verdict

YES = json.dumps({"permissions": {"allow": [GATE_RULE]}})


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


@pytest.fixture
def after(session, first):
    """The copy of a gate that is at work."""
    [review] = session.build(first)
    brief = session.dispatch(review)["hookSpecificOutput"]["updatedInput"]["prompt"]
    session.returned(review, status="async_launched", agentId="gate")
    return re.search(r"(?m)^After: (.*)$", brief)[1]


@pytest.fixture
def approves(session):
    def approves(command, unsandboxed=False, **changed):
        call = {"command": command, "dangerouslyDisableSandbox": unsandboxed}
        fields = {"tool_name": "Bash", "tool_input": call, "permission_mode": "acceptEdits"}
        fields |= {"agent_id": "gate", "agent_type": GATE_AGENTS["qa"], **changed}
        return verdict(session.event("PreToolUse", "approve", **fields)) == "allow"

    return approves


def test_a_gates_commands_in_its_copies_are_approved_once_the_user_allows_it(
    session, project, after, approves
):
    probe = f"cd {after} && make"
    project.write(".claude/settings.json", YES)
    assert not approves(probe)

    project.write(SETTINGS, YES)
    assert approves(probe)
    assert not approves(probe, unsandboxed=True) and not approves(probe, permission_mode="auto")
    assert not approves(probe, agent_id=None) and not approves(probe, agent_id="stranger")
    assert not approves(probe, agent_type="msd:msd-executor")
    session.stop()
    assert not approves(probe)


def test_only_what_runs_and_writes_in_the_gates_own_copies_is_approved(project, after, approves):
    project.write(SETTINGS, YES)
    slot, top, enter = Path(after).parent, shlex.quote(str(project.top)), f"cd {after} &&"
    inside = [
        f"{enter} python3 probe.py | tail",
        f"{enter} mkdir new && cd new && make > /dev/null",
        f"{enter} for n in $(seq 3); do make > ../scratch/$n.out; done",
        f"{enter} for d in before after; do (cd ../$d && make); done",
        f"cd {slot}; for d in before after; do (cd $d && make > $d.out); done",
        f'R={slot}; for d in $R/before $R/after; do cd "$d"; make; done',
        f"{enter} cp {top}/a.txt . && {top}/.venv/bin/python probe.py",
        f"{enter} python3 - <<EOF | tail -5\nprint('$(basename $PWD)' * 2)\nEOF",
        f"{enter} python3 -c '{'x = 1; ' * 1000}'",
        f"diff {slot}/before/a.txt {after}/a.txt",
    ]
    assert [command for command in inside if not approves(command)] == []
    outside = [
        "make",
        f"ls {after}; make",
        f"python3 {after}/probe.py",
        f"make -f {after}/Makefile clean",
        f"{enter} cd {top}; make",
        f"{enter} cd $OLDPWD && make",
        f'{enter} cd "$(cat ../scratch/where)" && make',
        f"for d in {after} {top}; do cd $d; make; done",
        f"cd {after}/missing; make clean",
        f"cd {slot.with_name('7')} && make",
        f"{enter} make > ~/out",
        f"{enter} make > {top}/out",
        f"{enter} make > $CLAUDE_PROJECT_DIR/out",
        f"{enter} find {top} -name '*.txt' -delete",
        f"{enter} find ~ -name '*.txt' -exec rm {{}} +",
        f"{enter} make -C {top} clean",
        f"{enter} msd-tools undo",
    ]
    slot.with_name("7").mkdir()
    assert list(filter(approves, outside)) == []


def test_the_rule_is_read_from_the_settings_that_the_client_uses(
    after, approves, tmp_path, monkeypatch
):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path))
    assert not approves(f"cd {after} && make")
    (tmp_path / "settings.json").write_text(YES)
    assert approves(f"cd {after} && make")
