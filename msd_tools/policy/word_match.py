"""Whole-word matching in paths and titles, in English and Portuguese."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from msd_tools.plans.text import folded_words

# Between the words of userAuth, JWTToken and oauth2.
_GAP = re.compile(r"(?<=[a-zà-ÿ0-9])(?=[A-ZÀ-Þ])|(?<=[A-Z])(?=[A-Z][a-z]{2})|(?<=[^\W\d])(?=\d)")
_PLURALS = (("oes", "ao"), ("ais", "al"), ("ies", "y"), ("ss", "ss"), ("s", ""))


def has_word(text: str, words: Sequence[str]) -> bool:
    """Whether `text` has one of these words or phrases, singular or plural."""
    spaced = _spaced(text)
    return any(phrase in spaced and phrase.strip() for phrase in map(_spaced, words))


@lru_cache(maxsize=32_768)
def _spaced(text: str) -> str:
    """Each word in the singular, with a space on both sides."""
    words = folded_words(_GAP.sub(" ", unicodedata.normalize("NFC", text)))
    return f" {' '.join(map(_singular, words))} "


def _singular(word: str) -> str:
    if word.endswith("s") and len(word) > 2:
        plural, singular = next(pair for pair in _PLURALS if word.endswith(pair[0]))
        return word.removesuffix(plural) + singular
    return word
