import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from msd_tools.engine.checks.selection import discover_checks
from msd_tools.store.config import Config

PYTEST = "python3 -m pytest"
EXTRAS = '[project.optional-dependencies]\ndocs = ["a"]\ntest = [\n  "b[c]",\n  "pytest>=8",\n]\n'
UNITTEST = (
    "import unittest\n\nclass A(unittest.TestCase):\n"
    "    def test_a(self):\n        self.assertEqual(1 + 1, 2)\n"
)


def package(test="jest", **fields):
    return {"package.json": json.dumps({"scripts": {"test": test}, **fields})}


def discover(project, files, folder=""):
    for path, text in files.items():
        project.write(path, text)
    return discover_checks(project.top / folder, Config())


@pytest.mark.parametrize(
    "files, commands",
    [
        (package(), ["npm run test"]),
        (package() | {"pnpm-lock.yaml": ""}, ["pnpm run test"]),
        (package() | {"yarn.lock": ""}, ["yarn run test"]),
        (package() | {"bun.lockb": ""}, ["bun run test"]),
        (package(packageManager="pnpm@9.0.0") | {"package-lock.json": ""}, ["pnpm run test"]),
        (package("react-scripts test"), ["CI=true npm run test"]),
        (package("echo start && jest"), ["npm run test"]),
        (package("jest --watchAll=false"), ["npm run test"]),
        (package(scripts={"test": "jest --watch", "test:ci": "jest"}), ["npm run test:ci"]),
        (
            package(scripts={"test": "jest", "typecheck": "tsc"}),
            ["npm run typecheck", "npm run test"],
        ),
        ({"pyproject.toml": "[tool.pytest.ini_options]\n"}, [PYTEST]),
        ({"requirements-dev.txt": "flask\npytest==8\n".encode("utf-16")}, [PYTEST]),
        ({"tests/test_a.py": "from unittest import mock\ndef test_a(): ...\n"}, [PYTEST]),
        ({"pytest.ini": "", "uv.lock": ""}, ["uv run python -m pytest"]),
        ({"pytest.ini": "", "poetry.lock": ""}, ["poetry run python -m pytest"]),
        ({"pytest.ini": "", ".venv/bin/python": ""}, [".venv/bin/python -m pytest"]),
        ({"manage.py": "import django\n"}, ["python3 manage.py test"]),
        (
            {"pyproject.toml": EXTRAS, "uv.lock": ""},
            ["uv run --extra test python -m pytest"],
        ),
        (
            {"pyproject.toml": '[dependency-groups]\nqa = ["pytest"]\n', "uv.lock": ""},
            ["uv run --group qa python -m pytest"],
        ),
        (
            {"pyproject.toml": '[dependency-groups]\ndev = ["pytest"]\n', "uv.lock": ""},
            ["uv run python -m pytest"],
        ),
        (package("ng test", devDependencies={"karma": "6"}), ["npm run test -- --watch=false"]),
        (package("ng test", karma="6") | {"yarn.lock": ""}, ["yarn run test --watch=false"]),
        ({"bun.lock": "", "src/cart/a.test.ts": ""}, ["bun test"]),
        ({"Shop.sln": ""}, ["dotnet test"]),
        ({"Gemfile": "", ".rspec": ""}, ["bundle exec rspec"]),
        ({"bin/rails": "", "test/test_helper.rb": ""}, ["bin/rails test"]),
        ({"composer.json": '{"scripts": {"test": "pest"}}'}, ["composer test"]),
        ({"phpunit.xml.dist": ""}, ["vendor/bin/phpunit"]),
        ({"go.mod": ""}, ["go test ./..."]),
        ({"Cargo.toml": "[package]\n"}, ["cargo test"]),
        ({"Cargo.toml": "[workspace]\n"}, ["cargo test --workspace"]),
        ({"pom.xml": ""}, ["mvn -B test"]),
        ({"pom.xml": "", "mvnw": ""}, ["./mvnw -B test"]),
        ({"build.gradle.kts": "", "gradlew": ""}, ["./gradlew test"]),
        ({"pubspec.yaml": "environment:\n  sdk: ^3.0.0\n"}, ["dart test"]),
        ({"pubspec.yaml": "dependencies:\n  flutter:\n    sdk: flutter\n"}, ["flutter test"]),
        ({"Makefile": ".PHONY: test\ntest: build\n\t./run\n"}, ["make test"]),
        ({"my app/go.mod": "", "examples/go.mod": ""}, ["cd './my app' && go test ./..."]),
    ],
)
@pytest.mark.parametrize("saved", [lambda text: text, lambda t: "\ufeff" + t.replace("\n", "\r\n")])
def test_one_toolchain_leaves_no_doubt(project, files, commands, saved):
    files = {path: saved(text) if isinstance(text, str) else text for path, text in files.items()}
    assert discover(project, files) == [commands]


@pytest.mark.parametrize(
    "files",
    [
        {},
        package('echo "Error: no test specified" && exit 1'),
        package("exit 0"),
        package(["jest"]),
        {"package.json": "[]"},
        {"pyproject.toml": "[project]\n# pytest later\n"},
        {"Makefile": "test := 1\ntest-data:\n\ttouch x\n.PHONY: test\n# test: later\n"},
        {"node_modules/go.mod": "", ".cache/go.mod": ""},
    ],
)
def test_no_test_command(project, files):
    assert discover(project, files) == []


def test_doubt_gives_every_candidate_best_first(project):
    assert discover(project, package() | {"go.mod": "", "Makefile": "test:\n"}) == [
        ["make test"],
        ["npm run test", "go test ./..."],
        ["npm run test"],
        ["go test ./..."],
    ]


def test_a_workspace_lock_counts_but_not_one_outside_the_repository(project):
    (project.top.parent / "pnpm-lock.yaml").touch()
    files = {"yarn.lock": "", "web/package.json": package()["package.json"]}
    assert discover(project, files, "web") == [["yarn run test"]]


@pytest.mark.parametrize("path", ["test_a.py", "tests/test_a.py", "test/test_a.py"])
def test_the_unittest_command_really_finds_the_tests(project, path):
    [[command]] = discover(project, {path: UNITTEST})
    env = {"PATH": f"{Path(sys.executable).parent}:{os.defpath}"}
    done = subprocess.run(command, shell=True, cwd=project.top, env=env, capture_output=True)
    assert done.returncode == 0 and b"Ran 1 test" in done.stderr


def test_a_broken_manifest_does_not_read_as_no_tests(project):
    broken = '{"scripts": {"test": "jest",}}'
    assert discover(project, {"package.json": broken}) == [["npm run test"]]


def test_a_pipe_in_a_manifests_place_is_not_read(project):
    os.mkfifo(project.top / "package.json")
    assert discover(project, {}) == []
