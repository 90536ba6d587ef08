import pytest

from msd_tools.plans.planning.documents import documents
from tests.plans.planning.support import PHASE, read, write_plan, write_summary

FILLER = "Some words.\n" * 1000
CONTEXT = f"{FILLER}<decisions>D-01 Use cookies</decisions>\n"
RESEARCH = f"# Research\n## Stack\n{FILLER}## Summary\nUse the library.\n## Sources\nNone.\n"


@pytest.fixture
def shop(shop):
    shop.write(f"{PHASE}/03-CONTEXT.md", CONTEXT)
    shop.write(f"{PHASE}/03-STACK-RESEARCH.md", RESEARCH)
    write_plan(shop, "03-03")
    write_summary(shop, "03-01", FILLER)
    return shop


def given(project, role, task_id=None, window=499_999):
    project.write(".planning/config.json", f'{{"context_window": {window}}}')
    return {each["label"]: each for each in documents(read(project), role, task_id)}


def test_a_standard_window_gets_what_matters_most_and_where_the_rest_is(shop):
    found = given(shop, "executor", "03-02")
    assert found["03-CONTEXT.md"] == {
        "label": "03-CONTEXT.md",
        "path": f"{PHASE}/03-CONTEXT.md",
        "text": "<decisions>D-01 Use cookies</decisions>",
        "trimmed": True,
        "stable": True,
    }
    assert found["03-STACK-RESEARCH.md"]["text"] == "## Summary\nUse the library."
    assert found["03-01-SUMMARY.md"]["trimmed"] and not found["PROJECT.md"]["trimmed"]


def test_siblings_share_their_stable_documents_which_come_first(shop):
    one, other = (list(given(shop, "executor", each).values()) for each in ("03-02", "03-03"))
    assert one[:3] == other[:3]
    assert [each["stable"] for each in one] == [True, True, True, False, False]


def test_a_large_window_gets_whole_documents(shop):
    found = given(shop, "executor", "03-03", 500_000)
    labels = ("03-CONTEXT.md", "03-STACK-RESEARCH.md", "03-01-SUMMARY.md")
    assert [found[label]["text"] for label in labels] == [CONTEXT, RESEARCH, FILLER]
    found = given(shop, "verifier", window=500_000)
    plans = [f"03-0{number}-PLAN.md" for number in (1, 2, 3)]
    assert list(found) == ["REQUIREMENTS.md", "03-CONTEXT.md", *plans, "03-01-SUMMARY.md"]
    assert not any(each["trimmed"] for each in found.values())


@pytest.mark.parametrize(("window", "most"), [(200_000, 30_000), (1_000_000, 170_000)])
def test_huge_documents_never_make_a_huge_brief(shop, window, most):
    shop.write(f"{PHASE}/03-RESEARCH.md", FILLER * 90)
    shop.write(f"{PHASE}/03-UI-SPEC.md", b"\xff")
    found = given(shop, "executor", "03-02", window)
    assert sum(len(each["text"]) for each in found.values()) <= most
    assert found["03-RESEARCH.md"]["trimmed"] and found["03-UI-SPEC.md"]["trimmed"]
