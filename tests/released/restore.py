"""Rebuilds a repository in which a released MSD ran, from its folder in runs/."""

import hashlib
import json
import os
import re
import subprocess
from pathlib import Path

from tests.engine.driver import Driver
from tests.support import Project

RUNS = Path(__file__).parent / "runs"
NAMES = sorted(path.parent.name for path in RUNS.glob("*/journal.jsonl"))


def expected_of(name):
    return json.loads((RUNS / name / "expected.json").read_bytes())


def released_key(text):
    """The release's name for a run's folder and for its refs, whatever MSD calls them today."""
    readable = re.sub(r"[^A-Za-z0-9]+", "-", text).strip("-")[-48:].lstrip("-")
    return f"{readable}-{hashlib.sha256(os.fsencode(text)).hexdigest()[:8]}"


def restore(name, top):
    """Put the run at `top`, as if the release had made it there, and return its driver."""
    expected = expected_of(name)
    top.mkdir()
    project = Project(top.resolve())
    _restore_git(project, RUNS / name, expected["plan"])
    _restore_msd_files(project, RUNS / name, expected["plan"])
    return ReleasedDriver(project, expected)


def _restore_git(project, source, plan):
    namespace = released_key(f"{project.top}/{plan}")
    stream = (source / "repository.fast-export").read_bytes()
    stream = stream.replace(b"refs/msd/@NAMESPACE@/", f"refs/msd/{namespace}/".encode())
    project.git("init", "-qb", "main", "--object-format=sha1")
    subprocess.run(["git", "fast-import", "--quiet"], cwd=project.top, input=stream, check=True)
    project.git("read-tree", "--reset", "-u", "refs/fixture/files")
    project.git("read-tree", "--reset", "refs/fixture/index")
    project.git("update-ref", "-d", "refs/fixture/files")
    project.git("update-ref", "-d", "refs/fixture/index")


def _restore_msd_files(project, source, plan):
    def read(file):
        top_in_json = json.dumps(str(project.top))[1:-1]
        return (source / file).read_text("utf-8").replace("@TOP@", top_in_json)

    project.write(f".git/msd/runs/{released_key(plan)}/journal.jsonl", read("journal.jsonl"))
    for path, text in json.loads(read("git-folder.json")).items():
        written = project.write(f".git/{path}", text)
        if path.startswith("hooks/"):
            written.chmod(0o755)


class ReleasedDriver(Driver):
    """Knows the tasks as the release grouped them, and asks only the commands about the run."""

    def __init__(self, project, expected):
        super().__init__(project, expected["plan"])
        self.expected = expected

    def status(self):
        return self.msd("status", self.plan, "--json")

    def steps(self):
        return {task["id"]: task["step"] for task in self.status()["tasks"]}

    def usual_edits(self, task):
        edits = {}
        for path in self.expected["task_files"][task]:
            old = self.project.read(path) if (self.project.top / path).exists() else ""
            edits[path] = f"{old}{task}\n"
        return edits

    def answer(self, option=None, text=""):
        """Choose what lets the run go on, where the recommended answer would stop it."""
        for onward in ("more", "confirm"):
            if option is None and onward in self.options:
                option = onward
        return super().answer(option, text)

    def resume(self):
        self.start(check=None)
        return self.finish()
