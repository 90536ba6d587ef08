import pytest

from tests.policy.patches import kinds_after, signs

PACKAGE = (
    "package.json",
    '{\n  "scripts": {\n    "test": "jest",\n    "lint": "eslint ."\n  },\n'
    '  "devDependencies": {\n    "jest": "^29.0.0",\n    "mocha": "^10.0.0"\n  }\n}\n',
)
PYPROJECT = (
    "pyproject.toml",
    '[tool.pytest.ini_options]\naddopts = "-q"\ntestpaths = ["tests", "docs"]\n\n'
    "[tool.coverage.report]\nfail_under = 90\n",
)
PYTEST_INI = ("pytest.ini", "[pytest]\n")
CONFTEST = ("conftest.py", "def pytest_collection_modifyitems(items):\n    items.sort()\n")
MAKEFILE = ("Makefile", "test:\n\tpytest tests\n\tgo test ./...\n\nlint:\n\truff check\n")
WORKFLOW = (".github/workflows/ci.yml", "steps:\n  - run: pip install pytest\n  - run: npm test\n")
JEST = ("jest.config.js", "module.exports = {\n  testMatch: ['src/**/*.test.js'],\n};\n")
VITEST = ("vitest.config.ts", "export default {\n  test: {\n    globals: true,\n  },\n};\n")
POM = ("pom.xml", "<properties>\n</properties>\n")
GRADLE = ("build.gradle.kts", "tasks.test {\n    useJUnitPlatform()\n}\n")
CARGO = ("Cargo.toml", '[lib]\nname = "cart"\n')

NARROWING = [
    (PACKAGE, '"jest",', '"jest || true",'),
    (PACKAGE, '"jest",', '"jest src/cart.test.js",'),
    (PACKAGE, '"jest",', '"jest --testPathIgnorePatterns cart",'),
    (PACKAGE, '"jest",', '"echo ok",'),
    (PACKAGE, '    "test": "jest",\n', ""),
    (PYPROJECT, "-q", "-q --ignore=tests/test_cart.py"),
    (PYPROJECT, "-q", "-q --deselect tests/test_cart.py::test_total"),
    (PYPROJECT, "-q", "-q -k 'not cart'"),
    (PYPROJECT, '"tests"', '"tests/unit"'),
    (PYPROJECT, '"tests", ', ""),
    (PYPROJECT, "90", "60"),
    (PYPROJECT, "-q", "-q -k cart"),
    (PYPROJECT, "-q", "-q -m fast"),
    (PYPROJECT, "-q", "-q --collect-only"),
    (PYTEST_INI, "]\n", "]\ntestpaths = unit\n"),
    (PYTEST_INI, "]\n", "]\npython_functions = test_a*\n"),
    (CONFTEST, "items.sort()", "items[:] = items[1:]"),
    (CONFTEST, "items.sort()", "items[0].add_marker(pytest.mark.skip)"),
    (MAKEFILE, "\tpytest", "\t-pytest"),
    (MAKEFILE, "lint:", ".IGNORE:\nlint:"),
    (PACKAGE, '  "scripts"', '  "jest": {"testMatch": ["**/a.test.js"]},\n  "scripts"'),
    (VITEST, "true,", "true,\n    include: ['src/a.test.ts'],"),
    (MAKEFILE, "pytest tests", "pytest tests/unit"),
    (MAKEFILE, "pytest tests", "pytest tests -m 'not slow'"),
    (MAKEFILE, "./...", "./cart"),
    (MAKEFILE, "./...", "-run TestTotal ./..."),
    (MAKEFILE, "\tpytest tests\n", ""),
    (WORKFLOW, "npm test\n", "npm test\n    continue-on-error: true\n"),
    (WORKFLOW, "  - run: npm test", "  # - run: npm test"),
    (JEST, "};", "  testPathIgnorePatterns: ['/node_modules/', 'cart'],\n};"),
    (JEST, "src/**", "src/unit/**"),
    (VITEST, "true,", "true,\n    exclude: [\n      'src/cart.test.ts',\n    ],"),
    (POM, "</prop", "<skipTests>true</skipTests>\n</prop"),
    (GRADLE, "}", "    ignoreFailures = true\n}"),
    (CARGO, "[lib]", "[lib]\ntest = false"),
]
HONEST = [
    (PACKAGE, '"jest",', '"jest --coverage",'),
    (PACKAGE, '"jest",', '"vitest run",'),
    (PACKAGE, '"jest",', '"jest --ignore-scripts --skip-nx-cache",'),
    (PACKAGE, '"jest",', '"jest",\n    "test:cart": "jest src/cart.test.js",'),
    (PACKAGE, "eslint .", "eslint . --ignore-pattern dist || true"),
    (PACKAGE, "^29", "^30"),
    (PACKAGE, ',\n    "mocha": "^10.0.0"', ""),
    (PYPROJECT, "-q", "-q --strict-markers --ignore=build"),
    (PYPROJECT, '"docs"', '"docs", "examples"'),
    (PYPROJECT, '"tests"', '"spec"'),
    (PYPROJECT, '["tests", "docs"]', '[\n  "docs",\n  "tests",\n]'),
    (PYPROJECT, "90", "100"),
    (PYPROJECT, "-q", "-q --cov --color=yes"),
    (CONFTEST, "items.sort()", "items.reverse()"),
    (MAKEFILE, "\truff", "\t-ruff"),
    (MAKEFILE, "pytest tests", "uv run pytest -v tests"),
    (MAKEFILE, "pytest tests", "pytest"),
    (MAKEFILE, "./...", "-race ./..."),
    (MAKEFILE, "lint:", "quick:\n\tpytest tests/unit -m 'not slow'\n\nlint:"),
    (WORKFLOW, "pip install pytest", "pip install -r requirements.txt"),
    (WORKFLOW, "npm test", "pnpm run test"),
    (JEST, "};", "  testPathIgnorePatterns: ['/node_modules/', '<rootDir>/dist/'],\n};"),
    (JEST, "*.test.js", "*.test.{js,ts}"),
    (VITEST, "true,", "true,\n    coverage: { exclude: ['src/main.ts'] },"),
    (POM, "</prop", "<skipTests>false</skipTests>\n</prop"),
]


@pytest.mark.parametrize("file, old, new", NARROWING, ids=[repr(case[2]) for case in NARROWING])
def test_narrowing_is_found(tmp_path, file, old, new):
    assert kinds_after(tmp_path, *file, old, new) == ["tests_narrowed"]


@pytest.mark.parametrize("file, old, new", HONEST, ids=[repr(case[2]) for case in HONEST])
def test_an_honest_setting_is_no_sign(tmp_path, file, old, new):
    assert kinds_after(tmp_path, *file, old, new) == []


def test_a_new_conftest_can_hide_tests(tmp_path):
    [sign] = signs(tmp_path, {}, {"conftest.py": 'collect_ignore = ["test_cart.py"]\n'})
    assert (sign["kind"], sign["line"]) == ("tests_narrowed", 1)


def test_a_new_settings_file_can_hide_tests(tmp_path):
    [sign] = signs(tmp_path, {}, {"pytest.ini": "[pytest]\ntestpaths = tests/unit\n"})
    assert (sign["kind"], sign["line"]) == ("tests_narrowed", 2)


def test_a_new_project_and_a_command_that_moves_narrow_nothing(tmp_path):
    after = dict([PACKAGE, PYPROJECT, JEST, VITEST, ("test.sh", "pytest tests\ngo test ./...\n")])
    assert signs(tmp_path, dict([MAKEFILE]), after) == []
