"""From a run to commits."""

import os
import shutil
import subprocess
import sys

import pytest

from msd_tools.cli.ship import ship as ship_command
from tests.engine.driver import Driver, Refused, finding
from tests.engine.plans import task, write_phase, write_sdd
from tests.support import ROOT

pytestmark = pytest.mark.slow
LINES = "".join(f"line {number}\n" for number in range(20))


@pytest.fixture
def run(project):
    """Two tasks that each add a line to the end of one file."""
    project.write("a.txt", LINES)
    tasks = {"T1": task(modify=["a.txt"]), "T2": task(modify=["a.txt"], deps=["T1"])}
    plan = write_sdd(project, tasks)
    project.commit("Start")
    return Driver(project, plan)


@pytest.fixture
def finished(run):
    run.start()
    run.finish()
    return run


def due(run, *tasks):
    commits = run.msd("git", "commits", run.plan, *tasks)["commits"]
    return [[each["id"] for each in commit["tasks"]] for commit in commits]


def messages(*names):
    return [word for name in names or ("T1", "T2", "plan") for word in ("-m", name, f"Do {name}")]


def ship(run, *words):
    return run.msd(run.plan, *(words or messages()), program=ship_command)


def refusal(run, *words):
    with pytest.raises(Refused) as refused:
        ship(run, *words)
    return refused.value


def subjects(project):
    return project.git("log", "--format=%s").partition("\nStart")[0].splitlines()[::-1]


def hook(project, name, script):
    project.write(f".git/hooks/{name}", f"#!/bin/sh\n{script}\n").chmod(0o755)


@pytest.mark.parametrize("schedule", ["plan", "eager"])
def test_tasks_that_share_a_file_get_a_commit_each(run, project, schedule):
    run.start("--schedule", schedule)
    run.build("T1")
    if schedule == "eager":
        run.build("T2")
        run.judge("T2 qa")
    run.finish()
    ship(run)
    assert subjects(project) == ["Do T1", "Do T2", "Do plan"]
    assert project.git("show", "HEAD~2:a.txt") == f"{LINES}T1"
    assert project.git("show", "--name-only", "--format=", "HEAD~1") == "a.txt"
    assert project.git("status", "--porcelain") == ""
    assert due(run) == [] and refusal(run).code == "nothing_to_commit"


def test_entangled_tasks_share_a_commit_and_the_whole_reviews_fix_gets_its_own(project):
    steps = "".join(f"- [ ] {{0}}.{number} Step {number} in `a.py`\n" for number in range(1, 8))
    plan = "".join(f"## {number}. Part\n\n{steps.format(number)}\n" for number in (1, 2))
    project.write("tasks.md", plan)
    project.commit("Start")
    run = Driver(project, "tasks.md")
    run.start()
    first, second = run.run.tasks
    run.build(first)
    run.build(second)
    run.judge(f"{first} qa", finding())
    run.build(first)
    run.judge("review tech_review", finding(), finding("low", problem="A vague name."))
    while "review executor" not in run.waiting:
        run.judge(run.waiting[0])
    run.build("review", {"a.py": project.read("a.py") + "fixed\n"})
    assert run.finish()["state"] == "completed"
    assert due(run) == [[second, first], ["review"], []]
    ship(run, *messages(second, "review", "plan"))
    assert "A vague name." in project.git("show", "HEAD:tasks.debt.md")
    assert project.git("status", "--porcelain") == ""
    assert "**Review of the whole change**: `a.py`" in project.process("report", run.plan).stdout


def test_tasks_built_at_once_share_a_commit_only_if_they_wrote_one_file(project):
    project.write("shared.txt", LINES)
    names = ("T1", "T2", "T3")
    run = Driver(project, write_sdd(project, {n: task([f"{n}.txt"], parallel=True) for n in names}))
    project.commit("Start")
    run.start()
    for name, ticket in {name: run.claim(f"{name} executor") for name in names}.items():
        edits = {f"{name}.txt": name}
        if name != "T3":
            edits["shared.txt"] = f"{project.read('shared.txt')}{name}\n"
        run.edit(edits)
        run.report(ticket, {"status": "done", "summary": "Built.", "files": list(edits)})
    run.finish()
    assert due(run) == [["T1", "T2"], ["T3"], []]
    ship(run, *messages("T1", "T3", "plan"))
    assert project.git("show", "HEAD~2:shared.txt") == f"{LINES}T1\nT2"
    assert project.git("status", "--porcelain") == ""


def test_a_task_built_on_the_users_uncommitted_lines_is_refused(run, project):
    project.write("a.txt", f"{LINES}mine\n")
    run.start()
    run.finish()
    assert refusal(run).code == "conflict"
    assert project.read("a.txt") == f"{LINES}mine\nT1\nT2\n"
    assert project.git("log", "-1", "--format=%s") == "Start"


def test_the_users_work_stays_as_it_was_even_under_a_hook_that_adds_everything(finished, project):
    hook(project, "pre-commit", "git add -A")
    project.write("a.txt", project.read("a.txt").replace("line 1\n", "staged\n"))
    project.write("mine.txt", "staged\n")
    project.git("add", "a.txt", "mine.txt")
    project.write("a.txt", project.read("a.txt").replace("line 9\n", "unstaged\n"))
    project.write("notes.txt", "untracked\n")
    before = [project.git("show", ":a.txt"), project.read("a.txt")]
    ship(finished)
    assert [project.git("show", ":a.txt"), project.read("a.txt")] == before
    assert project.git("status", "--porcelain") == "MM a.txt\nA  mine.txt\n?? notes.txt"
    assert project.git("show", "HEAD:a.txt") == f"{LINES}T1\nT2"


@pytest.mark.parametrize("tidy", [["reset", "-q"], ["add", "-A"]])
def test_it_does_not_matter_what_the_index_holds(finished, project, tidy):
    project.git(*tidy)
    project.write(finished.plan, project.read(finished.plan) + "\nA note.\n")
    ship(finished)
    assert len(subjects(project)) == 3 and project.git("status", "--porcelain") == ""


@pytest.mark.parametrize("ending", ["echo Not that. >&2; exit 1", 'kill -KILL "$SHIPPER"; exit 1'])
def test_it_goes_on_after_a_refusal_or_a_kill(finished, project, ending):
    ending = ending.replace('"$SHIPPER"', f'"$(cat "{project.top}/.git/pid")"')
    hook(project, "commit-msg", f'if grep -q T2 "$1"; then {ending}; fi')
    script = 'echo $$ > .git/pid; exec "$@"'
    command = ["sh", "-c", script, "sh", sys.executable, "-m", "msd_tools.cli.check", "ship"]
    env = os.environ | {"PYTHONPATH": str(ROOT)}
    done = subprocess.run(
        [*command, finished.plan, *messages()], cwd=project.top, env=env, capture_output=True
    )
    assert done.returncode == -9 or b"Not that." in done.stdout
    assert subjects(project) == ["Do T1"] and project.git("show", ":a.txt") == f"{LINES}T1\nT2"
    hook(project, "commit-msg", "true")
    ship(finished)
    assert subjects(project) == ["Do T1", "Do T2", "Do plan"]
    assert project.git("status", "--porcelain") == ""


@pytest.mark.parametrize("ending", ["git add a.txt", "git diff --quiet"])
def test_what_a_formatter_rewrites_is_committed_and_reaches_the_files(finished, project, ending):
    hook(project, "pre-commit", f"sed 's/^T/task /' a.txt > .git/new; cp .git/new a.txt; {ending}")
    ship(finished, "T1", *messages("T1"))
    ship(finished)
    assert project.git("show", "HEAD~2:a.txt") == f"{LINES}task 1"
    assert project.read("a.txt") == f"{LINES}task 1\ntask 2\n"
    assert project.git("status", "--porcelain") == ""


def test_one_commit_can_satisfy_a_hook_that_only_the_finished_code_does(finished, project):
    hook(project, "pre-commit", "grep -q T2 a.txt")
    assert refusal(finished).code == "commit_refused"
    ship(finished, "--squash", *messages("all"))
    assert subjects(project) == ["Do all"] and project.git("status", "--porcelain") == ""


@pytest.mark.skipif(not shutil.which("ssh-keygen"), reason="needs ssh-keygen")
def test_the_identity_key_and_branch_are_this_repositorys(finished, project, tmp_path, monkeypatch):
    subprocess.run(["ssh-keygen", "-qt", "ed25519", "-N", "", "-f", tmp_path / "key"], check=True)
    (tmp_path / "work").write_text(
        f"[user]\nname = Work\nemail = work@example.invalid\nsigningKey = {tmp_path}/key\n"
        "[gpg]\nformat = ssh\n[commit]\ngpgSign\n"
    )
    (tmp_path / "all").write_text(f'[includeIf "gitdir:{project.top}/"]\npath = work\n')
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "all"))
    hook(project, "pre-commit", 'test "$(git branch --show-current)" = topic')
    assert finished.msd("git", "commits", finished.plan)["needs_branch"]
    project.git("switch", "-qc", "topic")
    ship(finished)
    commit = project.git("cat-file", "commit", "HEAD")
    assert "author Work <" in commit and "BEGIN SSH SIGNATURE" in commit


def test_an_unfinished_run_ships_only_named_tasks_that_passed(run, project):
    run.start()
    run.build("T1")
    run.approve("T1")
    run.build("T2")
    assert refusal(run).code == "running"
    run.msd("run", "pause", run.plan)
    assert "These have passed: T1." in refusal(run).hint
    assert refusal(run, "T2", *messages()).code == "not_passed"
    ship(run, "T1", *messages())
    assert subjects(project) == ["Do T1"]
    assert project.git("diff", "--", "a.txt").endswith("+T2")


def test_bad_input_commits_nothing(finished, project):
    head, index = project.git("rev-parse", "HEAD"), project.git("write-tree")
    assert refusal(finished, *messages("T1")).code == "no_message"
    assert refusal(finished, "T2", *messages()).code == "conflict"
    assert refusal(finished, "T9").code == "unknown_task"
    finished.msd("clean")
    assert refusal(finished).code == "no_change"
    assert (project.git("rev-parse", "HEAD"), project.git("write-tree")) == (head, index)


def test_what_the_user_committed_is_not_committed_again(finished, project):
    project.git("commit", "-qm", "By hand")
    assert due(finished) == [[]]


def test_a_phase_is_committed_already(project):
    run = Driver(project, write_phase(project, {"01-01": {"files": ["a.txt"]}}))
    project.commit()
    run.start()
    run.finish()
    project.write(".planning/notes.md", "Mine.\n")
    assert due(run) == []


def test_allowing_msd_tools_runs_no_hook(finished, project):
    head = project.git("rev-parse", "HEAD")
    assert project.refusal("ship", finished.plan, *messages())["code"] == "usage"
    assert project.git("rev-parse", "HEAD") == head
