import shlex
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from msd_tools.hooks.shell import calls_of, is_harmful_git, single_call, written_paths

SYNTAX = [*"ab= \t\n'\"\\$`;&|<>(){}[]*?~#!-é", "<<", "$(", "<<a\n", "git ", "cd ", "cp ", "env "]
commands = st.lists(st.sampled_from(SYNTAX), max_size=14).map("".join)


@pytest.mark.parametrize(
    "words",
    [
        ["msd-tools", "run", "next", "docs/plan.md", "--idle"],
        ["/home/My Name/bin/msd-tools", "plan", "show", "ação [1].md"],
        ["msd-tools", "run", "answer", "--text=it's $5; `ok` && \\ fine\nreally", ""],
    ],
)
def test_a_quoted_call_is_single(words):
    assert single_call(shlex.join(words) + "\n") == words


@pytest.mark.parametrize(
    "tail",
    [
        *("; ls", "&& ls", "| cat", "&", "\nls", "\rls", "> a", "< a", "2>&1", "<<E\nx\nE", "# x"),
        *("$(ls)", '"$(ls)"', "`ls`", '"`ls`"', "$A", '"$A"', "$'a'", "<(ls)", "(ls)", "=ls"),
        *("*", "a?", "[a]", "{a,b}", "~", "!!", '"!!"', "a\\ b", "'open", '"open', "\0", "\xa0a"),
    ],
)
def test_anything_that_the_shell_acts_on_is_not(tail):
    assert single_call(f"msd-tools run {tail}") is None


@pytest.mark.parametrize("command", ["", " \n", "A=1 msd-tools", "A+=1 b", "time msd-tools"])
def test_an_assignment_or_keyword_is_not(command):
    assert single_call(command) is None


@settings(max_examples=300)
@given(st.one_of(commands, commands.map(shlex.quote), commands.map('"{}"'.format)))
def test_a_single_call_has_the_words_that_bash_sees(tail):
    command = f"printf '%s\\0' start {tail}"
    if words := single_call(command):
        printed = subprocess.run(["bash", "-c", command], capture_output=True, check=True).stdout
        assert printed.decode().split("\0")[:-1] == words[2:]


@given(commands)
def test_any_text_can_be_read(command):
    assert all(calls_of(command)) and all(written_paths(command))
    assert is_harmful_git(command) is None


@pytest.mark.parametrize("unit", ["(", "$(", '"$(', "eval ", "env ", "cat <<a\n$(", "cd a;", "a=("])
def test_deep_nesting_is_cut_short(unit):
    assert is_harmful_git("git clean -f; " + unit * 5000) == "git clean"
    assert written_paths("touch a; " + unit * 5000) == ["a"]


def test_calls_come_in_order_without_wrappers():
    command = "A=1 sudo -u me env B=2 make -j2 2>&1 | tee log && (cd x; timeout 5 ls $(pwd))"
    assert calls_of(command) == [
        ["make", "-j2"],
        ["tee", "log"],
        ["cd", "x"],
        ["pwd"],
        ["ls", "$()"],
    ]


@pytest.mark.parametrize(
    "arguments",
    [
        *("clean -fd", "reset --hard", "checkout -- .", "stash pop", "stash", "stash -m list"),
        *("restore .", "add -A", "commit -m --dry-run", "commit -n", "switch x", "rebase main"),
        *("branch -D x", "branch x", "branch -v x", "tag v1", "push -f", "pull", "merge x"),
        *("rm a", "mv a b", "clean -fen", "apply --index p", "worktree add x", "update-ref a b"),
        *("symbolic-ref HEAD x", "reflog expire --all", "fetch origin a:b", "submodule update"),
    ],
)
def test_harmful_git(arguments):
    assert is_harmful_git(f"git {arguments}") == f"git {arguments.split()[0]}"


@pytest.mark.parametrize(
    "command",
    [
        *("ls && {}", "ls\n{}", "ls | {}", "({})", "{{ {}; }}", "echo $({})", 'echo "`{}`"'),
        *("bash -c '{}'", 'sh -euc "ls; {}"', "bash -eo pipefail -c '{}'", "eval '{}'"),
        *("bash <<'E'\n{}\nE", "cat <<E\n$({})\nE", "cat <<-E\n\tit's\n\tE\n{}", "cat <({})"),
        *("A=1 {}", "env -u A B=1 {}", "ls | xargs -n 1 {}", "sudo {}", "time {}", "uv run {}"),
        *("if true; then {}; fi", "for a in b; do {}; done", "case a in a) {};; esac", "! {}"),
        *("cd /tmp/x && {}", "find . -exec {} \\;", "# it's\n{}", "echo $((1<<2))\n{}", "\\{}"),
        "echo \"$(cat <<'E'\nit's (odd\nE\n)\" && {}",
    ],
)
def test_harmful_git_is_found_wherever_it_runs(command):
    assert is_harmful_git(command.format("git -C /tmp/x -c a=b \\\n reset")) == "git reset"


@pytest.mark.parametrize(
    "command",
    [
        *("git", "git --version", "git diff", "git status -s", "git log --grep reset", "git show"),
        *("git stash list", "git stash show -p", "git branch --show-current", "git branch -avv"),
        *("git branch --contains x", "git branch --list 'f*'", "git branch --sort -committerdate"),
        *("git tag", "git tag -l 'v*'", "git clean -nd", "git add -n .", "git reset --help"),
        *("git worktree list", "git submodule status", "git remote -v", "git reflog -5"),
        *("git symbolic-ref --short HEAD", "git merge-base a b", "git apply p", "git fetch origin"),
        *('grep "git reset" a', "echo git reset", "ls # git reset", "echo '$(git reset)'"),
        *("command -v git reset", "bash run.sh 'git reset'", "a=(git reset)", "git config a.b"),
        "cat > a.md <<E\ngit reset --hard\nE",
        "cat <<'E' >a.md\n`git reset` $(git clean -f)\nE\nls",
        "msd-tools git commit 3 03-01 -m 'undo; git reset' -- a",
    ],
)
def test_harmless_commands(command):
    assert is_harmful_git(command) is None


@pytest.mark.parametrize(
    "command, paths",
    [
        ("echo a > 'b c' 2>>log <in", ["b c", "log"]),
        ("make >/dev/null 2>&1; echo '>a' >&2; echo > $OUT", []),
        ("cat <<E | tee -a a ./b\n> quoted\nE", ["a", "b"]),
        ("sed -i.bak 's/a/b/' a; sed -i '' -e s/a/b/ b; sed -n 1p c", ["a", "b"]),
        ("perl -pi -e 's/a/b/' a; perl -Mstrict b", ["a"]),
        ("cp -r a b; cp x/c d/; cp -t e f", ["b", "d/c", "e/f"]),
        ("mv a b; rm -rf -- -c; touch -r x d", ["b", "a", "-c", "d"]),
        ("(cd a; touch b); (touch c); cd d && rm e /f", ["a/b", "c", "d/e", "/f"]),
        ("bash -c 'cd a && echo > b'; cd $X; touch c", ["a/b"]),
        (
            'd=$(mktemp -d); f=a; touch "$d/b" ${f}; cd "$d"; cd -; touch c',
            ["/tmp/mktemp/b", "a", "c"],
        ),
        ("[[ a > b ]] && (( 1 > 2 ))", []),
    ],
)
def test_written_paths(command, paths):
    assert written_paths(command) == paths
