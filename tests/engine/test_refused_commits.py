"""What the pre-commit hook refuses does not stay in a phase's history."""

import pytest

pytestmark = pytest.mark.slow

CHAIN = {"01-01": {"files": ["a.txt"]}, "01-02": {"files": ["b.txt"], "deps": ["01-01"]}}


@pytest.fixture
def refused(phase, project):
    """A run that waits for the first fix of a wave that the hook has refused."""
    run = phase(CHAIN)
    hook = "#!/bin/sh\n! git diff --cached | grep -q '^+FORBIDDEN'\n"
    project.write(".git/hooks/pre-commit", hook).chmod(0o755)
    run.start()
    run.build("01-01", run.usual_edits("01-01") | {"a.txt": "FORBIDDEN\n"})
    return run


def in_history(project):
    return "+FORBIDDEN" in project.git("log", "-p", "--branches")


def finish_with_fix(run, project):
    run.build("wave-1", {"a.txt": "fine\n"})
    assert run.finish()["state"] == "completed" and not in_history(project)
    assert project.git("show", "HEAD:a.txt") == "fine"
    assert project.git("status", "--porcelain") == ""
    assert "(01-01)" in project.git("log", "--format=%s", "a.txt")


def test_a_fix_takes_the_place_of_the_refused_content(refused, project):
    finish_with_fix(refused, project)


def test_a_second_fix_replaces_a_first_that_was_refused_too(refused, project):
    refused.build("wave-1", {"a.txt": "FORBIDDEN too\n", "c.txt": "FORBIDDEN\n"})
    (project.top / "c.txt").unlink()
    finish_with_fix(refused, project)


@pytest.mark.parametrize("choice", ["aside", "stop"])
def test_a_blocked_wave_is_off_the_branch_until_the_run_resumes(refused, project, choice):
    for attempt in range(3):
        if refused.waiting == ["wave-1 executor"]:
            refused.build("wave-1", {"a.txt": f"FORBIDDEN\n{attempt}\n"})
    ended = refused.answer(choice)
    assert ended["state"] != "running" and "off the branch" in str(ended["warnings"])
    assert not in_history(project) and "a.txt" in refused.staged
    refused.start()
    refused.answer("more")
    finish_with_fix(refused, project)


def test_pushed_commits_are_left_alone_with_a_warning(refused, project):
    project.git("update-ref", "refs/remotes/origin/main", "HEAD")
    refused.build("wave-1", {"a.txt": "fine\n"})
    assert "still in the commits" in str(refused.finish()["warnings"])
    project.git("merge-base", "--is-ancestor", "origin/main", "HEAD")
