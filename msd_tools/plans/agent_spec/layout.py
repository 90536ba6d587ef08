"""Where a feature's files are: flat or under `_run/`, unless the settings say otherwise."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from msd_tools.errors import MsdError
from msd_tools.store.config import load_config
from msd_tools.store.files import optional_text

PLAN_KEY = "sdd.task_plan.path"
PLAN_TEMPLATE = "docs/specs/features/{feature}/{version}/task_plan.md"
CARD_NAME = re.compile(r"task-\d+.*\.md", re.IGNORECASE)
_PATHS_FOLDERS = (".claude/rules", ".claude", "docs", ".")
_PATH_LINE = r"(?m)^\W*((?:sdd|minispec|shared|adr)\.[\w.]+)[*` ]*[:|=][*`'\" ]*([^\s`'\"|]+)"


def _path_settings(top: Path) -> dict[str, str]:
    """The settings' `paths`, over those of agent-spec's framework-paths.md."""
    files = (top / folder / "framework-paths.md" for folder in _PATHS_FOLDERS)
    paths = {PLAN_KEY: PLAN_TEMPLATE}
    for key, path in re.findall(_PATH_LINE, next(filter(None, map(optional_text, files)), "")):
        leaves = {"..", ".git"} & set(re.split(r"[/\\]", path.lower()))
        if re.search(r"/|\.md$", path) and not leaves:
            paths[key] = path
    return paths | load_config(top).paths


class Layout:
    def __init__(self, top: Path, folder: Path, paths: dict[str, str]) -> None:
        self.top, self.folder, self._paths = top, folder, paths
        self.feature, self.version = folder.parent.name, folder.name
        self.name = f"{self.feature}/{self.version}"
        self.uses_run_folder = (folder / "_run").is_dir()
        self.run_report = folder / "_run/run-report.md"

    @classmethod
    def around(cls, path: Path, top: Path) -> Layout:
        """The layout of the feature that this folder, plan or task file belongs to."""
        folder = path if path.is_dir() else path.parent
        is_tasks = folder.name.lower() == "tasks" and folder != top
        return cls(top, folder.parent if is_tasks else folder, _path_settings(top))

    @classmethod
    def named(cls, top: Path, feature: str, version: str = "v1") -> Layout:
        """The layout of a feature that need not exist yet."""
        paths = _path_settings(top)
        plan = top / _fill(paths[PLAN_KEY], feature, version)
        return cls(top, plan.parent, paths)

    @cached_property
    def home(self) -> Path:
        """The folder whose docs/specs holds the feature: in a monorepo, one package's."""
        above = (each for each in self.folder.parents if each.is_relative_to(self.top))
        return next((p for p in above if self.folder.is_relative_to(p / "docs/specs")), self.top)

    def project_of(self, paths: list[str]) -> str:
        """Where declared paths start: at `home`, unless more of them fit the top folder."""

        def fitting(start: Path) -> int:
            return sum(os.path.lexists(start / path.partition("/")[0]) for path in paths)

        if self.home == self.top or fitting(self.top) > fitting(self.home):
            return ""
        return self.home.relative_to(self.top).as_posix()

    def holds(self, path: Path) -> bool:
        """Whether it is inside the repository once links are followed."""
        real = Path(os.path.realpath(path))
        return real.is_relative_to(self.top) and ".git" not in real.relative_to(self.top).parts

    def existing(self, paths: Iterable[Path]) -> list[Path]:
        """Those that are files of the repository, each once."""
        return [path for path in dict.fromkeys(paths) if path.is_file() and self.holds(path)]

    def inside(self, path: Path) -> Path:
        if not self.holds(path):
            hint = "Keep the plan's files in the repository; MSD follows no link out of it."
            name = os.path.relpath(path, self.top)
            raise MsdError("outside_repository", "leads outside the repository", hint, name)
        return path

    def name_of(self, path: Path) -> str:
        """Its real path from the top."""
        return Path(os.path.realpath(self.inside(path))).relative_to(self.top).as_posix()

    @cached_property
    def plan(self) -> Path:
        return self.beside(Path(self._paths[PLAN_KEY]).name)

    @cached_property
    def tasks_folder(self) -> Path:
        return self._first("sdd.tasks.dir", self.beside("tasks"))

    def task_files(self) -> list[Path]:
        names = sorted(os.listdir(self.tasks_folder)) if self.tasks_folder.is_dir() else []
        return [self.tasks_folder / name for name in names if name.lower().endswith(".md")]

    def cards(self) -> list[Path]:
        return [path for path in self.task_files() if CARD_NAME.fullmatch(path.name)]

    @cached_property
    def is_minispec(self) -> bool:
        def has(*names: str) -> bool:
            return any(path.exists() for name in names for path in self._generated(name))

        return not has("sdd_state.yaml") and (
            has("minispec_state.yaml") or (has("intent.md", "scope.md") and not has("tech_spec.md"))
        )

    @property
    def state(self) -> Path:
        if self.is_minispec:
            return self._first("minispec.state.path", *self._generated("minispec_state.yaml"))
        return self._first("sdd.state.path", *self._generated("sdd_state.yaml"))

    @property
    def logs(self) -> list[Path]:
        """Every place for a log, the one that is written first."""
        flat = self._generated("qa-observations.md", "workflow-report.md")
        older = [self.folder / ".workflow-report.md", self.folder / "_run/qa-observations.md"]
        return [*self._configured("shared.qa_observations.path"), *flat, *older]

    @property
    def memory_folders(self) -> list[Path]:
        """Every place for lazy memory, the one that is written first."""
        usual = self._generated(f"{self.beside('tasks').name}/.tmp", "tmp")
        # A folder that holds the tasks cannot be one whose files are MSD's to delete and to ignore.
        chosen = self._configured("shared.temp_memory.dir")
        return [*(each for each in chosen if not self.tasks_folder.is_relative_to(each)), *usual]

    def memory_files(self, task_id: str) -> list[Path]:
        pattern = self._paths.get("shared.temp_memory.pattern", "{task_id}.md")
        name = _fill(pattern, self.feature, self.version)
        name = name.replace("{task_id}", task_id).replace("T{N}", task_id)
        return [folder / name for folder in self.memory_folders]

    @property
    def rule_candidates(self) -> Path:
        return self._first("shared.rule_candidates.path", *self._generated("rule-candidates.md"))

    def rule_candidate_files(self) -> list[Path]:
        """Those of both layouts, since a feature may have changed from one to the other."""
        return self.existing([self.rule_candidates, *self._generated("rule-candidates.md")])

    @property
    def test_cases(self) -> Path:
        return self._first("shared.test_cases.path", *self._generated("test-cases.json"))

    @cached_property
    def documents(self) -> dict[str, Path]:
        """Where each document that agents may consult is, or would be."""
        prd = self.home / "docs/prds/features" / self.name / "prd.md"
        qa_context = self._generated(".qa_context.md", "qa_context.md")
        return {
            "tech_spec": self._first("sdd.tech_spec.path", self.beside("tech_spec.md")),
            "prd": self._first("sdd.prd.path", self.beside("prd.md"), prd),
            "qa_context": self._first("sdd.qa_context.path", *qa_context),
            "adr_index": self._first("adr.index_file", self.home / "docs/adr/INDEX.md"),
            "design": self.beside("design.md"),
            "intent": self.beside("intent.md"),
            "scope": self.beside("scope.md"),
        }

    def beside(self, name: str) -> Path:
        """A file of the feature's folder, in whatever case it was saved."""
        if not self.folder.is_dir() or (self.folder / name).exists():
            return self.folder / name
        saved = (each for each in os.listdir(self.folder) if each.lower() == name.lower())
        return self.folder / next(saved, name)

    def _generated(self, flat: str, in_run: str = "") -> list[Path]:
        places = [self.folder / flat, self.folder / "_run" / (in_run or flat)]
        return places[::-1] if self.uses_run_folder else places

    def _first(self, key: str, *usual: Path) -> Path:
        places = [*self._configured(key), *usual]
        return next((path for path in places if path.exists()), places[0])

    def _configured(self, key: str) -> list[Path]:
        template = self._paths.get(key)
        return [self.top / _fill(template, self.feature, self.version)] if template else []


def _fill(template: str, feature: str, version: str) -> str:
    return template.replace("{feature}", feature).replace("{version}", version).lstrip("/")


def feature_layouts(top: Path) -> list[Layout]:
    """Every version of every feature."""
    paths = _path_settings(top)
    pattern = Path(_fill(paths[PLAN_KEY], "*", "*")).parent.as_posix()
    folders = [top] if pattern == "." else sorted(top.glob(pattern))
    layouts = (Layout(top, folder, paths) for folder in folders if folder.is_dir())
    return [layout for layout in layouts if layout.holds(layout.folder)]
