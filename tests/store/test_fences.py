from msd_tools.store import state_file
from msd_tools.store.fences import visible_lines


def test_a_comment_is_blanked_in_place_and_hides_a_fence():
    assert visible_lines("a <!-- b\n```\n--> c") == (["a       ", "   ", "    c"], None)


def test_only_a_bare_fence_as_long_as_the_first_closes_it():
    assert visible_lines("````\n```\n```` x\nb") == (["", "", "", ""], 1)


def test_a_comment_opened_in_a_value_hides_no_later_field():
    text = "Status: a <!-- b\n<!--\nPlan: 1\n-->\nPlan: 2\n"
    assert state_file.named_values(text) == {"Status": "a <!-- b", "Plan": "2"}
