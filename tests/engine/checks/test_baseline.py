"""What counts against a task when the checks were not green before it."""

import pytest

from msd_tools.engine.actions import bash_timeout
from msd_tools.machine.state import Run
from tests.engine.plans import task

# Each line of a.txt and b.txt is a failing test.
NAMED = "cat a.txt b.txt 2>/dev/null | sed 's/^/FAILED t.py::/'; echo FAILED t.py::old; false"
NO_TESTS = "echo Ran 0 tests"


def test_a_newly_failing_test_rejects_the_task_and_the_same_ones_need_no_gate(sdd):
    run = sdd(T1=task(["a.txt"], gates="none"))
    run.start(check=NAMED)
    run.build("T1", {"a.txt": "test_total\n"})
    run.build("T1", {"a.txt": ""})
    assert "did not fail before the run: t.py::test_total" in run.briefs["T1 executor"]
    assert run.staged == ["a.txt"] and run.options == ["accept", "stop"]


def test_qa_cannot_call_a_new_failure_old_even_if_a_sibling_may_be_the_cause(pair):
    pair.start(check=NAMED)
    pair.build("T1", {"a.txt": "test_total\n"})
    pair.build("T2", {"b.txt": ""})
    pair.judge("T1 qa", failures=[{"test": "old", "cause": "baseline", "evidence": "Seen."}])
    assert pair.run.tasks["T1"].rejections == 1


def test_the_ending_does_not_call_a_new_failure_old(sdd):
    run = sdd(T1=task(["a.txt"]))
    run.start(check=NAMED)
    run.build("T1", {"a.txt": ""})
    run.approve("T1")
    run.answer("stop")
    run.edit({"a.txt": "test_total\n"})
    ended = run.start(check=NAMED)
    assert ended["state"] == "blocked" and "before" not in ended["reason"]


def test_a_project_with_no_tests_yet_finishes_with_a_warning(sdd):
    run = sdd(T1=task(["a.txt"], gates="none"))
    run.start(check=f"{NO_TESTS}; exit 5")
    ended = run.build("T1")
    assert ended["state"] == "completed" and "found no tests" in ended["warnings"][0]


@pytest.mark.parametrize(
    "check", [f"[ ! -e a.txt ] || {NO_TESTS}", f"[ ! -e a.txt ] && {NO_TESTS}"]
)
def test_losing_the_tests_or_failing_the_first_ones_rejects_the_task(sdd, check):
    run = sdd(T1=task(["a.txt"]))
    run.start(check=check)
    run.build("T1")
    assert run.waiting == ["T1 executor"]


@pytest.mark.parametrize(
    "path, state", [("a.txt", "paused"), ("package.json", "running"), ("bin/check.sh", "running")]
)
def test_a_missing_tool_pauses_the_run_unless_a_task_may_bring_it(sdd, path, state):
    assert sdd(T1=task([path])).start(check="bin/check.sh -q")["state"] == state


def test_only_the_executor_is_shown_a_checks_output(sdd, project):
    run = sdd(T1=task(["a.txt"]))
    run.start(check=r"[ ! -e a.txt ] || { printf '\033[31m%s\0-value\033[0m' made-up; false; }")
    run.build("T1")
    run.claim("T1 executor")
    assert "    made-up-value\n" in run.briefs["T1 executor"]
    names = project.git("ls-files", "-co").splitlines()
    texts = "".join(project.read(name) for name in names)
    assert "Its log is .git/msd/runs/" in texts
    assert "made-up-value" not in texts and str(project.top) not in texts


def test_a_slow_or_cut_off_check_gets_time_for_both_runs():
    run = Run()
    run.checks.seconds["slow"] = 700
    assert bash_timeout(run, "quick") == (600_000, False)
    timeout, in_background = bash_timeout(run, "slow")
    assert in_background and timeout > 2 * run.config.check_timeout * 1000
    run.checks.lost = 1
    assert bash_timeout(run, "quick") == (timeout, True)
