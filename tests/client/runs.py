"""Small plans, and ways to look at and to disturb a run in the real client."""

import json
import threading

from msd_tools.demo.api import ApiError
from msd_tools.engine.journal import all_runs
from tests.plans.agent_spec.features import written

FEATURE = "docs/specs/features/loja/v1"
PLAN = f"{FEATURE}/task_plan.md"
COMMAND = f"/agent-spec-sdd-run-tasks {PLAN}"
STREAM = ("--output-format", "stream-json", "--verbose")


def write_plan(project, *tasks, gates="none", check=None):
    """Independent tasks, each of which creates src/ID.py."""
    feature = written(project, **{task: {} for task in tasks})
    for task in tasks:
        feature.replace(f"tasks/{task}.md", "- **Status**", f"- **gates**: {gates}\n- **Status**")
    if check:
        project.write(".msd/config.yaml", json.dumps({"checks": [check]}))
    project.commit()
    return feature


def run_of(project):
    [run] = all_runs(project.top)
    return run


def staged(project):
    return set(project.git("diff", "--cached", "--name-only").splitlines())


def spawned(rig):
    """The first request of each ticket."""
    return [request for request in rig.requests if request.starts_ticket]


def heard_by(rig, role):
    return "\n".join(request.news for request in rig.requests_of(role))


def messages(stream):
    return [json.loads(line) for line in stream.splitlines() if line.startswith("{")]


def notices(stream):
    """What hooks showed the user."""
    return "\n".join(m["content"] for m in messages(stream) if m.get("subtype") == "informational")


def calls_in(reply, name):
    blocks = [] if isinstance(reply, ApiError) else reply
    return [block for block in blocks if block.get("name") == name]


def instruction_bytes(rig):
    """The skill, the plugin's agent descriptions, and the words around each answer of a hook."""
    request = rig.requests_of("orchestrator")[-1]
    blocks = (block.get("text", "") for block in request.body["messages"][0]["content"])
    [skill] = [block for block in blocks if "## The loop" in block]
    assert "FASE 5" in skill and "!`" not in skill
    lines = f"{request.system}\n{request.text}".splitlines()
    agents = [line for line in lines if line.startswith("- msd:")]
    hooks = [line.partition("{")[0] for line in lines if 'MSD next: {"' in line]
    return len("".join([skill, *agents, *set(hooks)]).encode())


class Holding:
    """A model whose first executors create their file and then wait for `release`."""

    def __init__(self, model, how_many=1):
        self.model, self.left = model, how_many
        self.held, self.release = threading.Semaphore(0), threading.Event()

    def __call__(self, request):
        if request.role == "executor" and self.left and "created successfully" in request.news:
            self.left -= 1
            self.held.release()
            self.release.wait(600)
        return self.model(request)

    def wait(self):
        assert self.held.acquire(timeout=300), "no executor came"
