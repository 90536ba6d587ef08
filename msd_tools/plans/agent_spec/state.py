"""sdd_state.yaml and minispec_state.yaml, edited in place so that every other byte stays.

Loading and dumping would not do: even ruamel.yaml changes indents, flow maps and wrapped lines.
"""

from __future__ import annotations

import json
from collections.abc import Sequence

import yaml

from msd_tools.errors import MsdError
from msd_tools.plans.writer import Progress

_EXECUTION = ("steps", "execution")


def parse(text: str) -> yaml.MappingNode | None:
    """The root node, or None if there is none. Refuses what cannot be edited safely."""
    try:
        # The Python loader, since its marks count characters.
        root = yaml.compose(text, yaml.SafeLoader)
        has_alias = "*" in text and any(isinstance(e, yaml.AliasEvent) for e in yaml.parse(text))
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        raise _bad("is not valid YAML", mark.line + 1 if mark else None) from None
    if has_alias:
        raise _bad("uses a YAML alias, so one edit could change another key")
    if root is not None and not isinstance(root, yaml.MappingNode):
        raise _bad("is not a map of keys")
    return root


def value_at(text: str, *keys: str) -> str:
    node: yaml.Node | None = parse(text)
    for key in keys:
        node = _pair(node, key)[1] if node else None
    return str(node.value) if isinstance(node, yaml.ScalarNode) else ""


def approval(text: str) -> tuple[str, str]:
    """The name and status of the step that is completed once the user has approved the tasks."""
    step = "tasks" if value_at(text, "steps", "tasks", "status") else "task_plan"
    return step, value_at(text, "steps", step, "status").lower()


def with_progress(text: str, progress: Progress) -> str:
    facts = {
        "status": "completed" if progress.state == "completed" else "in_progress",
        "tasks_completed": str(progress.done),
        "tasks_total": str(progress.total),
    }
    is_news = any(value_at(text, *_EXECUTION, key) != value for key, value in facts.items())
    if is_news or progress.outcomes:
        blocked = ", ".join(each.id for each in progress.outcomes if each.status == "blocked")
        summary = f"{progress.done}/{progress.total} tasks concluídas"
        summary += f"; bloqueadas: {blocked}" if blocked else ""
        facts["summary"] = json.dumps(summary, ensure_ascii=False)
    text = _set(text, ["current_step"], "execution")
    for key, value in facts.items():
        text = _set(text, [*_EXECUTION, key], value)
    parse(text)
    return text


def _bad(message: str, line: int | None = None) -> MsdError:
    hint = "Mend it; until then a run leaves it as it is."
    return MsdError("bad_state_file", message, hint, line=line)


def _pair(node: yaml.Node, key: str) -> tuple[yaml.Node | None, yaml.Node | None]:
    pairs = node.value if isinstance(node, yaml.MappingNode) else []
    return next(
        (pair for pair in reversed(pairs) if str(pair[0].value).lower() == key), (None,) * 2
    )


def _set(text: str, keys: Sequence[str], value: str) -> str:
    node: yaml.Node | None = parse(text)
    if node is None:
        return _insert_lines(text, len(text), _block(keys, value, 0))
    in_flow = False
    for depth, key in enumerate(keys):
        in_flow = in_flow or bool(getattr(node, "flow_style", False))
        name, child = _pair(node, key)
        if name is None or child is None:
            return _add(text, node, keys[depth:], value)
        rest = keys[depth + 1 :]
        if rest and isinstance(child, yaml.MappingNode):
            node = child
        elif isinstance(child, yaml.ScalarNode):
            start, end = child.start_mark.index, _end_of(text, child)
            if rest and not in_flow:
                text = text[:start].rstrip(" ") + text[end:] if start < end else text
                indent = name.start_mark.column + 2
                return _insert_lines(text, name.end_mark.index, _block(rest, value, indent))
            quote = child.style if child.style in ("'", '"') and value.isidentifier() else ""
            new = _flow(rest, value) if rest else f"{quote}{value}{quote}"
            return text[:start] + (new if start < end else f" {new}") + text[end:]
        else:
            raise _bad(f"has a list or a map where {key} should be", child.start_mark.line + 1)
    return text


def _add(text: str, node: yaml.Node, keys: Sequence[str], value: str) -> str:
    if getattr(node, "flow_style", False):
        at = _end_of(text, node.value[-1][1]) if node.value else node.end_mark.index - 1
        return f"{text[:at]}{', ' if node.value else ''}{_flow(keys, value)[1:-1]}{text[at:]}"
    indent = node.value[0][0].start_mark.column
    return _insert_lines(text, _end_of(text, node), _block(keys, value, indent))


def _end_of(text: str, node: yaml.Node) -> int:
    """Where its text ends. A block's own end mark lies past the comments that follow it."""
    while isinstance(node, yaml.CollectionNode) and not node.flow_style:
        node = node.value[-1][1] if isinstance(node, yaml.MappingNode) else node.value[-1]
    start = int(node.start_mark.index)
    return start + len(text[start : node.end_mark.index].rstrip())


def _insert_lines(text: str, after: int, lines: str) -> str:
    end = text.find("\n", after)
    if end < 0:
        return f"{text}\n{lines}\n" if text and not text.endswith("\n") else f"{text}{lines}\n"
    return f"{text[:end]}\n{lines}{text[end:]}"


def _block(keys: Sequence[str], value: str, indent: int) -> str:
    lines = (f"{' ' * (indent + 2 * depth)}{key}:" for depth, key in enumerate(keys))
    return "\n".join(lines) + f" {value}"


def _flow(keys: Sequence[str], value: str) -> str:
    return "".join(f"{{{key}: " for key in keys) + value + "}" * len(keys)
