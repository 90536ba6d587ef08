"""A small notes app's documents, made by filling in the shipped templates and the agents' forms."""

import re

from tests.prompts.prompts import FENCE
from tests.support import ROOT

TEMPLATES = ROOT / "references/templates"
TEST_COMMAND = "python -m unittest -q"
_SLOT = re.compile(r'\{([^{}\n"]+)\}')

PROJECT = {
    "project": "Notes",
    "AREA-01": "NOTE-01",
    "AREA-02": "NOTE-02",
    "phase count": "1",
    "name of phase 1": "Save notes",
    "date": "2030-01-31",
    "N": "1",
}
ROADMAP = {
    "name": "Save notes",
    "the outcome": "A user can save a note",
    "Nothing": "Nothing",
    "requirement ids": "NOTE-01",
    "yes if": "no",
    "observable": "A saved note is listed",
}
PLAN = {
    "folder name": "01-save-notes",
    "MM": "01",
    "NN": "01",
    "1, or": "1",
    "plan ids": "",
    "every file": "notes.py",
    "ids": "NOTE-01",
    "observable behaviour": "A saved note is listed",
    "what is true": "An empty note is refused",
    "command": TEST_COMMAND,
}
FEATURE = {"feature": "Tags", "test command": TEST_COMMAND, "CA ids": "CA-01", "US ids": "US-01"}
CARD = """\
# Saudar pelo nome

## 1. A saudação

- [ ] 1.1 Ana é saudada pelo nome, em `greeting.py`
- [ ] 1.2 Cobrir a saudação em `test_greeting.py`
"""
# T2 and T3 both build on T1, and share nothing.
TASKS = {"T1": (1, "Nenhuma", "N/A"), "T2": (2, "T1", "`T1Api` ← T1"), "T3": (2, "T1", "N/A")}


def fill(text, values):
    """A slot takes the value of the longest key that it starts with, or else some words."""

    def value(slot):
        keys = [key for key in values if re.match(rf"{re.escape(key)}\b", slot[1])]
        return values[max(keys, key=len)] if keys else "Some words"

    return _SLOT.sub(value, text)


def template(name):
    return (TEMPLATES / name).read_text(encoding="utf-8")


def form_in(agent_text):
    """The form of the file that an agent writes: the last fenced block of its prompt."""
    return FENCE.findall(agent_text)[-1]


def form_of(agent):
    return form_in((ROOT / f"agents/{agent}.md").read_text(encoding="utf-8"))


def task_values(task_id):
    phase, dependencies, consumed = TASKS[task_id]
    return FEATURE | {
        "task id": task_id,
        "phase number": str(phase),
        "ids, or Nenhuma": dependencies,
        "sonnet": "sonnet",
        "low, medium": "low",
        "[qa": "[qa]",
        "names in backticks": f"`{task_id}Api`",
        "as in": consumed,
        "new file": f"tags/{task_id.lower()}.py",
        "changed file": f"tags/{task_id.lower()}.py",
        "file to imitate": "README.md",
        "CT id": f"CT-00{task_id[1]}",
        "an observable": "A tag is kept",
        "The same table": "N/A",
    }


def task_plan(text):
    """The task table's row once for each task."""
    row = next(line for line in text.splitlines(keepends=True) if line.startswith("| {task id}"))
    rows = "".join(fill(row, task_values(task_id)) for task_id in TASKS)
    return fill(text.replace(row, rows), FEATURE | {"the tasks that": ", ".join(TASKS)})


def write_project(project, **roadmap):
    """`.planning/` as a new project is left."""
    for name in ("PROJECT.md", "REQUIREMENTS.md", "STATE.md", "config.json"):
        project.write(f".planning/{name}", fill(template(f"planning/{name}"), PROJECT))
    values = ROADMAP | {key.replace("_", " "): value for key, value in roadmap.items()}
    project.write(".planning/ROADMAP.md", fill(form_of("msd-roadmapper"), values))
