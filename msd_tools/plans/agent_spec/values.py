"""What people write in a field or a cell, read as a value."""

from __future__ import annotations

import re

from msd_tools.plans.model import Status
from msd_tools.plans.text import fold, folded_words, plain
from msd_tools.store.roles import GATES

STATUS_WORDS: dict[Status, str] = {
    "pending": "A Fazer",
    "in_progress": "Em Progresso",
    "done": "Concluído",
    "blocked": "Bloqueado",
}
_STATUS_PATTERNS: dict[Status, str] = {
    "pending": "a fazer",
    "in_progress": "em progresso",
    "done": "concluid[oa]",
    "blocked": "bloquead[oa]",
}
RISKS = {
    **dict.fromkeys(("low", "baixo", "baixa"), "low"),
    **dict.fromkeys(("medium", "medio", "media"), "medium"),
    **dict.fromkeys(("high", "alto", "alta"), "high"),
}
CODE = re.compile(r"`([^`]+)`")
STRUCK = re.compile(r"~~[^~]*~~")
_NOTHING = re.compile(
    r"[\W_]*(?:$|(?:n/a|nenhuma?|none|nao (?:se aplica|aplicavel|ha)|sem dependencias?)"
    r"(?![a-z0-9/]|[._-][a-z0-9]))"
)
_ORIGIN_IN_CODE = re.compile(r"(?:←|<-) ?[A-Za-z]{1,8}-?[0-9]")


def is_nothing(text: str) -> bool:
    """A dash, a blank, or anything that starts with N/A or Nenhum."""
    return bool(_NOTHING.match(fold(text[:200])))


def words(text: str) -> list[str]:
    return folded_words(STRUCK.sub("", text))


def without_notes(text: str) -> str:
    """The text outside parentheses. Those in code, or joined to a word as in a path, stay."""
    kept, depth, before = [], 0, " "
    for piece in re.split(r"(`[^`]*`|[()])", text):
        if piece == "(" and (depth or before in " `*_]"):
            depth += 1
        elif not depth:
            kept.append(piece)
        elif piece == ")":
            depth -= 1
        before = piece[-1:] or before
    return "".join(kept)


def status_of(text: str) -> Status | None:
    leading = " ".join(words(text)[:2])
    found = (key for key, word in _STATUS_PATTERNS.items() if re.match(rf"{word}\b", leading))
    return next(found, None)


def blames_dependency(text: str) -> bool:
    return status_of(text) == "blocked" and words(text)[1:2] in (["dependencia"], ["dependencias"])


def first_integer(text: str) -> int | None:
    number = re.search(r"[0-9]{1,9}", text)
    return int(number[0]) if number else None


def model_of(text: str) -> str | None:
    named = (word for word in words(text)[:2] if word in ("sonnet", "opus", "haiku"))
    return next(named, None)


def risk_of(text: str) -> str | None:
    return RISKS.get("".join(words(text)[:1]))


def gates_of(text: str) -> list[str] | None:
    listed = re.match(r"\[([^\]]*)\]", plain(text))
    named = words(listed[1] if listed else re.split(r" [—–-] ", without_notes(text))[0])
    if (listed and not named) or named[:1] in (["none"], ["nenhum"]):
        return []
    spelt = " ".join(named)
    for gate in GATES:
        spelt = spelt.replace(gate.replace("_", " "), gate)
    joined = spelt.split()
    gates = [gate for gate in GATES if gate in joined]
    return gates if gates and set(joined) <= {*gates, "e", "and"} else None


def origins_outside_code(text: str) -> str:
    """agent-spec's own template writes `Symbol ← T5` in one pair of backticks."""

    def moved(code: re.Match[str]) -> str:
        arrow = _ORIGIN_IN_CODE.search(code[1], 1)
        return f"`{code[1][: arrow.start()]}` {code[1][arrow.start() :]}" if arrow else code[0]

    return CODE.sub(moved, STRUCK.sub("", text))


def symbols_of(text: str) -> list[str]:
    if is_nothing(text):
        return []
    text = origins_outside_code(text)
    names = CODE.findall(text) or [
        plain(re.split("←|<-| [—–] ", item)[0]) for item in re.split("[,;·]", without_notes(text))
    ]
    bare = (name.strip().removesuffix("()") for name in names if "/" not in name)
    return list(dict.fromkeys(filter(None, bare)))
