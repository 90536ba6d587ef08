from tests.hooks.session import verdict
from tests.support import ROOT


def approves(session, command, **more):
    answer = session.call("Bash", hook="approve", command=command, **more)
    assert verdict(answer) == "allow" or answer == {}
    return bool(answer)


def test_one_plain_bookkeeping_call_is_approved(session):
    commands = [
        "msd-tools init run-tasks 'docs/my plan/task_plan.md'",
        "msd-tools run answer 3 q1 other --text 'use $HOME; not /tmp'",
        'msd-tools git commit 3 03-01 -m "feat(03-01): ação" -- src/a.py',
        "msd-tools show orchestrator",
        "msd-tools status 2>&1",
    ]
    assert [command for command in commands if not approves(session, command)] == []


def test_nothing_else_is(session):
    commands = [
        "msd-tools status && touch x",
        "msd-tools status; touch x",
        "msd-tools status\ntouch x",
        "msd-tools status | sh",
        "msd-tools status > README.md 2>&1",
        "msd-tools status > README.md",
        "msd-tools status $(touch x)",
        'msd-tools status "`touch x`"',
        "MSD_PYTHON=./x msd-tools status",
        "./msd-tools status",
        "echo msd-tools status",
        "msd-check plan T1-check-1-abcd -- 'msd-tools status'",
        *(f"msd-tools {name} x" for name in ("undo", "clean", "exec", "demo", "install", "hook")),
    ]
    assert [command for command in commands if approves(session, command)] == []
    assert not approves(session, "msd-tools status", dangerouslyDisableSandbox=True)


def test_only_the_plugins_references_may_be_read_unasked(session, project):
    def reads(path):
        return verdict(session.call("Read", hook="approve", file_path=str(path)))

    (project.top / "references").symlink_to(ROOT)
    assert reads(ROOT / "references/executor-discipline.md") == "allow"
    assert reads(ROOT / "references/../LICENSE") is None
    assert reads(project.top / "references/LICENSE") is None
