"""Real patches from git, for files given as text."""

import subprocess

from msd_tools.policy.weakened import find_weakened
from msd_tools.store.config import Config


def signs(folder, before, after, config=None):
    for side, files in (("a", before), ("b", after)):
        (folder / side).mkdir()
        for path, text in files.items():
            (folder / side / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / side / path).write_bytes(text.encode())

    def git(*args):
        done = subprocess.run(["git", *args], cwd=folder, capture_output=True, check=True)
        return done.stdout.decode()

    git("init", "-q")
    trees = []
    for side in "ab":
        git("read-tree", "--empty")
        git(f"--work-tree={side}", "add", "-A")
        trees.append(git("write-tree").strip())
    return find_weakened(git("diff-tree", "-r", "-p", "-M", *trees), config or Config())


def kinds_after(folder, path, text, old, new):
    assert old in text
    found = signs(folder, {path: text}, {path: text.replace(old, new, 1)})
    return sorted({sign["kind"] for sign in found})
