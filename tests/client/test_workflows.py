"""Each planning workflow in the real client. The golden files pin who is spawned, and with what."""

import json

import pytest
from syrupy.extensions.single_file import SingleFileSnapshotExtension, WriteMode

from tests.client.workflow_scripts import SCRIPTS
from tests.client.workflow_stage import Stage
from tests.prompts import documents
from tests.prompts.documents import fill, form_of
from tests.prompts.prompts import AGENTS
from tests.scripted.rig import Mode
from tests.support import ROOT

PHASE = ".planning/phases/01-save-notes"
CANDIDATES = """\
| timestamp (ISO-8601) | source | signal | evidence | context |
|---|---|---|---|---|
| 2030-01-31T10:00:00Z | staff-review | convention_drift | Money is kept in cents | T1 |
"""


class TextFile(SingleFileSnapshotExtension):
    _write_mode = WriteMode.TEXT
    file_extension = "txt"


class User:
    """Types commands, each into a new conversation."""

    def __init__(self, project, open_rig, mode=Mode.FOREGROUND, rig=None, **options):
        self.project, self.start = project, project.commit()
        self.stage = Stage(project.top.resolve(), SCRIPTS, **options)
        self.rig = open_rig(self.stage, mode, **(rig or {}))

    def types(self, line):
        self.stage.note(f"> {line}")
        output = self.rig.send(line, timeout=300)
        assert self.rig.requests and "API Error" not in output, output
        return output

    def repeats(self, line):
        """Types it again after each /clear, until it ends."""
        for _ in range(12):
            if "Cleared." not in self.types(line):
                return

    @property
    def spawned(self):
        return [f"{len(batch)} {batch[0].name}" for batch in self.stage.batches]

    @property
    def record(self):
        git, note = self.project.git, self.stage.note
        commits = git("log", "--reverse", "--name-only", "--format=%s", f"{self.start}..")
        note("\nCommits:")
        note(commits.replace("\n\n", "\n").replace("\n.planning", "\n  .planning"))
        note("\nNot committed:")
        note(git("status", "--short", "--untracked-files=all"))
        return "\n".join(self.stage.log).strip() + "\n"


@pytest.fixture
def golden(snapshot):
    return snapshot.use_extension(TextFile)


@pytest.fixture
def user(project, open_rig):
    return lambda **options: User(project, open_rig, **options)


@pytest.fixture
def roadmap(project):
    documents.write_project(project)


@pytest.fixture
def built(project, roadmap):
    project.write(f"{PHASE}/01-01-PLAN.md", fill(form_of("msd-planner"), documents.PLAN))
    project.write(f"{PHASE}/01-01-SUMMARY.md", "# Built\n")


def test_new_project(user, golden):
    dev = user(mode=Mode.BACKGROUND)
    dev.types("/msd-new-project a notes app --yes")
    dev.types("/msd:msd-new-project")

    assert dev.record == golden


def test_new_project_redoes_nothing_after_clear(user, project):
    project.write(".planning/research/STACK.md", "# Mine\n")
    dev = user(clear_after_each_batch=True)
    dev.repeats("/msd:msd-new-project a notes app --yes")

    assert dev.spawned == [
        "3 msd-project-researcher",
        "1 msd-research-synthesizer",
        "1 msd-roadmapper",
    ]
    assert project.read(".planning/research/STACK.md") == "# Mine\n"
    assert project.git("status", "--short") == ""


def test_map_codebase(user, project, golden):
    project.write("notes.py", "NOTES = []\n")
    dev = user()
    dev.types("/msd:msd-map-codebase")
    (project.top / ".planning/codebase/TESTING.md").unlink()
    dev.types("/msd:msd-map-codebase")

    assert dev.record == golden


def test_a_map_that_quotes_a_password_is_not_committed(user, project):
    project.write("notes.py", "NOTES = []\n")
    dev = user(verdicts={"msd-codebase-mapper": ["Uses postgres://app:example@db.invalid/notes"]})

    assert "may hold a secret" in dev.types("/msd:msd-map-codebase")
    assert project.git("rev-parse", "HEAD") == dev.start


def test_discuss_phase(user, roadmap, golden):
    dev = user()
    dev.types("/msd:msd-discuss-phase 1 --yes")
    dev.types("/msd:msd-discuss-phase 1")

    assert dev.record == golden


def test_plan_phase(user, project, roadmap, golden):
    dev = user(verdicts={"msd-planner": ["'01-09'"], "msd-plan-checker": ["issues_found"]})
    dev.types("/msd:msd-plan-phase 1")

    assert dev.record == golden
    assert project.msd("state", "get", "Status")["value"] == "Ready to execute"


def test_plan_phase_stops_after_three_revisions_however_often_it_is_cleared(user, roadmap):
    dev = user(verdicts={"msd-plan-checker": ["issues_found"] * 9}, clear_after_each_batch=True)
    dev.repeats("/msd:msd-plan-phase --skip-research")

    assert dev.spawned == ["1 msd-planner", "1 msd-plan-checker"] * 4
    assert dev.stage.ending == "Three revisions have not settled it."


def test_plan_phase_from_gaps(user, project, built, golden):
    project.write(f"{PHASE}/01-VERIFICATION.md", "---\nstatus: gaps_found\n---\n")
    project.write(
        f"{PHASE}/01-PLAN-CHECK.md", "---\nstatus: passed\nround: 3\nplans: ['01-01']\n---\n"
    )
    dev = user()
    dev.types("/msd:msd-plan-phase 1 --gaps")

    assert dev.record == golden


def test_configured_models_reach_the_api_with_hooks_off(user, project, roadmap):
    tiers = {"light": "haiku", "standard": "sonnet", "heavy": "opus"}
    config = {
        "model_overrides": {"gsd-planner": "haiku"},
        "dynamic_routing": {"enabled": True, "tier_models": tiers},
    }
    project.write(".planning/config.json", json.dumps(config))
    dev = user(rig={"hooks": False, "allow": [f"Read(/{ROOT}/references/**)"]})
    dev.types("/msd:msd-plan-phase 1 --skip-research")

    assert [line for line in dev.stage.log if line.startswith("spawn")] == [
        "spawn 1 × msd-planner on haiku",
        "spawn 1 × msd-plan-checker on haiku",
    ]


def test_ui_phase(user, roadmap, golden):
    dev = user(verdicts={"msd-ui-checker": ["needs_revision"]}, clear_after_each_batch=True)
    dev.repeats("/msd:msd-ui-phase 1")

    assert dev.record == golden


def test_audit(user, built, golden):
    dev = user(verdicts={"msd-security-auditor": ["draft"]})
    dev.types("/msd:msd-audit 1 ui")
    dev.types("/msd:msd-audit all")

    assert dev.record == golden


def test_verify_work(user, project, built, golden):
    dev = user(clear_after_each_batch=True)
    dev.repeats("/msd:msd-verify-work 1")

    assert dev.record == golden
    assert project.msd("status", "--json")["project"]["next"] == "/msd:msd-plan-phase 1 --gaps"


def test_complete_milestone_and_add_a_phase(user, project, built, golden):
    dev = user()
    dev.types("/msd:msd-complete-milestone")
    project.write(f"{PHASE}/01-VERIFICATION.md", "---\nstatus: passed\n---\n")
    requirements = ".planning/REQUIREMENTS.md"
    project.write(requirements, project.read(requirements).replace("[ ]", "[x]"))
    dev.types("/msd:msd-complete-milestone")
    dev.types("/msd:msd-phase add tags")

    assert dev.record == golden


def test_autonomous_counts_the_tokens_of_its_conversation(user, roadmap):
    dev = user()
    dev.types("/msd:msd-autonomous --max-tokens 1000000")

    assert "## The loop" in dev.stage.skill
    assert int(dev.stage.ending.removeprefix("Spent: ")) > 0


def test_generate_task_plan(user, project, golden):
    dev = user(clear_after_each_batch=True)
    dev.repeats("/msd:agent-spec-sdd-generate-task-plan Tag a note --yes")

    assert dev.record == golden
    plan = "docs/specs/features/tag-a-note/v1"
    assert project.msd("plan", "check", plan)["problems"] == []
    assert [t["parallel"] for t in project.msd("plan", "show", plan)["tasks"]] == [
        False,
        True,
        True,
    ]


def test_quick(user, project, golden):
    project.write(".msd/config.yaml", "checks: ['true']\n")
    dev = user()
    dev.types("/msd:msd-quick Greet Ana's guests")
    assert "completed" in dev.types("/msd:msd-quick Greet Ana's guests --yes")
    dev.types("/msd:msd-quick Greet Ana's guests")

    spawns = [each for each in dev.rig.requests if each.ticket and each.turn == 0]
    # The gates start side by side, in either order.
    for request in sorted(spawns, key=lambda each: each.role):
        dev.stage.note(f"spawned by the run: {request.role} on {request.model.split('-')[1]}")
    assert dev.record == golden


def test_mine_rule_candidates(user, project, golden):
    for feature in ("cart", "refunds"):
        project.write(f"docs/specs/features/{feature}/v1/rule-candidates.md", CANDIDATES)
    dev = user()
    dev.types("/msd:agent-spec-mine-rule-candidates")
    dev.types("/msd:agent-spec-mine-rule-candidates")

    dev.stage.note(project.read(dev.stage.facts["report_path"]))
    assert dev.record == golden


def test_the_unused_plugin_adds_at_most_2_kb_to_a_conversation(open_rig):
    def first_request(plugin):
        rig = open_rig(plugin=plugin)
        rig.send("Hello")
        body = rig.requests_of("orchestrator")[0].body
        return json.dumps(
            [body[key] for key in ("system", "tools", "messages")], ensure_ascii=False
        )

    without, enabled = first_request(None), first_request(ROOT)

    assert all(f"msd:{agent.name}" in enabled for agent in AGENTS)
    added = len(enabled.encode()) - len(without.encode())
    print(f"The plugin adds {added} bytes.")
    assert added <= 2000
