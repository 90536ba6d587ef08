"""`init` for the workflows of one phase: paths and facts, never a file's contents."""

from __future__ import annotations

from datetime import date
from pathlib import Path

from msd_tools.errors import Json, MsdError
from msd_tools.plans.planning.phases import require_planning
from msd_tools.plans.planning.project import Phase, Project
from msd_tools.store.files import is_written
from msd_tools.workflows import planning_facts as facts

_AUDITS = {"security": "SECURITY", "ui": "UI-REVIEW", "nyquist": "VALIDATION"}


def _phase(cwd: Path, argument: str | None) -> Phase:
    project = Project(require_planning(cwd))
    if argument:
        return project.phase(argument)
    from msd_tools.plans.planning.position import phase_at_hand

    if phase := phase_at_hand(project):
        return phase
    hint = "Name a phase by its number, or add one with /msd:msd-phase add."
    raise MsdError("no_phase", "no phase is open", hint)


def _inputs(phase: Phase) -> Json:
    """What agents read about a phase, besides the project's own files."""
    folder, planning = phase.folder, phase.project.planning
    return {
        "codebase_map": facts.codebase_map(planning),
        "research_summary": facts.file(planning / "research" / "SUMMARY.md"),
        "context": facts.file(folder.document_path("CONTEXT")),
        "research_files": facts.existing(folder.documents("RESEARCH")),
        "ui_hint": phase.entry.label("ui hint").lower().startswith(("yes", "true", "sim")),
        "ui_spec": facts.report(folder.document_path("UI-SPEC")),
    }


def _verification(phase: Phase) -> Json:
    folder = phase.folder
    return facts.file(folder.document_path("VERIFICATION")) | {"status": folder.verification()}


def _audits(phase: Phase) -> Json:
    folder = phase.folder
    return {
        name: facts.report(folder.document_path(kind), folder.done)
        for name, kind in _AUDITS.items()
    }


def _milestone_audit(project: Project, plans: list[str] | None = None) -> Json:
    version = project.milestone[0].replace("/", "-").replace("\\", "-")
    return facts.report(project.planning / f"{version}-MILESTONE-AUDIT.md", plans)


def execute_phase(cwd: Path, argument: str | None) -> Json:
    phase = _phase(cwd, argument)
    folder, settings = phase.folder, phase.project.settings
    return {
        **facts.project_facts("execute-phase", phase.project, "executor", "verifier"),
        "verifier_enabled": settings.verifier,
        "parallelization": settings.max_parallel != 1,
        "context_window": settings.context_window,
        "branch_name": phase.branch(),
        **facts.phase_facts(phase),
        "plans": facts.capped(folder.progress),
        "incomplete_plans": facts.capped(folder.left),
        "halted_plans": facts.capped(folder.halted),
        "verification": _verification(phase),
    }


def discuss_phase(cwd: Path, argument: str | None) -> Json:
    phase = _phase(cwd, argument)
    others = (each.folder for each in phase.project.phases if each.number != phase.number)
    return {
        **facts.project_facts("discuss-phase", phase.project, "advisor-researcher"),
        **facts.phase_facts(phase),
        **_inputs(phase),
        "other_contexts": facts.existing(each.document_path("CONTEXT") for each in others),
        "date": date.today().isoformat(),
    }


def plan_phase(cwd: Path, argument: str | None) -> Json:
    phase = _phase(cwd, argument)
    folder, settings = phase.folder, phase.project.settings
    research = {
        focus: folder.path / f"{folder.padded}-{focus.upper()}-RESEARCH.md"
        for focus in facts.FOCUSES
    }
    # Research in one file, as GSD writes it, stands for all four.
    is_whole = facts.existing(set(folder.documents("RESEARCH")) - set(research.values()))
    missing = [focus for focus, path in research.items() if not is_written(path)]
    return {
        **facts.project_facts(
            "plan-phase", phase.project, "phase-researcher", "planner", "plan-checker"
        ),
        "granularity": settings.granularity,
        "research_enabled": settings.get("workflow.research", True),
        "plan_checker_enabled": settings.get("workflow.plan_check", True),
        "ui_phase_enabled": settings.get("workflow.ui_phase", True),
        **facts.phase_facts(phase),
        **_inputs(phase),
        "research": {focus: facts.file(path) for focus, path in research.items()},
        "research_missing": [] if is_whole else missing,
        "plans": facts.capped(folder.progress),
        "incomplete_plans": facts.capped(folder.left),
        "plan_check": facts.report(folder.document_path("PLAN-CHECK"), folder.left),
        "verification": _verification(phase),
        "gap_files": _gap_files(phase),
        "date": date.today().isoformat(),
    }


def _gap_files(phase: Phase) -> list[str]:
    """The reports that found gaps. A security audit stays a draft while a threat is open."""
    reports = {"verification": _verification(phase), **_audits(phase)}
    if phase.folder.done:  # The milestone's gaps cannot lie in a phase with nothing built.
        reports["integration"] = _milestone_audit(phase.project)
    paths = []
    for name, report in reports.items():
        if report["status"] == "gaps_found" or (name, report["status"]) == ("security", "draft"):
            paths.append(report["path"])
    return paths + facts.existing(phase.folder.failed_acceptance())


def ui_phase(cwd: Path, argument: str | None) -> Json:
    phase = _phase(cwd, argument)
    project = facts.project_facts("ui-phase", phase.project, "ui-researcher", "ui-checker")
    return project | facts.phase_facts(phase) | _inputs(phase)


def audit(cwd: Path, argument: str | None) -> Json:
    """The audit's context: with no argument, for the last phase that has anything built."""
    project = Project(require_planning(cwd))
    built = [each for each in project.phases if each.folder.done]
    phase = built[-1] if built and not argument else _phase(cwd, argument)
    agents = ("security-auditor", "ui-auditor", "nyquist-auditor", "integration-checker")
    everything = [plan_id for each in built for plan_id in each.folder.done]
    return {
        **facts.project_facts("audit", project, *agents),
        "phases_dir": (project.planning / "phases").as_posix(),
        **facts.phase_facts(phase),
        **_inputs(phase),
        "built_plans": facts.capped(phase.folder.done),
        "all_built_plans": facts.capped(everything),
        "built_phases": facts.capped(each.number for each in built),
        "verification": _verification(phase),
        "audits": _audits(phase) | {"integration": _milestone_audit(project, everything)},
        "date": date.today().isoformat(),
    }
