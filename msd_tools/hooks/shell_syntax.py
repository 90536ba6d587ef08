"""Splitting a bash command line into simple commands. Nothing is expanded or run."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

MAX_NESTING = 40

_BLANK = re.compile(r"(?:[ \t\r]|\\\n)+|#[^\n]*")
_REDIRECTION = re.compile(r"\d{0,9}(<<<|<<-|<<|&>>|&>|>>|>\||>&|<&|<>|[<>](?!\())")
_OPERATOR = re.compile(r"&&|\|\||\|&|[;&|\n)]|[<>]?\(")
_ARITHMETIC = re.compile(r"\$?\(\((?:[^()]|\([^()]*\))*\)\)")
_ARRAY_OR_TEST = re.compile(r"\w+\+?=\([^()`]*\)|\[\[ [^][()`\n]* \]\]")
_PLAIN = re.compile(r"""[^ \t\r\n;&|()<>'"\\$`]+""")
_PLAIN_IN_QUOTES = re.compile(r'[^"\\$`]+')
_SINGLE_QUOTED = re.compile(r"'([^']*)'?|\$'((?:[^'\\]|\\.)*)'?", re.S)
_BACKTICKS = re.compile(r"`((?:[^`\\]|\\.)*)`?", re.S)
_LINE = re.compile(r"[^\n]*\n?")


@dataclass
class Command:
    depth: int
    """How many subshells lie around it."""
    words: list[str] = field(default_factory=list)
    outputs: list[str] = field(default_factory=list)
    """The files that it overwrites by redirection."""
    appends: list[str] = field(default_factory=list)
    stdin: str = ""
    folder: str = ""
    """Where it runs, from where the command line starts. The caller works that out."""


def split_commands(text: str, depth: int = 0) -> list[Command]:
    """The simple commands in running order. An unclosed quote or bracket ends with the text."""
    reader = _Reader(text)
    if depth <= MAX_NESTING:
        reader.read_list(depth, closed=False)
    return reader.commands


class _Reader:
    def __init__(self, text: str) -> None:
        self.text, self.at = text, 0
        self.commands: list[Command] = []
        self.heredocs: list[tuple[Command, str, bool]] = []

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self.text, self.at):
            self.at = found.end()
        return found

    def read_list(self, depth: int, closed: bool) -> None:
        command = Command(depth)
        while self.at < len(self.text):
            if self.take(_BLANK) or self.take(_ARITHMETIC) or self.take(_ARRAY_OR_TEST):
                continue
            if redirection := self.take(_REDIRECTION):
                self.read_redirection(command, redirection[1])
            elif not (operator := self.take(_OPERATOR)):
                command.words.append(self.read_word(depth))
            elif operator[0] in ("<(", ">("):
                self.read_subshell(depth)
            elif operator[0] == ")" and closed:
                break
            else:
                self.commands.append(command)
                command = Command(depth)
                if operator[0] == "(":
                    self.read_subshell(depth)
                elif operator[0] == "\n":
                    self.read_heredocs()
        self.commands.append(command)

    def read_subshell(self, depth: int) -> None:
        if depth < MAX_NESTING:
            self.read_list(depth + 1, closed=True)
            self.commands.append(Command(depth))  # parts it from a subshell that follows

    def read_redirection(self, command: Command, operator: str) -> None:
        self.take(_BLANK)
        start = self.at
        target = self.read_word(command.depth)
        if operator == "<<<":
            command.stdin = target
        elif operator.startswith("<<"):
            self.heredocs.append((command, target, self.text[start : self.at] == target))
        elif ">>" in operator:
            command.appends.append(target)
        elif ">" in operator and not (operator == ">&" and (target.isdigit() or target == "-")):
            command.outputs.append(target)

    def read_heredocs(self) -> None:
        for command, ending, expands in self.heredocs:
            lines = []
            while (line := self.take(_LINE)) and line[0] and line[0].strip("\t\r\n") != ending:
                lines.append(line[0])
            command.stdin = "".join(lines)
            if expands and command.depth < MAX_NESTING:
                body = _Reader(command.stdin.replace('"', " "))
                body.read_quoted(command.depth + 1)
                self.commands += body.commands
        self.heredocs = []

    def read_word(self, depth: int) -> str:
        parts = []
        while self.at < len(self.text):
            if plain := self.take(_PLAIN):
                parts.append(plain[0])
            elif quoted := self.take(_SINGLE_QUOTED):
                parts.append(quoted[1] or quoted[2] or "")
            elif self.text[self.at] == '"':
                self.at += 1
                parts.append(self.read_quoted(depth))
            elif self.text[self.at] in "\\$`":
                parts.append(self.read_special(depth, in_quotes=False))
            else:
                break
        return "".join(parts)

    def read_quoted(self, depth: int) -> str:
        parts = []
        while self.at < len(self.text) and self.text[self.at] != '"':
            plain = self.take(_PLAIN_IN_QUOTES)
            parts.append(plain[0] if plain else self.read_special(depth, in_quotes=True))
        self.at += 1
        return "".join(parts)

    def read_special(self, depth: int, in_quotes: bool) -> str:
        """An escaped character, a `$`, or a substitution, which reads as `$()`."""
        if self.take(_ARITHMETIC):
            return "$()"
        if quoted := self.take(_BACKTICKS):
            self.commands += split_commands(quoted[1].replace("\\`", "`"), depth + 1)
            return "$()"
        pair = self.text[self.at : self.at + 2]
        if pair == "$(":
            self.at += 2
            self.read_subshell(depth)
            return "$()"
        if pair[0] == "$":
            self.at += 1
            return "$"
        self.at += 2
        return pair if in_quotes and pair[1:] not in '"\\$`\n' else pair[1:].strip("\n")
