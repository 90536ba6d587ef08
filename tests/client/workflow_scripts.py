"""The steps of each workflow, as a model that follows its skill would take them."""

import re
import shlex

from tests.client import workflow_agents as agents
from tests.prompts import documents


def focuses(names):
    return [{"focus": name} for name in names]


def new_project(stage):
    files = (yield from stage.init())["files"]
    if files["roadmap"]["exists"] and files["state"]["exists"]:
        return stage.hint("msd-plan-phase")
    if not files["project"]["exists"]:
        yield from stage.write("files.project", "PROJECT.md", documents.PROJECT)
        yield from stage.write("files.config", "config.json", {})
        yield from stage.init()
        yield from stage.run("git commit-docs -m 'docs: initialize")
    if not (files["requirements"]["exists"] or stage.facts["research_summary"]["exists"]):
        research = stage.facts["research"]
        if missing := [focus for focus, file in research.items() if not file["exists"]]:
            yield from stage.spawn("msd-project-researcher", *focuses(missing))
        yield from stage.spawn("msd-research-synthesizer")
        yield from stage.run("git commit-docs -m 'docs: complete")
    if not files["requirements"]["exists"]:
        yield from stage.read("files.project")
        yield from stage.read("research_summary")
        yield from stage.write("files.requirements", "REQUIREMENTS.md", documents.PROJECT)
        yield from stage.init()
        yield from stage.run("git commit-docs -m 'docs: define")
    if not files["roadmap"]["exists"]:
        yield from stage.spawn("msd-roadmapper")
    yield from stage.write("files.state", "STATE.md", documents.PROJECT)
    yield from stage.run("git commit-docs -m 'docs: create roadmap")
    return stage.hint("msd-plan-phase")


def map_codebase(stage):
    probes = (yield from stage.init())["probes"]
    if missing := [focus for focus, probe in probes.items() if probe["missing"]]:
        language = {"the user's language": "English"}
        yield from stage.spawn("msd-codebase-mapper", *(f | language for f in focuses(missing)))
    if ".md" in (yield from stage.bash("grep -rlE")):
        return "The map may hold a secret."
    yield from stage.run("git commit-docs")
    return stage.hint("msd-new-project")


def discuss_phase(stage):
    choices = {"a question that": "Where are notes kept?\n- Can a note be empty?"}
    if not (yield from stage.init())["context"]["exists"]:
        yield from stage.read("files.project")
        yield from stage.read("files.requirements")
        yield from stage.write("context", "CONTEXT.md", documents.PROJECT | choices)
        yield from stage.init()
    lines = (yield from stage.read("context")).splitlines()
    if left := [{"the question": line[2:]} for line in lines if line.endswith("?")]:
        yield from stage.spawn("msd-advisor-researcher", *left)
        yield from stage.write("context", "CONTEXT.md", documents.PROJECT)
    yield from stage.run("git commit-docs")
    return stage.hint("msd-plan-phase")


def plan_phase(stage):
    facts = yield from stage.init()
    if not facts["plan_count"]:
        if facts["research_missing"] and "--skip-research" not in stage.arguments:
            yield from stage.spawn("msd-phase-researcher", *focuses(facts["research_missing"]))
        yield from stage.spawn("msd-planner", {"new": "new"})
    elif not facts["incomplete_count"] and facts["gap_files"]:
        yield from stage.spawn("msd-planner", {"new": "gaps"})
    while True:
        if problems := (yield from stage.run("plan check", may_fail=True))["problems"]:
            listed = [f"{p['file']}:{p['line']} {p['message']}. {p['remedy']}" for p in problems]
            yield from stage.spawn(
                "msd-planner", {"new": "revise", "from step 4": listed}, attempt=2
            )
            continue
        report = stage.facts["plan_check"]
        if report["status"] == "revised" or not report["current"]:
            number = report["round"] + 1 if report["status"] == "revised" else 1
            yield from stage.spawn("msd-plan-checker", {"the round": number})
        report = stage.facts["plan_check"]
        if report["status"] == "passed":
            break
        if report["round"] > 3:
            yield from stage.read("plan_check")
            return "Three revisions have not settled it."
        words = {"new": "revise", "from step 5": report}
        yield from stage.spawn("msd-planner", words, attempt=report["round"] + 1)
    if stage.facts["phase_status"] == "planned":
        assert (yield from stage.run("state get"))["value"].startswith(stage.facts["phase_number"])
        yield from stage.run("state patch")
    yield from stage.run("git commit-docs")
    yield from stage.run("plan waves")
    return stage.hint("msd-execute-phase")


def ui_phase(stage):
    yield from stage.init()
    while (spec := stage.facts["ui_spec"])["status"] != "approved":
        if spec["exists"] and spec["status"] != "needs_revision":
            yield from stage.spawn("msd-ui-checker")
        else:
            mode = "revise" if spec["exists"] else "new"
            yield from stage.spawn("msd-ui-researcher", {"new": mode}, attempt=spec["round"] + 1)
    yield from stage.run("git commit-docs")
    return stage.hint("msd-plan-phase")


def audit(stage):
    auditors = {
        "security": "msd-security-auditor",
        "ui": "msd-ui-auditor",
        "nyquist": "msd-nyquist-auditor",
        "integration": "msd-integration-checker",
    }
    yield from stage.init()
    for name, agent in auditors.items():
        if {name, "all"} & set(stage.arguments.split()) and not stage.facts["audits"][name][
            "current"
        ]:
            yield from stage.spawn(agent)
    yield from stage.run("git commit-docs")
    reports = stage.facts["audits"].values()
    has_gaps = any(each["status"] in ("gaps_found", "draft") for each in reports)
    return stage.hint("msd-plan-phase {phase_number} --gaps" if has_gaps else "msd-status")


def generate_task_plan(stage):
    while (step := (yield from stage.init())["next_step"]) != "run":
        if step == "prd":
            yield from stage.write("paths.prd", "prd.md", documents.FEATURE)
        elif step == "tech_spec":
            yield from stage.spawn("msd-planner")
        elif step == "challenge":
            yield from stage.spawn("msd-plan-checker")
        elif step == "task_plan":
            yield from stage.read("paths.challenge")
            yield from stage.spawn("msd-planner", block=1)
        elif step == "task_files":
            if not stage.facts["exists"]["test_cases"]:
                yield from stage.spawn("agent-spec-qa-test-generator")
            yield from stage.spawn("msd-planner", block=2)
        else:
            problems = (yield from stage.run("plan check"))["problems"]
            assert [problem["code"] for problem in problems] == ["no_state_file"]
            yield from stage.run("plan derive")
            yield from stage.read("paths.task_plan")
            yield from stage.run("plan waves")
            yield from stage.write("paths.state", "sdd_state.yaml", documents.FEATURE)
    return stage.hint("agent-spec-sdd-run-tasks")


def quick(stage):
    """Up to the run, which `stage.hand_over` starts."""
    step = (yield from stage.init())["next_step"]
    if step == "done":
        return f"{stage.facts['card']} is already built."
    if step == "card":
        stage.note(f"write {stage.facts['card']}")
        yield from agents.read(re.search(r"`(/[^`]+/checklist.md)`", stage.skill)[1])
        yield from agents.write(stage.top / stage.facts["card"], documents.CARD)
    assert (yield from stage.run("plan check"))["problems"] == []
    if "--yes" not in stage.arguments:
        return stage.hint("msd-run")
    assert "msd-tools run start" in stage.skill
    yield from stage.hand_over(shlex.join([stage.facts["card"], "--yes"]))


def mine_rule_candidates(stage):
    stage.facts = yield from stage.run("rules mine")
    repeated = [group for group in stage.facts["groups"] if group["repeated"]]
    if stage.facts["earlier_reports"]:
        yield from agents.read(stage.top / stage.facts["earlier_reports"][0])
    elif repeated:
        (group,) = repeated
        values = {"Topic": group["topic"], "proposed": "proposed", "signal": group["signal"]}
        values |= {
            "feature": ", ".join(group["features"]),
            "its evidence": group["evidence"][0]["evidence"],
        }
        yield from stage.write("report_path", "mining-report.md", values)
    return stage.hint("msd-status")


def verify_work(stage):
    if not (yield from stage.init())["uat"]["current"]:
        yield from stage.spawn("msd-acceptance-tester")
    has_failed = "status: failed" in (yield from stage.read("uat"))
    yield from stage.run("git commit-docs")
    return stage.hint("msd-plan-phase" if has_failed else "msd-status")


def add_phase(stage):
    number = (yield from stage.init())["new_phase"]
    yield from stage.write("draft", "PHASE.md", documents.ROADMAP | {"N": number, "name": "Tags"})
    answer = yield from stage.run("roadmap add")
    words = {"action": "add", "number": number, "each path": answer["files"]}
    yield from stage.run("git commit-docs", **words)
    return stage.hint("msd-status")


def complete_milestone(stage):
    if (yield from stage.init())["open_work"]:
        return "Open: " + "; ".join(stage.facts["open_work"])
    answer = yield from stage.run("roadmap complete", VERSION="v1.0", NAME="Notes")
    words = {"VERSION": "v1.0", "each path": answer["files"]}
    yield from stage.run("git commit-docs", **words)
    return stage.hint("msd-new-milestone")


def autonomous(stage):
    """Only as far as its budget, which the client's own transcripts must feed."""
    since = (yield from stage.run("budget N", N=10**6))["since"]
    answer = yield from stage.run("budget N --since", N=10**6, SINCE=since, PHASE=1)
    assert answer["left"] == 10**6 - answer["spent"]
    # A run is charged the conversation's earlier turns too, so they must not come off twice.
    assert answer["run_limit"] >= 10**6
    return f"Spent: {answer['spent']}"


SCRIPTS = {
    "msd-verify-work": verify_work,
    "msd-phase": add_phase,
    "msd-complete-milestone": complete_milestone,
    "msd-autonomous": autonomous,
    "msd-new-project": new_project,
    "msd-map-codebase": map_codebase,
    "msd-discuss-phase": discuss_phase,
    "msd-plan-phase": plan_phase,
    "msd-ui-phase": ui_phase,
    "msd-audit": audit,
    "agent-spec-sdd-generate-task-plan": generate_task_plan,
    "msd-quick": quick,
    "agent-spec-mine-rule-candidates": mine_rule_candidates,
}
