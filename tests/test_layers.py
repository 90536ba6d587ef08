"""Imports point one way, as docs/architecture.md says."""

import ast

from tests.support import ROOT

LAYERS = [
    ["errors"],
    ["store"],
    ["messages"],
    ["text"],
    ["plans", "repo", "launcher"],
    ["policy"],
    ["machine"],
    ["engine"],
    ["hooks", "views", "workflows", "setup", "demo"],
    ["cli"],
    ["__init__", "__main__"],
]
HEIGHT = {name: height for height, layer in enumerate(LAYERS) for name in layer}


def packages_imported(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                name = f"{node.module}.{alias.name}" if hasattr(node, "module") else alias.name
                if name.startswith("msd_tools."):
                    yield name.split(".")[1]


def test_a_package_imports_only_from_the_layers_below_it():
    package = ROOT / "msd_tools"
    imports = {
        (path.relative_to(package).parts[0].removesuffix(".py"), imported, path.name)
        for path in package.rglob("*.py")
        for imported in packages_imported(path)
    }
    assert ("engine", "policy", "submit_report.py") in imports
    assert [(a, b, file) for a, b, file in imports if a != b and HEIGHT[a] <= HEIGHT[b]] == []
