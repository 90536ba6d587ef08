"""`init` for the workflows of one phase: paths and facts, never a file's contents."""

from __future__ import annotations

from pathlib import Path

from msd_tools.errors import Json, MsdError
from msd_tools.plans.planning.phase_folder import PhaseFolder
from msd_tools.plans.planning.phases import require_planning
from msd_tools.plans.planning.position import phase_at_hand
from msd_tools.plans.planning.project import Phase, Project
from msd_tools.store.files import is_written
from msd_tools.workflows import planning_facts as facts

_AUDITS = {"security": "SECURITY", "ui": "UI-REVIEW", "nyquist": "VALIDATION"}
_TEXT_CHARACTERS = 1000


def _phase(cwd: Path, argument: str | None) -> Phase:
    project = Project(require_planning(cwd))
    if argument:
        return project.phase(argument)
    if phase := phase_at_hand(project):
        return phase
    hint = "Name a phase by its number, or add one with /msd:msd-phase add."
    raise MsdError("no_phase", "no phase is open", hint)


def _context(workflow: str, phase: Phase, *agents: str) -> Json:
    """What every workflow is told of its phase, after the project's own facts."""
    project, folder = phase.project, phase.folder
    following = project.next_phase(after=phase.number)
    verification = facts.file(folder.document_path("VERIFICATION"))
    return facts.project_facts(workflow, project, *agents) | {
        "phase_number": phase.number,
        "padded_phase": folder.padded,
        "phase_name": phase.name[:_TEXT_CHARACTERS],
        "phase_dir": folder.path.as_posix(),
        "phase_dir_exists": folder.path.is_dir(),
        "goal": phase.entry.goal[:_TEXT_CHARACTERS],
        "requirements": facts.capped(phase.requirement_ids),
        "phase_status": "complete" if phase.is_closed else phase.status,
        "plan_count": len(folder.progress),
        "incomplete_count": len(folder.left),
        "next_phase": following.number if following else None,
        "verification": verification | {"status": phase.verdicts.verification},
    }


def _with_inputs(workflow: str, phase: Phase, *agents: str) -> Json:
    """The same, and what planners and auditors read. A run's agents have briefs instead."""
    project, folder = phase.project, phase.folder
    return _context(workflow, phase, *agents) | {
        "research_summary": facts.file(project.planning / "research" / "SUMMARY.md"),
        "context": facts.file(folder.document_path("CONTEXT")),
        "research_files": facts.existing(folder.documents("RESEARCH")),
        "ui_hint": phase.entry.label("ui hint").lower().startswith(("yes", "true", "sim")),
        "ui_spec": facts.report(folder.document_path("UI-SPEC")),
    }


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
    return _context("execute-phase", phase, "executor", "verifier") | {
        "verifier_enabled": settings.verifier,
        "parallelization": settings.max_parallel != 1,
        "context_window": settings.context_window,
        "branch_name": phase.branch(),
        "plans": facts.capped(folder.progress),
        "incomplete_plans": facts.capped(folder.left),
        "halted_plans": facts.capped(folder.halted),
    }


def discuss_phase(cwd: Path, argument: str | None) -> Json:
    phase = _phase(cwd, argument)
    others = (each.folder for each in phase.project.phases if each.number != phase.number)
    return _with_inputs("discuss-phase", phase, "advisor-researcher") | {
        "other_contexts": facts.existing(each.document_path("CONTEXT") for each in others),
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
    return _with_inputs("plan-phase", phase, "phase-researcher", "planner", "plan-checker") | {
        "research_enabled": settings.get("workflow.research", True),
        "plan_checker_enabled": settings.get("workflow.plan_check", True),
        "ui_phase_enabled": settings.get("workflow.ui_phase", True),
        "research": {focus: facts.file(path) for focus, path in research.items()},
        "research_missing": [] if is_whole else missing,
        "plans": facts.capped(folder.progress),
        "incomplete_plans": facts.capped(folder.left),
        "plan_check": facts.report(folder.document_path("PLAN-CHECK"), folder.left),
        "gap_files": _gap_files(phase),
    }


def _gap_files(phase: Phase) -> list[str]:
    """The reports that found gaps. A security audit stays a draft while a threat is open."""
    folder, reports, paths = phase.folder, _audits(phase), []
    if phase.verdicts.verification == "gaps_found":
        paths.append(folder.document_path("VERIFICATION").as_posix())
    if folder.done:  # The milestone's gaps cannot lie in a phase with nothing built.
        reports["integration"] = _milestone_audit(phase.project)
    for name, report in reports.items():
        if report["status"] == "gaps_found" or (name, report["status"]) == ("security", "draft"):
            paths.append(report["path"])
    return paths + facts.existing(each.path for each in phase.verdicts.failed_acceptance)


def ui_phase(cwd: Path, argument: str | None) -> Json:
    return _with_inputs("ui-phase", _phase(cwd, argument), "ui-researcher", "ui-checker")


def audit(cwd: Path, argument: str | None) -> Json:
    """The audit's context: with no argument, for the last phase that has anything built."""
    project = Project(require_planning(cwd))
    built = [each for each in project.phases if each.folder.done]
    phase = built[-1] if built and not argument else _phase(cwd, argument)
    agents = ("security-auditor", "ui-auditor", "nyquist-auditor", "integration-checker")
    everything = [plan_id for each in built for plan_id in each.folder.done]
    return _with_inputs("audit", phase, *agents) | {
        "phases_dir": (project.planning / "phases").as_posix(),
        "built_plans": facts.capped(phase.folder.done),
        "all_built_plans": facts.capped(everything),
        "built_phases": facts.capped(each.number for each in built),
        "audits": _audits(phase) | {"integration": _milestone_audit(project, everything)},
    }


def verify_work(cwd: Path, argument: str | None) -> Json:
    context = audit(cwd, argument)
    folder = PhaseFolder(Path(context["phase_dir"]))
    del context["audits"], context["models"]
    uat = facts.report(folder.document_path("UAT"), folder.done)
    return context | {"workflow": "verify-work", "uat": uat}
