import pytest

from msd_tools.policy.paths import (
    covers,
    critical_category,
    is_exact,
    is_litter,
    matches,
    matches_file,
    normalise,
)
from msd_tools.store.config import Config


@pytest.mark.parametrize(
    ("path", "category"),
    [
        ("src/UserAuth.kt", "auth"),
        ("src/Sessões/a.py", "auth"),
        ("src/autenticac\u0327a\u0303o/a.py", "auth"),
        ("lib/oauth2_client.rb", "auth"),
        ("src\\access_control\\a.ts", "security"),
        ("pkg/JWTSigner.go", "crypto"),
        ("db/migracoes/001.sql", "db_migrations"),
        ("config/credenciais.yml", "secrets/config"),
        ("api/.env.local", "secrets/config"),
        ("graphql/schema.graphql", "api_contracts"),
        ("internal/cobrancas/a.go", "payments"),
        ("src/author.ts", None),
        ("src/keyboard.ts", None),
        ("src/contratos/a.py", None),
        ("src/pixel.py", None),
    ],
)
def test_critical_paths_match_whole_words(path, category):
    assert critical_category([path], Config()) == category


@pytest.mark.parametrize("path", ["./src/app.py", "src\\app.py", " src//x/../app.py"])
def test_one_spelling(path):
    assert normalise(path) == "src/app.py"


@pytest.mark.parametrize("path", ["gen/", "gen/**", "app/.../x.py", "/etc/x", "../x", "C:\\x", ""])
def test_not_one_file_of_the_repository(path):
    assert not is_exact(path)


def test_brackets_are_not_a_glob():
    assert is_exact("app/[...slug]/page.tsx")
    assert covers("app/[id]/*.tsx", "app/[id]/page.tsx")
    assert not covers("app/[id]/*.tsx", "app/i/page.tsx")


@pytest.mark.parametrize(
    ("declared", "path", "answer"),
    [
        ("src", "src/a/b.py", True),
        ("src", "src2/b.py", False),
        ("app/.../x.py", "app/a/b/x.py", True),
        ("**/*.py", "a.py", True),
        ("src/*.py", "src/a/b.py", False),
    ],
)
def test_covers(declared, path, answer):
    assert covers(declared, path) is answer


def test_litter():
    paths = ["a/__pycache__/b.pyc", ".coverage", "src/coverage.py", "src/next/a.ts"]
    assert [path for path in paths if is_litter(path, Config())] == paths[:2]


@pytest.mark.parametrize(
    "pattern",
    [
        *("*.py", "src/", "src", "src/**/*.py", "./src/a.py", "/src", "src\\a.py", "SRC/*.PY", "."),
        *("src/*", "src/**", "**/src/**", "src/**.py", "./...", "src/.../a.py", "src/<name>.py"),
        *("?.py", "*.{ts,py}", "{lib,src}/", "*.p[xy]", "s*", "src/a.py/"),
    ],
)
def test_a_pattern_matches_at_any_depth(pattern):
    assert matches("src/a.py", [pattern])
    assert matches("api/src/a.py", [pattern])


@pytest.mark.parametrize(
    "pattern", ["", "sr", "rc/", "*.p", "src/*/a.py", "*.{ts,js}", "!b.py", "[z-a]", "[", "#"]
)
def test_a_pattern_that_names_something_else(pattern):
    assert not matches("src/a.py", [pattern])


@pytest.mark.parametrize(
    ("pattern", "path"),
    [
        ("src/**.py", "src/a/b/c.py"),
        ("app/[post-id]/*.tsx", "app/[post-id]/page.tsx"),
        ("app/[[...slug]]", "app/[[...slug]]/page.tsx"),
        ("#notes", "#notes"),
        ("Sessões/", "sesso\u0303es/a.py"),
        ("vendor/lib/**", "vendor/lib"),
        ("docs/*", "docs/"),
        ("*.py", "a\nb/c.py"),
    ],
)
def test_unusual_names_match(pattern, path):
    assert matches(path, [pattern])


@pytest.mark.parametrize("path", ["src/tax/rates.py", "src/tax/eu/vat.py"])
def test_two_stars_in_a_critical_path_stand_for_no_folder_too(path):
    config = Config(rules={"risk": {"critical_paths": {"tax": ["src/tax/**/*.py"]}}})
    assert critical_category([path], config) == "tax"


def test_the_kind_of_a_file_does_not_come_from_a_wildcard_that_fits_its_folder():
    assert matches("wire_transfer/send.py", ["wire_*"])
    assert not matches_file("wire_transfer/send.py", ["wire_*"])
    assert matches_file("app/wire_gen.go", ["wire_*"])
    assert matches_file("spec/a/b.rb", ["spec"])
    assert not matches_file("bin/test", ["test/"])
