"""Executor, checks, gates and staging, when nothing interrupts."""

import pytest

from tests.engine.driver import Driver, Refused, finding
from tests.engine.plans import BUILT, SDD, task, write_sdd


def test_a_task_is_built_reviewed_and_staged_but_not_committed(sdd, project):
    run, head = sdd(), project.git("rev-parse", "HEAD")
    run.start()
    assert run.statuses == {"T1": "in_progress"}
    assert run.finish()["state"] == "completed"
    assert run.dispatched == ["shell", "T1 executor", "shell", "T1 qa", "T1 tech_review"]
    assert (run.staged, run.statuses) == (["a.txt"], {"T1": "done"})
    assert project.git("rev-parse", "HEAD") == head
    assert "status: completed" in project.read(f"{SDD}/sdd_state.yaml")


@pytest.mark.parametrize(("gates", "agents"), [("none", []), ("[qa]", ["T1 qa"])])
def test_fast_paths_spawn_only_their_gates_and_are_staged(sdd, gates, agents):
    run = sdd(T1=task(["a.txt"], gates=gates))
    run.start()
    run.finish()
    assert [name for name in run.dispatched if name != "shell"] == ["T1 executor", *agents]
    assert run.staged == ["a.txt"]


def test_gates_are_inferred_from_the_tasks_text_too(sdd, project):
    run = sdd(T1=task(["loan_service.py"], gates="", goal="It calls the external webhook."))
    project.write(run.plan, project.read(run.plan).replace("Part T1", "Loan service"))
    run.start()
    run.finish()
    assert "T1 tech_review" in run.dispatched and "service_externo" in run.log


def test_an_approval_beside_a_critical_finding_rejects(sdd):
    run = sdd()
    run.start()
    run.build("T1")
    run.judge("T1 qa", finding("critical", problem="Data is lost."), verdict="APROVADO")
    action = run.action("T1 executor")
    assert (action["model"], action["effort"], run.staged) == ("opus", "xhigh", [])
    run.claim("T1 executor")
    assert "Data is lost." in run.briefs["T1 executor"]


def test_lesser_findings_are_debt_and_start_no_round(sdd):
    run = sdd()
    run.start()
    run.build("T1")
    run.judge("T1 qa", finding("medium", problem="A vague test."))
    assert run.judge("T1 tech_review", finding("low"))["debt"] == 2
    assert "A vague test." in run.log and run.staged == ["a.txt"]


def test_the_third_rejection_across_both_gates_blocks(sdd, project):
    run = sdd(T1=task(["a.txt"]), T2=task(["b.txt"], deps=["T1"]))
    run.start()
    run.build("T1")
    run.judge("T1 qa", finding(problem="First."))
    for problem in ("Second.", "Third."):
        run.build("T1")
        run.judge("T1 qa")
        run.judge("T1 tech_review", finding(problem=problem))
    assert run.options == ["more", "accept", "aside", "stop"]
    assert "Third." in run.action("ask")["question"]
    assert run.answer("stop")["state"] == "blocked"
    assert run.statuses == {"T1": "blocked", "T2": "blocked"} and run.staged == []
    assert "Bloqueado (dependência T1)" in project.read(run.plan)


def test_a_retrys_gate_gets_the_open_findings_and_the_change_since(sdd):
    run = sdd(T1=task(["a.txt", "b.txt"]))
    run.start()
    run.build("T1", {"a.txt": "one\n", "b.txt": "kept\n"})
    run.judge("T1 qa", finding(problem="One is wrong."))
    run.build("T1", {"a.txt": "two\n"})
    run.claim("T1 qa")
    brief = run.briefs["T1 qa"]
    with open(brief.split("last looked: ")[1].splitlines()[0]) as file:
        since = file.read()
    assert "One is wrong." in brief and "-one\n+two" in since and "kept" not in since


@pytest.mark.parametrize(
    ("category", "gate"), [("code_quality", "tech_review"), ("security", "qa")]
)
def test_qa_is_skipped_only_after_a_review_that_blocks_on_style(sdd, category, gate):
    run = sdd()
    run.start()
    run.build("T1")
    run.judge("T1 qa")
    run.judge("T1 tech_review", finding(category=category))
    run.build("T1")
    assert run.waiting == [f"T1 {gate}"]


def test_gate_2_gets_the_six_fields_and_qas_debt_only_so_as_not_to_repeat_it(sdd):
    run = sdd()
    run.start()
    run.build("T1")
    run.judge("T1 qa", finding("low", problem="Only for the log."), security_flags=["raw SQL"])
    assert run.action("T1 tech_review")["model"] == "opus"
    run.claim("T1 tech_review")
    brief = run.briefs["T1 tech_review"]
    assert '{"veredito": "APROVADO_COM_OBSERVACOES", "security_flags": ["raw SQL"]' in brief
    rest, _, recorded = brief.partition("## Already recorded")
    assert "Only for the log." not in rest and "- `a.txt`: Only for the log.\n" in recorded


def test_a_diff_leaves_out_an_earlier_tasks_change_to_the_same_file(sdd):
    run = sdd(T1=task(["a.txt", "one.txt"]), T2=task(["two.txt"], ["a.txt"], deps=["T1"]))
    run.start()
    run.finish()
    assert run.msd("git", "diff", run.plan, "T2")["files"] == ["a.txt", "two.txt"]
    assert "+T2" in run.patch("T2") and "+T1" not in run.patch("T2")


def test_a_batch_is_dispatched_together_and_staged_in_id_order(pair):
    pair.start()
    assert pair.waiting == ["T1 executor", "T2 executor"]
    pair.build("T2")
    assert pair.waiting == ["T1 executor"]
    pair.build("T1")
    pair.approve("T2")
    assert pair.staged == []
    pair.approve("T1")
    assert pair.log.index("[T1] staged: a.txt") < pair.log.index("[T2] staged: b.txt")
    assert pair.dispatched.count("shell") == 2


def test_siblings_briefs_share_everything_before_the_task(pair):
    pair.start()
    for name in ("T1 executor", "T2 executor"):
        pair.claim(name)
    first, second = (brief.partition("## Task T")[0] for brief in pair.briefs.values())
    assert first == second and "six Iron Laws" in first


def test_one_failure_holds_up_no_sibling(pair):
    pair.start()
    pair.build("T1")
    pair.build("T2")
    pair.judge("T1 qa", finding())
    pair.approve("T2")
    assert pair.staged == ["b.txt"] and pair.waiting == ["T1 executor"]


def test_an_undeclared_file_goes_to_each_task_that_reports_it(pair):
    pair.start()
    one, two = pair.claim("T1 executor"), pair.claim("T2 executor")
    pair.edit({"a.txt": "a\n", "b.txt": "b\n", "ones.txt": "1\n", "both.txt": "first\n"})
    pair.report(two, BUILT | {"files": ["both.txt"]})
    pair.edit({"both.txt": "first\nsecond\n"})
    pair.report(one, BUILT | {"files": ["ones.txt", "both.txt"]})
    files = {name: pair.msd("git", "diff", pair.plan, name)["files"] for name in ("T1", "T2")}
    assert files == {"T1": ["a.txt", "both.txt", "ones.txt"], "T2": ["b.txt", "both.txt"]}
    assert "warnings" not in pair.finish()
    assert "may also have written: both.txt" in pair.briefs["T2 qa"]
    assert pair.project.git("show", ":both.txt") == "first\nsecond"


def test_a_file_that_its_executor_disowns_stays_the_users(sdd, project):
    run = sdd()
    run.start()
    run.build("T1", {"a.txt": "a\n", "notes.txt": "mine\n"}, files=["a.txt"])
    run.build("T1", {}, not_mine=["notes.txt"])
    assert "notes.txt" in run.briefs["T1 executor"] and "notes.txt" not in run.patch("T1")
    assert run.finish()["state"] == "completed" and run.asked == []
    assert run.staged == ["a.txt"] and project.read("notes.txt") == "mine\n"
    assert run.run.tasks["T1"].rejections == 0


def test_a_late_write_to_a_siblings_file_is_reviewed_too(pair):
    pair.start()
    one, two = pair.claim("T1 executor"), pair.claim("T2 executor")
    pair.edit({"a.txt": "T1\n"})
    pair.report(one, BUILT)
    pair.edit({"a.txt": "T1\nT2\n", "b.txt": "T2\n"})
    pair.report(two, BUILT)
    assert "a.txt" in pair.patch("T2") and "warnings" not in pair.finish()
    assert pair.project.git("show", ":a.txt") == "T1\nT2"


def test_a_missing_file_rejects_and_an_untouched_one_is_a_lead(sdd, project):
    project.write("b.py", "old\n")
    run = sdd(T1=task(["a.py"], ["b.py"]))
    run.start()
    run.build("T1", {"other.py": "x\n"})
    run.build("T1", {"a.py": "x\n"})
    run.claim("T1 qa")
    assert "must create a.py" in run.briefs["T1 executor"]
    assert "untouched: b.py" in run.briefs["T1 qa"]


def test_a_missing_file_that_is_explained_is_for_qa_even_on_a_fast_path(sdd):
    run = sdd(T1=task(["a.py"], gates="none"))
    run.start()
    run.build("T1", {"b.py": "x\n"}, not_created={"a.py": "b.py took its place"})
    run.claim("T1 qa")
    assert "b.py took its place" in run.briefs["T1 qa"]


@pytest.mark.parametrize("status", ["done", "failed"])
def test_an_empty_change_never_passes_on_its_executors_word(sdd, status):
    """Not even for a task that has no gate."""
    run = sdd(T1=task([], ["README.md"], gates="none"))
    run.start("--yes")
    for _ in range(3):
        run.build("T1", {}, status=status)
        if status == "done":
            run.judge("T1 qa", criteria=[{"id": "AC-1", "met": False}])
    assert (run.due["state"], run.statuses) == ("blocked", {"T1": "blocked"})


def test_a_task_that_rightly_changes_nothing_is_done_once_qa_agrees(sdd):
    run = sdd(T1=task([], ["README.md"], gates="none"))
    run.start()
    run.build("T1", {})
    run.judge("T1 qa")
    assert (run.due["state"], run.statuses, run.staged) == ("completed", {"T1": "done"}, [])


TESTS = "def test_total():\n    assert total() == 42\n"


@pytest.mark.parametrize(
    ("comment", "due"),
    [("", "T1 executor"), ("# SUT_IS_CORRECT_BECAUSE: it varies\n    ", "T1 qa")],
)
def test_a_test_weakened_on_a_retry_is_critical_unless_justified(sdd, project, comment, due):
    project.write("test_a.py", TESTS)
    run = sdd()
    run.start()
    run.build("T1")
    run.judge("T1 qa", finding())
    run.build(
        "T1", {"test_a.py": TESTS.replace("assert total() == 42", f"{comment}assert total()")}
    )
    assert run.waiting == [due]


def test_a_test_weakened_at_once_is_a_lead_for_qa(sdd, project):
    project.write("test_a.py", TESTS)
    run = sdd(T1=task(["a.txt"], gates="none"))
    run.start()
    run.build("T1", {"a.txt": "x\n", "test_a.py": None})
    run.claim("T1 qa")
    assert "weakened test" in run.briefs["T1 qa"]


def test_a_retry_is_told_of_a_weakened_test_before_it_is_rejected_for_it(sdd, project):
    project.write("test_a.py", TESTS)
    run = sdd()
    run.start()
    run.build("T1", {"a.txt": "x\n", "test_a.py": None})
    run.judge("T1 qa", finding())
    run.claim("T1 executor")
    assert "A test is weakened" in run.briefs["T1 executor"].partition("## To fix")[2]


def test_only_a_task_that_has_passed_can_be_staged(sdd):
    run = sdd()
    run.start()
    run.build("T1")
    with pytest.raises(Refused, match="has not passed"):
        run.msd("git", "stage", run.plan, "T1")
    run.finish()
    assert run.msd("git", "stage", run.plan, "T1")["files"] == run.staged == ["a.txt"]


def test_another_plans_finished_ids_mean_nothing(sdd, project):
    first = sdd()
    first.start()
    first.finish()
    second = Driver(
        project, write_sdd(project, {"T1": task(["b.txt"])}, "docs/specs/features/b/v1")
    )
    second.start()
    assert second.waiting == ["T1 executor"]


def test_the_executor_is_asked_for_only_where_the_project_has_agents(sdd, project):
    for name in ("go-developer", "agent-spec-qa-validator"):
        project.write(f".claude/agents/{name}.md", f"---\nname: {name}\n---\n")
    run = sdd()
    run.start()
    assert run.options == ["go-developer", "default"]
    run.answer("go-developer")
    assert run.action("T1 executor")["agent"] == "go-developer"
    assert "go-developer (origem: descoberta interativa)" in run.log


def test_outside_git_or_with_a_broken_plan_nothing_starts(sdd, project):
    run = sdd(T1=task(["a.txt"], deps=["T2"]), T2=task(["b.txt"], deps=["T1"]))
    with pytest.raises(Refused, match="T1.*T2"):
        run.start()
    write_sdd(project, {"T1": task(["a.txt"]), "T2": task(["b.txt"])})
    (project.top / ".git").rename(project.top / "not-git")
    for command in (("init", "run-tasks"), ("run", "start")):
        with pytest.raises(Refused) as refusal:
            run.msd(*command, run.plan)
        assert "git init" in refusal.value.hint


def test_rule_candidates_are_recorded_once_and_never_fail_a_run(sdd, project):
    run = sdd()
    run.start()
    assert not (project.top / SDD / "rule-candidates.md").exists()
    run.build("T1", exemplars_read=["README.md", "README.md"])
    signal = {"signal": "repeated_fixture", "evidence": "a.txt:1 and b.txt:2"}
    run.judge("T1 qa", rule_candidates=[signal, {"signal": "invented", "evidence": "x"}])
    recorded = project.read(f"{SDD}/rule-candidates.md")
    assert (
        recorded.count("README.md") == recorded.count("a.txt:1") == 1 and "invented" not in recorded
    )
    project.write(f"{SDD}/rule-candidates.md", b"\xff\xfe")
    drift = {"signal": "convention_drift", "evidence": "a.txt:1"}
    assert run.judge("T1 tech_review", rule_candidates=[drift])["state"] == "completed"


def test_eager_runs_both_gates_at_once_and_crosses_phases(sdd):
    run = sdd(T1=task(["a.txt"]), T2=task(["b.txt"], phase=2), T3=task([], ["a.txt"], phase=2))
    run.start("--schedule", "eager")
    assert run.waiting == ["T1 executor", "T2 executor"]
    run.build("T1")
    run.build("T2")
    run.judge("T1 qa", finding(problem="From QA."))
    run.judge("T1 tech_review", finding(problem="From the review."))
    assert run.waiting == ["T2 qa", "T2 tech_review", "T3 executor"]
    run.build("T3")
    run.build("T1")
    assert (
        "From QA." in run.briefs["T1 executor"] and "From the review." in run.briefs["T1 executor"]
    )
    assert run.run.tasks["T1"].rejections == 1
