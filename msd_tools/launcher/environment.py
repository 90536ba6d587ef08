"""Builds a virtual environment in the user's cache, once for each set of pinned requirements.

As a program, it takes the names of files in requirements/ and prints the interpreter's path.
"""

from __future__ import annotations

import fcntl
import hashlib
import json
import os
import shlex
import shutil
import subprocess
import sys
import venv
from importlib.util import find_spec
from pathlib import Path

if __name__ == "__main__":
    from runpy import run_path

    run_path(str(Path(__file__).with_name("start.py")))["load_package"]()

from msd_tools.errors import MsdError
from msd_tools.store.paths import PLUGIN_ROOT, cache_folder


def ensure(*groups: str) -> Path:
    """The interpreter of an environment that has requirements/GROUP.txt for each group."""
    files = [PLUGIN_ROOT / "requirements" / f"{group}.txt" for group in groups]
    # bin/msd-tools writes the pins the same way, to find the environment without hashing.
    pins = "".join(file.read_text(encoding="utf-8") for file in files).replace("\n", ",")
    folder = cache_folder() / f"{groups[0]}-{hashlib.sha256(pins.encode()).hexdigest()[:12]}"
    python, ready = folder / "bin" / "python", folder / "ready"
    if ready.exists() and python.exists():
        return python
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with folder.with_suffix(".lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)  # filelock is not installed yet.
            if not (ready.exists() and python.exists()):
                print(f"MSD: installing pinned packages in {folder}, once.", file=sys.stderr)
                _build(folder, files)
                draft = folder / "ready.draft"
                draft.write_text(pins + "\n", encoding="utf-8")
                draft.replace(ready)
    except OSError as error:
        raise _failure(folder, str(error)) from error
    except subprocess.CalledProcessError as error:
        raise _failure(folder, error.output.strip()[-1500:]) from error
    return python


def site_packages(python: Path) -> Path:
    return next(python.parent.parent.glob("lib/python*/site-packages"))


def _build(folder: Path, files: list[Path]) -> None:
    venv.create(folder, clear=True, symlinks=True)
    python = folder / "bin" / "python"
    install = ["install", "--quiet", "--no-deps", *(f"--requirement={file}" for file in files)]
    if uv := shutil.which("uv"):
        _run(folder, uv, "pip", *install, "--compile-bytecode", "--python", python)
    elif find_spec("pip"):
        target = site_packages(python)
        _run(folder, sys.executable, "-m", "pip", *install, "--no-user", "--target", target)
    elif find_spec("ensurepip"):
        _run(folder, python, "-m", "ensurepip")
        _run(folder, python, "-m", "pip", *install, "--no-user")
    else:
        raise MsdError(
            "no_installer",
            f"{sys.executable} has neither pip nor ensurepip, and uv is not on PATH.",
            "Install uv or pip (on Debian and Ubuntu: python3-venv), then run this again.",
        )


def _run(folder: Path, *command: str | Path) -> None:
    """Run an installer where it sees neither the project's settings nor its modules."""
    env = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
    subprocess.run(
        command,
        cwd=folder,
        env={**env, "PIP_REQUIRE_VIRTUALENV": "0"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        check=True,
    )


def _failure(folder: Path, cause: str) -> MsdError:
    launcher = shlex.quote(str(PLUGIN_ROOT / "bin" / "msd-tools"))
    return MsdError(
        "no_environment",
        f"MSD could not install its packages in {folder}: {cause}",
        f"That takes the package index and write access there. In a terminal, outside any "
        f"sandbox, run: {launcher} doctor",
    )


if __name__ == "__main__":
    try:
        print(ensure(*sys.argv[1:]))
    except MsdError as failure:
        print(json.dumps(failure.as_json()))
        sys.exit(1)
