"""A phase folder as a Plan, with one Task for each PLAN.md."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from msd_tools.errors import MsdError
from msd_tools.plans import graph
from msd_tools.plans.model import Plan, Problem, Task, limit_tasks
from msd_tools.plans.planning import problems
from msd_tools.plans.planning.dependencies import Resolver
from msd_tools.plans.planning.phase_folder import PhaseFolder
from msd_tools.plans.planning.phases import refuse_links, refuse_workstreams
from msd_tools.plans.planning.plan_file import PlanFile
from msd_tools.plans.planning.project import Phase

_PROJECT_DOCUMENTS = ("PROJECT", "REQUIREMENTS", "ROADMAP", "STATE")
_PHASE_DOCUMENTS = ("CONTEXT", "RESEARCH", "UI-SPEC", "VALIDATION")


def read_phase(path: Path, top: Path) -> Plan:
    """The phase whose folder is `path`, or holds it. Superseded plans are left out."""
    refuse_workstreams(path)
    refuse_links(path)
    phase = Phase.at(path if path.is_dir() else path.parent)
    planning = phase.project.planning
    folder, where = phase.folder, phase.folder.path.relative_to(top).as_posix()
    limit_tasks(len(folder.plan_files), where, "plans a phase")
    files = [PlanFile(each, file, where, top) for each, file in folder.plan_files.items()]
    files = [file for file in files if file.entry("status").text.lower() != "superseded"]
    if not files:
        hint = f"Plan it with /msd:msd-plan-phase {folder.number}."
        hint = hint if folder.number else "Name a phase by its number."
        raise MsdError("no_plan", "holds no PLAN.md", hint, where)
    deps, found = _dependencies(folder, files)
    level_of = _levels(deps)
    planning_dir = planning.relative_to(top).as_posix()
    found += problems.in_phase(phase, files, level_of, f"{planning_dir}/ROADMAP.md")
    return Plan(
        format="planning",
        top=top,
        path=where,
        name=folder.path.name,
        tasks=_tasks(phase, files, deps, level_of),
        project=planning_dir.rpartition("/")[0],
        references=_references(folder, planning, top),
        own_files=[f"{planning_dir}/"],
        commands=phase.project.settings.commands,
        problems=found,
    )


def _tasks(
    phase: Phase, files: Sequence[PlanFile], deps: dict[str, list[str]], level_of: dict[str, int]
) -> list[Task]:
    folder, after = phase.folder, _implied_order(files, deps)
    unbuilt = {file.id for file in files if file.id not in folder.summaries}
    ticked = phase.ticked_plans & unbuilt if unbuilt else set()
    project_prefix = f"{phase.project.planning.parent.as_posix()}/"
    parallel = phase.project.settings.max_parallel != 1
    awaited = {each for needs in (*deps.values(), *after.values()) for each in needs}
    tasks = []
    for file in files:
        task = Task(
            id=file.id,
            title=file.title,
            status="done" if folder.is_done(file.id) else "pending",
            file=file.file,
            phase=level_of.get(file.id),
            parallel=parallel,
            deps=deps[file.id],
            after=after.get(file.id, []),
            paths_modify=[each.removeprefix(project_prefix) for each in file.paths],
            criteria=file.criteria,
            commands=file.commands,
            test_first=file.id in awaited and file.only_adds_failing_tests,
            halted=folder.has_halted(file.id),
            ticked_elsewhere=file.id in ticked,
            user_setup=file.user_setup,
            checkpoints=file.checkpoints,
            text=file.text,
        )
        tasks.append(task)
    return tasks


def _dependencies(
    folder: PhaseFolder, files: Sequence[PlanFile]
) -> tuple[dict[str, list[str]], list[Problem]]:
    """Each plan's dependencies within the phase, and the problems in `depends_on`."""
    resolver, found = Resolver(folder), []
    deps: dict[str, list[str]] = {file.id: [] for file in files}
    for file in files:
        declared, named = file.entry("depends_on"), []
        for item in declared.items:
            plans, faults = resolver.resolve(item, file.id)
            named += plans
            found += [problems.problem(code, file, declared.start, text) for code, text in faults]
        for each in dict.fromkeys(named):
            if each in deps:
                deps[file.id].append(each)
            else:
                found.append(problems.problem("superseded_dependency", file, declared.start, each))
    return deps, found


def _levels(deps: dict[str, list[str]]) -> dict[str, int]:
    """Each plan's depth, from 1. Empty if there is a cycle, which `check_plan` reports."""
    try:
        levels = graph.levels([Task(each, deps=needs) for each, needs in deps.items()])
    except MsdError:
        return {}
    return {each: number for number, level in enumerate(levels, 1) for each in level}


def _implied_order(files: Sequence[PlanFile], deps: dict[str, list[str]]) -> dict[str, list[str]]:
    """What plans without `depends_on` follow: the previous wave, or else the previous plan."""
    waves = defaultdict(list)
    for file in files:
        if file.wave is not None:
            waves[file.wave].append(file.id)
    after = {}
    for index, file in enumerate(files):
        if "depends_on" in file.keys:
            continue
        if file.wave is not None:
            earlier = [wave for wave in waves if wave < file.wave]
            after[file.id] = waves[max(earlier)] if earlier else []
        elif index and not file.paths:
            after[file.id] = [files[index - 1].id]
    if after and not _levels({each: [*deps[each], *after.get(each, [])] for each in deps}):
        # An order that is only implied gives way to a declared one.
        for each, needs in after.items():
            after[each] = [need for need in needs if not deps[need]]
    return after


def _references(folder: PhaseFolder, planning: Path, top: Path) -> dict[str, str]:
    paths = {name: planning / f"{name}.md" for name in _PROJECT_DOCUMENTS}
    paths |= {kind: folder.document_path(kind) for kind in _PHASE_DOCUMENTS}
    paths["RESEARCH"] = next(iter(folder.documents("RESEARCH")), paths["RESEARCH"])
    existing = {name: path for name, path in paths.items() if path.is_file()}
    return {name.lower(): path.relative_to(top).as_posix() for name, path in existing.items()}
