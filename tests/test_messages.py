"""The catalogue says the same things in each language."""

import re
from string import Formatter

import pytest
import yaml

from msd_tools.messages import say, use_language
from tests.support import ROOT

MESSAGES = ROOT / "references/messages"
# What agents read, and the hints of errors.
ENGLISH_ONLY = re.compile(r"(guard|hint|prompt|suspicion)\.|permissions\.(not_yours|un)")
NOT_WORDS = ("recommended", "free_text", "category")


def entries(folder):
    found = {}
    pending = [(p.stem, yaml.safe_load(p.read_bytes())) for p in (MESSAGES / folder).iterdir()]
    for key, value in pending:
        if isinstance(value, dict | list):
            items = value.items() if isinstance(value, dict) else enumerate(value)
            pending += [(f"{key}.{name}", each) for name, each in items]
        else:
            found[key] = value
    return found


def shape(key, value):
    if key.startswith(("review.", "ship.")) and key.endswith(".0"):  # A refusal's code.
        return value
    if key.startswith(("question.", "proof.")) and key.endswith(NOT_WORDS):
        return value
    return {name for _, name, _, _ in Formatter().parse(value) if name}


def test_both_languages_have_the_same_keys_and_placeholders():
    english = {k: shape(k, v) for k, v in entries("en").items()}
    for_users = {k: v for k, v in english.items() if not ENGLISH_ONLY.match(k)}
    assert len(for_users) > 300
    assert {k: shape(k, v) for k, v in entries("pt").items()} == for_users


def test_agent_specs_words_have_plain_ones_for_other_formats():
    own = entries("agent-spec").keys() - entries("en").keys()
    assert [key for key in own if not key.startswith("log.sdd_")] == []


@pytest.mark.parametrize("language", ["en", "pt"])
def test_what_agents_read_is_english_in_any_language(language):
    use_language(language, agent_spec=True)
    assert say("prompt.filed", ticket="T1") == "T1 is filed."
