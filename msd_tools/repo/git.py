"""Running git in one working tree, overriding the settings that would change its output."""

from __future__ import annotations

import os
import re
import tempfile
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import NamedTuple

from msd_tools.errors import MsdError
from msd_tools.store.paths import git_dir, msd_dir

MIN_VERSION = (2, 36)  # the first with `git hook run`
SUBMODULE = "160000"
INDEX_LOCK_WAIT = 3.0
WRITER_WAIT = 300

# Any other GIT_* variable could point git at another repository or change its output.
_HARMLESS_VARIABLES = (
    *("GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM", "GIT_CONFIG_COUNT"),
    *("GIT_CONFIG_KEY_", "GIT_CONFIG_VALUE_", "GIT_AUTHOR_", "GIT_COMMITTER_", "GIT_EXEC_PATH"),
    *("GIT_SSH", "GIT_SSL_", "GIT_ASKPASS", "GIT_LFS_", "GIT_PROXY_", "GIT_ALLOW_PROTOCOL"),
)
_SETTINGS = (
    "core.hooksPath=/dev/null",  # hooks are project code, which only `msd-check` may run
    "core.fsmonitor=false",
    "core.safecrlf=false",
    "core.quotePath=false",
    "core.filesRefLockTimeout=3000",
    "diff.suppressBlankEmpty=false",
    "submodule.recurse=false",
    # Large files are streamed instead of held in memory.
    "core.bigFileThreshold=8m",
    "core.packedGitWindowSize=8m",
    "core.packedGitLimit=32m",
)
_OPERATIONS = {
    "rebase-merge": "rebase",
    "rebase-apply/applying": "am",
    "rebase-apply": "rebase",
    "MERGE_HEAD": "merge",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
    "BISECT_LOG": "bisect",
}
_INSTALL_GIT = "Install git {}.{} or later.".format(*MIN_VERSION)


class GitResult(NamedTuple):
    code: int
    output: bytes
    stderr: str


def clean_environment() -> dict[str, str]:
    """This process's environment without the variables that tie git to one repository."""
    return {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("GIT_") or name.startswith(_HARMLESS_VARIABLES)
    }


def joined(records: Iterable[str]) -> bytes:
    """Input for a git command that was given `-z`."""
    return os.fsencode("".join(f"{record}\0" for record in records))


class Repo:
    """A working tree. Paths are relative to `top` and use `/`."""

    def __init__(self, top: Path, index: Path | None = None) -> None:
        self.top = Path(top).absolute()
        self.index = index

    def attempt(
        self, *args: str, stdin: bytes = b"", env: Mapping[str, str] | None = None
    ) -> GitResult:
        """Run git and leave the exit code to the caller."""
        try:
            from git import Git  # The import itself fails where git is missing.
        except ImportError:
            raise MsdError("no_git", "git was not found", _INSTALL_GIT) from None

        settings = list(_SETTINGS)
        if args[0] not in ("config", "version"):
            settings += _config_hooks_off(self.top)
        variables = {"GIT_OPTIONAL_LOCKS": "0", **(env or {})}
        if self.index:
            variables["GIT_INDEX_FILE"] = str(self.index)
            settings += ["core.splitIndex=false", "core.sparseCheckout=false"]
        command = ["git", *(word for setting in settings for word in ("-c", setting)), *args]
        # GitPython can add to the environment but not take from it.
        if unwanted := os.environ.keys() - clean_environment().keys() - variables.keys():
            command = ["env", *(f"-u{name}" for name in unwanted), *command]
        with tempfile.TemporaryFile() as source:
            source.write(stdin)
            source.seek(0)
            code, output, stderr = Git(self.top).execute(
                command,
                istream=source,
                env=variables,
                with_extended_output=True,
                with_exceptions=False,
                stdout_as_string=False,
                strip_newline_in_stdout=False,
            )
        return GitResult(code, output, stderr)

    def run(self, *args: str, stdin: bytes = b"", env: Mapping[str, str] | None = None) -> bytes:
        """The output of a git command that must succeed. Waits briefly for a locked index."""
        deadline = time.monotonic() + INDEX_LOCK_WAIT
        while (answer := self.attempt(*args, stdin=stdin, env=env)).code:
            if "index.lock': File exists" not in answer.stderr:
                raise MsdError(
                    "git_failed",
                    f"git {args[0]} failed: {answer.stderr.strip()[-1000:]}",
                    "Mend what git names, then run the command again.",
                )
            if time.monotonic() > deadline:
                raise MsdError(
                    "index_locked",
                    "another git command holds the index",
                    "Let it finish. If none is running, delete this file. Then try again.",
                    str(git_dir(self.top) / "index.lock"),
                )
            time.sleep(0.1)
        return answer.output

    def line(self, *args: str, stdin: bytes = b"", env: Mapping[str, str] | None = None) -> str:
        return os.fsdecode(self.run(*args, stdin=stdin, env=env)).removesuffix("\n")

    def records(self, *args: str, stdin: bytes = b"") -> list[str]:
        """The output of a git command that was given `-z`."""
        return os.fsdecode(self.run(*args, stdin=stdin)).split("\0")[:-1]

    def lookup(self, *args: str, stdin: bytes = b"") -> str | None:
        """The output of a git command that exits with 1 to say "no"."""
        answer = self.attempt(*args, stdin=stdin)
        if answer.code == 1:
            return None
        output = self.run(*args, stdin=stdin) if answer.code else answer.output
        return os.fsdecode(output).removesuffix("\n")

    def version(self) -> tuple[int, ...]:
        return tuple(map(int, re.findall(r"\d+", self.line("version"))[:2]))

    def require_version(self) -> None:
        if (found := self.version()) < MIN_VERSION:
            raise MsdError("old_git", "git {}.{} is too old".format(*found), _INSTALL_GIT)

    def names_in_config(self, section: str) -> list[str]:
        """Each NAME for which git's config has a key `section.NAME.*`."""
        keys = self.lookup("config", "-z", "--name-only", "--get-regexp", rf"^{section}\..+\.")
        names = {key.partition(".")[2].rpartition(".")[0] for key in (keys or "").split("\0")[:-1]}
        return sorted(names)

    def common_dir(self) -> Path:
        """The git directory that linked worktrees share."""
        return self.top / self.line("rev-parse", "--git-common-dir")

    def resolve(self, name: str) -> str | None:
        return self.lookup("rev-parse", "--quiet", "--verify", "--end-of-options", name)

    def head(self) -> str | None:
        return self.resolve("HEAD")

    def tip_of(self, branch: str) -> str | None:
        return self.resolve(f"refs/heads/{branch}")

    def branch(self) -> str | None:
        ref = self.lookup("symbolic-ref", "--quiet", "HEAD")
        return ref.removeprefix("refs/heads/") if ref else None

    def default_branch(self) -> str | None:
        """The branch that work is merged into: a remote's, if one is known."""
        remote = self.lookup("symbolic-ref", "--quiet", "--short", "refs/remotes/origin/HEAD")
        usual = ("origin/main", "origin/master", "main", "master", "trunk")
        return next((name for name in (remote, *usual) if name and self.resolve(name)), None)

    def has(self, commit: str) -> bool:
        return not self.attempt("cat-file", "-e", "--", f"{commit}^{{commit}}").code

    def is_ancestor(self, ancestor: str, descendant: str) -> bool:
        """Whether `descendant` contains `ancestor`; False if either is not in this repository."""
        return not self.attempt("merge-base", "--is-ancestor", "--", ancestor, descendant).code

    def operation(self) -> str | None:
        """The merge, rebase or the like that the user is in the middle of."""
        folder = git_dir(self.top)
        has_reftable = (folder / "reftable").is_dir()  # where some of the marks are refs
        for mark, name in _OPERATIONS.items():
            if (folder / mark).exists() or (has_reftable and self.resolve(mark)):
                return name
        return None

    def switch_branch(self, name: str) -> None:
        """Switch to `name`, creating it if need be. Git refuses if that would lose an edit."""
        if name.startswith("-") or self.attempt("check-ref-format", f"refs/heads/{name}").code:
            raise MsdError("bad_branch", f"{name!r} is not a valid branch name", "Choose another.")
        if self.branch() == name:
            return
        known = self.tip_of(name)
        self.run("switch", "--no-overwrite-ignore", "--no-guess" if known else "--create", name)

    def update_index(self, paths: list[str], *options: str) -> None:
        if paths:
            self.run("update-index", *options, "-z", "--stdin", stdin=joined(paths))

    def submodules(self) -> list[str]:
        entries = self.records("ls-files", "-z", "--stage")
        return sorted({entry.partition("\t")[2] for entry in entries if entry[:6] == SUBMODULE})

    def ignored(self) -> list[str]:
        """The ignored files that git does not track. An ignored folder is one entry, with a `/`."""
        return self.records("ls-files", "-zoi", "--exclude-standard", "--directory")

    @contextmanager
    def sole_writer(self) -> Iterator[None]:
        """Lock out other MSD commands while this one changes the index, branch or files."""
        from filelock import FileLock, Timeout  # Slow to import, and readers take no lock.

        msd_dir(self.top).mkdir(exist_ok=True)
        try:
            with FileLock(msd_dir(self.top) / "repo.lock", timeout=WRITER_WAIT):
                yield
        except Timeout:
            message = "another MSD command is still changing this repository"
            raise MsdError("repo_busy", message, "Let it finish, then try again.") from None


@cache
def _config_hooks_off(top: Path) -> list[str]:
    """Since git 2.54 the config can define hooks, and `core.hooksPath` has no effect on those."""
    return [f"hook.{name}.enabled=false" for name in Repo(top).names_in_config("hook")]
