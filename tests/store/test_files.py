import os
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from msd_tools.store.files import edit_text, read_text, write_atomic


@pytest.mark.parametrize(
    "before",
    [
        b"a\nnote\rmore\nStatus: old\nz\n",
        b"a\r\nb\nStatus: old\nz\n",
        b"a\nb\nStatus: old\r\nz\n",
        b"a\r\nb\r\nStatus: old\nz\r\n",
        b"\xef\xbb\xbfa\r\nStatus: old\r\nz",
        b"a\rStatus: old\r",
        b"Status: old\r\nStatus: new\nStatus: old",
    ],
)
def test_an_edited_line_keeps_its_own_ending(tmp_path, before):
    file = tmp_path / "STATE.md"
    file.write_bytes(before)
    edit_text(file, lambda text: text.replace("old", "new"))
    assert file.read_bytes() == before.replace(b"old", b"new")


@pytest.mark.parametrize(
    ("before", "added"), [(b"a\nb\nc\r\n", b"new\n"), (b"a\r\nb\r\nc\n", b"new\r\n")]
)
def test_a_new_line_gets_the_commonest_ending(tmp_path, before, added):
    file = tmp_path / "STATE.md"
    file.write_bytes(before)
    edit_text(file, lambda text: text + "new\n")
    assert file.read_bytes() == before + added


@given(before=st.text("ab\r\n", max_size=12), wanted=st.text("ab\n", max_size=12))
def test_an_edit_reads_back_whatever_the_endings(tmp_path_factory, before, wanted):
    file = tmp_path_factory.getbasetemp() / "mixed.md"
    file.write_bytes(before.encode())
    edit_text(file, lambda _: wanted)
    assert read_text(file) == wanted


def test_writers_at_the_same_time_all_succeed_and_never_mix(tmp_path):
    file = tmp_path / "shared.json"
    contents = [letter * 20_000 for letter in "abcd"]

    def write(content):
        for _ in range(40):
            write_atomic(file, content)
            assert file.read_text() in contents

    with ThreadPoolExecutor(len(contents)) as pool:
        list(pool.map(write, contents))
    assert os.listdir(tmp_path) == ["shared.json"]


def test_the_next_write_removes_a_killed_writers_draft(tmp_path):
    (tmp_path / ".plan.md.msd-draft-0123456789ab").write_text("half")
    write_atomic(tmp_path / "plan.md", "whole")
    assert os.listdir(tmp_path) == ["plan.md"]
