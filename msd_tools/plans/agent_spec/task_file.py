"""One task file or TaskCard. Sections are found by title, since their numbers vary."""

from __future__ import annotations

import re
import unicodedata
from pathlib import Path

from msd_tools.plans.agent_spec.fields import Field, read_fields
from msd_tools.plans.agent_spec.file_lists import listed_paths
from msd_tools.plans.agent_spec.ids import id_in
from msd_tools.plans.agent_spec.values import STRUCK, is_nothing, without_notes
from msd_tools.plans.markdown import Outline, Section
from msd_tools.plans.text import fold, plain
from msd_tools.store.files import read_text

CREATE = r"(arquivos? )?(a|para) (criar|serem criados)"
MODIFY = r"(arquivos? )?(a|para) (modificar|alterar|serem modificados)"
INTEGRATION = r"(testes? )?(de )?integra"
E2E = r"(testes? )?(de )?(e2e|end.to.end|ponta a ponta)"
_TEST_KIND = rf"{INTEGRATION}|{E2E}|(testes? )?(de )?(unit|widget|componente|cenarios|seguranca)"
_TICKED = re.compile(r"(^[ \t>]*(?:[-*+]|\d+[.)])[ \t]+|\| *)\[[xX]\]", re.MULTILINE)
_LABEL = re.compile(r"([-*+] +)?\*\*([^*]+)\*\*(.*)")
_CASE_ID = re.compile(r"\bCT-?\d+[a-z]?\b")
_OWN_ID = re.compile(r"(?:CA|AC|AT)-?\d+\b")
MAX_CASE_TEXT = 200


def read_composed(path: Path) -> str:
    """Text for parsing, with each accented letter as one character however it was saved."""
    return unicodedata.normalize("NFC", read_text(path))


class TaskFile:
    def __init__(self, name: str, text: str) -> None:
        self.name, self._text = name, text
        self.outline = Outline(text)
        self.fields = read_fields(text, self.outline)
        self._tests = self.outline.find(r"(plano de |casos de )?testes?( ?[(—–:-].*)?$")

    def field(self, key: str) -> Field | None:
        return next((field for field in self.fields if re.fullmatch(key, field.key)), None)

    def value(self, key: str) -> str:
        field = self.field(key)
        return field.value if field else ""

    @property
    def id(self) -> str | None:
        return id_in(self.value("id"))

    def paths(self, title: str) -> list[str]:
        sections = self.outline.find_all(title)
        return list(dict.fromkeys(path for each in sections for path in listed_paths(each)))

    def stable_text(self) -> str:
        """The file without what changes as the work goes on."""
        status = {field.line for field in self.fields if field.key == "status"}
        lines = (text for line, text in enumerate(self._text.split("\n"), 1) if line not in status)
        return "\n".join(_TICKED.sub(r"\1[ ]", text) if "]" in text else text for text in lines)

    def has_tests(self, kind: str) -> bool:
        if section := (self._tests or self.outline).find(kind):
            return self._lists_tests(section)
        if not self._tests:
            return False
        for table in self._tests.tables():
            column = table.column("tipo")
            if any(re.match(kind, fold(plain(row.cell(column)))) for row in table.rows):
                return True
        return _under_label(self._tests, kind)

    def _lists_tests(self, section: Section) -> bool:
        prose = section.prose()
        if not prose:
            written = self._text.split("\n")[section.line : section.end]
            return any(line.startswith("```") for line in written)
        if all(line.startswith("|") for line in prose):
            rows = (row for table in section.tables() for row in table.rows)
            return any(not is_nothing(" ".join(row.cells)) for row in rows)
        return not is_nothing(prose[0])

    def criteria(self) -> dict[str, str]:
        found: dict[str, str] = {}
        for number, text in enumerate(self._acceptance(), 1):
            own = _OWN_ID.match(plain(text))
            name = own[0] if own and own[0] not in found else f"AC-{number}"
            found[f"{name}.{number}" if name in found else name] = text
        guardrails = self.outline.find("guardrails")
        for prefix, label in (("DEVE", "DEVE"), ("NAO-DEVE", "NÃO DEVE")):
            section = guardrails.find(rf"{fold(label)}\b") if guardrails else None
            for number, text in enumerate(_items(section), 1):
                found[f"{prefix}-{number}"] = f"{label}: {text}"
        return found | (_test_cases(self._tests) if self._tests else {})

    def _acceptance(self) -> list[str]:
        texts = _items(self.outline.find("aceite|criterios? de (aceit|conclusao)"))
        stated = self.value("criterios? de conclusao")
        details = self.outline.find("detalhes de implementacao")
        steps = [b.text for b in details.bullets() if b.checked is not None] if details else []
        return [text for text in (stated, *(texts or steps)) if not _is_void(text)]


def _is_void(text: str) -> bool:
    """Whether it says only "none". Unlike a field, a criterion may well start with "Nenhum"."""
    return bool(re.fullmatch(r"\W*((n/a)\b.*|nenhuma?\W*)?", fold(STRUCK.sub("", text))))


def _items(section: Section | None) -> list[str]:
    """Its checkboxes; with none, its outer bullets."""
    bullets = section.bullets() if section else []
    boxes = [bullet for bullet in bullets if bullet.checked is not None]
    chosen = boxes or [bullet for bullet in bullets if bullet.indent <= bullets[0].indent]
    return [bullet.text for bullet in chosen if not _is_void(bullet.text)]


def _under_label(tests: Section, kind: str) -> bool:
    """Whether a test is listed under a bold label of this kind, as a TaskCard does it."""
    is_inside = False
    for text in tests.prose():
        label = _LABEL.match(text)
        name = fold(label[2]) if label else ""
        if label and re.match(_TEST_KIND, name):
            is_inside = bool(re.match(kind, name))
            text = without_notes(label[3]).strip(" :—–-")
        elif text.startswith("#"):
            is_inside = False
        if is_inside and text and not is_nothing(text):
            return True
        is_inside = is_inside and not text
    return False


def _test_cases(tests: Section) -> dict[str, str]:
    """Cases that a heading, a row or a bullet defines. Prose only mentions other tasks' cases."""
    cards = [section for section in tests.walk() if _CASE_ID.search(section.title)]
    in_cards = {line for card in cards for line in range(card.line, card.end + 1)}
    definitions = [(card.title, card.title) for card in cards]
    for table in tests.tables():
        column = table.column(r"cts?|id|casos?( de teste)?( \(ct\))?") or 0
        rows = (row for row in table.rows if row.line not in in_cards)
        definitions += [(row.cell(column), " · ".join(row.cells)) for row in rows]
    definitions += [(b.text, b.text) for b in tests.bullets() if b.line not in in_cards]
    cases: dict[str, str] = {}
    for place, text in definitions:
        if "CT" in place and not is_nothing(place):
            for case in _CASE_ID.findall(STRUCK.sub("", place)):
                cases.setdefault(case, text[:MAX_CASE_TEXT])
    return dict(sorted(cases.items()))
