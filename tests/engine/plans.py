"""Small plans, written to order."""

import json

SDD = "docs/specs/features/shop/v1"
PHASE = ".planning/phases/01-shop"

TASK = """# {id}

## 1. Identificação
- **ID**: {id}
- **Status**: {status}
- **Fase**: {phase}
- **gates**: {gates}
- **Dependências**: {deps}
- **Símbolos públicos criados**: N/A
- **Símbolos consumidos de outras tasks**: N/A

## 2. Objetivo da Task
{goal}

## 4. Aceite Técnico
- [ ] {id} works

## 5. Arquivos Impactados

### 5.1 Arquivos a Criar
{create}

### 5.2 Arquivos a Modificar
{modify}
"""

BUILT = {"status": "done", "summary": "Built."}
"""An executor's report that names no file."""
APPROVED = {"findings": [], "criteria": [{"id": "AC-1", "met": True}]}
"""QA's approval of a task above."""


def task(create=(), modify=(), deps=(), gates="[qa, tech_review]", **more):
    usual = {"phase": 1, "parallel": False, "status": "A Fazer", "goal": "Build it."}
    return usual | {"create": create, "modify": modify, "deps": deps, "gates": gates} | more


def _table(paths):
    rows = "".join(f"| `{path}` | code |\n" for path in paths)
    return f"| Arquivo | Descrição |\n|---|---|\n{rows}" if paths else "Nenhum."


def write_sdd(project, tasks, folder=SDD):
    rows = ["| ID | Nome da Task | Fase | Dependências | Pode Rodar em Paralelo? | Status |"]
    rows.append("|---|---|---|---|---|---|")
    for name, each in tasks.items():
        deps, flag = ", ".join(each["deps"]) or "Nenhuma", "Sim" if each["parallel"] else "Não"
        rows.append(
            f"| {name} | Part {name} | {each['phase']} | {deps} | {flag} | {each['status']} |"
        )
        lists = {key: _table(each[key]) for key in ("create", "modify")}
        project.write(
            f"{folder}/tasks/{name}.md", TASK.format(**each | lists | {"deps": deps}, id=name)
        )
    project.write(
        f"{folder}/task_plan.md", "# Plan\n\n## 4. Lista de Tasks\n\n" + "\n".join(rows) + "\n"
    )
    if not (project.top / folder / "sdd_state.yaml").exists():
        state = (
            "feature: shop\ncurrent_step: task_plan\nsteps:\n  execution:\n    status: pending\n"
        )
        project.write(f"{folder}/sdd_state.yaml", state)
    return f"{folder}/task_plan.md"


ROADMAP = """# Roadmap

- [ ] **Phase 1: Shop** - sell things

### Phase 1: Shop
**Goal**: People can buy.
**Requirements**: SHOP-01
**Success Criteria**:
  1. An order can be placed
**Plans**:
{plans}
"""
STATE = """# State

## Current Position
Phase: 1 of 1 (Shop)
Plan: 1 of {count}
Status: Ready to execute
"""
PLAN = """---
phase: 01-shop
depends_on: {deps}
files_modified: {files}
requirements: [SHOP-01]
{extra}---

<objective>Build part {id}.</objective>
<tasks>
<task type="auto"><name>Build</name><action>Write it.</action><verify>{verify}</verify></task>
{checkpoint}</tasks>
"""


def write_phase(project, plans, config=None, ticked=()):
    """`plans` maps an id to `files`, and maybe `deps`, `verify`, `checkpoint` and `extra`."""
    for name, each in plans.items():
        usual = {"verify": "", "checkpoint": "", "extra": ""}
        lists = {key: json.dumps(each.get(key, [])) for key in ("deps", "files")}
        project.write(f"{PHASE}/{name}-PLAN.md", PLAN.format(**usual | each | lists, id=name))
    boxes = "\n".join(f"- [{'x' if name in ticked else ' '}] {name}: part" for name in plans)
    project.write(".planning/ROADMAP.md", ROADMAP.format(plans=boxes))
    project.write(".planning/STATE.md", STATE.format(count=len(plans)))
    project.write(".planning/PROJECT.md", "# Shop\n")
    project.write(".planning/REQUIREMENTS.md", "# Requirements\n\n- [ ] **SHOP-01**: Buy\n")
    project.write(".planning/config.json", json.dumps(config or {}))
    return PHASE
