"""Generated projects to measure on. The same size always gives the same bytes."""

from __future__ import annotations

import json
import random
from pathlib import Path

import jinja2

from msd_tools.demo.example import git

SDD_PLAN = "docs/specs/features/orders/v1/task_plan.md"
CHECKLIST = "tasks.md"
TASKS_PER_PHASE = 4
_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    keep_trailing_newline=True,
)
_WORDS = (
    "the", "order", "total", "is", "checked", "before", "a", "refund", "reaches", "ledger", "when",
    "stock", "runs", "out", "`reserve()`", "returns", "an", "error", "**once**", "per", "customer",
)  # fmt: skip


def prose(size: int, seed: object = 0) -> str:
    """About `size` bytes of Markdown: headings, paragraphs, lists, tables and code."""
    luck = random.Random(str(seed))

    def words(count: int) -> str:
        return " ".join(luck.choices(_WORDS, k=count))

    text = ""
    while len(text) < size:
        text += _TEMPLATES.get_template("prose.md").render(words=words)
    return text[: text.find("\n\n", size - 2) + 1 or None]


def write(top: Path, path: str, text: str) -> None:
    (top / path).parent.mkdir(parents=True, exist_ok=True)
    (top / path).write_text(text, encoding="utf-8")


def _render(top: Path, path: str, template: str, **facts: object) -> None:
    write(top, path, _TEMPLATES.get_template(template).render(prose=prose, **facts))


def commit_all(top: Path) -> None:
    git(top, "init", "--quiet", "--initial-branch=main")
    settings = {"user.name": "MSD", "user.email": "msd@example.invalid", "gc.auto": "0"}
    for key, value in settings.items():
        git(top, "config", key, value)
    git(top, "add", "--all")
    git(top, "commit", "--quiet", "--message=Start")


def sdd_project(top: Path, tasks: int, task_bytes: int) -> None:
    """Phases of four: two tasks side by side, then one that needs both, then one that needs it."""
    folder, rows = SDD_PLAN.rpartition("/")[0], []
    for number in range(1, tasks + 1):
        phase, place = divmod(number - 1, TASKS_PER_PHASE)
        needs = [number - back for back in ((1,), (2,), (2, 1), (1,))[place] if number > back]
        deps = ", ".join(f"T{need}" for need in needs) or "Nenhuma"
        task = {"number": number, "phase": phase + 1, "deps": deps, "parallel": place < 2}
        _render(top, f"{folder}/tasks/T{number}.md", "task.md", size=task_bytes, **task)
        rows.append(task)
    _render(top, SDD_PLAN, "task_plan.md", tasks=rows)
    write(top, f"{folder}/sdd_state.yaml", "feature: orders\ncurrent_step: task_plan\n")
    for name in ("prd", "tech_spec", ".qa_context"):
        write(top, f"{folder}/{name}.md", prose(task_bytes, name))
    write(top, ".msd/config.yaml", "checks: ['true']\n")
    commit_all(top)


def planning_project(top: Path, phases: int, plans: int) -> str:
    """`phases` of `plans` each, all done but the last, whose number is returned."""
    for phase in range(1, phases + 1):
        stem = f".planning/phases/{phase:02}-part-{phase}/{phase:02}"
        for plan in range(1, plans + 1):
            facts = {"phase": phase, "plan": plan}
            _render(top, f"{stem}-{plan:02}-PLAN.md", "PLAN.md", **facts)
            if phase < phases:
                _render(top, f"{stem}-{plan:02}-SUMMARY.md", "SUMMARY.md", **facts)
        write(top, f"{stem}-CONTEXT.md", prose(4000, phase))
    for name in ("ROADMAP.md", "STATE.md", "REQUIREMENTS.md"):
        _render(top, f".planning/{name}", name, phases=phases, plans=plans)
    write(top, ".planning/PROJECT.md", f"# Orders\n\n{prose(5000)}")
    write(top, ".planning/config.json", json.dumps({"model_profile": "balanced"}))
    commit_all(top)
    return str(phases)


def finish_first_phase(top: Path, plans: int) -> None:
    for plan in range(1, plans + 1):
        path = f".planning/phases/01-part-1/01-{plan:02}-SUMMARY.md"
        _render(top, path, "SUMMARY.md", phase=1, plan=plan)
    _render(top, ".planning/ROADMAP.md", "ROADMAP.md", phases=2, plans=plans)


def checklist_project(top: Path, steps: int) -> None:
    """Each step has a heading and a file of its own."""
    _render(top, CHECKLIST, "checklist.md", steps=steps)
    write(top, ".msd/config.yaml", "checks: ['true']\n")
    commit_all(top)


def transcript(messages: int) -> str:
    """A conversation as Claude Code saves it."""
    lines, content = [], prose(2000)
    for number in range(messages):
        message = {
            "id": number,
            "model": "sonnet",
            "content": content,
            "usage": {"input_tokens": 9},
        }
        lines.append(json.dumps({"timestamp": "2026-01-05T10:00:00Z", "message": message}) + "\n")
    return "".join(lines)


def many_files(top: Path, count: int) -> None:
    for number in range(count):
        write(top, f"src/{number // 2500}/{number // 50}/{number}.py", f"VALUE = {number}\n")
    commit_all(top)
