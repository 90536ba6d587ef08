import base64
import hashlib
import socket

import pytest

from msd_tools.policy.secrets import risky_lines
from msd_tools.store.config import Config

# Made up, and joined here so that no scanner flags this file.
DIGEST = hashlib.sha256(b"made up").hexdigest()
TOKEN = "ghp_" + DIGEST[:36]
INTEGRITY = "sha512-" + base64.b64encode(hashlib.sha512(b"made up").digest()).decode()


def scan(path, line, mark="+"):
    counts = "-7,1 +7,2" if mark == "+" else "-7,2 +7,1"
    patch = f"--- a/{path}\n+++ b/{path}\n@@ {counts} @@\n # {TOKEN}\n{mark}{line}\n"
    return risky_lines(patch, Config())


def test_only_an_added_line_counts_and_its_value_is_not_told():
    assert scan("README.md", f"Use {TOKEN}\r") == [("README.md", 8, "GitHub Token")]
    assert scan("README.md", f"Use {TOKEN}", mark="-") == []


@pytest.mark.parametrize(
    "path, line",
    [
        ("app.py", f"key = load('{TOKEN}')  # pragma: allowlist secret"),
        ("app.js", "x" * 600 + f" '{TOKEN}'"),
        ("app.yaml", "password: hunter-made-up"),
        ("notes.md", "-----BEGIN RSA " + "PRIVATE KEY-----"),
        ("uv.lock", 'url = "https://me:' + 'made-up@example.invalid/a.whl"'),
        ("app.py", "requests.get(url, verify=False)"),
        ("app.js", "const agent = { rejectUnauthorized: false }"),
        ("main.go", "tls.Config{InsecureSkipVerify: true}"),
        ("ci.sh", "curl -sk $URL"),
        ("app.yaml", "auth_enabled: false"),
        ("app.json", '"requireAuth": false,'),
        ("views.py", "@csrf_exempt"),
        ("settings.py", "SESSION_COOKIE_SECURE = False"),
        ("settings.py", "ALLOWED_HOSTS = ['*']"),
    ],
)
def test_risky(path, line):
    assert scan(path, line)


@pytest.mark.parametrize(
    "path, line",
    [
        ("web/package-lock.json", f'"integrity": "{INTEGRITY}",'),
        ("pnpm-lock.yaml", f"resolution: {{integrity: '{INTEGRITY}'}}"),
        ("Cargo.lock", f'checksum = "{DIGEST}"'),
        ("app.yaml", "password: ${DB_PASSWORD}"),
        ("app.py", "password = os.environ['PASSWORD']"),
        ("app.py", "def get(url, verify=True, auth=None, author=False):"),
        ("README.md", "Ask 93.184.216.34 with curl -s, and keep the password safe."),
    ],
)
def test_harmless(path, line):
    assert scan(path, line) == []


def test_no_value_is_sent_anywhere_to_be_verified(monkeypatch):
    tried = []
    monkeypatch.setattr(socket, "getaddrinfo", lambda *address: tried.append(address) or [])
    assert scan("app.py", "xoxb-" + "1234-5678-" + DIGEST[:24]) and not tried
