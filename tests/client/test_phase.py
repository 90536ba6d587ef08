"""A phase of five plans in three waves: 01 and 02; 03 and 04, one on each; then 05 on both."""

from msd_tools.machine.events.run import WaveBegan
from tests.client import runs
from tests.client.runs import run_of, spawned
from tests.scripted.agents import Turn
from tests.scripted.model import ScriptedModel
from tests.scripted.rig import Mode

PHASE = ".planning/phases/01-shop"
NEEDS = {"01": [], "02": [], "03": ["01"], "04": ["02"], "05": ["03", "04"]}
WAVES = [["01-01", "01-02"], ["01-03", "01-04"], ["01-05"]]
STATE = """\
# Project State

## Current Position

Phase: 1 of 2 (Shop)
Plan: 1 of 5 in current phase
Status: Ready to execute
Progress: [░░░░░░░░░░] 0%
"""
ROADMAP = """\
# Roadmap

- [ ] **Phase 1: Shop** - selling
- [ ] **Phase 2: Refunds** - giving back

### Phase 1: Shop
**Goal**: A customer can buy
**Requirements**: SHOP-01, SHOP-02, SHOP-03, SHOP-04, SHOP-05
**Plans**: 0/5 plans complete

{plans}
### Phase 2: Refunds
**Goal**: A customer gets their money back
**Requirements**: BACK-01

## Progress

| Phase | Plans Complete | Status | Completed |
|---|---|---|---|
| 1. Shop | 0/5 | Not started | - |
| 2. Refunds | 0/TBD | Not started | - |
"""
PLAN = """\
---
depends_on: {needs}
files_modified: [part{number}.py]
requirements: [SHOP-{number}]
---

<objective>
Part {number}
</objective>

<task type="auto">
  <action>Write part{number}.py.</action>
  <done>It is there.</done>
</task>
"""
# It runs in a clone, so it leaves its record by an absolute path.
HOOK = """\
#!/bin/sh
echo $(git diff --cached --name-only -- '*.py') >> '{top}/.git/hook-runs'
! git diff --cached | grep '^+.*FORBIDDEN'
"""


def write_phase(project):
    plans = "".join(f"- [ ] 01-{number}-PLAN.md\n" for number in NEEDS)
    wanted = [*(f"SHOP-{number}" for number in NEEDS), "BACK-01"]
    project.write(".planning/PROJECT.md", "# Shop\n")
    project.write(".planning/STATE.md", STATE)
    project.write(".planning/ROADMAP.md", ROADMAP.format(plans=plans))
    project.write(".planning/REQUIREMENTS.md", "".join(f"- [ ] **{w}**: It\n" for w in wanted))
    for number, needs in NEEDS.items():
        project.write(f"{PHASE}/01-{number}-PLAN.md", PLAN.format(number=number, needs=needs))
    start = project.commit()
    project.write(".git/hooks/pre-commit", HOOK.format(top=project.top)).chmod(0o755)
    return start


def commits_since(project, start):
    """Oldest first, each as its subject and its files."""
    log = project.git("log", "--reverse", "--name-only", "--format=>%s", f"{start}..")
    entries = (entry.splitlines() for entry in log.split(">")[1:])
    return [(subject, [name for name in files if name]) for subject, *files in entries]


def test_three_waves_with_a_commit_set_for_each_plan_and_a_hook_run_for_each_wave(
    open_rig, project
):
    start = write_phase(project)
    rig = open_rig(sandbox=True)
    assert "The run is completed" in rig.send("/msd-execute-phase 1", timeout=1200)

    assert [e.tasks for e in run_of(project).events if isinstance(e, WaveBegan)] == WAVES
    assert [request.role for request in spawned(rig)] == [*["executor"] * 5, "verifier"]
    assert project.read(".git/hook-runs") == "part01.py part02.py\npart03.py part04.py\npart05.py\n"
    commits = commits_since(project, start)
    for number in NEEDS:
        code, docs = (files for subject, files in commits if f"(01-{number})" in subject)
        assert code == [f"part{number}.py"]
        assert [name for name in docs if PHASE in name] == [f"{PHASE}/01-{number}-SUMMARY.md"]
    assert len(commits) == 11 and project.git("status", "--short") == ""
    assert runs.instruction_bytes(rig) <= 8000

    roadmap, requirements = (project.read(f".planning/{n}.md") for n in ("ROADMAP", "REQUIREMENTS"))
    assert roadmap.count("- [x]") == 6 and "- [ ] **Phase 2" in roadmap
    assert "5/5 plans complete" in roadmap and "| 1. Shop | 5/5 | Complete |" in roadmap
    assert requirements.count("- [x] **SHOP") == 5 and "- [ ] **BACK-01" in requirements
    assert "status: passed" in project.read(f"{PHASE}/01-VERIFICATION.md")
    state = project.read(".planning/STATE.md")
    assert "Phase: 2 of 2" in state and "Status: Ready to plan" in state and "] 50%" in state


def test_a_fault_that_the_hook_finds_in_wave_2_is_mended_before_wave_3(open_rig, project):
    start = write_phase(project)
    mend = "msd-tools git commit 1 wave-2 -m 'fix(01-03): drop the word' -- part03.py"
    script = {
        "01-03": {"executor": [Turn({"part03.py": "FORBIDDEN\n"})]},
        "wave-2": {"executor": [Turn({"part03.py": "allowed\n"}, [mend], commit=False)]},
    }
    rig = open_rig(ScriptedModel(project.top, script), Mode.FOREGROUND)
    assert "The run is completed" in rig.send("/msd-execute-phase 1", timeout=1200)

    assert [request.task for request in spawned(rig)][4:6] == ["wave-2", "01-05"]
    assert "+FORBIDDEN" in rig.requests_of("executor", "wave-2")[0].text
    seen = project.read(".git/hook-runs").splitlines()
    assert seen == ["part01.py part02.py", *["part03.py part04.py"] * 2, "part05.py"]
    code = [files for _, files in commits_since(project, start) if files[0].endswith(".py")]
    assert sorted(code) == [[f"part{number}.py"] for number in NEEDS]
    assert "+FORBIDDEN" not in project.git("log", "--patch", "--", "part03.py")
    assert project.git("show", "HEAD:part03.py") == "allowed"
