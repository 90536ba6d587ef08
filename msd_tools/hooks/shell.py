"""What a shell command would call and write. It guards against carelessness, not malice."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Iterable
from itertools import takewhile

from msd_tools.hooks.shell_calls import (
    ASSIGNMENT,
    KEYWORDS,
    after_options,
    from_folder,
    parse_options,
    program_of,
    read_calls,
    shell_table,
)
from msd_tools.hooks.shell_syntax import Command, split_commands

# Only what bash and zsh both take literally. A word that starts with `=` is a path to zsh.
_LITERAL_WORD = re.compile(r"""(?!=)(?:[\w@%+=:,./-]|'[^']*'|"[^"$`\\!]*")+""")
_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]")
_OTHER_RESERVED_WORDS = {"time", "coproc", "for", "case", "esac", "select", "function"}


def single_call(command: str) -> list[str] | None:
    """The words of one plain call with no operator, expansion, redirection or assignment."""
    command = command.strip(" \t\n")
    if _CONTROL_CHARACTER.search(command) or ASSIGNMENT.match(command):
        return None
    if _LITERAL_WORD.sub("", command).strip(" \t"):
        return None
    words = split_commands(command)[0].words
    return words if words and words[0] not in KEYWORDS | _OTHER_RESERVED_WORDS else None


def calls_of(command: str) -> list[list[str]]:
    """Every simple command, without the assignments and wrappers in front of it."""
    return [call.words for call in read_calls(command) if call.words]


def is_harmful_git(command: str, is_scratch: Callable[[str], bool] | None = None) -> str | None:
    """The first call that destroys work or moves the index, HEAD or a ref.

    A call in a folder that `is_scratch` is harmless, unless it reaches into another repository.
    """
    redirected = re.search(r"GIT_(DIR|WORK_TREE|INDEX_FILE)=|--git-dir|--work-tree", command)
    listed = False
    for call in read_calls(command):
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
    for call in read_calls(command):
        name, arguments = _name_and_arguments(call.words)
        if name in ("git show", "git cat-file"):
            paths += [word.rpartition(":")[2] for word in arguments if ":" in word]
    return paths


def written_paths(command: str) -> list[str]:
    """The paths that it plainly writes or removes, from the folder in which it starts."""
    return _paths(command, lambda call: (*call.outputs, *call.appends, *_targets(call.words)))


def changed_by(call: Command) -> list[str]:
    """The paths that one call writes or may remove, as it spells them."""
    acts = program_of(call.words) == "find" and {"-delete", "-exec", "-execdir"} & set(call.words)
    return [*call.outputs, *call.appends, *(_roots(call.words) if acts else _targets(call.words))]


def overwritten_paths(command: str) -> list[str]:
    """The written paths whose old content is lost, which an edit or an append keeps."""

    def overwritten(call: Command) -> list[str]:
        keeps = shell_table()["writers"].get(program_of(call.words), {}).get("keeps", [])
        is_kept = keeps is True or set(keeps) & set(call.words)
        return call.outputs if is_kept else call.outputs + _targets(call.words)

    return _paths(command, overwritten)


def removed_paths(command: str) -> list[str]:
    """The paths or globs that it deletes or moves away, with all that they hold."""
    feeds_rm = any(_removes_unnamed(call.words) for call in read_calls(command))

    def removed(call: Command) -> list[str]:
        if program_of(call.words) == "find" and (feeds_rm or "-delete" in call.words):
            return _found(call.words)
        if program_of(call.words) not in ("rm", "mv"):
            return []
        _, operands = parse_options(call.words[1:], ("-t",))
        return operands if program_of(call.words) == "rm" or "-t" in call.words else operands[:-1]

    return _paths(command, removed)


def _removes_unnamed(words: list[str]) -> bool:
    """Whether it is an `rm` that gets its operands from another command."""
    _, operands = parse_options(words[1:])
    return program_of(words) == "rm" and all(word == "{}" or word[:1] == "$" for word in operands)


def _found(words: list[str]) -> list[str]:
    """Globs for what a `find` picks right in its folders: all, unless a test narrows that."""
    names = []
    for before, test, value in zip(words, words[1:], [*words[2:], ""], strict=False):
        if before in ("!", "-not"):
            continue
        if test in ("-name", "-iname"):
            names.append(value)
        elif test in shell_table()["narrowing_find_tests"]:
            return []
    return [posixpath.join(root, name) for root in _roots(words) for name in names or [""]]


def _roots(find: list[str]) -> list[str]:
    return list(takewhile(lambda word: word[:1] not in "-!(", find[1:])) or ["."]


def _paths(command: str, named_by: Callable[[Command], Iterable[str]]) -> list[str]:
    paths = []
    for call in read_calls(command):
        paths += [from_folder(call.folder, path) for path in named_by(call) if path]
    known = (path for path in paths if "$" not in path and not path.startswith("/dev/"))
    return list(dict.fromkeys(known))


def _name_and_arguments(words: list[str]) -> tuple[str, list[str]]:
    """The name is the program's, and for git `git VERB`."""
    if program_of(words) != "git":
        return program_of(words), words[1:]
    rest = after_options(words[1:], shell_table()["git_options"])
    return " ".join(["git", *rest[:1]]), rest[1:]


def _is_in(group: str, name: str, arguments: list[str]) -> bool:
    """Whether a call meets its rule in a group of the table."""
    rule = shell_table()[group].get(name)
    if rule is None:
        return False
    options, operands = parse_options(arguments, rule.get("valued", ()))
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
    rule = shell_table()["writers"].get(program_of(words))
    if rule is None:
        return []
    options, operands = parse_options(words[1:], rule.get("valued", ()))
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
