"""Random plans, outcomes, orders, interruptions and edits by the user, in real repositories.

MSD_SEEDS sets how many are tried. Each line that anybody writes is unique and starts with its
author, a task's id or `user`, so that the promises can be checked from outside.
"""

import os
import random
import re
from collections import defaultdict
from contextlib import suppress

import pytest

from msd_tools.engine.context import open_run
from msd_tools.machine.enums import Step
from msd_tools.machine.events.build import Wrote
from tests.engine.driver import Refused, all_met, finding
from tests.engine.plans import task

SHARED = ("s1.py", "s2.py")
LINES = "".join(f"line {n}\n" for n in range(20))
GATES = {"none": [], "[qa]": ["qa"], "[qa, tech_review]": ["qa", "tech_review"], "": ["qa"]}
MOST_STEPS = 600
MOST_UNDOS = 2


def random_tasks(rng):
    tasks = {}
    for n in range(1, rng.randint(2, 4) + 1):
        tasks[f"T{n}"] = task(
            [f"t{n}.py"],
            [name for name in SHARED if rng.random() < 0.4],
            [name for name in tasks if rng.random() < 0.3],
            rng.choice([*GATES, ""]),
            phase=1 + n // 4,
            parallel=rng.random() < 0.8,
        )
    return tasks


def lines_in(project, *options):
    return set(project.git("grep", "-h", *options, "-e", "", "--", "*.py").splitlines())


class User:
    """Edits, creates, stages and commits, and remembers what should be where."""

    def __init__(self, project, rng):
        self.project, self.rng = project, rng
        self.written, self.staged = defaultdict(set), set()

    def edit(self, path):
        line = f"user {path} {len(self.written[path])}"
        old = self.project.read(path) if (self.project.top / path).exists() else ""
        self.project.write(path, f"{line}\n{old}")
        self.written[path].add(line)

    def stage(self, path):
        self.project.git("add", path)
        self.staged |= self.written[path]

    def act(self, free_files):
        own = [path for path in self.written if path not in SHARED]
        deed = self.rng.choice(["edit", "edit", "create", "stage", "commit"])
        if deed == "edit":
            self.edit(self.rng.choice([*own, *free_files]))
        elif deed == "create":
            self.edit(f"u{len(own)}.py")
        elif deed == "stage":
            self.stage(self.rng.choice(own))
        else:
            self.project.git("commit", "-qm", "Mine", "--allow-empty")

    def check(self, tree, index):
        assert {line for line in tree if "user" in line} == set().union(*self.written.values())
        assert {line for line in index if "user" in line} == self.staged


class World:
    """Acts for everybody, and checks the promises after every step."""

    def __init__(self, run, tasks, user, options):
        self.run, self.tasks, self.user, self.options = run, tasks, user, options
        self.project, self.rng = run.project, user.rng
        self.held = {}
        """By ticket, the report that its agent will give."""
        self.approved, self.forgotten = set(), {}
        self.edits = self.undos = 0
        self.allowed = defaultdict(lambda: 3)

    def start(self):
        check = "! grep -qs red t?.py"
        self.run.msd("run", "start", self.run.plan, "--test-command", check, *self.options)

    def step(self):
        run, rng = self.run, self.rng
        if rng.random() < 0.15:
            self.user.act(self.free_files())
        held = run.due["under_way"]
        if run.due["state"] == "paused" or rng.random() < 0.03:
            return self.start()
        if not held and rng.random() < 0.03 and self.undo():
            return None
        choices = [*run.waiting, *held]
        assert choices, "the run is running, but nothing is due or under way"
        name = rng.choice(choices)
        if name == "shell":
            return run.run_check(run.action("shell"))
        if name == "ask":
            return self.answer()
        if name not in held:
            self.dispatch(name)
            return run.next()
        if rng.random() < 0.03:
            return run.next("--idle")
        report, approves = self.held[name]
        self.approved |= approves
        return run.report(name, report)

    def free_files(self):
        """The shared files, unless an executor's edits are yet to be told from others'."""
        state = self.run.run
        is_writing = any(ticket.claimed for ticket in state.open_for("executor"))
        return [] if is_writing or any(t.change.spans for t in state.tasks.values()) else SHARED

    def undo(self):
        """Take a task back, perhaps redo it, and resume. Returns whether there was one."""
        names = list(self.run.run.tasks)
        self.rng.shuffle(names)
        for name in names if self.undos < MOST_UNDOS else []:
            with suppress(Refused):
                answer = self.run.msd("undo", self.run.plan, name)
                break
        else:
            return False
        self.undos += 1
        self.check()
        assert not any(line.startswith(f"{name} edit") for line in lines_in(self.project))
        if "redo" in answer and self.rng.random() < 0.4:
            self.run.msd("undo", self.run.plan, name, "--redo")
        self.start()
        return True

    def answer(self):
        run, question = self.run, self.run.action("ask")
        options = [each for each in run.options if each not in ("stop", "manual", "accept")]
        option, text = self.rng.choice(options), ""
        if option == "more":
            self.allowed[question["question"].split()[0]] += 3
        if option == "all":  # The user knows their own files.
            owner = run.run.questions[question["id"]].task
            names = [path for path, maker in self.forgotten.items() if owner in ("", maker)]
            option, text = "other", ",".join(names) or "none"
        run.msd("run", "answer", run.plan, question["id"], option, "--text", text)

    def dispatch(self, name):
        run, (task_id, role) = self.run, name.split()
        if "plan" in self.options and task_id in self.tasks:
            assert all(run.statuses[each] == "done" for each in self.tasks[task_id]["deps"])
        ticket = run.claim(name)
        assert int(ticket.split("-")[-2]) <= self.allowed[task_id]
        if role != "executor":
            self.held[ticket] = self.judge(name, role)
        elif asked := run.run.tasks[task_id].build.to_claim:
            self.held[ticket] = self.claim(task_id, asked), set()
        else:
            self.held[ticket] = self.build(task_id), set()

    def build(self, task_id):
        rng, own = self.rng, self.tasks.get(task_id)
        self.edits += 1
        mark = f"{task_id} edit {self.edits}"
        files = {}
        if own:
            files[own["create"][0]] = f"{mark}{' red' * (rng.random() < 0.12)}\n"
        for path in own["modify"] if own else SHARED[:1] * task_id.startswith("review"):
            text = self.project.read(path)
            if rng.random() < 0.5:
                text = re.sub(rf"(?m)^{task_id} edit.*\n", "", text)
            files[path] = f"{text}{mark} {path}\n"
        if files and not own:  # It declares no file, so a hook has to see the write.
            with open_run(self.run.plan, self.run.cwd) as context:
                context.record(Wrote(task_id, list(files)))
        self.run.edit(files)
        if own and rng.random() < 0.2:
            self.forgotten[f"made{self.edits}.py"] = task_id
            self.run.edit({f"made{self.edits}.py": f"{task_id} made {self.edits}\n"})
        return {"status": "needs_input" if rng.random() < 0.06 else "done", "summary": "Which?"}

    def claim(self, task_id, asked):
        report = {"status": "done", "summary": "Sorted."}
        if self.rng.random() < 0.6:
            report["files"] = [path for path in asked if self.forgotten.get(path) == task_id]
            report["not_mine"] = [path for path in asked if path not in report["files"]]
        return report

    def judge(self, name, role):
        brief, patch = self.run.briefs[name], self.run.gate_patch(name)
        assert not re.search(r"(?m)^[+-]user", patch)
        copies = [path.read_text() for path in self.run.gate_folder(name).glob("*.py")]
        own = re.findall(rf"(?m)^{name.split()[0]} edit.*", "".join(copies))
        if name.split()[0] in self.tasks:  # The copy has no line that a fix has removed.
            assert set(own) <= lines_in(self.project, "--untracked")
        report = {"findings": [finding()] * (self.rng.random() < 0.35)}
        if role == "qa":
            report["criteria"] = all_met(brief)
        if role == "qa" and "The failure may not be this task's" in brief:
            cause = "task" if re.search(r"(?m)^\+.* red$", patch) else "sibling"
            report["failures"] = [{"test": "red", "cause": cause, "evidence": ""}]
        added = [] if report["findings"] else re.findall(r"(?m)^\+(.*)", patch)
        return report, {(role, line) for line in added}

    def check(self):
        index, state = lines_in(self.project, "--cached"), self.run.run
        self.user.check(lines_in(self.project, "--untracked"), index)
        for line in index:
            author, kind = line.split()[:2]
            if author in self.tasks:
                gates = GATES[self.tasks[author]["gates"]]
            else:
                gates = ["tech_review"] * author.startswith("review")
            assert all((role, line) in self.approved for role in gates), line
            assert not line.endswith("red")
            assert kind != "edit" or state.tasks[author].step is Step.DONE, line

    def check_ending(self):
        run, ending = self.run, self.run.due
        steps = {name: each.step for name, each in run.run.tasks.items()}
        done = {name for name, step in steps.items() if step is Step.DONE}
        assert ending["state"] == ("completed" if done == set(steps) else "blocked"), ending
        assert set(steps.values()) <= {Step.DONE, Step.ASIDE, Step.WAITING}, ending
        indexed = self.project.git("ls-files").splitlines()
        assert all((f"t{name[1]}.py" in indexed) == (name in done) for name in self.tasks)
        unstaged = lines_in(self.project, "--untracked") ^ lines_in(self.project, "--cached")
        assert not [line for line in unstaged if " edit " in line], ending
        if ending["state"] != "completed":
            return
        assert set(run.statuses.values()) == {"done"}
        for path in self.forgotten:
            is_there = (self.project.top / path).exists()
            assert not is_there or path in indexed or path in ending["yours"], ending
        for name, each in self.tasks.items():
            reviewed = [line for role, line in self.approved if role == "tech_review"]
            assert each["gates"] or any(line.startswith(f"{name} edit") for line in reviewed)


@pytest.mark.parametrize("schedule", ["plan", "eager"])
@pytest.mark.parametrize("seed", range(int(os.environ.get("MSD_SEEDS", 8))))
def test_every_promise_holds_and_every_run_ends(sdd, project, seed, schedule):
    rng = random.Random(seed)
    tasks = random_tasks(rng)
    for name in (*SHARED, "mine.py"):
        project.write(name, LINES)
    run, user = sdd(**tasks), User(project, rng)
    for name in (*SHARED, "mine.py", "notes.py"):
        user.edit(name)
    user.stage("s1.py")

    world = World(run, tasks, user, ["--schedule", schedule, *["--yes"] * (seed % 2)])
    world.start()
    for _ in range(MOST_STEPS):
        if run.due["state"] in ("completed", "blocked"):
            world.check_ending()
            if rng.random() < 0.4 or not world.undo():
                return
        else:
            world.step()
        world.check()
    pytest.fail("the run does not end")
