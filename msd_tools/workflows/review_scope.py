"""What a review of existing work looks at, and what that work was meant to do."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from pathlib import Path

from msd_tools.engine.language import language_of, stated_language
from msd_tools.messages import refusal, say, use_language
from msd_tools.plans.load import load_plan
from msd_tools.plans.model import Plan, Task
from msd_tools.repo.changes import edited
from msd_tools.repo.git import Repo
from msd_tools.repo.snapshots import head_snapshot, snapshot
from msd_tools.repo.trees import within

_MOST_FILES = 600
_MOST_COMMITS = 50


@dataclass
class Scope:
    base: str
    head: str
    files: list[str]
    tasks: list[Task]
    """A plan's, or else one for each commit."""
    language: str | None
    project: str = ""
    commands: list[str] = field(default_factory=list)

    def parts(self, size: int) -> list[tuple[list[str], list[Task]]]:
        """Each part's files and tasks. A task goes to the part that has most of its files."""
        chunks = [self.files[at : at + size] for at in range(0, len(self.files), size)]
        parts: list[tuple[list[str], list[Task]]] = [(chunk, []) for chunk in chunks]
        for task in self.tasks:
            paths = [Path(self.project, path).as_posix() for path in task.paths]
            max(parts, key=lambda part: len(within(part[0], paths)))[1].append(task)
        return parts


def find_scope(repo: Repo, base_name: str | None, plan_name: str | None) -> Scope:
    """The commits and uncommitted changes since the merge base, or a phase's files."""
    plan = load_plan(plan_name, Path.cwd()) if plan_name else None
    language = language_of(plan) if plan else stated_language(repo.top)
    use_language(language)
    history = []
    if plan and plan.format == "planning" and not base_name:
        history = repo.line("log", "--format=%H", "--", f":(literal){plan.path}").split()
    base_name = history[-1] if history else base_name or repo.default_branch()
    base, head = _merge_base(repo, base_name), snapshot(repo)
    files = sorted(edited(repo, base, head))
    if plan:
        records = set(within(files, plan.own_files))
        files = [path for path in files if path not in records]
    if plan and history:  # Later phases' files are not this one's.
        declared = [Path(plan.project, path).as_posix() for t in plan.tasks for path in t.paths]
        files = within(files, [*declared, *edited(repo, base, history[0])])
    if not files:
        raise refusal("review.nothing", base=base_name)
    if len(files) > _MOST_FILES:
        raise refusal("review.too_large", count=len(files), base=base_name, most=_MOST_FILES)
    if plan:
        return Scope(base, head, files, _plan_tasks(plan), language, plan.project, plan.commands)
    return Scope(base, head, files, _commit_tasks(repo, base), language)


def _merge_base(repo: Repo, name: str | None) -> str:
    if not name and not repo.head():
        return head_snapshot(repo)
    commit = repo.resolve(f"{name}^{{commit}}") if name else None
    if not (commit and repo.head() and (base := repo.lookup("merge-base", commit, "HEAD"))):
        raise refusal("review.no_base", base=name or say("review.default_branch"))
    return base


def _plan_tasks(plan: Plan) -> list[Task]:
    """Criteria are named after their task, since each task counts from AC-1."""
    return [
        replace(task, criteria={f"{task.id}/{name}": text for name, text in task.criteria.items()})
        for task in plan.tasks
    ]


def _commit_tasks(repo: Repo, base: str) -> list[Task]:
    options = ("--no-merges", "--no-show-signature", "--reverse", f"-{_MOST_COMMITS}", "-z")
    span = f"{base}..{head_snapshot(repo)}"
    tasks = []
    for record in repo.records("log", *options, "--format=%h %B", span, "--"):
        name, _, message = record.partition(" ")
        files = repo.records("diff-tree", "-r", "-z", "--no-commit-id", "--name-only", name, "--")
        criteria = {name: message.partition("\n")[0]}
        tasks.append(Task(name, paths_modify=files, criteria=criteria, text=message))
    return tasks
