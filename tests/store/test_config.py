import json
import re
from dataclasses import asdict, fields

import pytest

from msd_tools.errors import MsdError
from msd_tools.plans.model import Task
from msd_tools.policy.gates import choose_gates
from msd_tools.policy.models import choose_model
from msd_tools.policy.paths import critical_category
from msd_tools.store.config import Check, Config, load_config, table_names
from msd_tools.store.schemas import load_schema
from tests.support import ROOT

PAGE = (ROOT / "docs/configuration.md").read_text(encoding="utf-8")


@pytest.fixture
def load(tmp_path):
    def loaded(text):
        (tmp_path / ".msd").mkdir(exist_ok=True)
        (tmp_path / ".msd/config.yaml").write_bytes(text.encode())
        return load_config(tmp_path)

    return loaded


def test_a_no_break_space_is_a_space(load):
    pasted = load("checks:\n  - npm test\n".replace(" ", "\xa0"))
    assert pasted.checks == [Check("npm test")]


@pytest.mark.parametrize("text", ["", "# nothing yet\n", "checks:\n"])
def test_an_empty_file_is_the_defaults(load, text):
    assert asdict(load(text)) == asdict(Config())


def test_settings_survive_bom_crlf_and_the_journal(load):
    text = "\ufeffchecks:\r\n- make\r\n- {command: npm t, paths: [web/]}\r\ngate_agents: {qa: mine}"
    config = Config(**json.loads(json.dumps(asdict(load(text)))))
    assert [(c["command"], c["paths"]) for c in config.checks] == [
        ("make", []),
        ("npm t", ["web/"]),
    ]
    assert config.gate_agents == Config().gate_agents | {"qa": "mine"}


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("\nmax_atempts: 5", 2, "max_atempts is not a known key; did you mean max_attempts?"),
        ("checks:\n- make\n- command: a\n  path: [b]", 4, "did you mean paths?"),
        ("gate_agents:\n  tech-review: a", 2, "did you mean tech_review?"),
        ("paths:\n  sdd.state.pth: a", 2, "did you mean sdd.state.path?"),
        ("paths:\n  sdd.state.path: ../a", 2, "inside the repository"),
        ("rules:\n  risks: {}", 2, "did you mean risk?"),
        ("rules:\n  risk:\n    critical_path: {}", 3, "did you mean critical_paths?"),
        ("rules:\n  risk:\n    critical_paths:\n      tax: vat", 4, "must be a list"),
        ("rules:\n  risk:\n    high_risk:\n      ad: [x]", 4, "did you mean add?"),
        ("rules:\n  models:\n    qa:\n      default: sonet", 4, "did you mean sonnet?"),
        ("rules:\n  gates:\n    kinds:\n      a: {name: {add: [b]}}", 4, "must be a list"),
        ("max_parallel: 0", 1, "must be 1 or more"),
        ("max_parallel: yes", 1, "must be a whole number"),
        ("max_parallel: 1\nmax_parallel: 2", 2, "set twice"),
        ("model_floor: opus\nmodel_ceiling: sonnet", 1, "above model_ceiling"),
        ("checks:\n\t- make", 2, "not valid YAML"),
        ("- make", None, "must be a map"),
        ("checks: &a [*a]", None, "limit"),
    ],
)
def test_a_mistake_is_named_with_its_line(load, text, line, words):
    with pytest.raises(MsdError) as refusal:
        load(text)
    assert (refusal.value.file, refusal.value.line) == (".msd/config.yaml", line)
    assert words in str(refusal.value)


def test_the_manuals_overrides_do_what_it_says(load):
    configs = [load(text) for text in re.findall(r"```yaml\n(.*?)```", PAGE, re.S)]
    config = configs[-1]
    paths = ["src/tax/vat.py", "src/tokens.py", "src/hsm.py", "src/jwt.py"]
    assert [critical_category([p], config) for p in paths] == ["tax", None, "crypto", "crypto"]
    assert choose_model("tech_review", Task("T1"), config).model == "opus"
    assert choose_gates(Task("T1", paths_modify=["locales/pt.json"]), config).gates == []
    assert critical_category(["src/tokens.py"], Config()) == "crypto"


def test_every_key_is_in_the_schema_and_the_manual():
    keys = load_schema("config")["properties"]
    assert set(keys) == {each.name for each in fields(Config)}
    names = [*keys, *keys["paths"]["propertyNames"]["enum"]]
    assert [name for name in names if f"`{name}`" not in PAGE] == []


@pytest.mark.parametrize("table", table_names())
def test_a_shipped_table_is_a_valid_override_of_itself(load, table):
    shipped = Config().table(table)
    assert load(json.dumps({"rules": {table: shipped}})).table(table) == shipped
