"""Real runs, driven through the commands in this process, on a clock that the test moves."""

import json
import shlex
from pathlib import Path
from types import SimpleNamespace

from click.testing import CliRunner

from msd_tools.cli import cli
from msd_tools.cli.check import check
from msd_tools.engine import journal
from msd_tools.engine.checks import runner
from msd_tools.engine.context import open_run
from msd_tools.machine.events.session import TokensSpent
from msd_tools.views import status

PLAN = "docs/specs/features/shop/v1/task_plan.md"
HOSTILE = [
    'Say "hi" | <b>bold</b> & <script>alert(1)</script>',
    "`code` **stars** [link](http://a.invalid) $x$ @team #12",
    'end"]; click t0 call x() %% a:b, c; style a:#f;',
    "[red]rich[/red] [/nope] \x1b[31mred\x1b]0;title\x07 \u202eflip",
    "Ação 支付 ``` {name} {{ 7*7 }} back\\slash",
    "section 2024-01-01 title_with_under_scores _it_",
]
TASK = """\
# {id}

## 1. Identificação
- **ID**: {id}
- **gates**: {gates}
- **Status**: A Fazer
- **Símbolos públicos criados**: N/A
- **Símbolos consumidos de outras tasks**: N/A

## 3. Descrição Detalhada
Write the module.

## 5. Arquivos Impactados

### 5.1 Arquivos a Criar
| Arquivo | Descrição |
|---|---|
| `src/{id}.py` | the module |
"""


def write_plan(project, deps, titles=(), gates=None):
    """`deps` maps each task to those that it waits for."""
    rows = []
    for at, (task, needs) in enumerate(deps.items()):
        title = titles[at % len(titles)].replace("|", "\\|") if titles else f"Part {at + 1}"
        link = f"[{task}](tasks/{task}.md)"
        rows.append(
            f"| {task} | {title} | {link} | 1 | {', '.join(needs) or '—'} | Sim | A Fazer |"
        )
        text = TASK.format(id=task, gates=(gates or {}).get(task, "[qa, tech_review]"))
        project.write(f"{Path(PLAN).parent}/tasks/{task}.md", text)
    head = (
        "| ID | Nome da Task | Arquivo | Fase | Dependências | Pode Rodar em Paralelo? | Status |"
    )
    project.write(PLAN, "\n".join(["# Shop\n\n## Tasks\n", head, "|---" * 7 + "|", *rows, ""]))
    project.commit()


def finding(problem, severity="high", file="src/a.py"):
    facts = {"severity": severity, "category": "logic", "file": file, "line": 3}
    return {"findings": [facts | {"problem": problem, "fix": "Mend it."}]}


class Stage:
    def __init__(self, project, monkeypatch):
        self.project, self.plan, self.now = project, PLAN, 1_700_000_000.0
        self.script, self.counted, self.calls = {}, True, []
        monkeypatch.chdir(project.top)
        monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", "s1")
        for module in (journal, status):
            monkeypatch.setattr(module, "time", SimpleNamespace(time=lambda: self.now))
        run_command = runner.run_command

        def in_five_seconds(*arguments):
            self.now += 5
            return run_command(*arguments)._replace(seconds=5)

        monkeypatch.setattr(runner, "run_command", in_five_seconds)

    def text(self, *words, command=cli, stdin=None):
        return CliRunner().invoke(command, words, stdin, catch_exceptions=False).stdout

    def json(self, *words, **options):
        return json.loads(self.text(*words, **options))

    def status(self):
        return self.json("status", self.plan, "--json", "--all")

    def tasks(self):
        return {task["id"]: task for task in self.status()["tasks"]}

    def start(self, *flags):
        return self.json("run", "start", self.plan, *flags)

    def play(self, until=None, answers=()):
        """Do what is due. Stops at a question with no answer, or with the agents of `until` out."""
        answers, due = list(answers), self.json("run", "next", self.plan)
        while due["actions"]:
            self.now += 2
            agents = [action for action in due["actions"] if action["do"] == "agent"]
            first = due["actions"][0]
            if agents:
                for action in agents:
                    self.text("run", "brief", self.plan, action["ticket"])
                if any(action["ticket"].startswith(f"{until}-") for action in agents):
                    break
                due = [self._work(action) for action in agents][-1]
            elif first["do"] == "shell":
                due = self.json(*shlex.split(first["command"])[1:], command=check)
            elif answers:
                due = self.json("run", "answer", self.plan, first["id"], answers.pop(0))
            else:
                break
        return due

    def _work(self, action):
        task, role, ticket = action["task"], action["role"], action["ticket"]
        self.calls.append((task, role, action["model"]))
        self.now += 60 if role == "executor" else 20
        turns = self.script.get((task, role))
        report = turns.pop(0) if turns else {}
        if role == "executor":
            written = {f"src/{task}.py": f"# {ticket}\n"} | report.pop("write", {})
            for path, text in written.items():
                self.project.write(path, text)
            report = report | {"files": list(written)}
        if self.counted:
            self.spend(ticket, ticket, 1000 if role == "executor" else 300)
        success = (
            {"status": "done", "summary": "Built."} if role == "executor" else {"findings": []}
        )
        return self.json("run", "report", self.plan, ticket, stdin=json.dumps(success | report))

    def spend(self, source, ticket, tokens, since=0):
        counts = {"input": tokens - 100, "output": 100, "cache_read": 0, "cache_write": 0}
        with open_run(self.plan, self.project.top) as context:
            context.record(TokensSpent(source, ticket, counts, 1, since))

    def files(self):
        """Everything in the repository, git's own folder included."""
        paths = (path for path in self.project.top.rglob("*") if path.is_file())
        return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in paths}
