"""The prompts, the plan and the page of counts. Their text is in templates/."""

from __future__ import annotations

import jinja2

from benchmarks.gates.cases import HERE
from msd_tools.messages import one_line

TEMPLATES = HERE / "templates"
_ENVIRONMENT = jinja2.Environment(
    loader=jinja2.FileSystemLoader(TEMPLATES),
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    keep_trailing_newline=True,
)
_ENVIRONMENT.filters["cell"] = lambda text: one_line(text, 400).replace("|", "\\|")


def render(template: str, **facts: object) -> str:
    return _ENVIRONMENT.get_template(template).render(facts)
