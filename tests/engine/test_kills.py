"""SIGKILL at every write of a run: one with a batch and a retry, and one with entangled tasks."""

import itertools
import os
import re
import shutil
import signal
from contextlib import suppress

import pytest

from msd_tools.repo.git import Repo
from tests.engine.driver import Driver, all_met, finding
from tests.engine.plans import SDD, task

SHARDS = 4
CHAIN_STEPS = ("T1-executor-2", "T2-qa-1", "answer")
"""The fix on top of a later task, the landing of both, and the set-aside."""
GIT_WRITES = {"update-index", "update-ref"}


class Killed(Exception):
    pass


class Mortal(Driver):
    """Runs each command in a process of its own, which dies at write number `fatal`."""

    fatal = None

    def execute(self, program, args, stdin):
        if self.fatal is None:
            return super().execute(program, args, stdin)
        reader, writer = os.pipe()
        if not (child := os.fork()):
            try:
                self.arm()
                os.write(writer, super().execute(program, args, stdin).encode())
            finally:
                os._exit(0)
        os.close(writer)
        with open(reader) as pipe:
            output = pipe.read()
        if os.WIFSIGNALED(os.waitpid(child, 0)[1]):
            raise Killed
        return output

    def arm(self):
        writes = itertools.count()

        def then_die(write, counts=lambda *_: True):
            def wrapped(*args, **options):
                result = write(*args, **options)
                if counts(*args) and next(writes) == self.fatal:
                    os.kill(os.getpid(), signal.SIGKILL)
                return result

            return wrapped

        os.fsync, os.replace = then_die(os.fsync), then_die(os.replace)
        Repo.attempt = then_die(
            Repo.attempt, lambda repo, verb, *_: verb in GIT_WRITES and not repo.index
        )


def commands(run, story):
    """Each step of the run, as a name and one call. Agents act on what they find."""
    yield "start", lambda: run.msd("run", "start", run.plan, *story.options)
    while run.due["state"] == "running":
        names, held = run.waiting, {}
        if "shell" in names:
            yield "shell", lambda: run.run_check(run.action("shell"))
            continue
        if "ask" in names:
            yield "answer", run.answer
            continue
        for name in story.first(names):
            yield "claim", lambda name=name, held=held: held.update({name: run.claim(name)})
        for name, ticket in held.items():
            step = ticket.rpartition("-")[0]
            yield step, lambda name=name, ticket=ticket: run.report(ticket, act(run, story, name))


def act(run, story, name):
    brief = run.briefs[name]
    if name.endswith("executor"):
        run.edit(story.edits(run, name.split()[0], is_fix="## To fix" in brief))
        return {"status": "done", "summary": "Built."}
    texts = [path.read_text() for path in run.gate_folder(name).glob("*.txt")]
    findings = [finding()] * any(f"{name.split()[0]} bug" in text for text in texts)
    return {"findings": findings, "criteria": all_met(brief)}


class Batch:
    """Two tasks side by side, of which one needs a fix."""

    options = ("--test-command", "true")
    tasks = {
        "T1": task(["T1.txt"], gates="[qa]", parallel=True),
        "T2": task(["T2.txt"], gates="[qa]", parallel=True),
    }
    config = ""
    ends = "completed", {"T1": 0, "T2": 1}, "start\n"

    def first(self, names):
        return names

    def edits(self, run, name, is_fix):
        return {f"{name}.txt": "T2 bug\n" if name == "T2" and not is_fix else "right\n"}


class Chain:
    """T1 is fixed on top of T2, and they land together. T3 is set aside, and takes T4 along."""

    options = ("--schedule", "eager")
    tasks = {
        f"T{n}": task(modify=["app.txt"], deps=[f"T{n - 1}"] * (n > 1), gates="[qa]")
        for n in (1, 2, 3, 4)
    }
    config = "max_attempts: 2\n"
    ends = "blocked", {"T1": 1, "T2": 0, "T3": 2, "T4": 0}, "start\nT1\nT2\n"

    def first(self, names):
        """The builder runs ahead of the gates."""
        return [min(names, key=lambda name: (not name.endswith("executor"), name))]

    def edits(self, run, name, is_fix):
        text = run.project.read("app.txt")
        if is_fix:
            return {"app.txt": text.replace("T1 bug", "T1") if name == "T1" else text}
        line = f"{name} bug\n" if name in ("T1", "T3") else f"{name}\n"
        return {"app.txt": text if line in text else text + line}


def outcome(run):
    project, state = run.project, run.run
    changing = ("qa-observations.md",)
    files = project.git("ls-files", "-co", "--exclude-standard").splitlines()
    return {
        # A blocked task's memory names snapshots, which differ from run to run.
        "tree": {
            name: re.sub(r"[0-9a-f]{40}", "", project.read(name))
            for name in files
            if not name.endswith(changing)
        },
        "index": project.git("write-tree"),
        "state": (state.state, run.statuses),
        "rejections": {work.id: work.rejections for work in state.planned},
        "logged": [run.log.count(line) for line in ("[T1] staged", "[T2] staged", " rejected (")],
    }


def restore(source, target):
    shutil.rmtree(target, ignore_errors=True)
    shutil.copytree(source, target, symlinks=True)


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize("part", [*range(SHARDS), *CHAIN_STEPS])
def test_a_killed_run_ends_as_an_unbroken_one(sdd, project, tmp_path, part):
    story = Chain() if part in CHAIN_STEPS else Batch()
    project.write("app.txt", "start\n")
    project.write(".msd/config.yaml", story.config)
    plan = sdd(**story.tasks).plan
    project.write("README.md", "# Mine\n")
    run, saved = Mortal(project, plan), tmp_path / "saved"
    outcomes, killed = [], 0
    for number, (name, step) in enumerate(commands(run, story)):
        if part in (number % SHARDS, name):
            restore(project.top, saved)
            with suppress(StopIteration):
                for run.fatal in itertools.count():
                    with suppress(Killed):
                        step()
                        raise StopIteration
                    resumed = Driver(project, plan)
                    for _, later in commands(resumed, story):
                        later()
                    outcomes.append(outcome(resumed))
                    killed += 1
                    restore(saved, project.top)
            run.fatal = None
        else:
            step()
    unbroken = outcome(run)
    assert (unbroken["state"][0], unbroken["rejections"], project.read("app.txt")) == story.ends
    assert f"{SDD}/sdd_state.yaml" in unbroken["tree"] and killed > 5
    for each in outcomes:
        assert each == unbroken
    print(f"{killed} kills")
