"""Claude Code's side of the hooks: its events, piped into the real launcher."""

import json
import os
import subprocess
import sys

from msd_tools.engine.journal import read_run
from tests.support import ROOT

DONE = json.dumps({"status": "done", "summary": "Built."})
APPROVED = json.dumps({"findings": [], "criteria": [{"id": "AC-1", "met": True, "evidence": "x"}]})


def verdict(answer):
    """`allow`, `deny` or None."""
    return answer.get("hookSpecificOutput", {}).get("permissionDecision")


def advice(answer):
    """Why a call was refused, or nothing if the hook let it be."""
    assert verdict(answer) == "deny" or answer == {}, answer
    return answer.get("hookSpecificOutput", {}).get("permissionDecisionReason", "")


def due_in(answer):
    context = answer.get("reason") or answer["hookSpecificOutput"]["additionalContext"]
    return json.loads(context.partition("MSD next: ")[2])


class Session:
    def __init__(self, project, cache, name="first"):
        self.project, self.cache, self.name = project, cache, name
        self.plan = ""

    def another(self, name):
        other = Session(self.project, self.cache, name)
        other.plan = self.plan
        return other

    @property
    def run(self):
        return read_run(self.project.top, self.plan)

    @property
    def is_open(self):
        return (self.project.top / ".git/msd/open").exists()

    def launch(self, *arguments, stdin=""):
        env = {"MSD_PYTHON": sys.executable, "XDG_CACHE_HOME": str(self.cache)}
        return subprocess.run(
            [ROOT / "bin/msd-tools", *arguments],
            input=stdin,
            cwd=self.project.top,
            env={**os.environ, **env, "CLAUDE_CODE_SESSION_ID": self.name},
            capture_output=True,
            encoding="utf-8",
        )

    def msd(self, *arguments):
        done = self.launch(*arguments)
        assert done.returncode == 0, done.stdout + done.stderr
        return json.loads(done.stdout)

    def event(self, name, hook="open", **fields):
        usual = {
            "hook_event_name": name,
            "session_id": self.name,
            "cwd": str(self.project.top),
            "transcript_path": str(self.project.top.parent / f"{self.name}.jsonl"),
        }
        done = self.launch("hook", hook, stdin=json.dumps(usual | fields))
        assert (done.returncode, done.stderr) == (0, "")
        return json.loads(done.stdout or "{}")

    def start(self, plan, *options):
        """Type the command and open the run. Returns the first actions."""
        self.plan = plan
        self.event("UserPromptExpansion", "typed", command_name="msd:msd-run")
        return self.msd("run", "start", plan, *options)["actions"]

    def due(self):
        return self.msd("run", "next", self.plan)["actions"]

    def call(self, tool, agent=None, hook="open", **arguments):
        return self.event("PreToolUse", hook, tool_name=tool, tool_input=arguments, agent_id=agent)

    def bash(self, command, agent=None):
        return self.call("Bash", agent, command=command)

    def write(self, path, agent=None):
        return self.call("Write", agent, file_path=str(self.project.top / path), content="")

    def dispatch(self, action, **arguments):
        call = {"description": "Work", "prompt": action["prompt"], **arguments}
        use = f"use-{action['ticket']}"
        return self.event("PreToolUse", tool_name="Agent", tool_input=call, tool_use_id=use)

    def returned(self, action, **response):
        use = f"use-{action['ticket']}"
        return self.event("PostToolUse", tool_name="Agent", tool_use_id=use, tool_response=response)

    def spawn(self, action):
        """Start a background agent, and return its id."""
        assert verdict(self.dispatch(action)) == "allow"
        agent = f"agent{len(self.run.events)}"
        assert self.returned(action, status="async_launched", agentId=agent) == {}
        return agent

    def finish(self, agent, report, **fields):
        fields = {"background_tasks": running(agent), "agent_type": "general-purpose", **fields}
        return self.event("SubagentStop", agent_id=agent, last_assistant_message=report, **fields)

    def notify(self, task, status="completed", summary=""):
        prompt = f"<task-notification>\n<task-id>{task}</task-id>\n<status>{status}</status>\n"
        return self.event("UserPromptSubmit", prompt=f"{prompt}<summary>{summary}</summary>")

    def stop(self, *tasks):
        return self.event("Stop", background_tasks=running(*tasks))

    def build(self, action):
        """An executor's whole life. Returns the actions that follow it."""
        agent = self.spawn(action)
        self.project.write(f"src/{action['task']}.py", "built = True\n")
        self.finish(agent, DONE)
        return due_in(self.notify(agent))["actions"]


def running(*tasks):
    return [{"id": task, "type": "subagent", "status": "running"} for task in tasks]
