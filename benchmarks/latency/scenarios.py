"""The commands that grow with something other than a run's journal. Each takes that size."""

from __future__ import annotations

import json
import sys
from pathlib import Path

from benchmarks import projects
from benchmarks.latency.player import Player, do_the_work
from benchmarks.latency.timing import MSD_CHECK, SESSION, Timings
from msd_tools.plans.agent_spec.candidates import with_candidates
from msd_tools.store.paths import PLUGIN_ROOT

_SNAPSHOT = (
    f"import sys; sys.path.insert(0, {str(PLUGIN_ROOT)!r}); "
    "from msd_tools.repo import git, snapshots; snapshots.snapshot(git.Repo('.'))"
)


def eager_checklist(top: Path, steps: int) -> Timings:
    """Its first few agents and checks."""
    projects.checklist_project(top, steps)
    player = Player(top, projects.CHECKLIST)
    player.msd("preview PLAN --schedule eager")
    player.msd("run start PLAN --schedule eager")
    player.play(min(steps, 7))
    player.msd("status PLAN")
    return player.timings


def phase(top: Path, plans: int) -> Timings:
    projects.write(top, ".msd/config.yaml", "checks: ['true']\n")
    projects.planning_project(top, 1, plans)
    player = Player(top, ".planning/phases/01-part-1")
    timings = player.timings
    timings.msd("status", note=", with no plan")
    timings.msd("resolve-model", "msd-executor")
    timings.msd("state get")
    timings.msd("state update", "Status", "Planning")
    timings.msd("state patch", "--Status", "Ready to execute")
    timings.msd("state advance-plan")
    timings.msd("git commit-docs", "-m", "Update the state", ".planning")
    _commit_and_ask(player)
    projects.write(top, ".planning/ROADMAP-DRAFT.md", "### Phase 2: Refunds\n**Goal**: Refund.\n")
    timings.msd("roadmap add")
    timings.msd("roadmap remove", "2")
    player.msd("run pause PLAN")
    projects.finish_first_phase(top, plans)
    timings.msd("roadmap complete", "v1.0", "--leave-open")
    return timings


def _commit_and_ask(player: Player) -> None:
    """The first executor commits its work, and then has a question."""
    due = json.loads(player.msd("run start PLAN"))
    while due["actions"][0]["do"] == "shell":
        due = json.loads(player.check(due["actions"][0]))
    task, ticket = due["actions"][0]["task"], due["actions"][0]["ticket"]
    player.msd("run brief PLAN", ticket)
    run = player.run
    do_the_work(player.top, run, run.tickets[ticket])
    player.msd("git commit PLAN", task, "-m", "Build it", *run.tasks[task].spec.paths)
    asks = {"status": "needs_input", "summary": "Half done.", "question": "In which currency?"}
    player.msd("run report PLAN", ticket, stdin=json.dumps(asks))
    [question] = player.run.questions.values()
    player.msd("run answer PLAN", question.id, question.options[0].id, "--text", "Euros")


def repository(top: Path, files: int) -> Timings:
    """With 20 files edited and 20 new. A review prepares two gates' copies, each of two trees."""
    projects.write(top, ".msd/config.yaml", "checks: ['true']\n")
    projects.many_files(top, files)
    player = Player(top)
    timings = player.timings
    for repeat in range(5):
        _edit_files(top, repeat)
        timings.run("Snapshot", sys.executable, "-I", "-c", _SNAPSHOT)
    timings.msd("review start", "--base", "HEAD", note=", making the gates' copies")
    _edit_files(top, 5)
    started = timings.msd("review start", "--base", "HEAD", note=", reusing the copies")
    for action in json.loads(started)["actions"]:
        if action["do"] == "agent":
            timings.msd("review report", action["ticket"], '{"findings": [], "criteria": []}')
    timings.run("`msd-check review`", MSD_CHECK, "review", "checks", "--", "true")
    timings.msd("review result")
    _allow(player)
    return timings


def _allow(player: Player) -> None:
    """`allow` adds only the rules that a hook has had the user asked about."""
    for _ in range(3):
        player.hook("a command is typed", "UserPromptExpansion", "typed", command_name="msd-run")
    call = {"tool_name": "Bash", "tool_input": {"command": "msd-tools allow 'Bash(true)'"}}
    player.hook("ask about rules", "PreToolUse", "approve", permission_mode="default", **call)
    player.timings.msd("allow", "Bash(true)")


def _edit_files(top: Path, version: int) -> None:
    for number in range(20):
        for path in (f"src/0/0/{number}.py", f"new/{number}.py"):
            projects.write(top, path, f"VALUE = {number, version}\n")


def history(top: Path, records: int) -> Timings:
    """That many messages in the conversation, and rule candidates from past runs."""
    projects.sdd_project(top, 4, 1000)
    found = [{"signal": "convention_drift", "evidence": f"Name {n}"} for n in range(records)]
    candidates = str(Path(projects.SDD_PLAN).with_name("rule-candidates.md"))
    projects.write(top, candidates, with_candidates("", "orders", found))
    projects.write(top, f"claude/projects/orders/{SESSION}.jsonl", projects.transcript(records))
    timings = Timings(top)
    timings.msd("rules mine")
    timings.msd("budget", "1000000", "--since", "0", CLAUDE_CONFIG_DIR=str(top / "claude"))
    return timings
