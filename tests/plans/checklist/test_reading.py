import json
import shutil

import pytest

from msd_tools.errors import MsdError
from msd_tools.plans.load import discover_plans, load_plan

SAVED = {
    "clean": lambda text: text,
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "old mac": lambda text: text.replace("\n", "\r"),
    "spaced": lambda text: "Draft 2\n\n" + text.replace("\n", " \n\n"),
}


def facts(id, status, deps, paths):
    return id, status, set(deps), set(paths)


@pytest.mark.parametrize("saved", SAVED)
def test_samples_read_as_labelled(sample, saved):
    path = sample / "tasks.md"
    path.write_bytes(SAVED[saved](path.read_text()).encode())
    plan = load_plan(".", sample)
    expected = json.loads((sample / "expected.json").read_text())["tasks"]
    assert (plan.format, plan.problems) == (sample.name, [])
    assert [facts(s.id, s.status, s.deps, s.paths) for s in plan.steps] == [
        facts(**each) for each in expected
    ]


@pytest.mark.parametrize(
    "ids", [["", "", "", ""], ["1.1", "1.2", "1.3", "1.4"], ["T1", "T2", "T3", "T4"]]
)
def test_every_kind_of_box_counts_but_none_in_a_fence(read, ids):
    text = "- [x] {} a\n  - [ ] {} b\n1. [ ] {} c\n+ [ ] {} d\n```\n- [ ] e\n```\n".format(*ids)
    plan = read(text)
    assert [step.status for step in plan.steps] == ["done", "pending", "pending", "pending"]
    assert [task.status for task in plan.tasks] == ["pending"]


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize(
    ("text", "commands"),
    [
        ("# Plan\n**Test command**: `make check`\n## 1. A\n- [ ] 1.1 a\n", ["make check"]),
        ("- COMANDO DE TESTES: `npm test`\n- [ ] a\n", ["npm test"]),
        ("- [ ] a\n  - Test command: `pytest tests/test_a.py`\n", []),
        ("```\nTest command: `make`\n```\n- [ ] a\n", []),
    ],
)
def test_only_the_opening_names_the_test_command(read, saved, text, commands):
    assert read(SAVED[saved](text)).commands == commands


@pytest.mark.parametrize("text", ["", "# Tasks\n- a\n", "<!--\n- [ ] 1.1 a\n-->", "```\n- [ ] a"])
def test_a_file_with_no_task_is_not_a_finished_plan(read, text):
    with pytest.raises(MsdError, match="holds no task"):
        read(text)


@pytest.mark.parametrize(
    ("text", "severity", "code", "line"),
    [
        ("- [ ] T001 a\n- [ ] t001 b", "error", "duplicate_id", 2),
        ("- [ ] T001 a\n- [?] T002 b", "error", "unknown_status", 2),
        ("- [ ] 1.1 a\n- [-] 1.2 b", "error", "unknown_status", 2),
        ("- [ ] T001 a (depends on T009)", "error", "unknown_dependency", 1),
        ("- [ ] T1 a (depends on T2)\n- [ ] T2 b (depends on T1)", "error", "cycle", 1),
        ("- [ ] T001 a\n\nT001 blocks T009", "warning", "unknown_dependency", 3),
        ("- [ ] T001 a\n```\n- [ ] T002 b", "warning", "unclosed_fence", 2),
        ("- [ ] T001 a\n\n| [ ] | T002 |", "warning", "unread_box", 3),
        ("- [ ] T001 a\n### T002: b", "warning", "unread_box", 2),
        ("- [ ] T001 a\n## Validation\n- [ ] All have tests", "warning", "unread_box", 3),
        ("- [x] T001 a\n  - [ ] b", "warning", "open_under_done", 1),
        ('- [ ] 1. a\n```json\n{"waves": [1]}\n```', "warning", "unread_graph", 3),
    ],
)
def test_nothing_is_lost_in_silence(read, text, severity, code, line):
    assert [(p.severity, p.code, p.line) for p in read(text).problems] == [(severity, code, line)]


def test_legends_tags_and_links_are_not_tasks(read):
    text = "- [ ] Not started\n- [x] Done\n- [P] tasks = other files\n- [x](a.md)\n- [ ] 1. a\n"
    assert [step.title for step in read(text).steps] == ["a"]


@pytest.mark.parametrize(
    ("line", "deps"),
    [
        ("  - **Depends on**: T001, T002A", ["T001", "T002a"]),
        ("  (depends on T001 (models, unlike T003) and T002a; see T003)", ["T001", "T002a"]),
        ("  (depende de T001–T003)", ["T001", "T002a", "T003"]),
        ("  It does not depend on T001", []),
        ("## Dependências\n- Tests (T001-T002a) before the code (T004)", ["T001", "T002a"]),
        ("## Order\n- T004 requires T003", ["T003"]),
        ("## Order\n- T001 → T003 → T004", ["T003"]),
        ("## Order\n- T004 depends on T001. T002a blocks T003", ["T001"]),
        ("## Order\n- T001 and T004 can run together; T003 does not block T004", []),
    ],
)
def test_spec_kit_dependencies(read, line, deps):
    plan = read(f"- [ ] T001 a\n- [ ] T002a b\n- [ ] T003 c\n- [ ] T004 d\n{line}\n")
    assert (plan.steps[3].deps, plan.problems) == (deps, [])


@pytest.mark.parametrize(
    ("sentence", "paths"),
    [
        ("Edit src/a.py:10-25, then package.json.", ["src/a.py", "package.json"]),
        (
            "Add `app/(shop)/[id]/page.tsx` (src\\ação.py)",
            ["app/(shop)/[id]/page.tsx", "src/ação.py"],
        ),
        ("Use Node.js and/or I/O, e.g. `user.name`, v1.2, https://example.invalid/a.html", []),
        ("Serve `/api/loans.csv`; run `pytest tests/a.py`; edit ../b.py", []),
        ("Add /Users/someone/shed/src/a.py per docs/rules.md and plan.md", ["src/a.py"]),
        ("Fill src/gen/ and `docs/user guide.md`", ["src/gen/", "docs/user guide.md"]),
    ],
)
def test_files_named_in_prose(read, sentence, paths):
    assert read(f"- [ ] T001 {sentence}").steps[0].paths == paths


def test_plans_are_found_in_their_usual_places(read, tmp_path):
    places = ["specs/001-a/tasks.md", "openspec/changes/b/tasks.md", ".kiro/specs/c/tasks.md"]
    for place in (*places, "openspec/changes/archive/d/tasks.md"):
        read("- [ ] 1.1 a", place)
    assert discover_plans(tmp_path) == places


def test_a_plan_in_a_monorepo_belongs_to_its_own_project(read):
    plan = read("- [ ] 1.1 a", "web/.kiro/specs/c/tasks.md")
    assert (plan.format, plan.project) == ("kiro", "web")
    assert plan.own_files == [plan.path, "web/.kiro/specs/c/tasks.debt.md"]


def test_the_largest_plan_is_read_and_a_larger_one_refused(read):
    text = "- [ ] T0 a\n" + "".join(f"- [ ] T{n + 1} a.py (depends on T{n})\n" for n in range(1999))
    assert len(read(text).tasks) == 250
    with pytest.raises(MsdError, match="2,000"):
        read(text + "- [ ] T9999 a")
    with pytest.raises(MsdError, match="20,000 boxes"):
        read("- [ ] a\n" * 500_000)


def test_plan_show_lists_the_steps(project, sample):
    shown = project.msd("plan", "show", shutil.move(sample, project.top))
    expected = json.loads((project.top / sample.name / "expected.json").read_text())["tasks"]
    assert [facts(**each) for each in shown["tasks"]] == [facts(**each) for each in expected]
