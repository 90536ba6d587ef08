"""Taking each case through a real run, up to the point where the gates would be asked."""

from __future__ import annotations

import hashlib
import json
import os
import shlex
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from benchmarks.gates.bench import GATES, Bench
from benchmarks.gates.cases import PLANS, Case, write_files
from benchmarks.gates.wording import TEMPLATES, render
from msd_tools.engine.journal import all_runs
from msd_tools.engine.journal_format import encode
from msd_tools.errors import Json, MsdError
from msd_tools.store import frontmatter
from msd_tools.store.files import read_text, write_atomic
from msd_tools.store.paths import PLUGIN_ROOT, find_top
from msd_tools.store.roles import GATE_AGENTS

PLAN = f"{PLANS}features/change/v1"


def definition(gate: str) -> str:
    """What the gate's agent is told, without the frontmatter that only the host reads."""
    text = read_text(PLUGIN_ROOT / "agents" / f"{GATE_AGENTS[gate].removeprefix('msd:')}.md")
    return text[frontmatter.split(text)[1] :].strip()


def definitions_hash() -> str:
    return hashlib.sha256("\0".join(map(definition, GATES)).encode()).hexdigest()[:12]


def prepare(cases: list[Case], bench: Bench, show: Callable[[str], None]) -> None:
    if find_top(bench.top):
        problem = "is inside a git repository, where a reviewer could find the answer keys"
        raise MsdError("bad_work", problem, "Name another folder with --work.", str(bench.top))
    if bench.top.exists() and any(bench.top.iterdir()):
        hint = "Delete it, or name another folder with --work."
        raise MsdError("bad_work", "is not empty", hint, str(bench.top))
    (bench.top / "reports").mkdir(parents=True)
    checks = {}
    for case in sorted(cases, key=lambda case: case.alias):
        checks[case.alias] = _prepare_case(case, bench)
        show(f"prepared {len(checks)} of {len(cases)}")
    bench.write_manifest({"definitions": definitions_hash(), "checks": checks})


def _prepare_case(case: Case, bench: Bench) -> Json:
    """Writes the prompts, and returns what the checks found."""
    top = bench.repository(case.alias)
    actions = _hand_in(case, top)
    events = list(map(encode, all_runs(top)[0].events))
    # The baseline may be red, since a task may bring the project's first tests.
    results = [e["result"] for e in events if e["event"] == "check_ran" and e["task"] == "T1"]
    if not all(result["green"] for result in results):
        raise MsdError("bad_case", f"the tests of {case.name} fail", "Run `validate` to see why.")

    def write_prompt(reviewer: str, template: str, **facts: str) -> None:
        report = bench.report(case.alias, reviewer)
        text = render(template, top=top, report=report, **facts)
        write_atomic(bench.prompt(case.alias, reviewer), text)

    patch = Path(_msd(top, "git", "diff", PLAN, "T1")["patch_path"])
    write_prompt("baseline", "baseline.md", patch=read_text(patch))
    for action in (each for each in actions if each.get("role") in GATES):
        brief = read_text(Path(_msd(top, "run", "brief", PLAN, action["ticket"])["brief_path"]))
        # That section is only for runs without hooks, and here the report goes to a file.
        brief = brief.rpartition("\n## Filing\n")[0]
        write_prompt(action["role"], "gate.md", definition=definition(action["role"]), brief=brief)
    inspected = next(event for event in events if event["event"] == "inspected")
    return {"blocking": inspected["proofs"], "leads": inspected["leads"]}


def _hand_in(case: Case, top: Path) -> list[Json]:
    """Opens a run of one task, plays its executor, and returns the actions due next."""
    facts = {
        "case": case,
        "created": [path for path in case.after if path not in case.before],
        "changed": [path for path in case.after if path in case.before],
    }
    plan = {
        f"{PLAN}/task_plan.md": render("plan.md", **facts),
        f"{PLAN}/tasks/T1.md": render("task.md", **facts),
    }
    write_files(top, case.before | plan)
    for words in ("init -qb main", "add -A", "commit -qm Start"):
        _call(top, "git", *words.split())
    options = ["--executor", "default", "--yes", "--schedule", "eager", "--test-command", case.test]
    [executor] = _run_checks(top, _msd(top, "run", "start", PLAN, *options))
    _msd(top, "run", "brief", PLAN, executor["ticket"])
    write_files(top, case.after)
    report = read_text(TEMPLATES / "executor.json")
    return _run_checks(top, _msd(top, "run", "report", PLAN, executor["ticket"], stdin=report))


def _run_checks(top: Path, answer: Json) -> list[Json]:
    """Runs every check that falls due, and returns the actions left after them."""
    while check := next((each for each in answer["actions"] if each["do"] == "shell"), None):
        program, *words = shlex.split(check["command"])
        answer = _msd(top, *words, program=program)
    return list(answer["actions"])


def _msd(top: Path, *words: str, program: str = "msd-tools", stdin: str = "") -> Json:
    answer: Json = json.loads(_call(top, str(PLUGIN_ROOT / "bin" / program), *words, stdin=stdin))
    return answer


def _call(top: Path, *command: str, stdin: str = "") -> str:
    # The user's git settings and a surrounding Claude Code session would both change the run.
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(("GIT_", "CLAUDE"))}
    env = inherited | {
        "GIT_CONFIG_GLOBAL": str(TEMPLATES / "gitconfig"),
        "GIT_CONFIG_NOSYSTEM": "1",
        "MSD_PYTHON": sys.executable,
    }
    done = subprocess.run(
        command, cwd=top, env=env, input=stdin, capture_output=True, encoding="utf-8"
    )
    if done.returncode:
        problem = f"`{shlex.join(command)}` failed: {(done.stdout + done.stderr).strip()}"
        raise MsdError("run_failed", problem, file=str(top))
    return done.stdout
