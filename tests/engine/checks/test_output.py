import subprocess
import sys

import pytest

from msd_tools.engine.checks.output import read_output, with_strict_pipes
from msd_tools.store.config import Config

TABLE = Config().table("check_output")
MANY_LINES = f"'{sys.executable}' -c 'for n in range(99999): print(n)'"


@pytest.fixture
def read(tmp_path):
    def read(text, code=1):
        (tmp_path / "log").write_text(text.replace("\n", "\r\n"))
        return read_output(tmp_path / "log", code, TABLE)

    return read


def passes(command, is_tasks_own=False):
    script = with_strict_pipes(command, TABLE, is_tasks_own)
    return not subprocess.run(["bash", "-c", script], input=b"", capture_output=True).returncode


@pytest.mark.parametrize("rest", ["tail -3", "head -1", "tee /dev/null", "grep ok | tail -1"])
def test_a_pipe_hides_no_failure(rest):
    assert not passes(f"(echo ok; false) 2>&1 | {rest}")
    assert passes(f"echo ok | {rest}")


@pytest.mark.parametrize(
    "command",
    [
        f"{MANY_LINES} | head -1",
        f"{MANY_LINES} | grep -q 1",
        "(echo usage; false) | grep -qi usage",
        "! echo fine | grep bad",
        "grep absent /dev/null | head",
        "yes | true",
        'n=$(false | tr a b) && test -z "$n"',
    ],
)
def test_a_pipe_that_is_the_test_stays_green(command):
    assert passes(command)


def test_a_negated_pipe_stays_red_and_a_task_may_look_for_an_error():
    assert not passes("! (echo bad; false) | grep bad")
    assert passes("(echo usage; false) | grep usage", is_tasks_own=True)


@pytest.mark.parametrize(
    "text, name",
    [
        ("\x1b[31mFAILED\x1b[0m a.py::test_b[x - y] - assert 0", "a.py::test_b[x - y]"),
        ("FAIL: test_b (a.A.test_b)\nFAILED (failures=1)", "test_b (a.A.test_b)"),
        ("  ● cart › sums", "cart › sums"),
        (" FAIL  a.test.ts > cart > sums", "a.test.ts > cart > sums"),
        ("✖ sums (1.5ms)\n✖ failing tests:", "sums"),
        ("(fail) cart > sums [0.2ms]", "cart > sums"),
        ("    --- FAIL: TestSum/empty (0.00s)", "TestSum/empty"),
        ("test cart::sums ... FAILED", "cart::sums"),
        ("[ERROR] a.CartTest.sums -- Time elapsed: 0.1 s <<< FAILURE!", "a.CartTest.sums"),
        ("CartTest > sums() FAILED", "CartTest > sums()"),
        ("  Failed Shop.Cart.Sums [12 ms]", "Shop.Cart.Sums"),
        ("rspec ./spec/a_spec.rb:4 # Cart sums", "Cart sums"),
        ("1) Shop\\CartTest::testSums", "Shop\\CartTest::testSums"),
    ],
)
def test_failing_tests_are_named(read, text, name):
    assert read(text + "\n").failing == {name}


@pytest.mark.parametrize(
    "text, no_tests",
    [
        ("Ran 0 tests in 0.000s\n\nOK", True),
        ("==== no tests ran in 0.01s ====", True),
        ("2 tests collected in 0.01s", True),
        ("No tests found, exiting with code 0", True),
        ("?   \tshop\t[no test files]", True),
        ("?   \tshop\t[no test files]\nok  \tshop/cart\t0.01s", False),
        ("running 2 tests\nrunning 0 tests", False),
        ("==== 3 passed, 2 deselected in 0.1s ====", False),
        ("All checks passed!", False),
    ],
)
def test_a_run_of_no_tests_is_told(read, text, no_tests):
    assert read(text + "\n", code=0).no_tests == no_tests
