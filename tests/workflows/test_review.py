"""The review of existing work, through its commands."""

import json
import re
import shlex
from pathlib import Path

import pytest

from msd_tools.cli.check import check
from msd_tools.hooks.main import respond
from tests.engine.driver import Driver, Refused, all_met, finding
from tests.engine.plans import task, write_phase, write_sdd
from tests.hooks.session import Session, advice

pytestmark = pytest.mark.slow


class Reviewer(Driver):
    def begin(self, *options):
        actions = self.msd("review", "start", *options)["actions"]
        self.commands = [each["command"] for each in actions if each["do"] == "shell"]
        paths = {a["ticket"]: a["prompt"] for a in actions if a["do"] == "agent"}
        for ticket, prompt in paths.items():
            self.briefs[ticket] = Path(re.search(r"/.*\.md", prompt)[0]).read_text()

    def given(self, label, ticket="part1-qa"):
        return re.search(f"(?m)^{label}: (.*)", self.briefs[ticket])[1]

    def file(self, ticket, *findings):
        report = {"findings": findings, "criteria": all_met(self.briefs[ticket])}
        self.msd("review", "report", ticket, json.dumps(report))

    def result(self):
        done = self.project.process("review", "result")
        return done.returncode, json.loads(done.stdout)


@pytest.fixture
def review(project):
    project.git("switch", "-qc", "topic")
    project.write("a.txt", "committed\n")
    project.commit("Add a greeting\n\nIt is shown at the start.")
    return Reviewer(project, "")


def test_it_covers_commits_and_uncommitted_work_but_no_secret_and_changes_nothing(review, project):
    project.git("switch", "-q", "main")
    project.write("later.txt", "on main\n")
    project.commit()
    project.git("switch", "-q", "topic")
    project.write("b.txt", "untracked\n")
    project.write(".env", "TOKEN=hunter2\n")
    before = project.git("status", "--porcelain", "--branch")
    review.begin()
    assert review.given("Files") == "a.txt, b.txt"
    assert "hunter2" not in Path(review.given("Patch")).read_text()
    after = sorted(path.name for path in Path(review.given("After")).iterdir())
    assert after == ["README.md", "a.txt", "b.txt"]
    assert re.search(r"## Criteria\n\n- \w+: Add a greeting\n", review.briefs["part1-qa"])
    review.file("part1-qa")
    review.file("part1-tech_review", finding("low"))
    code, result = review.result()
    assert (code, result["state"]) == (0, "passed")
    assert json.loads(project.read(".git/msd/review/result.json")) == result
    assert project.git("status", "--porcelain", "--branch") == before


def test_findings_come_once_and_worst_first(review):
    review.begin()
    review.file("part1-qa", finding("low", problem="Vague."), finding("medium") | {"line": 1})
    worse = finding("critical", problem="It loses data.") | {"line": 1}
    review.file("part1-tech_review", finding("low", problem="Vague."), worse)
    code, result = review.result()
    found = [(each["problem"], each["blocks"], each["also"]) for each in result["findings"]]
    assert found == [("It loses data.", True, ["a.txt:1: It is wrong."]), ("Vague.", False, [])]
    assert code == 3


@pytest.mark.parametrize(("command", "code"), [("true", 0), ("false | cat", 3)])
def test_checks_run_only_through_msd_check_and_count(review, project, command, code):
    project.write(".msd/config.yaml", f"checks: ['touch .git/ran; {command}']\n")
    review.begin()
    review.file("part1-qa")
    review.file("part1-tech_review")
    assert review.result()[0] == 4 and not (project.top / ".git/ran").exists()
    with pytest.raises(Refused, match="not part of"):
        review.msd("review", "checks", "--", "echo other", program=check)
    review.msd(*shlex.split(review.commands[0])[1:], program=check)
    assert review.result()[0] == code


def test_there_is_no_result_without_every_report_nor_an_earlier_one(review, project):
    review.begin()
    review.file("part1-qa")
    review.file("part1-tech_review")
    review.result()
    review.begin()
    with pytest.raises(Refused, match="`criteria` has no entry"):
        review.msd("review", "report", "part1-qa", '{"findings": []}')
    code, result = review.result()
    assert (code, result["error"]["code"]) == (1, "reports_missing")
    assert not (project.top / ".git/msd/review/result.json").exists()


def test_a_large_change_is_parted_with_its_criteria(review, project):
    for number in range(70):
        project.write(f"m/{number:02}.txt", "new\n")
    project.commit("Add many")
    project.write("z.txt", "last\n")
    project.commit("Add the last")
    review.begin()
    files = [review.given("Files", f"part{number}-qa").split(", ") for number in (1, 2)]
    assert [len(each) for each in files] == [60, 12]
    assert len(all_met(review.briefs["part2-qa"])) == 1
    assert "z.txt" not in Path(review.given("Patch")).read_text()


def test_a_plan_gives_the_criteria(review, project):
    plan = write_sdd(project, {"T1": task(["a.txt"]), "T2": task(["b.txt"])})
    review.begin("--plan", plan)
    assert [each["id"] for each in all_met(review.briefs["part1-qa"])] == ["T1/AC-1", "T2/AC-1"]


def test_a_phase_is_found_on_the_default_branch_without_later_work(project):
    write_phase(project, {"01-01": {"files": ["a.txt"]}})
    project.commit()
    for path in ("a.txt", "b.txt", ".planning/phases/01-shop/01-01-SUMMARY.md", "later.txt"):
        project.write(path, "built\n")
        project.commit()
    review = Reviewer(project, "")
    review.begin("--plan", "1")
    assert review.given("Files") == "a.txt, b.txt"


def test_only_an_agent_gets_the_copies_and_only_until_the_result(review, project):
    def is_allowed(path, agent="a1"):
        asked = {"cwd": str(project.top), "agent_id": agent, "tool_input": {"file_path": path}}
        return bool(respond("copies", asked | {"tool_name": "Write"}))

    review.begin()
    copy = review.given("After")
    assert is_allowed(f"{copy}/a.txt") and not is_allowed(f"{copy}/a.txt", agent=None)
    assert not is_allowed(f"{copy}/../../0/after/a.txt") and not is_allowed("a.txt")
    review.file("part1-qa")
    review.file("part1-tech_review")
    review.result()
    assert not is_allowed(f"{copy}/a.txt")


def test_its_gates_may_not_change_the_real_tree(review, project, tmp_path_factory):
    session = Session(project, tmp_path_factory.getbasetemp() / "cache")

    def refused(tool, kind="msd:agent-spec-qa-validator", **given):
        call = {"tool_name": tool, "tool_input": given, "agent_id": "a1", "agent_type": kind}
        return advice(session.event("PreToolUse", "approve", **call))

    review.begin()
    copy = review.given("After")
    assert "only judges" in refused("Write", file_path=str(project.top / "a.txt"))
    assert "only judges" in refused("Bash", command="echo x > a.txt")
    assert "only judges" in refused(
        "Bash", "agent-spec-staff-architecture-review", command="rm a.txt"
    )
    assert "git stash" in refused("Bash", command="git stash")
    assert not refused("Write", file_path=f"{copy}/probe.py")
    assert not refused("Bash", command=f"cd {copy} && echo x > a.txt; git diff")
    assert not refused("Write", "general-purpose", file_path="references/msd-tools notes")


def test_bad_input(project, tmp_path):
    assert project.refusal("review", "start")["code"] == "nothing_to_review"
    assert project.refusal("review", "start", "--base", "--nope")["code"] == "no_base"
    assert project.refusal("review", "result")["code"] == "no_review"
    assert project.refusal("review", "start", cwd="..")["code"] == "no_git"
    project.git("branch", "-m", "other")
    assert project.refusal("review", "start")["code"] == "no_base"


def test_it_speaks_the_projects_language(review, project):
    project.write(".msd/config.yaml", "language: pt\nchecks: ['exit 2']\n")
    assert project.refusal("review", "result")["message"] == "não há revisão aberta aqui"
    assert "não há commit" in project.refusal("review", "start", "--base", "nope")["message"]
    review.begin()
    review.file("part1-qa")
    review.file("part1-tech_review")
    review.msd(*shlex.split(review.commands[0])[1:], program=check)
    assert "`exit 2` falhou com o código 2." in review.result()[1]["findings"][0]["problem"]


def test_it_speaks_the_plans_language(review, project):
    project.write("plano.md", "- [ ] Criar o comando que lista as notas\n")
    review.begin("--plan", "plano.md")
    assert "ainda não há relatório" in project.refusal("review", "result")["message"]
