"""Each layer uses only those before it, and each heavy library is kept to its own."""

import ast
import re

import pytest
from conftest import ROOT

import pyengines

CORE = ["games", "nnue", "tactics", "search", "selfplay", "bindings"]
PACKAGE = [
    *("_core", "errors", "_storage", "_journal", "_digest", "_terminal"),
    *("games", "nets", "engine", "protocols", "match", "training", "cluster", "gui", "cli"),
]
LIBRARIES = {
    "tensorflow": {"nets"},
    "keras": {"nets"},
    "ray": {"cluster"},
    "PySide6": {"gui"},
}


def imports_of(layer):
    """Each file of the layer, with the parts of every name that it imports."""
    place = ROOT / "pyengines" / layer
    for path in [*place.parent.glob(f"{layer}.py*"), *place.glob("**/*.py")]:
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                start = node.module.split(".") if isinstance(node, ast.ImportFrom) else []
                yield from ((path, start + alias.name.split(".")) for alias in node.names)


def layer_of(name):
    if name in pyengines.__all__:
        return getattr(pyengines, name).__module__.split(".")[1]
    return PACKAGE[0] if name == "__version__" else name


def test_every_folder_is_a_layer():
    assert {path.name for path in (ROOT / "cpp").iterdir()} == set(CORE)
    assert {path.parent.name for path in ROOT.glob("pyengines/*/__init__.py")} <= set(PACKAGE)


@pytest.mark.parametrize("layer", CORE)
def test_the_core_includes_only_earlier_layers(layer):
    allowed = CORE[: CORE.index(layer) + 1] + ["pybind11"] * (layer == "bindings")
    included = [
        (path.name, folder)
        for path in (ROOT / "cpp" / layer).rglob("*.*")
        for folder in re.findall(r'#include (?:"|<(?=pybind))([^/"]*)', path.read_text("utf-8"))
    ]
    assert included
    assert [each for each in included if each[1] not in allowed] == []


@pytest.mark.parametrize("layer", PACKAGE)
def test_the_package_imports_only_earlier_layers(layer):
    allowed, imports = PACKAGE[: PACKAGE.index(layer) + 1], list(imports_of(layer))
    assert imports
    for path, (first, *rest) in imports:
        assert layer in LIBRARIES.get(first, PACKAGE), f"{path} imports {first}"
        if first == "pyengines" and rest:
            assert layer_of(rest[0]) in allowed, f"{path} imports {rest[0]}"
