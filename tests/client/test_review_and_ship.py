"""Review, ship and debt in the real client. Every command is cut from the skill's own text."""

import json
import re

import pytest

from msd_tools.demo.api import text, tool
from tests.client import workflow_agents as agents
from tests.client.test_workflows import TextFile, User
from tests.client.workflow_stage import Stage
from tests.engine.driver import Driver, all_met, finding
from tests.engine.plans import task, write_phase, write_sdd

FIXES = ".msd-plans/fixes.md"


class StageWithGates(Stage):
    """Also plays the gates of a review, which read their brief and file as it says."""

    def __call__(self, request):
        found = re.search(r"Your brief is the file (.*\.md)\. ", request.heard[0])
        if not (request.agent_id and found):
            return super().__call__(request)
        with self._lock:
            if request.agent_id in self._threads:
                return self._threads[request.agent_id].send(request)
            self._threads[request.agent_id] = gate(found[1])
            return next(self._threads[request.agent_id])


def gate(brief_path):
    brief = yield from agents.read(brief_path)
    patch = yield from agents.read(re.search("(?m)^Patch: (.*)", brief)[1])
    after, scratch = re.findall("(?m)^(?:After|Scratch): (.*)", brief)
    assert "+wrong" in patch and "wrong" in (yield from agents.read(f"{after}/a.txt"))
    yield from agents.write(f"{scratch}/probe.py", "print(1)\n")
    report = {"findings": [finding(problem="It's wrong.")], "criteria": all_met(brief)}
    command = re.search("`(msd-tools review report .*?)`", brief)[1]
    filed = json.dumps(report).replace("'", r"\u0027")
    yield from agents.call("Bash", command=command.replace("JSON", filed))
    yield [text("It is filed.")]


def run_checklist(stage, steps):
    form = yield from agents.read(re.search(r"`(/[^`]+/checklist.md)`", stage.skill)[1])
    boxes = "".join(f"- [ ] 1.{number} {step}\n" for number, step in enumerate(steps, 1))
    yield from agents.write(stage.top / FIXES, f"# Fixes\n\n## 1. Fixes\n\n{boxes}")
    stage.skill += form
    stage.note(f"write {FIXES}\n{boxes}".strip())
    checked = yield from stage.run("plan check .msd-plans", **{".msd-plans/NAME.md": FIXES})
    assert checked["problems"] == []
    yield from stage.hand_over(FIXES)


def review(stage):
    actions = (yield from stage.run("review start"))["actions"]
    calls = []
    for each in actions:
        if each["do"] == "shell":
            stage.note(f"$ {each['command']}")
            calls.append(tool("Bash", command=each["command"], timeout=each["timeout"]))
        else:
            stage.note(f"spawn {each['agent']} on {each['model']}: {each['prompt']}")
            given = {"prompt": each["prompt"], "model": each["model"]}
            calls.append(tool("Agent", description="Gate", subagent_type=each["agent"], **given))
    yield calls
    result = yield from stage.run("review result")
    stage.note(f"{result['state']}; checks: {[each['outcome'] for each in result['checks']]}")
    steps = [f"{each['id']}: {each['problem']} in `{each['file']}`" for each in result["findings"]]
    yield from run_checklist(stage, steps)


def ship(stage):
    words = {"PLAN": stage.arguments, "TASKS": []}
    due = yield from stage.run("git commits", **words)
    if due["needs_branch"]:
        yield from stage.bash("git switch", BRANCH="shop")
    given = [["-m", each["id"], f"Add {each['id']}"] for each in due["commits"]]
    news = yield from stage.bash("msd-check ship", **words, **{"-m": given}, ID=[], MESSAGE=[])
    if '"committed"' not in news:
        return "not permitted"
    body = yield from stage.bash("msd-tools report", **words)
    stage.note(body[body.index("## What changed") : body.index("## Checks")].strip())
    yield from stage.bash("git push", REMOTE=due["remotes"][0], BRANCH="shop")
    return stage.command("gh pr create", TITLE="Add a shop", BASE=due["base"])


def debt(stage):
    (search,) = re.findall(r"(?m)^git grep .*", stage.skill)
    found = yield from agents.call("Bash", command=search)
    items = re.findall(r"(?m)^(\S+\.md):\d+:(.*)", found)
    stage.note("\n".join(f"{file}: {line}" for file, line in items))
    yield from run_checklist(stage, [f"Mend `a.txt`; see `{items[0][0]}`"])


@pytest.fixture
def golden(snapshot):
    return snapshot.use_extension(TextFile)


@pytest.fixture
def user(project, open_rig):
    def made():
        dev = User(project, open_rig)
        scripts = {"msd-review": review, "msd-ship": ship, "msd-debt": debt}
        dev.stage = dev.rig.model = StageWithGates(project.top.resolve(), scripts)
        return dev

    return made


def test_review(project, user, golden):
    project.write(".msd/config.yaml", "checks: ['true']\n")
    project.commit()
    project.git("switch", "-qc", "topic")
    project.write("a.txt", "wrong\n")
    dev = user()
    dev.types("/msd:msd-review")

    assert dev.record == golden
    assert "- [x] 1.1" in project.read(FIXES)


@pytest.mark.parametrize("is_permitted", [True, False])
def test_ship(project, user, golden, tmp_path, is_permitted):
    project.git("init", "-q", "--bare", str(tmp_path / "remote"))
    project.git("remote", "add", "origin", str(tmp_path / "remote"))
    tasks = {"T1": task(["a.txt"]), "T2": task(modify=["a.txt"], deps=["T1"])}
    run = Driver(project, write_sdd(project, tasks))
    dev = user()
    rules = ["Bash(git *)", "Bash(msd-check *)" if is_permitted else "Bash(msd-tools *)"]
    settings = dev.rig.home / ".claude/settings.json"
    settings.write_text(json.dumps({"permissions": {"allow": rules}}))
    run.start()
    run.finish()
    dev.types(f"/msd:msd-ship {run.plan}")

    assert dev.record == golden
    assert (project.git("rev-parse", "HEAD") in project.git("ls-remote", "origin")) == is_permitted


def test_debt(project, user, golden):
    project.write(".msd/config.yaml", "checks: ['true']\n")
    project.write("tasks.md", "## 1. One\n\n- [ ] 1.1 Write `a.txt`\n")
    plans = {
        "tasks.md": [],
        write_sdd(project, {"T1": task(["b.txt"])}): [],
        write_phase(project, {"01-01": {"files": ["c.txt"]}}): ["--gates"],
    }
    project.commit()
    for plan, options in plans.items():
        run = Driver(project, plan)
        run.start(*options)
        (name,) = run.run.tasks
        run.build(name)
        run.judge(f"{name} qa", finding("low", problem=f"{name} has a vague name."))
        run.finish()
    dev = user()
    dev.types("/msd:msd-debt")

    assert dev.record == golden
