"""What a shell command would call and write. It guards against carelessness, not malice."""

from __future__ import annotations

import json
import posixpath
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache
from itertools import dropwhile, takewhile
from typing import Any

from msd_tools.hooks.event import Event
from msd_tools.hooks.shell_syntax import Command, split_commands
from msd_tools.store.paths import REFERENCES

MAX_WRAPPERS = 10

# Only what bash and zsh both take literally. A word that starts with `=` is a path to zsh.
_LITERAL_WORD = re.compile(r"""(?!=)(?:[\w@%+=:,./-]|'[^']*'|"[^"$`\\!]*")+""")
_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]")
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*\+?=")
_VARIABLE = re.compile(r"\$(\w+)|\$\{(\w+)(?::-[^{}]*)?\}")
_MKTEMP = re.compile(r"\$\(mktemp(?: -d)?\)")
_KEYWORDS = {"!", "{", "}", "if", "then", "elif", "else", "fi", "while", "until", "do", "done"}
_OTHER_RESERVED_WORDS = {"time", "coproc", "for", "case", "esac", "select", "function"}


@cache
def _table() -> Any:
    # JSON, since a hook runs on every Bash call and cannot afford to import a YAML parser.
    return json.loads((REFERENCES / "rules/shell.json").read_bytes())


def command_of(event: Event) -> str:
    """The tool's command. PowerShell's reads as bash's once its paths and escapes are respelled."""
    command: str = event.input.get("command", "")
    if event.get("tool_name") == "PowerShell":
        return command.replace("\\", "/").replace("`", "\\")
    return command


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


def is_harmful_git(command: str, is_scratch: Callable[[str], bool] | None = None) -> str | None:
    """The first call that destroys work or moves the index, HEAD or a ref.

    A call in a folder that `is_scratch` is harmless, unless it reaches into another repository.
    """
    redirected = re.search(r"GIT_(DIR|WORK_TREE|INDEX_FILE)=|--git-dir|--work-tree", command)
    listed = False
    for call in _calls(command):
        name, arguments = _name_and_arguments(call.words)
        if is_scratch and not redirected and name != "git push" and is_scratch(call.folder):
            continue
        if listed and _removes_unnamed(call.words):
            return "git ls-files | xargs rm"
        listed |= _is_in("listing_git", name, arguments)
        if _is_in("harmful", name, arguments):
            return name
    return None


def shown_paths(command: str) -> list[str]:
    """The files that it reads from a commit or the index, as `git show HEAD:FILE` does."""
    paths = []
    for call in _calls(command):
        name, arguments = _name_and_arguments(call.words)
        if name in ("git show", "git cat-file"):
            paths += [word.rpartition(":")[2] for word in arguments if ":" in word]
    return paths


def written_paths(command: str) -> list[str]:
    """The paths that it plainly writes or removes, from the folder in which it starts."""
    return _paths(command, lambda call: (*call.outputs, *call.appends, *_targets(call.words)))


def overwritten_paths(command: str) -> list[str]:
    """The written paths whose old content is lost, which an edit or an append keeps."""

    def overwritten(call: Command) -> list[str]:
        keeps = _table()["writers"].get(_program(call.words), {}).get("keeps", [])
        is_kept = keeps is True or set(keeps) & set(call.words)
        return call.outputs if is_kept else call.outputs + _targets(call.words)

    return _paths(command, overwritten)


def removed_paths(command: str) -> list[str]:
    """The paths or globs that it deletes or moves away, with all that they hold."""
    feeds_rm = any(_removes_unnamed(call.words) for call in _calls(command))

    def removed(call: Command) -> list[str]:
        if _program(call.words) == "find" and (feeds_rm or "-delete" in call.words):
            return _found(call.words)
        if _program(call.words) not in ("rm", "mv"):
            return []
        _, operands = _parse(call.words[1:], ("-t",))
        return operands if _program(call.words) == "rm" or "-t" in call.words else operands[:-1]

    return _paths(command, removed)


def _removes_unnamed(words: list[str]) -> bool:
    """Whether it is an `rm` that gets its operands from another command."""
    _, operands = _parse(words[1:])
    return _program(words) == "rm" and all(word == "{}" or word[:1] == "$" for word in operands)


def _found(words: list[str]) -> list[str]:
    """Globs for what a `find` picks right in its folders: all, unless a test narrows that."""
    roots = list(takewhile(lambda word: word[:1] not in "-!(", words[1:])) or ["."]
    names = []
    for before, test, value in zip(words, words[1:], [*words[2:], ""], strict=False):
        if before in ("!", "-not"):
            continue
        if test in ("-name", "-iname"):
            names.append(value)
        elif test in _table()["narrowing_find_tests"]:
            return []
    return [posixpath.join(root, name) for root in roots for name in names or [""]]


def _paths(command: str, named_by: Callable[[Command], Iterable[str]]) -> list[str]:
    paths = []
    for call in _calls(command):
        paths += [_from_folder(call.folder, path) for path in named_by(call) if path]
    known = (path for path in paths if "$" not in path and not path.startswith("/dev/"))
    return list(dict.fromkeys(known))


def _from_folder(folder: str, path: str) -> str:
    return posixpath.normpath(path if path[:1] == "~" else posixpath.join(folder[:4096], path))


def _calls(text: str) -> Iterator[Command]:
    """The simple commands, each with its folder, and with the variables that are known put in."""
    variables = dict(_table()["variables"])
    folders = [""]  # the current one at each depth of subshell

    def expanded(words: list[str]) -> list[str]:
        return [_VARIABLE.sub(value_of, word) for word in words]

    def value_of(found: re.Match[str]) -> str:
        return str(variables.get(found[1] or found[2], found[0]))[:4096]

    for call in _nested_calls(_MKTEMP.sub("/tmp/mktemp", text)):
        if all(_ASSIGNMENT.match(word) for word in call.words):
            variables.update(word.partition("=")[::2] for word in expanded(call.words))
        call.words = _unwrapped(expanded(call.words))
        call.outputs, call.appends = expanded(call.outputs), expanded(call.appends)
        folders = (folders + folders[-1:] * call.depth)[: call.depth + 1]
        call.folder = folders[-1]
        if _program(call.words) == "git" and "-C" in call.words[1:-1]:
            call.folder = _from_folder(call.folder, call.words[call.words.index("-C") + 1])
        yield call
        if _program(call.words) in ("cd", "pushd", "popd"):
            folders[-1] = _folder_after(call)


def _folder_after(call: Command) -> str:
    if _program(call.words) == "popd" or call.words[1:] == ["-"]:
        return ""
    _, operands = _parse(call.words[1:])
    target = operands[0] if operands else "~"
    return target if target[:1] == "$" else _from_folder(call.folder, target)


def _nested_calls(text: str, depth: int = 0, wrappers: int = 0) -> Iterator[Command]:
    for command in split_commands(text, depth):
        words = _unwrapped(command.words)
        yield command
        if wrappers < MAX_WRAPPERS and (script := _script(words, command.stdin)):
            yield from _nested_calls(script, command.depth + 1, wrappers + 1)
        if _program(words) == "find":
            yield from (Command(command.depth, each) for each in _find_actions(words))


def _program(words: list[str]) -> str:
    name = posixpath.basename(words[0]).lower().removesuffix(".exe") if words else ""
    return str(_table()["aliases"].get(name, name))


def _name_and_arguments(words: list[str]) -> tuple[str, list[str]]:
    """The name is the program's, and for git `git VERB`."""
    if _program(words) != "git":
        return _program(words), words[1:]
    rest = _after_options(words[1:], _table()["git_options"])
    return " ".join(["git", *rest[:1]]), rest[1:]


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
    if options & {"-c", "-C"}:  # The second is PowerShell's -Command.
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


def _is_in(group: str, name: str, arguments: list[str]) -> bool:
    """Whether a call meets its rule in a group of the table."""
    rule = _table()[group].get(name)
    if rule is None:
        return False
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
    if rule["writes"] == "first":
        return operands[:1]
    if rule["writes"] == "all" or not operands:
        return operands
    *sources, target = operands
    if "-t" in words[:-1]:
        sources, target = operands, words[words.index("-t") + 1] + "/"
    is_folder = len(sources) > 1 or target.endswith(("/", "."))
    names = (posixpath.basename(source.rstrip("/")) for source in sources)
    written = [posixpath.join(target, name) for name in names] if is_folder else [target]
    return written + (sources if rule["writes"] == "both" else [])
