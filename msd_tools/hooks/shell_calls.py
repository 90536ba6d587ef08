"""The programs that a command line calls, found behind wrappers, shells and variables."""

from __future__ import annotations

import json
import posixpath
import re
from collections.abc import Collection, Iterator
from functools import cache
from itertools import dropwhile, takewhile
from typing import Any

from msd_tools.hooks.shell_syntax import Command, split_commands
from msd_tools.store.paths import REFERENCES

MAX_WRAPPERS = 10

ASSIGNMENT = re.compile(r"[A-Za-z_]\w*\+?=")
_VARIABLE = re.compile(r"\$(\w+)|\$\{(\w+)(?::-[^{}]*)?\}")
_MKTEMP = re.compile(r"\$\(mktemp(?: -d)?\)")
KEYWORDS = {"!", "{", "}", "if", "then", "elif", "else", "fi", "while", "until", "do", "done"}


@cache
def shell_table() -> Any:
    # JSON, since a hook runs on every Bash call and cannot afford to import a YAML parser.
    return json.loads((REFERENCES / "rules/shell.json").read_bytes())


def from_folder(folder: str, path: str) -> str:
    return posixpath.normpath(path if path[:1] == "~" else posixpath.join(folder[:4096], path))


def read_calls(text: str, known: dict[str, str] | None = None) -> Iterator[Command]:
    """The simple commands, each with its folder, and with the variables that are known put in."""
    variables = shell_table()["variables"] | (known or {})
    folders = [""]  # the current one at each depth of subshell

    def expanded(words: list[str]) -> list[str]:
        return [_VARIABLE.sub(value_of, word) for word in words]

    def value_of(found: re.Match[str]) -> str:
        return str(variables.get(found[1] or found[2], found[0]))[:4096]

    for call in _nested_calls(_MKTEMP.sub("/tmp/mktemp", text)):
        if all(ASSIGNMENT.match(word) for word in call.words):
            variables.update(word.partition("=")[::2] for word in expanded(call.words))
        call.words = _unwrapped(expanded(call.words))
        call.outputs, call.appends = expanded(call.outputs), expanded(call.appends)
        folders = (folders + folders[-1:] * call.depth)[: call.depth + 1]
        call.folder = folders[-1]
        if program_of(call.words) == "git" and "-C" in call.words[1:-1]:
            call.folder = from_folder(call.folder, call.words[call.words.index("-C") + 1])
        yield call
        if program_of(call.words) in ("cd", "pushd", "popd"):
            folders[-1] = _folder_after(call)


def _folder_after(call: Command) -> str:
    if program_of(call.words) == "popd" or call.words[1:] == ["-"]:
        return ""
    _, operands = parse_options(call.words[1:])
    target = operands[0] if operands else "~"
    return target if target[:1] == "$" else from_folder(call.folder, target)


def _nested_calls(text: str, depth: int = 0, wrappers: int = 0) -> Iterator[Command]:
    for command in split_commands(text, depth):
        words = _unwrapped(command.words)
        yield command
        if wrappers < MAX_WRAPPERS and (script := _script(words, command.stdin)):
            yield from _nested_calls(script, command.depth + 1, wrappers + 1)
        if program_of(words) == "find":
            yield from (Command(command.depth, each) for each in _find_actions(words))


def program_of(words: list[str]) -> str:
    name = posixpath.basename(words[0]).lower().removesuffix(".exe") if words else ""
    return str(shell_table()["aliases"].get(name, name))


def _unwrapped(words: list[str]) -> list[str]:
    for _ in range(MAX_WRAPPERS):
        words = list(dropwhile(lambda word: word in KEYWORDS or ASSIGNMENT.match(word), words))
        wrapper = shell_table()["wrappers"].get(program_of(words))
        if wrapper is None or words[:2] in (["command", "-v"], ["command", "-V"]):
            break
        rest = after_options(words[1:], wrapper.get("valued", ()))
        if "verb" in wrapper:
            if rest[:1] != [wrapper["verb"]]:
                break
            rest = after_options(rest[1:], wrapper.get("valued", ()))
        words = rest[wrapper.get("operands", 0) :]
    return words


def _script(words: list[str], stdin: str) -> str:
    """The text that a shell or `eval` is given to run."""
    if program_of(words) == "eval":
        return " ".join(words[1:])
    if program_of(words) not in shell_table()["shells"]:
        return ""
    rest = after_options(words[1:], ("-o", "-O", "-eo", "-euo", "-euxo"))
    options, _ = parse_options(words[1 : len(words) - len(rest)])
    if options & {"-c", "-C"}:  # The second is PowerShell's -Command.
        return "".join(rest[:1])
    return "" if rest else stdin


def _find_actions(words: list[str]) -> Iterator[list[str]]:
    """The commands that `find` is told to run."""
    rest = iter(words)
    for word in rest:
        if word in ("-exec", "-execdir"):
            yield list(takewhile(lambda each: each not in (";", "+"), rest))


def after_options(arguments: list[str], valued: Collection[str]) -> list[str]:
    at = 0
    while at < len(arguments) and arguments[at].startswith("-"):
        at += 2 if arguments[at] in valued else 1
    return arguments[at:]


def parse_options(arguments: list[str], valued: Collection[str] = ()) -> tuple[set[str], list[str]]:
    """The options and the operands. `-fd` gives `-f` and `-d`, and `--sort=x` gives `--sort`."""
    options, operands = set(), []
    rest = iter(arguments)
    for word in rest:
        if word == "--":
            operands += list(rest)
        elif word.startswith("--"):
            options.add(word.partition("=")[0])
        elif word.startswith("-"):
            for letter in word[1:]:
                options.add(f"-{letter}")
                if f"-{letter}" in valued:
                    break
        else:
            operands.append(word)
        if word in valued:
            next(rest, None)
    return options, operands
