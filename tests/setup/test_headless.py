"""`msd-tools exec`, and the GitHub workflow around it."""

import json
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler

import pytest
import yaml

from msd_tools.demo.api import text
from msd_tools.demo.example import PLAN
from tests.client import test_review_and_ship as reviews
from tests.scripted.agents import Turn
from tests.scripted.model import ScriptedModel
from tests.scripted.orchestrator import USAGE_LIMIT
from tests.support import ROOT, Project

TOOLS = ROOT / "bin" / "msd-tools"
PERMISSIONS = ("--permission-mode", "acceptEdits", "--allow", "Bash(msd-check *)")
FAULT = {"severity": "high", "category": "logic", "file": "a", "problem": "Wrong.", "fix": "Mend."}


@pytest.fixture(autouse=True)
def short_plan(rig, example):
    """The example's first two tasks, for a user who has no permission rules."""
    rows = example.read(PLAN).splitlines(keepends=True)
    example.write(
        PLAN, "".join(r for r in rows if not r.startswith(("| T3", "| T4", "| T5", "| T6")))
    )
    for number in range(3, 7):
        (example.top / PLAN).with_name("tasks").joinpath(f"T{number}.md").unlink()
    example.commit()
    rig.model = ScriptedModel(example.top)
    (rig.home / ".claude" / "settings.json").unlink()


def execute(rig, *arguments):
    done = rig.run(TOOLS, "exec", *arguments)
    assert "Traceback" not in done.stderr, done.stderr
    return done.returncode, json.loads(done.stdout)


def test_a_usage_limit_pauses_and_the_same_command_completes(rig, example):
    rig.model = ScriptedModel(example.top, {"T2": {"qa": [Turn(error=USAGE_LIMIT)]}})
    code, result = execute(rig, PLAN, *PERMISSIONS, "--no-wait")
    assert (code, result["state"]) == (4, "paused")
    for _ in range(2):
        code, result = execute(rig, PLAN, *PERMISSIONS)
        assert (code, result["state"], result["denied"]) == (0, "completed", [])
    assert "tab/shares.py" in example.git("diff", "--cached", "--name-only")


def test_a_usage_limit_is_waited_out(rig, monkeypatch):
    def end_headers(self):
        self.send_header("retry-after", "65")  # Left to itself, the client waits up to a minute.
        usual(self)

    usual = BaseHTTPRequestHandler.end_headers
    monkeypatch.setattr(BaseHTTPRequestHandler, "end_headers", end_headers)
    model, refusals = rig.model, [replace(USAGE_LIMIT, retry=True)]
    rig.model = lambda r: refusals.pop() if refusals and r.role == "orchestrator" else model(r)
    done = rig.run(TOOLS, "exec", PLAN, *PERMISSIONS)
    assert done.returncode == 0 and "MSD: waiting" in done.stderr, done.stdout + done.stderr


def test_a_review_exits_with_its_verdict_and_never_an_earlier_one(rig, example, monkeypatch):
    monkeypatch.setattr(reviews, "run_checklist", lambda stage, steps: iter(()))
    example.git("branch", "-M", "main")
    example.git("switch", "-qc", "work")
    example.write("a.txt", "wrong\n")
    example.commit()
    rig.env = {"CLAUDE_CODE_DISABLE_BACKGROUND_TASKS": "1"}
    rig.model = reviews.StageWithGates(example.top, {"msd-review": reviews.review})
    arguments = ("/msd-review main", *PERMISSIONS)
    code, result = execute(rig, *arguments)
    assert (code, result["findings"][0]["problem"]) == (3, "It's wrong.")
    assert rig.model.arguments == "main --report-only"
    rig.model = lambda request: [text("All is well.")]
    code, result = execute(rig, *arguments)
    assert (code, result["error"]["code"]) == (1, "not_reviewed")


def test_the_files_decide_how_an_autonomous_run_ended(rig, example):
    assert execute(rig, "/msd-autonomous", *PERMISSIONS)[1]["error"]["code"] == "no_phase"
    assert execute(rig, "/msd-autonomous soon", *PERMISSIONS)[0] == 2
    boxes = "- [x] **Phase 1: One**\n- [ ] **Phase 2: Two**\n"
    example.write(".planning/ROADMAP.md", f"{boxes}\n### Phase 1: One\n\n### Phase 2: Two\n")
    rig.model = lambda request: [text("All is well.")]
    code, result = execute(rig, "/msd-autonomous", *PERMISSIONS, "--max-tokens", "9")
    assert (code, [each["number"] for each in result["open"]]) == (4, ["2"])
    assert "Arguments: --max-tokens 9" in rig.requests_of("orchestrator")[0].text
    assert execute(rig, "/msd:msd-autonomous 1", *PERMISSIONS)[0] == 0


def test_three_rejections_exit_as_blocked(rig, example):
    rig.model = ScriptedModel(example.top, {"T2": {"qa": [Turn(report={"findings": [FAULT]})] * 3}})
    code, result = execute(rig, PLAN, *PERMISSIONS)
    assert (code, result["state"]) == (3, "blocked")


def test_it_allows_nothing_that_the_user_did_not(rig):
    code, result = execute(rig, PLAN, "--permission-mode", "acceptEdits")
    assert (code, result["state"]) == (4, "paused")
    assert result["denied"][0].startswith("Bash(msd-check ")
    assert rig.requests_of("executor") == []


def test_options_reach_the_run_and_the_client(rig):
    code, result = execute(rig, PLAN, *PERMISSIONS, "--max-tokens", "1", "--", "--model", "haiku")
    assert (code, result["state"]) == (4, "paused") and "token" in result["reason"]
    assert "haiku" in rig.requests_of("orchestrator")[0].model


def test_a_client_that_cannot_start_is_an_error(rig):
    rig.model = lambda request: USAGE_LIMIT
    code, result = execute(rig, PLAN, *PERMISSIONS, "--no-wait")
    assert (code, result["error"]["code"]) == (1, "not_started")
    assert USAGE_LIMIT.message in result["error"]["message"]


def test_bad_arguments_cost_nothing(rig):
    assert execute(rig, "nowhere", *PERMISSIONS)[1]["error"]["code"] == "no_plan"
    assert execute(rig, PLAN)[0] == 2
    assert rig.requests == []


def test_a_cancelled_job_stops_the_client_and_is_paused(rig):
    model, reached, released = rig.model, threading.Event(), threading.Event()

    def stalling(request):
        if request.role == "executor":
            reached.set()
            released.wait(120)
        return model(request)

    rig.model = stalling
    job = rig.spawn(TOOLS, "exec", PLAN, *PERMISSIONS)
    assert reached.wait(120)
    job.terminate()
    output, _ = job.communicate(timeout=60)
    released.set()
    assert (job.returncode, json.loads(output)["state"]) == (4, "paused")


@pytest.fixture
def origin(example, tmp_path):
    example.git("clone", "-q", "--bare", ".", str(tmp_path / "origin"))
    example.git("remote", "add", "origin", str(tmp_path / "origin"))
    return Project(tmp_path / "origin")


def run_workflow(rig, example, tmp_path):
    """Run the workflow's shell steps, and return the names of those that failed."""
    rig.env = {
        "PATH": f"{rig.environment['PATH']}:{TOOLS.parent}",
        "PLAN": PLAN,
        "BRANCH": "msd/1",
        "RUNNER_TEMP": str(tmp_path),
        "GITHUB_SHA": example.git("rev-parse", "HEAD"),
        "GITHUB_STEP_SUMMARY": str(tmp_path / "summary.md"),
    }
    steps = yaml.safe_load((ROOT / "examples/github/msd.yml").read_text())["jobs"]["plan"]["steps"]
    failed = []
    for step in steps:
        if "run" in step and not step["name"].startswith("Install"):
            done = rig.run("bash", "-e", "-c", step["run"])
            print(done.stdout, done.stderr)
            if done.returncode:
                failed.append(step["name"])
    return failed


def files_in(repository, commit):
    return repository.git("show", "--name-only", "--format=", commit).split()


def test_the_workflow_returns_a_branch_and_a_report(rig, example, origin, tmp_path):
    example.write("deploy-login.txt", "left by an earlier step")
    assert run_workflow(rig, example, tmp_path) == []
    built = files_in(origin, "msd/1~")
    assert built == ["tab/money.py", "tab/shares.py", "tests/test_money.py", "tests/test_shares.py"]
    assert "A Fazer" not in origin.git("show", f"msd/1:{PLAN}")
    assert "deploy-login.txt" not in origin.git("ls-tree", "-r", "msd/1")
    assert origin.git("branch", "--list", "msd/*") == "msd/1"
    assert "Share an expense" in (tmp_path / "summary.md").read_text()


def test_the_bundle_has_blocked_work_when_the_push_is_refused(rig, example, origin, tmp_path):
    rig.model = ScriptedModel(example.top, {"T2": {"qa": [Turn(report={"findings": [FAULT]})] * 3}})
    origin.write("hooks/pre-receive", "#!/bin/sh\nexit 1\n").chmod(0o755)
    for stray in ("gha-creds-1.json", "deploy-login.txt"):
        example.write(stray, "a stray credential")
    assert run_workflow(rig, example, tmp_path) == ["Run the plan", "Push the branches"]
    origin.git("fetch", str(tmp_path / "out/work.bundle"), "refs/heads/*:refs/heads/*")
    assert files_in(origin, "msd/1~") == ["tab/money.py", "tests/test_money.py"]
    assert files_in(origin, "msd/1-unfinished") == ["tab/shares.py", "tests/test_shares.py"]
    assert "stray credential" not in origin.git("log", "--all", "--patch")
