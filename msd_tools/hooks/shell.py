"""What a Bash command would call and write. It guards against carelessness, not against malice."""

from __future__ import annotations

import json
import posixpath
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache
from itertools import dropwhile, takewhile
from typing import Any

from msd_tools.hooks.shell_syntax import Command, split_commands
from msd_tools.store.paths import REFERENCES

MAX_WRAPPERS = 10

# Only what bash and zsh both take literally. A word that starts with `=` is a path to zsh.
_LITERAL_WORD = re.compile(r"""(?!=)(?:[\w@%+=:,./-]|'[^']*'|"[^"$`\\!]*")+""")
_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]")
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*\+?=")
_KEYWORDS = {"!", "{", "}", "if", "then", "elif", "else", "fi", "while", "until", "do", "done"}
_OTHER_RESERVED_WORDS = {"time", "coproc", "for", "case", "esac", "select", "function"}


@cache
def _table() -> Any:
    # JSON, since a hook runs on every Bash call and cannot afford to import a YAML parser.
    return json.loads((REFERENCES / "rules/shell.json").read_bytes())


def single_call(command: str) -> list[str] | None:
    """The words of one plain call with no operator, expansion, redirection or assignment."""
    command = command.strip(" \t\n")
    if _CONTROL_CHARACTER.search(command) or _ASSIGNMENT.match(command):
        return None
    at = 0
    while at < len(command):
        word = _LITERAL_WORD.match(command, at)
        if not word and command[at] not in " \t":
            return None
        at = word.end() if word else at + 1
    words = split_commands(command)[0].words
    return words if words and words[0] not in _KEYWORDS | _OTHER_RESERVED_WORDS else None


def calls_of(command: str) -> list[list[str]]:
    """Every simple command, without the assignments and wrappers in front of it."""
    return [call.words for call in _calls(command) if call.words]


def git_calls(command: str) -> list[list[str]]:
    """Each call of git as `["git", VERB, *arguments]`, without git's own options."""
    calls = (words for words in calls_of(command) if _program(words) == "git")
    return [["git", *_after_options(words[1:], _table()["git_options"])] for words in calls]


def is_harmful_git(command: str) -> str | None:
    """The first `git VERB` that destroys work or moves the index, HEAD or a ref."""
    for _, verb, *arguments in (call for call in git_calls(command) if len(call) > 1):
        rule = _table()["harmful_git"].get(verb)
        if rule is not None and _is_harmful(rule, arguments):
            return f"git {verb}"
    return None


def written_paths(command: str) -> list[str]:
    """The paths that it plainly writes or removes, from the folder in which it starts."""
    return _paths(command, lambda call: (*call.outputs, *_targets(call.words)))


def removed_paths(command: str) -> list[str]:
    """The paths that it deletes or moves away, with all that they hold."""
    return _paths(command, lambda call: _removed(call.words))


def _removed(words: list[str]) -> list[str]:
    if _program(words) not in ("rm", "mv"):
        return []
    _, operands = _parse(words[1:], ("-t",))
    return operands if _program(words) == "rm" or "-t" in words else operands[:-1]


def _paths(command: str, named_by: Callable[[Command], Iterable[str]]) -> list[str]:
    paths: list[str] = []
    folders = [""]  # the current one at each depth of subshell
    for call in _calls(command):
        folders = (folders + folders[-1:] * call.depth)[: call.depth + 1]
        for path in filter(None, named_by(call)):
            paths.append(_from_folder(folders[-1], path))
        if call.words[:1] in (["cd"], ["pushd"]):
            _, operands = _parse(call.words[1:])
            folders[-1] = _from_folder(folders[-1], operands[0] if operands else "~")
    known = (path for path in paths if "$" not in path and not path.startswith("/dev/"))
    return list(dict.fromkeys(known))


def _from_folder(folder: str, path: str) -> str:
    return posixpath.normpath(path if path[:1] == "~" else posixpath.join(folder[:4096], path))


def _calls(text: str, depth: int = 0, wrappers: int = 0) -> Iterator[Command]:
    for command in split_commands(text, depth):
        words = _unwrapped(command.words)
        yield Command(command.depth, words, command.outputs)
        if wrappers < MAX_WRAPPERS and (script := _script(words, command.stdin)):
            yield from _calls(script, command.depth + 1, wrappers + 1)
        if _program(words) == "find":
            yield from (Command(command.depth, _unwrapped(each)) for each in _find_actions(words))


def _program(words: list[str]) -> str:
    return posixpath.basename(words[0]) if words else ""


def _unwrapped(words: list[str]) -> list[str]:
    for _ in range(MAX_WRAPPERS):
        words = list(dropwhile(lambda word: word in _KEYWORDS or _ASSIGNMENT.match(word), words))
        wrapper = _table()["wrappers"].get(_program(words))
        if wrapper is None or words[:2] in (["command", "-v"], ["command", "-V"]):
            break
        rest = _after_options(words[1:], wrapper.get("valued", ()))
        if "verb" in wrapper:
            if rest[:1] != [wrapper["verb"]]:
                break
            rest = _after_options(rest[1:], wrapper.get("valued", ()))
        words = rest[wrapper.get("operands", 0) :]
    return words


def _script(words: list[str], stdin: str) -> str:
    """The text that a shell or `eval` is given to run."""
    if _program(words) == "eval":
        return " ".join(words[1:])
    if _program(words) not in _table()["shells"]:
        return ""
    rest = _after_options(words[1:], ("-o", "-O", "-eo", "-euo", "-euxo"))
    options, _ = _parse(words[1 : len(words) - len(rest)])
    if "-c" in options:
        return "".join(rest[:1])
    return "" if rest else stdin


def _find_actions(words: list[str]) -> Iterator[list[str]]:
    """The commands that `find` is told to run."""
    rest = iter(words)
    for word in rest:
        if word in ("-exec", "-execdir"):
            yield list(takewhile(lambda each: each not in (";", "+"), rest))


def _after_options(arguments: list[str], valued: Collection[str]) -> list[str]:
    at = 0
    while at < len(arguments) and arguments[at].startswith("-"):
        at += 2 if arguments[at] in valued else 1
    return arguments[at:]


def _parse(arguments: list[str], valued: Collection[str] = ()) -> tuple[set[str], list[str]]:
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


def _is_harmful(rule: dict[str, Any], arguments: list[str]) -> bool:
    options, operands = _parse(arguments, rule.get("valued", ()))
    if arguments[:1] in (["--help"], ["-h"]) or options & set(rule.get("unless", ())):
        return False
    if options & set(rule.get("with", ())):
        return True
    if "reading_verbs" in rule:
        return "".join(operands[:1]) not in rule["reading_verbs"]
    if "writing_operand" in rule:
        writing = any(re.search(rule["writing_operand"], word) for word in operands)
        return writing and not options & set(rule.get("listing", ()))
    return len(operands) > rule["max_operands"] if "max_operands" in rule else "with" not in rule


def _targets(words: list[str]) -> list[str]:
    rule = _table()["writers"].get(_program(words))
    if rule is None:
        return []
    options, operands = _parse(words[1:], rule.get("valued", ()))
    operands = [word for word in operands if word and word != "{}"]
    if rule["writes"] == "edited":
        script_is_operand = not options & set(rule["script_options"])
        return operands[script_is_operand:] if options & {"-i", "--in-place"} else []
    if rule["writes"] == "all" or not operands:
        return operands
    *sources, target = operands
    if "-t" in words[:-1]:
        sources, target = operands, words[words.index("-t") + 1] + "/"
    is_folder = len(sources) > 1 or target.endswith(("/", "."))
    names = (posixpath.basename(source.rstrip("/")) for source in sources)
    written = [posixpath.join(target, name) for name in names] if is_folder else [target]
    return written + (sources if rule["writes"] == "both" else [])
