"""A small invented `.planning/` project."""

from msd_tools.plans.load import load_plan, open_writer

PHASE = ".planning/phases/03-login"
STATE = """\
---
gsd_state_version: 1.0
status: planning
stopped_at: "say \\"hi\\": a\\\\b #1"  # kept by hand
progress:
  total_phases: 9
  completed_plans: 9
  percent: 20
mine: [a, b]
---

# Project State

## Current Position

Phase: 3 of 4 (Login)
Plan: 1 of 2 in current phase
Status: Ready to execute
Last activity: 2020-01-01
Progress: [██░░░░░░░░] 20%

## Notes

Keep this.
"""
ROADMAP = """\
# Roadmap

- [x] **Phase 2: Setup** - tooling
- [ ] **Phase 3: Login** - sessions
- [ ] **Phase 4: Ação 支付** - payments

### Phase 3: Login
**Goal**: A user can log in
**Requirements**: [AUTH-01, AUTH-02]
**Success Criteria** (what must be true):
  1. A wrong password is refused
**Plans**: 0/2 plans complete

- [ ] 03-01-PLAN.md — form
- [ ] 03-02: session

### Phase 4: Ação 支付
**Goal:** A user can pay
**Requirements**: PAY-01

## Progress

| Phase | Plans Complete | Status | Completed |
|---|---|---|---|
| 2. Setup | 1/1 | Complete | 2020-01-01 |
| 3. Login | 0/2 | Not started | - |
| 4. Ação 支付 | 0/TBD | Not started | - |
"""
REQUIREMENTS = """\
# Requirements

- [ ] **AUTH-01**: A user logs in
- [ ] **AUTH-02**: A session ends
- [ ] **PAY-01**: A user pays

| Requirement | Phase | Status |
|---|---|---|
| AUTH-01 | Phase 3 | Pending |
| AUTH-02 | Phase 3, Phase 4 | Pending |
| PAY-01 | Phase 4 | Pending |
"""
BODY = """\
<objective>
Build it.
</objective>

<task type="auto">
  <action>Write it.</action>
  <verify><automated>pytest -q</automated></verify>
  <done>It works.</done>
</task>
"""


def write_plan(project, plan_id, keys="depends_on: []", body=BODY, folder=PHASE):
    header = f"---\n{keys}\n---\n\n" if keys else ""
    return project.write(f"{folder}/{plan_id}-PLAN.md", header + body)


def write_summary(project, plan_id, text="# Summary\n"):
    return project.write(f"{PHASE}/{plan_id}-SUMMARY.md", text)


def fill(project):
    project.write(".planning/PROJECT.md", "# Shop\n")
    project.write(".planning/STATE.md", STATE)
    project.write(".planning/ROADMAP.md", ROADMAP)
    project.write(".planning/REQUIREMENTS.md", REQUIREMENTS)
    write_plan(project, "03-01", "depends_on: []\nfiles_modified: [a.py]\nrequirements: [AUTH-01]")
    write_plan(
        project, "03-02", "depends_on: [01]\nfiles_modified: [b.py]\nrequirements: [AUTH-02]"
    )
    return project


def read(project, phase="3"):
    return load_plan(phase, project.top)


def task(project, plan_id):
    return next(each for each in read(project).tasks if each.id == plan_id)


def books(project):
    return open_writer(read(project))


def files(project):
    paths = (project.top / ".planning").rglob("*")
    return {path.name: path.read_bytes() for path in paths if path.is_file()}


def to_windows(project):
    for path in (project.top / ".planning").rglob("*.md"):
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
