"""The permission rules that a project's runs need, offered once at its first run.

The question is the client's own prompt for `msd-tools allow`, so no model can answer it.
"""

from __future__ import annotations

import json
import os
import re
import shlex
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path
from typing import TYPE_CHECKING

from msd_tools.errors import Json, MsdError
from msd_tools.hooks import consent, shell
from msd_tools.hooks.event import Event
from msd_tools.messages import refusal, say, use_language
from msd_tools.store.files import edit_text, optional_text, write_atomic
from msd_tools.store.paths import claude_folder, msd_dir

if TYPE_CHECKING:
    from msd_tools.plans.model import Plan

SETTINGS = ".claude/settings.local.json"
GATE_RULE = "Bash(msd-gate-commands)"
"""It names no program. It is the user's yes to a gate's commands, kept where they can remove it."""
_ASKED = "permissions-asked.json"
# Up to the word that names the tests: what follows only chooses among them.
_TEST_PREFIX = re.compile(r".*?(?<!\S)[\w./:-]*(test|jest|pest|rspec)[\w.:-]*(?!\S)")


def offer(event: Event, argument: str) -> str:
    """What to tell the orchestrator as a run starts, if there is anything to ask the user."""
    if not _may_ask(event) or (msd_dir(event.top) / _ASKED).exists():
        return ""
    from msd_tools.engine.language import language_of
    from msd_tools.plans.load import load_plan

    with suppress(MsdError):  # `init` itself reports a plan that cannot be read.
        plan = load_plan(argument, event.cwd)
        rules = ["Bash(msd-check *)", *rules_for(_checks(plan)), GATE_RULE]
        if event.mode == "default":
            rules.append("Edit(/**)")
        present = _own_rules(event) + _rules_in(_project(event) / ".claude/settings.json")
        if missing := [rule for rule in dict.fromkeys(rules) if rule not in present]:
            consent.note(event, language=language_of(plan))
            use_language(language_of(plan))
            return say("permissions.offer", command=shlex.join(["msd-tools", "allow", *missing]))
    return ""


def allows_gate_commands(event: Event) -> bool:
    return GATE_RULE in _own_rules(event)


def rules_for(checks: list[str]) -> list[str]:
    """A test command as a prefix, and any other as it is. One with shell syntax gets no rule."""
    rules = []
    for command in (part.strip() for check in checks for part in check.split("&&")):
        if re.fullmatch(r"(?!cd )[\w ./=:@+-]+", command):
            prefix = _TEST_PREFIX.match(command)
            rules.append(f"Bash({prefix[0]} *)" if prefix else f"Bash({command})")
    return rules


def _checks(plan: Plan) -> list[str]:
    from msd_tools.engine.checks.selection import choose_checks
    from msd_tools.engine.context import RunContext
    from msd_tools.store.config import load_config

    choice = choose_checks(RunContext(plan.top, plan.path, True), load_config(plan.top), [])
    offered = [command for commands in choice.choices for command in commands]
    return [check.command for check in choice.checks or []] + offered


def put_to_user(event: Event, rules: list[str]) -> Json:
    """Make the client ask, whatever its rules say, or refuse where nobody is there to ask."""
    from msd_tools.engine.language import stated_language

    if not _may_ask(event):
        return event.deny(say("permissions.not_yours"))
    asked = {"project": str(_project(event)), "session": event.session, "rules": rules}
    write_atomic(msd_dir(event.top) / _ASKED, json.dumps(asked))
    use_language((consent.typed_in(event) or {}).get("language") or stated_language(event.top))
    reason = say("permissions.question", rules=", ".join(rules), file=SETTINGS)
    if GATE_RULE in rules:
        reason += "\n" + say("permissions.gates", rule=GATE_RULE)
    return event.answer(permissionDecision="ask", permissionDecisionReason=reason)


def add_rules(top: Path, rules: list[str]) -> Path:
    """Add the rules that the client has just asked about to the project's local settings."""
    asked = json.loads(optional_text(msd_dir(top) / _ASKED) or "{}")
    if asked.get("rules") != rules:
        raise refusal("permissions.unasked", file=SETTINGS)
    file = Path(asked["project"], SETTINGS)
    settings = _read(file)
    allowed = settings["permissions"]["allow"]
    allowed += [rule for rule in rules if rule not in allowed]
    edit_text(file, lambda _: json.dumps(settings, indent=2, ensure_ascii=False) + "\n")
    write_atomic(msd_dir(top) / _ASKED, json.dumps({"session": asked["session"], "added": rules}))
    return file


def load_into_session(event: Event) -> Json | None:
    """Answer the first prompt that the added rules cover, and hand them all to the client.

    It does not read a settings file that was created after it started.
    """
    asked = json.loads(optional_text(msd_dir(event.top) / _ASKED) or "{}")
    added = asked.get("added", []) if asked.get("session") == event.session else []
    call = " ".join(shell.single_call(event.command) or [])
    if event.input.get("dangerouslyDisableSandbox") or not any(
        fnmatchcase(f"Bash({call}{end})", rule) for rule in added for end in ("", " ")
    ):
        return None
    write_atomic(msd_dir(event.top) / _ASKED, "{}")
    parts = [rule.removesuffix(")").partition("(") for rule in added]
    rules = [{"toolName": tool, "ruleContent": content} for tool, _, content in parts]
    update = {"type": "addRules", "rules": rules, "behavior": "allow", "destination": "session"}
    return event.answer(decision={"behavior": "allow", "updatedPermissions": [update]})


def _may_ask(event: Event) -> bool:
    typed = consent.typed_in(event)
    is_attended = os.environ.get("CLAUDE_CODE_SESSION_ATTENDED") == "1"
    prompts = event.mode in ("default", "acceptEdits")
    return bool(typed and typed.get("may_ask")) and is_attended and prompts and not event.agent


def _project(event: Event) -> Path:
    return Path(os.environ.get("CLAUDE_PROJECT_DIR", event.top))


def _own_rules(event: Event) -> list[str]:
    """Without the project's shared settings, which other people write."""
    return _rules_in(_project(event) / SETTINGS) + _rules_in(claude_folder() / "settings.json")


def _rules_in(file: Path) -> list[str]:
    return list(_read(file)["permissions"]["allow"])


def _read(file: Path) -> Json:
    """A settings file, with a list at `permissions.allow`."""
    with suppress(ValueError, AttributeError):
        settings: Json = json.loads(optional_text(file).strip() or "{}")
        if isinstance(settings.setdefault("permissions", {}).setdefault("allow", []), list):
            return settings
    raise refusal("permissions.unreadable", file=file)
