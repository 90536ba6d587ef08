"""Sample features copied into a repository, and small ones written on the spot."""

import difflib
import json
import shutil

from msd_tools.plans.load import load_plan, open_writer
from tests.support import ROOT

SAMPLES = ROOT / "tests/samples/sdd"
NAMES = sorted(path.parent.name for path in SAMPLES.glob("*/expected.json"))
HEADER = "| ID | Nome | Fase | Dependências | Paralelo? | Status |\n|---|---|---|---|---|---|\n"


class Feature:
    def __init__(self, project, folder):
        self.project, self.folder = project, folder
        self.path = project.top / folder

    @property
    def plan(self):
        return load_plan(self.folder, self.project.top)

    @property
    def books(self):
        return open_writer(self.plan)

    def task(self, task_id):
        return next(task for task in self.plan.tasks if task.id == task_id)

    def read(self, name):
        return self.project.read(f"{self.folder}/{name}")

    def write(self, name, content):
        self.project.write(f"{self.folder}/{name}", content)

    def replace(self, name, old, new):
        assert old in self.read(name)
        self.write(name, self.read(name).replace(old, new))

    def files(self):
        paths = (path for path in sorted(self.path.rglob("*")) if path.is_file())
        return {path.relative_to(self.path).as_posix(): path.read_bytes() for path in paths}

    def new_lines(self, before):
        """By file, the lines that are not as they were in `before`."""
        changed = {name: data for name, data in self.files().items() if data != before.get(name)}
        return {name: _added(before.get(name, b""), data) for name, data in changed.items()}


def _added(old, new):
    lines = difflib.ndiff(old.decode().splitlines(), new.decode().splitlines())
    return [line[2:] for line in lines if line.startswith("+ ")]


def sample(project, name):
    source = next((SAMPLES / name).glob("v*"))
    feature = Feature(project, f"docs/specs/features/{name}/{source.name}")
    shutil.copytree(source, feature.path)
    return feature


def expected(name):
    return json.loads((SAMPLES / name / "expected.json").read_bytes())["tasks"]


def task_text(task_id, deps="—", creates="N/A", uses="N/A", create=None, modify="—", more=""):
    return (
        f"# Task\n\n## 1. Identificação\n- **ID**: {task_id}\n- **Status**: A Fazer\n"
        f"- **Dependências**: {deps}\n- **Símbolos públicos criados**: {creates}\n"
        f"- **Símbolos consumidos**: {uses}\n\n## 4. Aceite Técnico\n- [ ] It works\n\n"
        f"### 5.1 Arquivos a Criar\n| Arquivo | Descrição |\n|---|---|\n"
        f"| {create or f'`src/{task_id}.py`'} | novo |\n\n"
        f"### 5.2 Arquivos a Modificar\n| Arquivo | Modificação |\n|---|---|\n"
        f"| {modify} | x |\n{more}"
    )


def written(project, name="loja", **tasks):
    """One phase of parallel tasks; each keyword is an id with the options of `task_text`."""
    feature = Feature(project, f"docs/specs/features/{name}/v1")
    rows = (
        f"| {i} | Nome | 1 | {o.get('deps', '—')} | Sim | A Fazer |\n" for i, o in tasks.items()
    )
    feature.write("task_plan.md", f"# Plano\n\n## 4. Lista de Tasks\n\n{HEADER}{''.join(rows)}")
    feature.write("sdd_state.yaml", "feature: loja\n")
    for task_id, options in tasks.items():
        feature.write(f"tasks/{task_id}.md", task_text(task_id, **options))
    return feature
